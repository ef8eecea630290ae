import random

import pytest

from spacy_c2r.discourse.label_sets import classes_of
from spacy_c2r.discourse.transforms import binarize, coarse, coarsen, flatten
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


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("topic-change topic-comment", "topic-change topic-comment"),
        ("Topic-Drift problem-solution-s-e purpose", "topic-change topic-comment enablement"),
        ("elaboration-additional attribution-negative", "elaboration attribution"),
        ("topic-question my-own purpose", "topic my-own purpose"),
        ("purpose causal", "purpose causal"),
    ],
)
def test_each_label_set_has_its_own_classes(labels, classes):
    found = classes_of(labels.split())
    assert [found(label) or label for label in labels.split()] == classes.split()


@pytest.mark.parametrize("labels", [("e-elaboration", "concession"), ("purpose", "attribution")])
def test_labels_of_an_unknown_or_doubtful_set_are_left_alone(labels):
    tree = ns(labels[0], ns(labels[1], "a", "b"), "c")
    assert classes_of(labels) is None
    assert coarsen(tree) == tree


def test_the_class_of_a_single_label():
    labels = ["causal-result", "topic-shift", "e-elaboration", "purpose"]
    assert list(map(coarse, labels)) == ["causal", "topic-change", "e-elaboration", "purpose"]


def test_flatten_can_spare_a_list():
    nested = nn("list", "a", nn("list", "b", nn("list", "c", "d")))
    spared = flatten(nested, keep=lambda branch: branch.start == 2)
    assert spared == nn("list", "a", "b", nn("list", "c", "d"))
