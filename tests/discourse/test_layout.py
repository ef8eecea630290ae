import textwrap

import pytest

from spacy_c2r.discourse.layout import paragraph_starts

PARAGRAPHS = [
    "Harbour news",
    "The tide turned before the boats came in, and the crews waited on the quay until the light "
    "had gone. Nobody on the quay could say when the next cargo would be ready to leave the port.",
    "What to bring:",
    "- a coat that keeps out the wind, since the ferry has no cabin and the crossing is a long one",
    "- some bread",
    "Tickets are sold on board.",
]


def openings(text):
    return [text[start:].split()[:2] for start in paragraph_starts(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n \n\n"])
@pytest.mark.parametrize("width", [50, 72, 1000])
def test_every_layout_has_the_same_paragraphs(line_end, between, width):
    text = between.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert openings(text.replace("\n", line_end)) == [p.split()[:2] for p in PARAGRAPHS]


@pytest.mark.parametrize(
    "text", ["Profit rose 4%\nto $2.1 million,\nthe firm said.", "  One line.  \n"]
)
def test_one_paragraph(text):
    assert len(paragraph_starts(text)) == 1


def test_blank_text_has_no_paragraph():
    assert paragraph_starts(" \n") == []
