import pytest

from spacy_c2r import causes
from spacy_c2r.discourse import Tree
from tests.trees import nn, ns, sn


def rows(tree):
    return [(row.cause.text, row.effect.text) for row in causes(tree)]


@pytest.mark.parametrize(
    "tree",
    [
        sn("causal-cause", "CAUSE.", "EFFECT."),
        ns("causal-cause", "EFFECT.", "CAUSE."),
        ns("causal-result", "CAUSE.", "EFFECT."),
        sn("causal-result", "EFFECT.", "CAUSE."),
        sn("purpose-goal", "CAUSE.", "EFFECT."),
        ns("volitional-result", "CAUSE.", "EFFECT."),
    ],
)
def test_each_relation_is_the_right_way_round(tree):
    assert rows(tree) == [("CAUSE.", "EFFECT.")]


@pytest.mark.parametrize("relation", ["causal-cause", "causal-result", "explanation-justify"])
def test_a_connective_overrules_the_label(relation):
    assert rows(ns(relation, "We left", "because it rained.")) == [("it rained.", "We left")]
    assert rows(sn(relation, "Because it rained,", "we left.")) == [("it rained,", "we left.")]
    assert rows(ns(relation, "It rained.", "As a result, we left.")) == [("It rained.", "we left.")]


def test_a_connective_belongs_only_to_its_own_clause():
    tree = ns(
        "elaboration-additional",
        "It was May.",
        sn("causal-cause", "Because it rained,", "we left."),
    )
    assert rows(tree) == [("it rained,", "we left.")]


def test_sides_are_cut_down_to_the_clauses_that_matter():
    cause = ns(
        "context-background",
        sn("context-background", "In a bad year,", "fuel rose."),
        "Oil is scarce.",
    )
    effect = ns("attribution-positive", "Fares doubled,", "the firm said.")
    assert rows(ns("causal-result", cause, effect)) == [("fuel rose.", "Fares doubled,")]


def test_a_cause_keeps_its_believer_and_an_effect_its_other_piece():
    belief = sn("attribution-positive", "He thought", "it was shut,")
    assert rows(sn("causal-cause", belief, "so he left.")) == [
        ("He thought it was shut,", "he left.")
    ]
    tree = nn("same-unit", ns("causal-cause", "The match,", "because of rain,"), "was put off.")
    assert rows(tree) == [("rain,", tree.text)]


@pytest.mark.parametrize(
    "tree",
    [
        ns("causal-cause", "He left,", "not because it rained."),
        ns("causal-cause", "Did he leave", "because it rained?"),
        sn("attribution-positive", "She denied", ns("causal-cause", "it sank", "because of rust.")),
        sn("contingency-condition", "If it snows,", "the pass closes."),
        sn("contingency-condition", "If the leak caused the fire,", "the firm pays."),
        ns("purpose-goal", "He was old enough", "to vote."),
        Tree.from_texts(["The leak may have caused a fire."]),
        Tree.from_texts(["The leak has not caused a fire."]),
        Tree.from_texts(["The talks are due to start today."]),
        Tree.from_texts(["The delay was not due to snow."]),
    ],
)
def test_what_is_denied_asked_or_supposed_is_no_cause(tree):
    assert rows(tree) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A leak caused the fire.", ("A leak", "the fire.")),
        ("The fire was caused by a leak.", ("a leak.", "The fire")),
        ("The fire resulted from a leak.", ("a leak.", "The fire")),
        ("Profits fell due to the strike.", ("the strike.", "Profits fell")),
    ],
)
def test_causes_inside_one_clause(text, expected):
    assert rows(Tree.from_texts([text])) == [expected]


def test_a_relative_clause_brings_its_noun():
    sacked = ns("causal-cause", "who was sacked", "for “cooking the books”.")
    assert rows(ns("elaboration-attribute", "They hired the clerk", sacked)) == [
        ("“cooking the books”.", "They hired the clerk who was sacked")
    ]


def test_participles_give_a_motive_or_a_toll():
    motive = ns("mode-manner", "The crews marched,", "demanding a rise.")
    toll = ns("elaboration-additional", "The boiler burst,", "injuring two.")
    assert rows(motive) == [("demanding a rise.", "The crews marched,")]
    assert rows(toll) == [("The boiler burst,", "injuring two.")]


def test_an_effect_that_only_points_back_is_the_sentence_before():
    reason = ns("causal-cause", "This was mainly", "because prices rose.")
    assert rows(ns("explanation-justify", "Sales fell.", reason)) == [
        ("prices rose.", "Sales fell.")
    ]
