"""Chunk a text file for an index: python examples/chunk_for_retrieval.py examples/harbour.txt"""

import json
import sys
from pathlib import Path

import spacy

import spacy_c2r


def length(text: str) -> int:
    # Count what your embedding model counts, as in `len(tokenizer.encode(text))`.
    return len(text.split())


def main(path: str, model: str = "en_c2rnet_fast") -> None:
    nlp = spacy.load(model)
    doc = nlp(Path(path).read_text(encoding="utf-8"))
    for span in spacy_c2r.chunk(doc, max_tokens=80, length=length):
        place = {"start": span.start_char, "end": span.end_char, "section": span._.section}
        print(json.dumps({**place, "text": span.text}))


if __name__ == "__main__":
    main(*sys.argv[1:])
