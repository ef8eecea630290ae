"""How many small texts get exactly the right sentences: python benchmarks/sentences.py

Each line of a file has an `id`, a `text` and its `sentences`; white space does not count. The
default file has model-written texts with the faults of real text, used to develop the rules.
"""

import argparse
import json
from pathlib import Path

from spacy.language import Language

from spacy_c2r.discourse import Document, Tree
from spacy_c2r.parsing import parse_documents
from spacy_c2r.pipeline.loading import load_pipeline


def score(nlp: Language, path: Path) -> None:
    cases = [json.loads(line) for line in path.read_bytes().splitlines()]
    documents = parse_documents(nlp, (Document(Tree(case["text"])) for case in cases))
    right = 0
    for case, document in zip(cases, documents, strict=True):
        found = [document.text[s.start : s.end] for s in document.sentences]
        if [text.split() for text in found] == [text.split() for text in case["sentences"]]:
            right += 1
        else:
            print(f"{case['id']}: {found}")
    print(f"{path.name}: {right} of {len(cases)} texts are right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, default=[Path(__file__).with_suffix(".jsonl")]
    )
    parser.add_argument("--model", default="en_c2rnet_fast")
    arguments = parser.parse_args()
    nlp = load_pipeline(arguments.model)
    for path in arguments.files:
        score(nlp, path)


if __name__ == "__main__":
    main()
