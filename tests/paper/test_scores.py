from dataclasses import replace
from random import Random

import pytest

from spacy_c2r.discourse import Document
from spacy_c2r.discourse.parseval import Counts
from spacy_c2r.discourse.significance import paired_bootstrap
from spacy_c2r.paper import tables
from spacy_c2r.paper.bootstrap import compare
from spacy_c2r.paper.results import Run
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


def test_the_interval_covers_the_variation_between_seeds(scores):
    # Every document is the same, so only the baseline's two seeds vary.
    test = scores["all"]["bootstrap"]["c2rnet"]["original_span"]
    assert [test["difference"], test["low"], test["high"]] == pytest.approx([1 / 6, 0, 1 / 3])


def test_with_one_seed_the_interval_is_that_over_documents():
    rng = Random(0)
    first, second = ([Counts(rng.randint(20, 60), 99, 99) for _ in range(30)] for _ in range(2))
    assert compare([first], [second])[:3] == pytest.approx(
        paired_bootstrap(first, second)[:3], abs=0.006
    )


def test_two_encoders_are_compared_with_the_roberta_baseline():
    trees = {"baseline": GOLD, "one_hot": WRONG_TOP, "roberta_baseline": WRONG_TOP}
    runs = [run(variant, 0, tree) for variant, tree in (trees | {"two_encoders": GOLD}).items()]
    text = tables.dumps({"scores": score_runs(DOCUMENTS, runs), "probe": {}, "training": {}})
    assert "| two_encoders − roberta_baseline | helps: +33.3 [+33.3, +33.3] | unclear:" in text
    assert "| one_hot − baseline | hurts: -33.3" in text
    assert "roberta_baseline − " not in text


def test_the_news_is_scored_apart_and_is_too_small_to_resample(scores):
    assert (scores["news"]["documents"], scores["news"]["bootstrap"]) == (1, {})


def test_tables_give_the_mean_its_spread_and_the_gain(scores):
    probes = {"profiler": [{"macro": 0.5, "micro": 0.6}]}
    text = tables.dumps({"scores": scores, "probe": probes, "training": {}})
    assert "| baseline | 2 | 83.3 ± 23.6 | 83.3 ± 23.6 | 66.7 ± 0.0 | 66.7 ± 0.0 | 91.7" in text
    assert "| c2rnet − baseline |  | +16.7 | +16.7 | +33.3 | +33.3 | +8.3" in text
    assert "| c2rnet − baseline, > | +50.0 |" in text
    assert "| profiler | 50.0 | 60.0 |" in text


def test_parses_of_another_test_set_are_refused():
    other = [replace(document, tree=nn("list", "x", "y")) for document in DOCUMENTS]
    with pytest.raises(ValueError, match="c2rnet-0 parsed another test set"):
        score_runs(other, [run("c2rnet", 0, GOLD)])
