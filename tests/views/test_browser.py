"""The viewer in headless Chromium."""

import shutil
import subprocess
from dataclasses import replace

import pytest

from spacy_c2r import render
from spacy_c2r.discourse import Document
from spacy_c2r.discourse.relations import RELATIONS
from spacy_c2r.formats import Failure
from spacy_c2r.views import picture
from tests.browser import browser as browser
from tests.trees import chain, nn, ns
from tests.views.documents import FERRY, random_document, with_sentences

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1200, "height": 800}
ARABIC = "أبطأت السفن Maersk لتوفير الوقود"
LONG = random_document(1, n_edus=130)
# Units with a line that leaves the screen, meets another unit, or lies below its own background.
MISPLACED = """() => {
  let above = -Infinity;
  return [...document.querySelectorAll(".edu:not([hidden])")].filter((unit) => {
    const range = new Range();
    range.setStart(unit.querySelector("bdi").firstChild, 0);
    range.setEnd(range.startContainer, unit.textContent.trimEnd().length);
    const { left, right, top, bottom } = range.getBoundingClientRect();
    const painted = parseFloat(getComputedStyle(unit, "::before").height);
    const meets = top < above;
    above = bottom;
    return meets || left < 0 || right > innerWidth || bottom - top > painted;
  }).map((unit) => unit.textContent);
}"""
SETTLED = "async () => { for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame); }"
LEFT_OF = """(word) => {
  getSelection().removeAllRanges();
  return find(word) && getSelection().getRangeAt(0).getBoundingClientRect().left;
}"""


@pytest.fixture
def page(browser):
    page = browser.new_page(offline=True)
    problems = []
    for event in ("request", "pageerror", "console"):
        page.on(event, lambda problem: problems.append(problem))
    yield page
    page.close()
    assert problems == []


def units(page):
    return [text.strip() for text in page.locator(".edu:not([hidden])").all_text_contents()]


def relation(page, name):
    return page.locator(f'.gap:has([data-label="{name}"])').first


def labels(page, selector):
    return page.locator(f"{selector} .relation").evaluate_all(
        "all => all.map(e => e.dataset.label)"
    )


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_label_gives_its_meaning_and_a_treebank_file_has_a_key_and_a_main_unit(page):
    page.set_content(render(ns("joint", nn("joint-other", "Rents rose.", "Tides turn."), "Yes.")))
    label = relation(page, "joint-other").locator(".relation")
    assert label.get_attribute("title") == f"joint-other: {RELATIONS['joint-other']}"
    label.click()
    assert RELATIONS["joint-other"] in page.get_by_role("status").inner_text()
    assert all(word in page.locator(".key").inner_text() for word in ("satellite", "main unit"))
    assert page.locator(".edu.main").text_content() == "Rents rose. "


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_phrase_is_found_and_copied_across_units_and_lines(page, size):
    page.set_viewport_size(size)
    page.set_content(render(FERRY))
    assert page.evaluate("text => find(text)", FERRY.text)
    assert page.evaluate("getSelection().toString()") == FERRY.text


def test_clicking_a_unit_highlights_and_names_its_path(page):
    page.set_content(render(FERRY))
    x, y = centre(page.locator(".edu bdi").nth(4))
    page.mouse.click(x + 300, y)
    assert page.locator(".chosen").text_content() == "crews shrank, "
    assert labels(page, ".on-path") == ["context-background", "causal-result", "joint-list"]
    names = page.locator(".path b").all_text_contents()
    assert names == ["Unit 5", "joint-list", "causal-result", "context-background"]
    lit = "all => all.map(e => getComputedStyle(e).getPropertyValue('--path'))"
    assert page.locator(".edu").evaluate_all(lit) == list("112333")
    page.keyboard.press("Escape")
    assert labels(page, ".on-path") == [] and page.locator(".path").is_hidden()


