import random
from collections import Counter

import pytest

from spacy_c2r.discourse.comparison import by_relation, by_span_length, confusion, kappa, pair_nodes
from spacy_c2r.discourse.parseval import Counts, total, tree_counts
from spacy_c2r.discourse.report import report
from tests.trees import nn, ns, random_tree, sn

GOLD = ns("cause", nn("list", "a", "b"), sn("goal", "c", ns("cause", "d", "e")))
PREDICTED = ns("goal", nn("list", "a", "b"), ns("cause", sn("goal", "c", "d"), "e"))


def test_nodes_pair_up_by_their_text():
    pairs = pair_nodes(GOLD, PREDICTED)
    assert [(pair.node.text, *map(bool, pair), pair.agrees) for pair in pairs] == [
        ("a b c d e", True, True, False),
        ("a b", True, True, True),
        ("c d e", True, True, False),
        ("c d", False, True, False),
        ("d e", True, False, False),
    ]
    assert confusion(pairs) == {("cause", "goal"): 1, ("list", "list"): 1, ("goal", "cause"): 1}
    assert by_relation(pairs) == {
        "cause": Counts(0, 1, 2),
        "goal": Counts(0, 2, 1),
        "list": Counts(1, 1, 1),
    }


def test_a_shared_span_counts_at_its_gold_length():
    scores = by_span_length(pair_nodes(nn("list", "a b", "c"), nn("list", nn("x", "a", "b"), "c")))
    assert (scores["2"]["full"], scores["3-5"]["full"]) == (Counts(1, 2, 1), Counts())


def test_span_lengths_add_up_to_parseval():
    rng = random.Random(0)
    documents = [[random_tree(rng, 12, texts="abcdefghijkl") for _ in "ab"] for _ in range(20)]
    pairs = [pair for trees in documents for pair in pair_nodes(*trees)]
    expected = total(tree_counts(*trees) for trees in documents)
    for metric, counts in total(by_span_length(pairs).values()).items():
        assert counts == expected[f"original_{metric}"]


def test_a_report_binarises_and_refuses_different_texts():
    trees = [nn("list", "a", "b", "c"), nn("list", "a", nn("list", "b", "c"))]
    assert report({"x": trees})["scores"]["original_full"]["f1"] == 1
    with pytest.raises(ValueError, match="x are over different texts"):
        report({"x": [trees[0], GOLD]})


def test_kappa():
    table = Counter({("y", "y"): 20, ("y", "n"): 5, ("n", "y"): 10, ("n", "n"): 15})
    assert kappa(table) == pytest.approx(0.4)
    assert kappa(Counter({("y", "y"): 3})) is kappa(Counter()) is None
