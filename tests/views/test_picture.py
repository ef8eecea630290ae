import random

import pytest
from lxml import etree

from spacy_c2r import render
from spacy_c2r.discourse import Document, Tree
from spacy_c2r.views import line_wrapping, picture
from tests.trees import chain, nn, ns, sn
from tests.views.documents import FERRY, random_document


def drawn(document, kind):
    root = etree.fromstring(render(document, format="svg").encode())
    return ["".join(text.itertext()) for text in root.iterfind(f".//{{*}}text[@class='{kind}']")]


def test_relations_are_named_with_their_spans_and_direction():
    assert [" ".join(label.split()) for label in drawn(FERRY, "relation")] == [
        "context-background 1–2 ← 3–6",
        "purpose-goal 1 → 2",
        "causal-result 3 ← 4–6",
        "joint-list 4 + 5",
        "joint-list 5 + 6",
    ]


def test_the_legend_has_the_content_types_in_use():
    assert drawn(FERRY, "key") == ["main_event", "previous_event", "current_context"]


@pytest.mark.parametrize("seed", range(10))
def test_every_word_is_drawn_and_only_doubtful_relations_are_marked(seed):
    document = random_document(seed)
    assert " ".join(drawn(document, "words")) == document.text
    doubtful = [b.confidence < 0.5 for b in document.tree.branches for _ in b.splits]
    assert ["?" in label for label in drawn(document, "relation")] == doubtful


@pytest.mark.parametrize("texts", [[], ["One unit."], ["Two units", "and no relation."]])
def test_trees_without_relations(texts):
    assert drawn(Tree.from_texts(texts), "words") == texts


def test_the_svg_is_well_formed_whatever_the_text():
    tree = ns("<a\0>", "R&D ]]> <b>", "page\fbreak \x07 \ud800 \uffff")
    assert drawn(tree, "words") == ["R&D ]]> <b>", "page break \ufffd \ufffd \ufffd"]


def test_a_deep_tree_is_drawn_in_linear_space():
    assert len(render(chain(5000))) < 12 * len(render(chain(500)))


def test_a_notebook_gets_the_picture_without_the_page_around_it():
    inline = render(FERRY)._repr_html_()
    assert "<svg" in inline and "<script>" in inline
    assert "<meta" not in inline and "</body>" not in inline


def test_differences_tell_other_spans_from_other_labels():
    gold = ns("causal-cause", sn("purpose-goal", "a", "b"), nn("joint-list", "c", "d"))
    predicted = ns("causal-result", sn("purpose-goal", "a", "b"), "c d")
    assert picture.differences(gold, gold) == {}
    assert picture.differences(predicted, gold) == {(0, 3): "relabelled", (2, 3): "unmatched"}
    assert picture.differences(gold, predicted) == {
        (0, 4): "relabelled",
        **dict.fromkeys([(2, 4), (2, 3), (3, 4)], "unmatched"),
    }


def test_bad_requests_are_refused():
    with pytest.raises(ValueError, match="different texts"):
        render(FERRY, gold=Document(chain(2)))
    with pytest.raises(ValueError, match="format must be"):
        render(FERRY, format="png")


@pytest.mark.parametrize("seed", range(20))
def test_wrapping_keeps_the_text_and_the_width(seed):
    rng = random.Random(seed)
    text = " ".join("".join(rng.choices("Wil潮，🙂é", k=rng.randint(1, 30))) for _ in range(20))
    lines = line_wrapping.wrap(text, 150, 14)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(0 < line_wrapping.width(line, 14) < 150.01 for line in lines)


def test_lines_break_between_words_and_never_start_with_a_comma():
    assert line_wrapping.wrap("aaa bbb ccc", 5, 1) == ["aaa bbb", "ccc"]
    assert line_wrapping.wrap("潮水转向，船归", 4.2, 1) == ["潮水转", "向，船归"]