def test_units_take_focus_and_a_parent_is_one_key_away(page):
    page.set_content(render(FERRY))
    page.get_by_label("Depth").press("Tab")
    assert page.locator(":focus").text_content() == "To save fuel, "
    page.keyboard.press("End")
    for name in ("joint-list", "causal-result", "context-background"):
        page.keyboard.press("ArrowLeft")
        assert labels(page, ":focus") == [name]
    for key in ("ArrowRight", "Enter", "ArrowDown"):
        page.keyboard.press(key)
    assert units(page) == list(FERRY.tree.edu_texts[1:])
    assert page.locator(":focus").text_content() == "the ferry will sail slower. "


@pytest.mark.parametrize("frame", ["{}", '<div style="height:500px;overflow:auto">{}</div>'])
def test_the_clicked_place_stays_put_and_a_second_click_unfolds(page, frame):
    page.set_content("<!DOCTYPE html>" + frame.format(render(LONG)._repr_html_()))
    for split in {split for branch in LONG.tree.branches[:4] for split in branch.splits} | {129}:
        button = page.locator(".gap").nth(split - 1).locator(".fold")
        button.evaluate("e => e.scrollIntoView({ block: 'center' })")
        place = centre(button)
        for is_whole in (False, True):
            page.mouse.click(*place)
            assert centre(button) == pytest.approx(place, abs=1.5)
            assert (len(units(page)) == 130) == is_whole


def test_in_a_long_text_too_the_clicked_place_stays_put_and_a_far_phrase_is_found(page):
    document = random_document(1, n_edus=700)
    page.set_content(render(document))
    assert page.evaluate("text => find(text)", " ".join(document.tree.edu_texts[-3:]))
    button = page.locator(".gap").nth(document.tree.branches[0].splits[0] - 1).locator(".fold")
    button.scroll_into_view_if_needed()
    page.evaluate(SETTLED)
    place = centre(button)
    for is_folded in (True, False):
        page.mouse.click(*place)
        page.evaluate(SETTLED)
        assert centre(button) == pytest.approx(place, abs=1.5)
        assert (len(units(page)) < 700) == is_folded


def test_a_span_folds_to_its_head_and_the_slider_keeps_folds_made_by_hand(page):
    page.set_content(render(FERRY))
    relation(page, "causal-result").locator(".fold").click()
    assert units(page) == list(FERRY.tree.edu_texts[:3])
    page.get_by_label("Depth").fill("0")
    assert units(page) == ["the ferry will sail slower."]
    page.get_by_label("Depth").fill("3")
    assert units(page) == list(FERRY.tree.edu_texts[:3])


def test_a_page_can_open_at_a_depth_or_on_a_range(page):
    page.set_content(render(FERRY, depth=1))
    assert units(page) == list(FERRY.tree.edu_texts[1:3])
    page.set_content(render(FERRY, edus=(1, 5)))
    relation(page, "joint-list").locator(".fold").click()
    assert units(page) == list(FERRY.tree.edu_texts[1:4])


def test_pictures_in_one_notebook_fold_separately(page):
    page.set_content(render(FERRY)._repr_html_() * 2)
    relation(page, "context-background").locator(".fold").click()
    assert len(units(page)) == 1 + 6


def repeated(text):
    return Document(ns("elaboration-additional", text * 12, nn("joint-list", text, text * 5)))


def test_text_wraps_to_a_phone_in_any_script_and_at_any_depth(page):
    page.set_viewport_size(PHONE)
    texts = ["潮水转向之后，渔船陆续回到港口。", f"{ARABIC} ", f"WWW {'9e37' * 20} Приливы 🙂 "]
    for document in (LONG, chain(150), *map(repeated, texts)):
        page.set_content(render(document))
        assert page.evaluate(MISPLACED) == []
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_each_unit_reads_in_its_own_direction(page):
    english = "the captain of the ferry told us that afterwards"
    for tree, side in ((ns("a", ARABIC, english), "ltr"), (ns("a", ARABIC * 3, english), "rtl")):
        page.set_content(render(tree))
        first, name, last, captain, ferry = (
            page.evaluate(LEFT_OF, word)
            for word in ("أبطأت", "Maersk", "لتوفير", "captain", "ferry")
        )
        assert first > name > last > ferry > captain
        assert page.locator(".tree").get_attribute("dir") == side


