import random

from spacy_c2r.discourse.transforms import binarize, coarsen, flatten
from tests.trees import nn, ns, random_tree


def test_lists_nest_to_the_right_and_flatten_again():
    flat, nested = nn("list", "a", "b", "c"), nn("list", "a", nn("list", "b", "c"))
    assert (binarize(flat), flatten(nested)) == (nested, flat)


def test_flatten_keeps_what_binarize_could_not_restore():
    for tree in nn("list", nn("list", "a", "b"), "c"), nn("list", "a", nn("contrast", "b", "c")):
        assert flatten(tree) == tree


def test_flattening_never_changes_the_binary_tree():
    rng = random.Random(0)
    for _ in range(100):
        tree = random_tree(rng, 20, binary=False)
        assert len(binarize(tree).branches) == 19
        assert binarize(flatten(tree)) == binarize(tree)


def test_a_very_long_list():
    tree = nn("list", *"x" * 2000)
    assert flatten(binarize(tree)) == tree


def test_coarsen():
    fine = ns("purpose-goal", nn("same-unit", "a", "b"), "c")
    assert coarsen(fine) == ns("purpose", nn("same-unit", "a", "b"), "c")
