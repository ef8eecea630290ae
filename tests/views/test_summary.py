import pytest

from spacy_c2r import dependencies, summarize
from spacy_c2r.discourse import Tree
from tests.trees import nn, ns, sn
from tests.views.documents import FERRY, huge_documents, random_document, with_sentences


def texts(*args, **kwargs):
    return [piece.text for piece in summarize(*args, **kwargs)]


def test_sentences_by_default_and_edus_on_request():
    assert texts(FERRY, 8) == ["To save fuel, the ferry will sail slower."]
    assert texts(FERRY, 5, unit="edu") == ["the ferry will sail slower."]
    assert texts(FERRY, 2) == []


@pytest.mark.parametrize("n_before", [1, 3, 10])
def test_the_nucleus_beats_the_satellites_that_come_before_it(n_before):
    tree = "The bridge is shut."
    for number in range(n_before):
        tree = sn("context-background", f"Storm number {number} passed.", tree)
    assert texts(with_sentences(tree), 4) == ["The bridge is shut."]


def test_content_types_decide_between_equal_nuclei():
    tree = nn("joint-list", "Rents rose fast.", "Wages fell hard.")
    for types, expected in [
        (["main_event", "anecdotal_event"], "Rents rose fast."),
        (["anecdotal_event", "main_event"], "Wages fell hard."),
    ]:
        assert texts(with_sentences(tree, types=types), 3) == [expected]


def test_a_repetition_gives_way_to_something_new():
    tree = nn("joint-list", "Rents rose fast.", "Rents rose fast.", "Wages fell hard.")
    assert texts(with_sentences(tree), 6) == ["Rents rose fast.", "Wages fell hard."]


def test_spare_words_are_not_filled_with_fragments():
    tree = ns("causal-cause", "The bridge is shut.", "A storm has cracked two of its piers.")
    tree = ns(
        "elaboration-additional", tree, ns("evaluation-comment", "It was built cheaply.", "Yes.")
    )
    assert "Yes." not in texts(tree, 9)
    assert "Yes." in texts(tree, 17)


def test_the_pieces_of_a_unit_come_together_without_what_interrupts_them():
    tree = nn("same-unit", ns("elaboration-attribute", "The pier,", "built of oak,"), "burned.")
    assert texts(tree, 3, unit="edu") == ["The pier,", "burned."]
    assert texts(tree, 2, unit="edu") == []


def test_a_denied_claim_keeps_its_denial():
    tree = sn("attribution-negative", "The port denies", "that it sank.")
    assert texts(tree, 5, unit="edu") == []


def test_a_tree_without_sentences_is_split_at_final_punctuation():
    assert texts(FERRY.tree, 8) == texts(FERRY, 8)


def test_each_ideograph_counts_as_a_word():
    tree = Tree.from_texts(["潮水转向"])
    assert (texts(tree, 3), texts(tree, 4)) == ([], ["潮水转向"])


@pytest.mark.parametrize("unit", ["sentence", "edu"])
def test_summaries_are_whole_units_in_order_within_the_budget(unit):
    for seed in range(80):
        document, budget = random_document(seed), 1 + seed
        edus = document.tree.edus
        units = [item[:2] for item in (edus if unit == "edu" else document.sentences)]
        pieces = summarize(document, budget, unit=unit)
        chosen = [piece[:2] for piece in pieces]
        assert chosen == [extent for extent in units if extent in chosen]
        assert sum(len(piece.text.split()) for piece in pieces) <= budget
        taken = [any(start <= edu.start < end for start, end in chosen) for edu in edus]
        for index, link in enumerate(dependencies(document)):
            assert link.relation != "same-unit" or taken[index] == taken[link.head]
        assert [piece[:2] for piece in summarize(document, 1000, unit=unit)] == units


@pytest.mark.parametrize("document", huge_documents())
def test_huge_trees(document):
    assert texts(document, 3) == ["Unit 0 follows."]


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="max_words must be"):
        summarize(FERRY, 0)
    with pytest.raises(ValueError, match="'sentence' or 'edu'"):
        summarize(FERRY, unit="clause")