def test_a_content_type_reads_from_the_left_in_a_mirrored_tree(page):
    page.set_content(render(with_sentences(ns("a", ARABIC * 3, "Yes."), types=["evaluation"] * 2)))
    direction = "words => getComputedStyle(words, '::after').direction"
    assert page.locator(".tree[dir=rtl] [data-type]").last.evaluate(direction) == "ltr"


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext on PATH")
def test_a_printed_comparison_has_whole_rows_of_both_trees_from_the_first_page(page):
    texts = [f"start{n}x {'tide ' * (n % 30)}end{n}x" for n in range(40)]
    page.set_content(render(nn("joint-list", *texts), gold=nn("joint-other", *texts)))
    text = subprocess.check_output(["pdftotext", "-", "-"], input=page.pdf()).decode()
    sheets = text.split("\f")
    assert len(sheets) > 3 and "end5x" in sheets[0]
    for n in range(40):
        counts = [(sheet.count(f"start{n}x"), sheet.count(f"end{n}x")) for sheet in sheets]
        assert [count for count in counts if any(count)] == [(2, 2)]


def test_several_documents_get_a_title_an_index_anchors_and_a_trace_of_failures(page):
    ids = [f"{'archive/' * 12}{name}" for name in ("a b", "c", "c")]
    sections = [picture.section(replace(FERRY, id=id_)) for id_ in ids]
    sections.append(picture.failure(Failure("bad", "<b>line 2</b> is not JSON")))
    page.set_viewport_size(PHONE)
    page.set_content(picture.HEADER + "".join(sections) + picture.FOOTER)
    assert page.title() == "Discourse structure: 4 documents, 1 failed"
    assert page.locator("nav li").all_text_contents() == [*ids, "bad failed"]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for index, link in enumerate(page.locator("nav a").all()):
        link.click()
        assert page.locator("section").nth(index).evaluate("e => e.matches(':target')")
    assert "<b>line 2</b> is not JSON" in page.locator(":target").inner_text()


def test_dark_mode_is_dark_except_on_paper(page):
    def is_dark(selector, name):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{name}")
        return int(colour.removeprefix("rgb(").partition(",")[0]) < 128

    page.set_content(render(FERRY))
    for media, scheme in (("screen", "light"), ("screen", "dark"), ("print", "dark")):
        page.emulate_media(media=media, color_scheme=scheme)
        expected = (media, scheme) == ("screen", "dark")
        assert is_dark("body", "backgroundColor") == expected != is_dark("bdi >> nth=1", "color")


def test_markup_stays_text(page):
    markup = "\"'></style></title><script>x()</script><img src=a>&lt;"
    document = with_sentences(ns(markup, markup, "so we left."), types=[markup, None])
    page.set_content(render(replace(document, id=markup)))
    page.locator(".edu bdi").first.click()
    assert page.title() == page.locator("h2").text_content() == units(page)[0] == markup
    assert labels(page, ".gap") == [markup] == page.locator(".path b").all_text_contents()[1:]
    assert page.locator(".words").first.get_attribute("data-type") == markup
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_compared_trees_have_level_rows_and_marked_differences(page):
    page.set_content(render(nn("joint-list", *FERRY.tree.edu_texts), gold=FERRY))
    tops = [row.bounding_box()["y"] for row in page.locator(".edu").all()]
    assert tops[:6] == tops[6:]
    assert labels(page, ".relabelled") == ["context-background", *["joint-list"] * 5]
    assert labels(page, ".unmatched") == ["purpose-goal", "causal-result", *["joint-list"] * 2]
