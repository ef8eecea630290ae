import copy
import pickle
import random

import pytest

from spacy_c2r.discourse import Branch, Edu, Tree
from tests.trees import chain, nn, ns, random_tree, sn

TREE = ns("contrast", nn("list", "Rents rose,", "wages fell,", "hours grew."), "Still, sales held.")


def test_nodes_know_their_place():
    nucleus, satellite = TREE.root.children
    assert (nucleus.nuclearity, nucleus.relation, nucleus.role) == ("NN", "list", "N")
    assert (satellite.role, satellite.relation, satellite.text) == ("S", None, "Still, sales held.")
    assert [child.role for child in nucleus.children] == ["N"] * 3
    assert (nucleus.parent, TREE.root.parent) == (TREE.root, None)


def test_printing_shows_text_roles_and_label():
    assert str(sn("purpose", "To save\nfuel,", "ships \x1bslowed.")).splitlines() == [
        "purpose (SN)",
        "├─ S [1] To save fuel,",
        "└─ N [2] ships \ufffdslowed.",
    ]


def test_a_tree_cannot_be_changed():
    with pytest.raises(AttributeError, match="immutable"):
        TREE.text = ""


def test_equality_is_of_words_and_labels():
    spaced = Tree("a\n\nb", [Edu(0, 1, 0.5), Edu(3, 4)], [Branch(0, 2, (1,), "NS", "x", 0.1)])
    assert spaced == ns("x", "a", "b") and hash(spaced) == hash(ns("x", "a", "b"))
    assert spaced not in (sn("x", "a", "b"), ns("y", "a", "b"), ns("x", "a", "c"))


def test_a_chain_of_5000_needs_no_recursion():
    tree = chain(5000)
    assert pickle.loads(pickle.dumps(tree)) == copy.deepcopy(tree) == tree
    assert len(list(tree.walk())) == len(str(tree).splitlines()) == 9999


def test_a_forest_has_roots_but_no_root():
    forest = Tree.from_texts("abc", [Branch(1, 3, (2,), "NS", "x")])
    assert [(root.start, root.end) for root in forest.roots] == [(0, 1), (1, 3)]
    with pytest.raises(ValueError, match="forest of 2"):
        _ = forest.root


@pytest.mark.parametrize("seed", range(20))
def test_children_tile_their_parent(seed):
    rng = random.Random(seed)
    tree = random_tree(rng, rng.randint(2, 40), binary=False)
    for node in tree.nodes:
        assert " ".join(child.text for child in node.children) == node.text
        assert {child.parent for child in node.children} == {node}


@pytest.mark.parametrize(
    ("branches", "cause"),
    [
        ([Branch(0, 4, (1,), "NS", "x")], "outside"),
        ([Branch(0, 3, (1,), "NS", "x")], "missing"),
        ([Branch(0, 2, (2,), "NS", "x")], "splits in order"),
        ([Branch(0, 2, (1,), "SS", "x")], "nuclearity"),
        ([Branch(0, 3, (1, 2), "NS", "x")], "only a multinuclear"),
        ([Branch(0, 2, (1,), "NS", "x"), Branch(1, 3, (2,), "NS", "x")], "overlap"),
    ],
)
def test_malformed_trees_are_refused(branches, cause):
    with pytest.raises(ValueError, match=cause):
        Tree.from_texts("abc", branches)
