from dataclasses import replace

import pytest

from spacy_c2r import dependencies, summarize
from spacy_c2r.discourse import Tree
from tests.trees import nn, ns, sn
from tests.views.documents import (
    FERRY,
    huge_documents,
    in_paragraphs,
    random_document,
    with_sentences,
)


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


@pytest.mark.parametrize(
    "relation", ["attribution-positive", "elaboration-additional", "context-circumstance"]
)
@pytest.mark.parametrize("join", [ns, sn, nn])
@pytest.mark.parametrize(
    "clauses",
    [
        ("The mayor denied", "that the bridge was unsafe."),
        ("Engineers doubt", "the old dam will hold."),
        ("She never said", "that the hull was sound."),
        ("If it snows,", "the mountain pass will close."),
        ("The firm will cut jobs,", "unless sales recover."),
        ("The deal will close in May,", "subject to approval."),
        ("The firm will hire 500 people,", "pending a vote."),
        ("The vote was rigged,", "the loser claims."),
        ("Myth:", "the lake has no bottom."),
        ("No ship", "carrying grain has sunk."),
        ("He did not leave", "because he was angry."),
    ],
)
def test_no_label_parts_a_clause_from_its_source_condition_or_governor(clauses, join, relation):
    document = with_sentences(join(relation, *clauses), [0])
    length = len(document.text.split())
    assert texts(document, length - 1, unit="edu") == []
    assert texts(document, length, unit="edu") == list(clauses)


@pytest.mark.parametrize("relation", ["attribution-positive", "contingency-condition"])
def test_labels_guard_a_clause_in_other_languages(relation):
    tree = sn(relation, "Laut dem Amt,", "ist die alte Brücke sicher.")
    assert texts(tree, 7, unit="edu") == []


def test_a_condition_binds_a_clause_that_the_parser_put_outside_it():
    tree = nn(
        "joint-list", "Buses stop,", ns("contingency-condition", "schools shut", "if it snows.")
    )
    assert texts(tree, 6, unit="edu") == []


@pytest.mark.parametrize("join", [ns, sn])
def test_a_dependent_clause_needs_its_governor(join):
    tree = join("causal-result", "A very old iron water pipe burst on Monday,", "flooding homes.")
    assert texts(tree, 8, unit="edu") == []


@pytest.mark.parametrize("unit", ["sentence", "edu"])
def test_a_later_sentence_of_a_quotation_keeps_its_speaker(unit):
    opening = ns("attribution-positive", '"It is a very long story,"', "the accused man said.")
    document = with_sentences(nn("joint-other", opening, '"Police planted evidence."'), [0, 2])
    assert texts(document, 5, unit=unit) == []
    assert " ".join(texts(document, 13, unit=unit)) == document.text


@pytest.mark.parametrize("unit", ["sentence", "edu"])
def test_room_to_spare_goes_neither_to_repeats_nor_to_furniture(unit):
    lines = ["OSLO (Reuters) -", "Friday, May 8, 2009", "By Ann Lee", "Rents rose fast.", "---"]
    lines += ["Photo: city archive", "RENTS rose fast!", "Sign up for our letter.", "Pay fell."]
    types = ["not_applicable" if "Sign" in line else "main_event" for line in lines]
    document = with_sentences(nn("joint-list", *lines), types=types)
    assert texts(document, 100, unit=unit) == ["Rents rose fast.", "Pay fell."]


def test_a_dateline_is_no_clause_and_does_not_hide_a_repeat():
    opening = sn("context-circumstance", "OSLO (Reuters) -", "Rents rose fast.")
    document = with_sentences(nn("joint-other", opening, "Rents rose fast."), [0, 2])
    assert texts(document, 50, unit="edu") == ["Rents rose fast."]
    assert len(texts(document, 50)) == 1


@pytest.mark.parametrize("aside", ["— the space agency —", "— America's agency —"])
def test_a_subject_in_capitals_is_no_dateline(aside):
    tree = nn("same-unit", ns("elaboration-additional", "NASA", aside), "lost a probe.")
    assert texts(tree, 50, unit="edu") == list(tree.edu_texts)


def test_a_text_that_is_all_not_applicable_still_has_a_summary():
    document = with_sentences(Tree.from_texts(["Stir the sauce."]), types=["not_applicable"])
    assert texts(document) == ["Stir the sauce."]


def test_a_tree_without_sentences_is_split_at_final_punctuation():
    assert texts(FERRY.tree, 8) == texts(FERRY, 8)


@pytest.mark.parametrize("unit", ["sentence", "edu"])
@pytest.mark.parametrize(
    "pointer",
    ["He denied the following.", "She never made the following claim.", "Here is one myth:"],
)
def test_a_claim_keeps_the_sentence_that_disowns_it_beforehand(pointer, unit):
    claims = ["The Oslo bridge is unsafe.", "The Oslo bridge will fall."]
    document = with_sentences(nn("joint-other", pointer, *claims))
    for budget in range(1, 20):
        assert texts(document, budget, unit=unit)[:1] in ([], [pointer])
    assert texts(document, 20, unit=unit) == [pointer, *claims]


def test_what_is_announced_ends_with_its_paragraph_or_list():
    lines = ["These are all myths:", "- Bats are blind.", "- Bulls hate red.", "Owls hunt."]
    document = with_sentences(in_paragraphs(nn("joint-list", *lines), 1, 2, 3))
    assert texts(document, 4) == ["Owls hunt."]
    assert all(
        lines[0] in texts(document, n) for n in range(6, 15) if lines[2] in texts(document, n)
    )


@pytest.mark.parametrize("retraction", ["That claim is simply false.", "The city denies this."])
def test_a_claim_keeps_the_sentence_that_disowns_it_afterwards(retraction):
    document = with_sentences(ns("joint-other", "The bridge is unsafe.", retraction))
    assert texts(document, 7) == []
    assert " ".join(texts(document, 9)) == document.text


@pytest.mark.parametrize("unit", ["sentence", "edu"])
def test_summaries_are_whole_units_in_order_within_the_budget(unit):
    for seed in range(80):
        document, budget = random_document(seed), 1 + seed
        sentences = tuple(sentence._replace(ndp=None) for sentence in document.sentences)
        document = replace(document, sentences=sentences)
        edus = document.tree.edus
        units = [item[:2] for item in (edus if unit == "edu" else document.sentences)]
        pieces = summarize(document, budget, unit=unit)
        chosen = [piece[:2] for piece in pieces]
        assert chosen == [extent for extent in units if extent in chosen]
        assert sum(len(piece.text.split()) for piece in pieces) <= budget
        taken = [any(start <= edu.start < end for start, end in chosen) for edu in edus]
        for index, link in enumerate(dependencies(document)):
            assert link.relation != "same-unit" or taken[index] == taken[link.head]
        for branch in document.tree.branches:
            if branch.relation == "attribution-positive":
                source, content = branch.parts[:: 1 if branch.nuclearity == "SN" else -1]
                assert any(taken[slice(*source)]) or not any(taken[slice(*content)])


@pytest.mark.parametrize("document", huge_documents())
def test_huge_trees(document):
    assert texts(document, 3) == ["Unit 0 follows."]


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="max_words must be"):
        summarize(FERRY, 0)
    with pytest.raises(ValueError, match="'sentence' or 'edu'"):
        summarize(FERRY, unit="clause")
