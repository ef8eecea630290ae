import random
from itertools import pairwise

import pytest

from spacy_c2r.discourse.blocks import find_blocks, heading_text
from spacy_c2r.discourse.filler import without_filler
from spacy_c2r.discourse.offsets import check_ranges

MARKDOWN = [
    ("---\ntitle: Tides\n---", "code", 0),
    ("# Tides #", "heading", 1),
    ("The tide turns twice a day.", "paragraph", 0),
    ("High water\n----------", "heading", 2),
    ("- at dawn", "list_item", 1),
    ("  1. in the\n     north", "list_item", 2),
    ("> Wait for it.\n> It will come.", "quotation", 1),
    ("| Port | Time |\n|---|---|\n| Leith<br>docks | 6.10 |", "table", 0),
    ("```python\n# not a heading\n\ntide = 2\n```", "code", 0),
    ("    tides --port leith", "code", 0),
    ("* * *", "paragraph", 0),
]


def blocks(text):
    return [(text[start:end], kind, level) for start, end, kind, level in find_blocks(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_markdown_however_it_was_saved(line_end, mark):
    text = mark + "\n\n".join(source for source, *_ in MARKDOWN).replace("\n", line_end)
    assert blocks(text) == [(s.replace("\n", line_end).strip(), *rest) for s, *rest in MARKDOWN]
    headings = [block for block in find_blocks(text) if block.kind == "heading"]
    assert [heading_text(text, block) for block in headings] == ["Tides", "High water"]


@pytest.mark.parametrize(
    "text",
    [
        "    The tide turned at dawn.\n\n\tThe boats came in (as they always did).",
        "    The tide turned at dawn, and the\nboats came in.",
        "She sang:\n\n    Row the boat\n    Over the sea",
        "Tides\n\n~~~~~~~~\n\nThey turn.\n\n~~~~~~~~\n\nThey turn again.",
        "```\n\nThe fence is never closed.\n\nThe text goes on.",
        "See you soon.\n--\nSam",
        "#1 in the charts, and #proud",
        "Either | or, but not both.",
    ],
)
def test_plain_text_is_not_markdown_by_accident(text):
    assert {kind for _, kind, _ in blocks(text)} == {"paragraph"}


def test_a_line_after_a_list_is_not_in_it():
    assert blocks("- bread\nTickets are sold on board.")[1][1:] == ("paragraph", 0)


def test_filler_is_in_no_block():
    text = "\ufeffIt sank.<br /><BR>We swam.\n\n\u200b\u2060\n\nUse `<br>` in co\xadop.\u200b"
    assert [source for source, *_ in blocks(text)] == [
        "It sank.",
        "We swam.",
        "Use `<br>` in co\xadop.",
    ]
    assert find_blocks(" \n\u200b<br>") == find_blocks("") == ()


@pytest.mark.parametrize("seed", range(5))
def test_blocks_cover_all_that_shows_of_any_text(seed):
    pieces = [*"\n\n\n\r\f\v\t\0\u2028\u200b\ufeff>#-|.,1", "    ", "```", "<br>", "the ", "Ab "]
    pieces += ["\n\n", "\n|a|\n|-|\n", "\n===\n", "> " * 30, "and so on and on and on of the"]
    rng = random.Random(seed)
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 20)))
        found, visible = find_blocks(text), without_filler(text)
        check_ranges(text, found, "block")
        edges = [0, *(edge for block in found for edge in block[:2]), len(text)]
        assert not any(visible[a:b].strip() for a, b in list(pairwise(edges))[::2])
