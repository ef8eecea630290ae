"""CPU seconds that each view takes on a Doc of 5,000 EDUs, for a chain and a balanced tree.

Given a model, also each view's time as a share of the model's, on a short news story.
"""

import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import spacy
from spacy.tokens import Doc

import spacy_c2r
from spacy_c2r.discourse import Branch, Document, Sentence, Tree
from spacy_c2r.pipeline.storage import to_doc, to_document
from spacy_c2r.views.statistics import Statistics

N_EDUS = 5000
VIEWS: dict[str, Callable[..., object]] = {
    "render": spacy_c2r.render,
    "summarize": spacy_c2r.summarize,
    "summarize, half the EDUs": partial(spacy_c2r.summarize, max_words=4 * N_EDUS, unit="edu"),
    "chunk": spacy_c2r.chunk,
    "sentence_tree": spacy_c2r.sentence_tree,
    "dependencies": spacy_c2r.dependencies,
    "nuclei": lambda doc: spacy_c2r.nuclei(doc._.rst.root),
    "find": partial(spacy_c2r.find, relation="joint"),
    "to_csv": spacy_c2r.to_csv,
    "statements": spacy_c2r.statements,
    "causes": spacy_c2r.causes,
    "main_event": spacy_c2r.main_event,
    "concordance": partial(spacy_c2r.concordance, relation="joint"),
    "stats": lambda doc: Statistics().add(to_document(doc), ""),
}


def document(split: Callable[[int, int], int]) -> Document:
    rng = random.Random(0)
    texts = [" ".join(f"word{rng.randrange(2000)}" for _ in range(8)) for _ in range(N_EDUS)]
    branches, pending = [], [(0, N_EDUS)]
    for start, end in pending:
        if end - start > 1:
            branches.append(Branch(start, end, (split(start, end),), "NN", "joint-list"))
            pending += branches[-1].parts
    tree = Tree.from_texts(texts, branches)
    pairs = zip(tree.edus[::2], tree.edus[1::2], strict=True)
    return Document(tree, tuple(Sentence(a.start, b.end, "evaluation") for a, b in pairs))


def seconds(view: Callable[..., object], docs: list[Doc]) -> float:
    started = time.process_time()
    for doc in docs:
        view(doc)
    return time.process_time() - started


def parse_stories(model: str) -> tuple[list[Doc], float]:
    nlp = spacy.load(model)
    story = (Path(__file__).parents[1] / "examples" / "harbour.txt").read_text(encoding="utf-8")
    nlp(story)
    started = time.process_time()
    return list(nlp.pipe([story] * 20)), time.process_time() - started


def main(model: str | None = None) -> None:
    splits = (lambda start, end: start + 1, lambda start, end: (start + end) // 2)
    docs = [to_doc(spacy.blank("en"), document(split)) for split in splits]
    stories, parsing = parse_stories(model) if model else ([], 0.0)
    print(f"{'':26}{'chain':>9}{'balanced':>9}", "of parsing" if model else "")
    for name, view in VIEWS.items():
        times = "".join(f"{seconds(view, [doc]):9.2f}" for doc in docs)
        print(f"{name:26}{times}", f"{seconds(view, stories) / parsing:10.1%}" if model else "")


if __name__ == "__main__":
    main(*sys.argv[1:])
