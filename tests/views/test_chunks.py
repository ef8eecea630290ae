import random
from itertools import combinations, pairwise

import pytest

from spacy_c2r import chunk
from spacy_c2r.discourse import Document, Edu, Sentence, Tree
from spacy_c2r.views.chunks import _pack, _Piece
from tests.trees import nn, ns
from tests.views.documents import FERRY, huge_documents, random_document, with_sentences


def texts(*args, **kwargs):
    return [piece.text for piece in chunk(*args, **kwargs)]


def words(text):
    return len(text.split())


def test_the_cut_is_at_the_top_of_the_tree_and_not_where_the_budget_ends():
    tides = ns("elaboration-additional", "Tides turn.", "Boats wait.")
    trains = ns("elaboration-additional", "Trains run.", "Fares rise.")
    document = with_sentences(nn("joint-other", tides, trains))
    assert texts(document, 9) == ["Tides turn. Boats wait.", "Trains run. Fares rise."]
    assert texts(document, 12) == [document.text]


def test_a_sentence_stays_whole_even_if_the_tree_splits_it_high_up():
    tree = nn("joint-other", nn("joint-list", "Go now.", "If it rains,"), "stay in.")
    assert texts(with_sentences(tree, [0, 1]), 7) == ["Go now.", "If it rains, stay in."]


def test_a_paragraph_break_decides_between_equal_boundaries():
    tree = nn("joint-list", "Go on.", "Go up.", "Go in.")
    for text in ("Go on.\n\nGo up.  Go in.", "Go on.  Go up.\n\nGo in."):
        edus = [Edu(start, start + 6) for start in (0, 8, 16)]
        assert texts(Tree(text, edus, tree.branches), 6) == text.split("\n\n")


def test_a_long_sentence_is_cut_between_its_edus():
    assert texts(FERRY, 7)[:2] == ["To save fuel,", "the ferry will sail slower."]


def test_a_long_edu_is_cut_at_spaces_and_a_long_word_anywhere():
    assert texts(Tree.from_texts(["red, green, blue"]), 3) == ["red,", "green, blue"]
    assert texts(Tree.from_texts(["ab 0123456789"]), 5, length=len) == ["ab", "01234", "56789"]


def test_text_without_spaces_is_counted_by_character():
    assert texts(Tree.from_texts(["潮水转向渔船归港"]), 4) == ["潮水转向", "渔船归港"]


def test_text_outside_the_edus_is_covered_too():
    tree = Tree("Note: ships slowed. (End)", [Edu(6, 19)])
    assert " ".join(texts(Document(tree, (Sentence(6, 19),)), 3)) == tree.text


def erratic(text):
    """A part may be longer than the whole, as with wordpieces."""
    return words(text) + (len(text) % 3 if len(text) > 1 else 0)


@pytest.mark.parametrize("length", [None, len, words, erratic])
def test_chunks_cover_the_text_once_within_the_budget(length):
    for seed in range(60):
        document, budget = random_document(seed), 1 + seed % 25
        pieces = chunk(document, budget, length=length)
        assert "".join("".join(p.text for p in pieces).split()) == "".join(document.text.split())
        assert all(a.end_char <= b.start_char for a, b in pairwise(pieces))
        for start, end, text in pieces:
            assert text == document.text[start:end] == text.strip() != ""
            assert (length or words)(text) <= budget


@pytest.mark.parametrize("seed", range(20))
def test_packing_is_as_cheap_as_brute_force(seed):
    rng = random.Random(seed)
    pieces = [_Piece(index, index + 1, rng.random()) for index in range(9)]
    cheapest = min(
        sum(pieces[cut].cost for cut in cuts)
        for count in range(9)
        for cuts in combinations(range(1, 9), count)
        if all(end - start <= 3 for start, end in pairwise([0, *cuts, 9]))
    )
    ranges = _pack(pieces, lambda start, end: end - start <= 3)
    assert sum(pieces[start].cost for start, _ in ranges[1:]) == pytest.approx(cheapest)


@pytest.mark.parametrize("document", huge_documents())
def test_the_length_function_is_called_a_few_times_an_edu(document):
    calls = []
    pieces = texts(document, 50, length=lambda text: calls.append(text) or words(text))
    assert " ".join(pieces) == document.text
    assert len(calls) < 5 * len(document.tree.edus)


@pytest.mark.parametrize("budget", [0, -1, 2.5, "9", None, True])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(ValueError, match="max_tokens must be a whole number"):
        chunk(FERRY, budget)


def test_a_budget_that_nothing_can_meet_is_refused():
    with pytest.raises(ValueError, match="too small"):
        chunk(FERRY, 2, length=lambda text: words(text) + 2)
