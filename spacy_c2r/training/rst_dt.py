"""The RST Discourse Treebank (LDC2002T07) as documents with binary trees and the 18 classes."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from pathlib import Path

from ..discourse import Document, Edu, Tree
from ..discourse.label_sets import rst_dt_class
from ..discourse.transforms import binarize
from ..formats import dis
from ..formats.text import decode
from ..views.sentences import guess_sentences

_TREES = "RSTtrees-WSJ-main-1.0"
# How many word characters a paragraph's start may lie from an EDU's, since the two files differ.
_SLACK = 3


def read_splits(folder: Path, dev_list: Path) -> Iterator[tuple[str, list[Document]]]:
    """`dev_list` names the training documents to hold out, such as wsj_0618, one a line."""
    root = next((path for path in (folder, *folder.rglob(_TREES)) if _files(path, "TEST")), folder)
    training, test = _files(root, "TRAINING"), _files(root, "TEST")
    if not (training and test):
        raise ValueError(f"{folder} is not RST-DT: it has no {_TREES}/TRAINING and TEST with trees")
    dev = {_name(line) for line in dev_list.read_text(encoding="utf-8").split()}
    if missing := sorted(dev - training.keys()):
        raise ValueError(f"{dev_list} names documents not in TRAINING: {', '.join(missing)}")
    if not dev or dev == training.keys():
        raise ValueError(f"{dev_list} must name some of the documents in TRAINING, and not all")
    paths = training | test
    for split, names in {"train": training.keys() - dev, "dev": dev, "test": test}.items():
        yield split, [_read_document(paths[name]) for name in sorted(names)]


def relation_class(label: str) -> str:
    if not (name := rst_dt_class(label)):
        raise ValueError(f"the relation {label!r} is in none of the 18 classes")
    return name


def _files(root: Path, part: str) -> dict[str, Path]:
    return {_name(path.name): path for path in root.glob(f"{part}/[!.]*.dis")}


def _name(file_name: str) -> str:
    return file_name.partition(".")[0]


def _read_document(path: Path) -> Document:
    try:
        # Mapped before parsing, so that nuclei whose labels differ only in a suffix are one list.
        source = re.sub(
            r"(?<=\(rel2par )(?!span\))[\w-]+",
            lambda label: relation_class(label[0]),
            decode(path.read_bytes()),
        )
        tree = binarize(dis.loads(source))
        if (raw := path.with_suffix("")).is_file():
            tree = _with_breaks(tree, _paragraph_openers(decode(raw.read_bytes()), tree.edu_texts))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return Document(tree, guess_sentences(Document(tree)), _name(path.name))


def _paragraph_openers(raw: str, edus: Sequence[str]) -> set[int]:
    """The EDUs that follow a blank line in the raw text, aligned on word characters."""
    paragraphs = [_word_characters(part) for part in re.split(r"\n\s*\n", raw)]
    units = [_word_characters(edu) for edu in edus]
    ours, theirs = "".join(units), "".join(paragraphs)
    blocks: Sequence[tuple[int, int, int]] = [(0, 0, len(ours))]
    if ours != theirs:
        blocks = SequenceMatcher(None, theirs, ours, autojunk=False).get_matching_blocks()
    if sum(size for _, _, size in blocks) < 0.9 * len(ours):
        raise ValueError("its text is not that of the raw file beside it")
    starts, openers = [0, *accumulate(map(len, units[:-1]))], set()
    for offset in accumulate(map(len, paragraphs[:-1])):
        place = next((b + max(0, offset - a) for a, b, size in blocks if offset < a + size), None)
        if place is not None:
            distance, index = min((abs(start - place), i) for i, start in enumerate(starts))
            if distance <= _SLACK:
                openers.add(index)
    return openers


def _word_characters(text: str) -> str:
    return re.sub(r"\W", "", text)


def _with_breaks(tree: Tree, openers: set[int]) -> Tree:
    """Put a blank line before each of these EDUs, and keep those that `<P>` gave."""
    gaps = [tree.text[before.end : edu.start] for before, edu in pairwise(tree.edus)]
    text, edus = "", []
    for index, (gap, piece) in enumerate(zip(["", *gaps], tree.edu_texts, strict=True)):
        if index:
            text += "\n\n" if index in openers or "\n" in gap else " "
        edus.append(Edu(len(text), len(text) + len(piece)))
        text += piece
    return Tree(text, edus, tree.branches)
