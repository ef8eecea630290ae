"""Seeded properties that hold for every format."""

import io
import random

import pytest

from spacy_c2r.discourse import Document, Tree
from spacy_c2r.formats import READERS, TARGETS, Failure
from tests.trees import chain, random_tree

TREE_FORMATS = ["json", "jsonl", "rs3", "rs4", "dis", "rsd"]
FORMATS = [*TREE_FORMATS, "tok", "conllu", "edus"]
PIECES = [
    *"a汉🙂\u0301()_#&<\"'\\|=-",
    *("_!", "_!)", "&amp;", "]]>", "1-2", "//TT_ERR", "span"),
    *(" ", "\t", "\n", "\r\n", "\n\n", "\f", "\xa0", "\u2028", "\u200b", "\x85", "\ufeff"),
    *("# newdoc_id = x", "Seg=B-seg", "(text _!"),
]
NAMES = ["contrast", "same-unit", "Cause (e)", "R&D <x>", 'a "b"', "joint_m", "ROOT", "原因"]


def awkward_tree(rng):
    """Any shape, with labels of both types, over any text. A third are forests."""
    size = rng.randint(1, 12)
    texts = ["".join(rng.choices(PIECES, k=rng.randint(1, 6))) for _ in range(size)]
    tree = random_tree(rng, size, binary=False, texts=[text.strip() or "x" for text in texts])
    kept = tree.branches[rng.choice([0, 0, 1]) :]
    return Tree(tree.text, tree.edus, [b._replace(relation=rng.choice(NAMES)) for b in kept])


def read(format, data):
    return list(READERS[format](io.BytesIO(data), "a"))


def write(format, tree):
    return TARGETS[format].dumps(Document(tree, id="a")).encode()


def assert_survives(format, tree):
    (document,) = read(format, write(format, tree))
    assert document.tree == (tree if format in TREE_FORMATS else Tree(tree.text, tree.edus))


@pytest.mark.parametrize("format", FORMATS)
def test_any_tree_survives(format):
    rng = random.Random(0)
    for _ in range(200):
        assert_survives(format, awkward_tree(rng))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("texts", [[], ["One unit."], ["No", "tree."], ["\ufeffMarked"]])
def test_trees_without_relations_survive(format, texts):
    assert_survives(format, Tree.from_texts(texts))


@pytest.mark.parametrize("format", ["jsonl", "rs3", "dis", "rsd"])
def test_a_tree_5000_deep_survives(format):
    assert_survives(format, chain(5001))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_a_byte_order_mark_and_other_line_ends_change_nothing(format, line_end):
    clean = write(format, random_tree(random.Random(1), 6))
    saved = b"\xef\xbb\xbf" + clean.replace(b"\n", line_end) + line_end
    assert read(format, saved) == read(format, clean)


@pytest.mark.parametrize("format", FORMATS)
def test_damaged_files_are_read_or_refused_but_never_crash(format):
    rng = random.Random(2)
    outcomes = set()
    for _ in range(200):
        data = bytearray(write(format, awkward_tree(rng)))
        start, other = rng.randrange(len(data)), rng.randrange(len(data))
        data[start : start + rng.randint(0, 8)] = data[other : other + rng.randint(0, 8)]
        try:
            outcomes.update(map(type, read(format, bytes(data))))
        except ValueError:
            outcomes.add(Failure)
    assert outcomes == {Document, Failure}
