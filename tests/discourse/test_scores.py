import random

import pytest

from spacy_c2r.discourse import Sentence, Tree
from spacy_c2r.discourse.calibration import calibration_error
from spacy_c2r.discourse.parseval import Counts, tree_counts
from spacy_c2r.discourse.profiling import content_counts, macro_f1, micro_f1
from spacy_c2r.discourse.variations import VARIATIONS
from tests import tiny
from tests.trees import nn, ns, random_tree, sn


def test_both_parsevals_on_a_worked_example():
    gold = ns("cause", nn("list", "a", "b"), sn("purpose", "c", "d"))
    predicted = sn("cause", ns("list", "a", "b"), sn("condition", "c", "d"))
    correct = {name: count.correct for name, count in tree_counts(gold, predicted).items()}
    metrics = ["span", "nuclearity", "relation", "full"]
    assert [correct[f"original_{metric}"] for metric in metrics] == [3, 1, 2, 0]
    assert [correct[f"rst_{metric}"] for metric in metrics] == [6, 3, 2, 1]


def test_spans_match_on_characters_when_edus_differ():
    gold = ns("cause", "It broke ,", "so we left .")
    predicted = ns("cause", nn("list", "It", "broke,"), "so we left.")
    counts = tree_counts(gold, predicted)
    assert (counts["segmentation"], counts["original_full"]) == (Counts(2, 3, 2), Counts(1, 2, 1))


@pytest.mark.parametrize("seed", range(20))
def test_rst_span_is_halfway_from_original_span_to_100(seed):
    rng = random.Random(seed)
    gold = random_tree(rng, rng.randint(2, 30))
    counts = tree_counts(gold, random_tree(rng, len(gold.edus), texts=gold.edu_texts))
    assert counts["rst_span"].f1 == pytest.approx((1 + counts["original_span"].f1) / 2)


def test_content_scores_skip_unlabelled_sentences():
    gold, predicted = (
        [Sentence(i, i + 1, label) for i, label in enumerate(labels)]
        for labels in ([None, "a", "a", "b"], ["b", "a", "b", "b"])
    )
    counts = content_counts(gold, predicted)
    assert (macro_f1(counts), micro_f1(counts)) == pytest.approx((2 / 3, 2 / 3))


def test_calibration_error_weighs_each_bin_by_its_size():
    outcomes = [(0.95, True)] * 3 + [(0.25, True)]
    assert calibration_error(outcomes) == pytest.approx((3 * 0.05 + 0.75) / 4)


@pytest.mark.parametrize("name", sorted(set(VARIATIONS) - {"paragraphs-alone"}))
def test_retyping_keeps_the_annotation(name):
    [document] = tiny.corpus(1)
    [varied] = VARIATIONS[name](document)
    assert tree_counts(document.tree, varied.tree)["original_full"].f1 == 1


def test_paragraphs_alone_are_subtrees():
    [document] = tiny.corpus(1)
    parts = [part.tree for part in VARIATIONS["paragraphs-alone"](document)]
    assert [part.text for part in parts] == document.text.split("\n\n")
    assert all(isinstance(part, Tree) and part.root.end == len(part.edus) for part in parts)
