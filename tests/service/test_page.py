"""The service's pages in headless Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import browser as browser

expect.set_options(timeout=60_000)


@pytest.fixture
def page(browser, client):
    """The home page. The test fails if it reports an error or asks another site for anything."""
    address, faults = str(client.base_url), []
    with browser.new_page() as page:
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address)
        yield page
    assert faults == []


def parse(page, text):
    page.get_by_label("Paste a text").fill(text)
    page.get_by_role("button", name="Parse").click()
    return page.frame_locator("iframe").locator("body")


def test_a_pasted_text_is_shown_as_text_in_the_viewer(page):
    viewer = parse(page, "<img src=x onerror=boom()>")
    expect(viewer).to_contain_text("onerror=boom()>")
    assert not viewer.locator("img").count()


def test_an_empty_box_parses_the_example(page):
    expect(parse(page, "")).to_contain_text("ferry")


def test_a_failure_is_shown_in_place_of_the_last_tree(page):
    expect(parse(page, "Ships.")).to_contain_text("Ships.")
    parse(page, "fail")
    expect(page.get_by_role("status")).to_have_text("Not parsed: it cannot be read.")
    expect(page.locator("iframe")).to_be_hidden()


def test_the_api_docs_list_the_routes(page):
    page.get_by_role("link", name="API").click()
    expect(page.get_by_role("heading", name="POST /chunk")).to_be_visible()
    expect(page.get_by_role("row", name="max_tokens")).to_contain_text("200")
