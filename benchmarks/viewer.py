"""The time that Chromium's main thread takes to open, fold and highlight a tree of 5,000 EDUs."""

import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from spacy_c2r import render

sys.path.append(str(Path(__file__).parents[1]))
from tests.browser import CHROMIUM, OFFLINE
from tests.trees import chain, random_tree

N_EDUS = 5000
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def milliseconds(page: Page, action: Callable[[], object]) -> float:
    """CPU time, up to the frame that shows the result."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def spent() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    before = spent()
    action()
    page.evaluate(TWO_FRAMES)
    return 1000 * (spent() - before)


def main() -> None:
    trees = {"random": random_tree(random.Random(0), N_EDUS), "chain": chain(N_EDUS)}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        for name, tree in trees.items():
            page = browser.new_page(offline=True)
            click = partial(page.evaluate, "selector => document.querySelector(selector).click()")
            actions = {
                "open": partial(page.set_content, render(tree)),
                "fold the root": partial(click, '[data-node$=" 0"] .fold'),
                "unfold it": partial(click, ".folded .fold"),
                "fold a span": partial(click, '[data-node$=" 5"] .fold'),
                "choose a unit": partial(click, ".edu"),
            }
            times = (f"{step} {milliseconds(page, act):.0f} ms" for step, act in actions.items())
            print(f"{name}: {', '.join(times)}")
            page.close()


if __name__ == "__main__":
    main()
