"""The viewer in headless Chromium."""

import shutil
from dataclasses import replace

import pytest

from spacy_c2r import render
from spacy_c2r.discourse import Document
from tests.trees import nn, ns
from tests.views.documents import FERRY, random_document, with_sentences

sync_api = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
# The lines that touch another or a bar, or leave their box. Fonts pad lines, so heights are fixed.
MISPLACED = """() => {
  const box = (element) => element.getBoundingClientRect();
  const texts = [...document.querySelectorAll("svg text")].filter((text) => box(text).width);
  const boxes = texts.map(box).map(({ left, right, top, bottom }) =>
    ({ left, right, top: (top + bottom) / 2 - 7, bottom: (top + bottom) / 2 + 7 }));
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const inside = (a, b) =>
    a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  const bars = [...document.querySelectorAll(".node .bar")].map(box);
  return texts.filter((text, i) => {
    const frame = text.matches(".words") ? text.parentNode.firstChild : text.closest("svg");
    const crossed = [...boxes, ...bars].some((other, j) => i !== j && meet(boxes[i], other));
    return crossed || !inside(boxes[i], box(frame));
  }).map((text) => text.textContent);
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser):
    page = browser.new_page(offline=True)
    problems = []
    for event in ("request", "pageerror", "console"):
        page.on(event, lambda problem: problems.append(problem))
    yield page
    page.close()
    assert problems == []


def visible(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def test_a_span_folds_to_its_head_and_unfolds_to_where_it_was(page):
    page.set_content(render(FERRY))
    before = page.locator("svg").screenshot()
    page.locator(".relation", has_text="causal-result").click()
    assert visible(page, ".words") == list(FERRY.tree.edu_texts[:3])
    assert visible(page, ".number") == ["1", "2", "+3"]
    assert page.evaluate(MISPLACED) == []
    page.locator(".folded").click()
    page.mouse.move(0, 0)
    assert page.locator("svg").screenshot() == before


def test_folding_by_keyboard_and_by_depth(page):
    page.set_content(render(FERRY))
    page.locator(".node").first.press("Enter")
    assert visible(page, ".words") == ["the ferry will sail slower."]
    page.get_by_label("Depth").fill("1")
    assert visible(page, ".number") == ["+1", "+3"]


def test_pictures_in_one_notebook_fold_separately(page):
    page.set_content(render(FERRY)._repr_html_() * 2)
    page.locator(".relation").first.click()
    assert len(visible(page, ".edu")) == 1 + 6


def repeated(text):
    return Document(ns("elaboration-additional", text * 12, nn("joint-list", text, text * 5)))


@pytest.mark.parametrize(
    "document",
    [
        random_document(1, n_edus=200),
        repeated("潮水转向之后，渔船陆续回到港口。"),
        repeated("کشتی‌ها برای صرفه‌جویی در سوخت آهسته رفتند. "),
        repeated("WWW MMM 9e3779b97f4a7c15f39cc0605cedc835 Приливы 🙂 "),
    ],
    ids=["long", "chinese", "persian", "wide"],
)
def test_no_text_overlaps_or_overflows_folded_or_not(page, document):
    page.set_content(render(document))
    assert page.evaluate(MISPLACED) == []
    slider = page.get_by_label("Depth")
    slider.fill(str(int(slider.get_attribute("max")) // 2))
    assert page.evaluate(MISPLACED) == []


def test_markup_stays_text(page):
    markup = "\"'></svg><script>x()</script><img src=a>&lt;"
    document = with_sentences(ns(markup, markup, "so we left."), types=[markup, None])
    page.set_content(render(replace(document, id=markup)))
    for selector in ("figcaption b", ".words", ".relation", ".type", ".key"):
        assert page.locator(selector).first.text_content().startswith(markup)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_compared_trees_have_level_rows_and_marked_differences(page):
    texts = FERRY.tree.edu_texts
    page.set_content(render(nn("joint-list", *texts), gold=FERRY))
    tops = [row.bounding_box()["y"] for row in page.locator(".edu").all()]
    assert tops[:6] == tops[6:]
    assert page.locator(".node.relabelled").count() == 2
    assert page.locator(".node.unmatched").count() == 3
    assert page.evaluate(MISPLACED) == []
