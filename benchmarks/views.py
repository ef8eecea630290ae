"""CPU seconds that each view takes on a Doc of 5,000 EDUs, for a chain and a balanced tree."""

import random
import time
from collections.abc import Callable
from functools import partial

import spacy

import spacy_c2r
from spacy_c2r.discourse import Branch, Document, Sentence, Tree
from spacy_c2r.pipeline.storage import to_doc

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


def main() -> None:
    splits = (lambda start, end: start + 1, lambda start, end: (start + end) // 2)
    docs = [to_doc(spacy.blank("en"), document(split)) for split in splits]
    print(f"{'':26}{'chain':>9}{'balanced':>9}")
    for name, view in VIEWS.items():
        print(f"{name:26}", end="")
        for doc in docs:
            started = time.process_time()
            view(doc)
            print(f"{time.process_time() - started:9.2f}", end="")
        print()


if __name__ == "__main__":
    main()
