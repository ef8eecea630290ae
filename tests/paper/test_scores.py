from dataclasses import replace

import pytest

from spacy_c2r.discourse import Document
from spacy_c2r.paper import tables
from spacy_c2r.paper.runs import Run
from spacy_c2r.paper.scores import score_runs
from tests.trees import nn, ns, sn

GOLD = ns("elaboration", sn("purpose", "a", "b"), nn("list", "c", "d"))
WRONG_TOP = ns("cause", sn("purpose", "a", "b"), nn("list", "c", "d"))
WRONG_SHAPE = ns("elaboration", "a", ns("cause", "b", nn("list", "c", "d")))
DOCUMENTS = [Document(GOLD, extra={"genre": genre}) for genre in ["news"] + ["essay"] * 5]


def run(variant, seed, tree):
    return Run(variant, seed, [Document(tree)] * len(DOCUMENTS), {})


@pytest.fixture(scope="module")
def scores():
    runs = [run("baseline", 0, WRONG_TOP), run("c2rnet", 0, GOLD), run("baseline", 1, WRONG_SHAPE)]
    return score_runs(DOCUMENTS, runs)


def test_accuracy_counts_the_gold_spans_of_each_length(scores):
    baseline = scores["all"]["by_seed"]["baseline"]
    assert baseline["relation 2"] == baseline["relation ≤3"] == [1, 0.5]
    assert baseline["relation 3-5"] == baseline["relation >3"] == [0, 1]
    assert baseline["nuclearity 3-5"] == [1, 1]
    assert [scores["all"]["spans"][group] for group in ("2", "3-5", ">4")] == [12, 6, 0]


def test_the_bootstrap_compares_means_over_seeds(scores):
    test = scores["all"]["bootstrap"]["c2rnet"]["original_span"]
    assert [test["difference"], test["low"], test["high"]] == pytest.approx([1 / 6] * 3)


def test_the_news_is_scored_apart_and_is_too_small_to_resample(scores):
    assert (scores["news"]["documents"], scores["news"]["bootstrap"]) == (1, {})


def test_tables_give_the_mean_its_spread_and_the_gain(scores):
    text = tables.dumps({"scores": scores, "probe": {"profiler": [{"macro": 0.5, "micro": 0.6}]}})
    assert "| baseline | 2 | 83.3 ± 23.6 | 83.3 ± 23.6 | 66.7 ± 0.0 | 66.7 ± 0.0 | 91.7" in text
    assert "| c2rnet − baseline |  | +16.7 | +16.7 | +33.3 | +33.3 | +8.3" in text
    assert "| c2rnet − baseline, > | +50.0 |" in text
    assert "| profiler | 50.0 | 60.0 |" in text


def test_parses_of_another_test_set_are_refused():
    other = [replace(document, tree=nn("list", "x", "y")) for document in DOCUMENTS]
    with pytest.raises(ValueError, match="c2rnet-0 parsed another test set"):
        score_runs(other, [run("c2rnet", 0, GOLD)])
