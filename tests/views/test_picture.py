import random
import shutil
import subprocess
from pathlib import Path

import pytest
from lxml import etree

from spacy_c2r import render
from spacy_c2r.discourse import Document, Tree
from spacy_c2r.discourse.content_types import CONTENT_TYPES
from spacy_c2r.discourse.relations import RELATION_CLASSES, RELATIONS
from spacy_c2r.views import line_wrapping, picture
from tests.trees import chain, nn, ns, sn
from tests.views.documents import FERRY, random_document


def drawn(document, kind, **limits):
    root = etree.fromstring(render(document, format="svg", **limits).encode())
    return ["".join(text.itertext()) for text in root.iterfind(f".//{{*}}text[@class='{kind}']")]


def test_relations_are_named_and_explained_with_their_spans():
    assert list(zip(drawn(FERRY, "relation"), drawn(FERRY, "reading"), strict=True)) == [
        ("purpose-goal", "1 is the aim of the action in 2"),
        ("context-background", "3–6 is what one must know to understand 1–2"),
        ("causal-result", "4–6 is brought about by 3"),
        ("joint-list", "4 and 5 are parallel items"),
        ("joint-list", "5 and 6 are parallel items"),
    ]


def test_other_labels_are_explained_by_their_class_or_nuclearity():
    tree = nn("topic-shift", sn("Attribution", "a", "b"), ns("joint-list", "c", "d"))
    assert drawn(tree, "reading") == [
        "1 and 2: one unit gives the source of the other",
        "1–2 and 3–4 have equal weight",
        "4 supports 3",
    ]


def test_the_manual_gives_the_meanings_that_the_pictures_do():
    manual = (Path(__file__).parents[2] / "docs" / "labels.md").read_text("utf-8")
    for label, meaning in (*RELATIONS.items(), *RELATION_CLASSES.items(), *CONTENT_TYPES.items()):
        assert f"| `{label}` | {meaning[0].upper()}{meaning[1:]} |" in manual


def test_the_key_has_the_marks_and_content_types_in_use():
    assert drawn(FERRY, "key")[-3:] == ["main_event", "previous_event", "current_context"]
    key = " ".join(drawn(ns("purpose-goal", "a", "b"), "key"))
    assert "satellite" in key and "main unit" in key
    assert "equal" not in key and "confidence" not in key


def test_a_depth_leaves_the_head_of_each_deeper_span():
    assert drawn(FERRY, "number", depth=1) == ["2", "3"]
    assert drawn(FERRY, "note", depth=1) == ["+1 main_event", "+3 previous_event"]
    assert drawn(FERRY, "relation", depth=1) == ["context-background"]
    assert drawn(FERRY, "words", depth=0) == ["the ferry will sail slower."]


@pytest.mark.parametrize("seed", range(20))
def test_a_range_is_drawn_as_it_is_in_the_whole_picture(seed):
    document = random_document(seed)
    tree = document.tree
    start = random.Random(seed).randrange(len(tree.edus))
    end = min(start + 1 + seed, len(tree.edus))
    assert drawn(tree, "words", edus=(start, start + 1 + seed)) == list(tree.edu_texts[start:end])
    splits = sorted(split for branch in tree.branches for split in branch.splits)
    whole = dict(zip(splits, drawn(tree, "reading"), strict=True))
    inside = [reading for split, reading in whole.items() if start < split < end]
    assert drawn(tree, "reading", edus=(start, end)) == inside


def test_code_keeps_its_lines_and_indentation():
    tree = Tree.from_texts(["```\nif late:\n  sail()\n```"])
    assert drawn(tree, "words") == ["```", "if late:", "\xa0\xa0sail()", "```"]


def test_each_unit_has_its_own_direction_in_the_svg():
    tree = ns("attribution-positive", "أبطأت Maersk السفن.", "the captain told us afterwards.")
    assert drawn(tree, "words") == ["\u202bأبطأت Maersk السفن.\u202c", tree.edu_texts[1]]


def test_the_svg_needs_no_css():
    for element in etree.fromstring(render(random_document(3), format="svg")).iter():
        tag = etree.QName(element).localname
        assert tag != "style" and "style" not in element.attrib
        assert tag in ("svg", "g") or "fill" in element.attrib


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="needs rsvg-convert on PATH")
def test_a_renderer_that_is_not_a_browser_draws_bars_and_open_arrows():
    svg = render(FERRY, format="svg").encode()
    output = subprocess.run(
        ["rsvg-convert", "-f", "svg"], input=svg, capture_output=True, check=True
    )
    paths = [path.attrib for path in etree.fromstring(output.stdout).iterfind(".//{*}path")]
    paints = [" ".join(f"{name}:{value}" for name, value in path.items()) for path in paths]
    assert sum("stroke:rgb" in paint and "fill:none" in paint for paint in paints) >= 4 + 6 + 5
    assert not any("fill:rgb(0%,0%,0%)" in paint.replace(" ", "") for paint in paints)


@pytest.mark.parametrize("seed", range(10))
def test_every_word_is_drawn_and_only_doubtful_relations_are_marked(seed):
    document = random_document(seed)
    assert " ".join(drawn(document, "words")) == document.text
    splits = sorted((split, b.confidence) for b in document.tree.branches for split in b.splits)
    doubtful = [confidence < 0.5 for _, confidence in splits]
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
    assert "<figure" in inline and "<script>" in inline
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
    with pytest.raises(ValueError, match="depth must be"):
        render(FERRY, depth=-1)
    for edus in ((3, 3), (-1, 2), "1-2", 4):
        with pytest.raises(ValueError, match="edus must be"):
            render(FERRY, edus=edus)
    with pytest.raises(ValueError, match="past the last of 6"):
        render(FERRY, edus=(6, 9))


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
