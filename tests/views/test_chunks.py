import random
import re
from itertools import combinations, pairwise

import pytest
import spacy

from spacy_c2r import chunk
from spacy_c2r.discourse import Document, Edu, Sentence, Tree
from spacy_c2r.discourse.blocks import find_blocks
from spacy_c2r.pipeline.storage import to_doc
from spacy_c2r.views.packing import PER_CHUNK, Piece, pack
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


def by_sentence(text):
    """As the segmenter leaves it: a table or code is one unit."""
    ranges = []
    for block in find_blocks(text):
        sentences = re.compile(r"[^.\s][^.]*\.?").finditer(text, block.start, block.end)
        ranges += [match.span() for match in sentences] if block.is_prose else [block[:2]]
    return Document(Tree(text, [Edu(*r) for r in ranges]), tuple(Sentence(*r) for r in ranges))


TABLE = "| Port | Fare |\n|---|---|\n| Oban | 4. Cash |\n| Mull | 6 |\n| Iona | 9 |"
CODE = "```\nif late:\n    sail(now)\n\nmoor(boat, pier)\n```"
GUIDE = (
    "Read this first.\n\n# Ferries\n\n## Fares\n\nFares rose last year. They may rise again.\n\n"
    f"{TABLE}\n\n<br>\n\n### Code\n\n{CODE}\n\nTimes\n-----\n\nBoats leave hourly from the pier.\n"
)


@pytest.fixture(scope="module")
def english():
    return spacy.blank("en")


def test_each_chunk_lies_in_one_section_and_knows_its_headings(english):
    expected = [[], ["Ferries", "Fares"], ["Ferries", "Fares", "Code"], ["Ferries", "Times"]]
    assert [piece.section for piece in chunk(by_sentence(GUIDE))] == expected
    assert [span._.section for span in chunk(to_doc(english, by_sentence(GUIDE)))] == expected
    first = {"start": 0, "end": 16, "text": "Read this first.", "section": []}
    assert chunk(by_sentence(GUIDE))[0].to_json() == first


@pytest.mark.parametrize("overlap", [0, 1])
@pytest.mark.parametrize("as_doc", [False, True])
def test_blocks_are_respected_at_every_budget(english, as_doc, overlap):
    document = by_sentence(GUIDE)
    given = to_doc(english, document) if as_doc else document
    for budget in range(5, 50):
        found = [piece.text for piece in chunk(given, budget, length=words, overlap=overlap)]
        assert all(0 < words(text) <= budget and text.strip() != "<br>" for text in found)
        is_crowded = words(CODE) <= budget < words(CODE) + 2
        expected = GUIDE.replace("<br>", "").replace("### Code" * is_crowded, "")
        assert overlap or " ".join(found).replace("<br>", "").split() == expected.split()
        for block in (TABLE, CODE):
            units = [block] if words(block) <= budget else block.splitlines()
            whole = [unit.strip() for unit in units if words(unit) <= budget]
            assert all(any(unit in text for text in found) for unit in whole)
        assert not [text for text in found if re.search(r"(#.*|Times|-----)\s*\Z", text)]


def test_a_heading_is_left_out_only_if_a_section_names_it():
    [piece] = chunk(by_sentence(f"# Ferries\n\n## Fares\n\n{TABLE}"), words(TABLE), length=words)
    assert (piece.text, piece.section) == (TABLE, ["Ferries", "Fares"])
    for text in (f"## Empty\n\n## Fares\n\n{TABLE}", f"{TABLE}\n\n## Empty"):
        assert "Empty" in "".join(texts(by_sentence(text), words(TABLE), length=words))


def test_white_space_is_kept_where_no_sentence_must_be_cut_for_it(english):
    doc = to_doc(english, by_sentence("\n" + "Boats left early. They came back.\n\n" * 9))
    for budget in range(5, 30):
        assert [token for span in chunk(doc, budget) for token in span] == list(doc)


def test_a_long_table_keeps_its_header_with_a_row_and_code_parts_at_a_blank_line():
    assert texts(by_sentence(TABLE), 16, length=words)[0].startswith(TABLE[:44])
    assert texts(by_sentence(CODE), 6, length=words) == CODE.split("\n\n")


def test_an_unmarked_title_and_a_colon_stay_with_what_follows():
    for lead in ("Winter fares", "Fares are:"):
        text = f"Boats leave hourly.\n\n{lead}\n\nAdults pay four pounds each."
        assert texts(by_sentence(text), 7, length=words) == text.split("\n\n", 1)


def test_a_good_boundary_is_taken_before_the_budget_forces_one():
    paragraphs = [f"Boat {n} left early. It came back late." for n in range(4)]
    assert texts(by_sentence("\n\n".join(paragraphs)), 16, length=words) == paragraphs


@pytest.mark.parametrize("as_doc", [False, True])
@pytest.mark.parametrize("overlap", [1, 2])
def test_overlap_repeats_whole_sentences_within_the_budget(english, as_doc, overlap):
    sentences = [f"Boat {n} left." for n in range(20)]
    document = by_sentence("\n\n".join(sentences))
    given = to_doc(english, document) if as_doc else document
    found = [text.strip().split("\n\n") for text in texts(given, 12, length=words, overlap=overlap)]
    assert max(map(len, found)) <= 4
    assert all(before[-overlap:] == after[:overlap] for before, after in pairwise(found))
    assert found[0] + [one for some in found[1:] for one in some[overlap:]] == sentences


def test_overlap_gives_way_to_the_budget_and_stops_at_a_heading():
    text = "Boats leave.\n\n# Fares\n\nThey rose. Nobody knows why they all rose."
    found = texts(by_sentence(text), 6, length=words, overlap=3)
    assert found == ["Boats leave.", "# Fares\n\nThey rose.", "Nobody knows why they all rose."]
    with pytest.raises(ValueError, match="overlap must be a whole number of at least 0"):
        chunk(FERRY, overlap=-1)


@pytest.mark.parametrize("overlap", [1, 5])
def test_overlapping_chunks_advance_cover_the_text_and_fit(overlap):
    for seed in range(60):
        document, budget = random_document(seed), 3 + seed % 40
        pieces = chunk(document, budget, length=erratic, overlap=overlap)
        assert all(erratic(piece.text) <= budget for piece in pieces)
        assert (pieces[0].start_char, pieces[-1].end_char) == (0, len(document.text))
        for a, b in pairwise(pieces):
            assert a.start_char < b.start_char <= a.end_char + 1 and a.end_char < b.end_char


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
    pieces = [Piece(index, index + 1, 0.25, rng.random(), index) for index in range(9)]

    def cost(cuts):
        sizes = [(end - start) / 4 for start, end in pairwise([0, *cuts, 9])]
        penalties = sum(size**2 if size <= 1 else 99 for size in sizes)
        return penalties + sum(pieces[cut].cost + PER_CHUNK for cut in cuts)

    cheapest = min(cost(cuts) for count in range(9) for cuts in combinations(range(1, 9), count))
    ranges = pack(pieces, lambda start, end: end - start <= 4)
    assert cost([start for start, _ in ranges[1:]]) == pytest.approx(cheapest)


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
