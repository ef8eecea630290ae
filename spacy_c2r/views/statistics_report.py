"""A collection's figures as a table for the terminal, as CSV, or as a page of bar charts."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby
from operator import attrgetter
from unicodedata import bidirectional

from ..discourse.scripts import width
from .statistics import Figure
from .table import csv_lines

_TITLES = {
    "size": "Size",
    "relation_class": "Classes of relations",
    "relation": "Relations",
    "content_type": "Sentences by content type",
    "depth": "EDUs by depth in the tree",
    "edu_length": "EDUs by length in words",
}
# Okabe and Ito's colours, which readers who are colour-blind can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Discourse statistics</title>
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .1rem .6rem; text-align: left; vertical-align: top; overflow-wrap: anywhere }
tbody { border-top: 1px solid #8884 }
tbody th { width: 26%; font-weight: normal }
.number { text-align: right; white-space: nowrap }
.bar { width: 35%; vertical-align: middle }
.bar div { height: .8rem; print-color-adjust: exact }
</style>
<h1>Discourse statistics</h1>
"""


def as_text(figures: Sequence[Figure], key: str | None, printable: Callable[[str], str]) -> str:
    blocks = []
    for measure, members in groupby(figures, attrgetter("measure")):
        lines = [[_TITLES[measure], *_headings(key)]]
        lines += [[_label(figure), *_cells(figure, key)] for figure in members]
        lines = [list(map(printable, line)) for line in lines]
        widths = [max(map(width, column)) for column in zip(*lines, strict=True)]
        blocks.append("".join(_aligned(line, widths) for line in lines))
    return "\n".join(blocks)


def _aligned(line: list[str], widths: list[int]) -> str:
    """The last two columns hold numbers."""
    gaps = [" " * (size - width(cell)) for cell, size in zip(line, widths, strict=True)]
    names = [_isolated(cell) + gap for cell, gap in zip(line[:-2], gaps, strict=False)]
    numbers = [gap + cell for cell, gap in zip(line[-2:], gaps[-2:], strict=True)]
    return "  ".join(names + numbers) + "\n"


def _isolated(cell: str) -> str:
    """A right-to-left name would otherwise reverse the order of the numbers after it."""
    return f"{cell}\u200e" if {"R", "AL"} & set(map(bidirectional, cell)) else cell


def as_csv(figures: Sequence[Figure], key: str | None) -> str:
    lines = [("measure", "label", "group", "count", "per_1000_words", "mean"), *figures]
    return csv_lines(line if key else (*line[:2], *line[3:]) for line in lines)


def as_html(figures: Sequence[Figure], key: str | None) -> str:
    parts = [_PAGE]
    for measure, members in groupby(figures, attrgetter("measure")):
        parts += [f"<h2>{_TITLES[measure]}</h2>\n<table>\n<thead><tr><td></td>"]
        parts += [*_tagged("th", _headings(key)), "<td></td></tr></thead>\n"]
        parts += [*_bars(list(members), key), "</table>\n"]
    return "".join(parts) + "</html>\n"


def _bars(figures: list[Figure], key: str | None) -> list[str]:
    """The rows of one measure. Its bars share a scale, and show rates so that groups compare."""
    drawn = {f for f in figures if f.measure != "size" and f.mean is None and f.per_1000_words}
    longest = max((figure.per_1000_words or 0 for figure in drawn), default=1)
    parts = []
    for _, members in groupby(figures, attrgetter("label")):
        parts.append("<tbody>")
        for place, figure in enumerate(members):
            share = (figure.per_1000_words or 0) / longest if figure in drawn else 0
            label = _label(figure) if not place or figure.mean is not None else ""
            style = f"width:{share:.1%};background:{_COLOURS[place % len(_COLOURS)]}"
            parts += [f"<tr><th>{escape(label)}</th>", *_tagged("td", _cells(figure, key))]
            parts.append(f'<td class="bar"><div style="{style}"></div></td></tr>\n')
        parts.append("</tbody>\n")
    return parts


def _tagged(tag: str, texts: list[str]) -> list[str]:
    """The last two columns hold numbers."""
    classes = [' dir="auto"'] * (len(texts) - 2) + [' class="number"'] * 2
    return [f"<{tag}{c}>{escape(text)}</{tag}>" for c, text in zip(classes, texts, strict=True)]


def _headings(key: str | None) -> list[str]:
    return [*([key] if key else []), "count", "per 1,000 words"]


def _label(figure: Figure) -> str:
    return figure.label if figure.mean is None else f"{figure.label} (mean {figure.mean:.1f})"


def _cells(figure: Figure, key: str | None) -> list[str]:
    rate = "" if figure.per_1000_words is None else f"{figure.per_1000_words:,.2f}"
    return [*([figure.group] if key else []), f"{figure.total:,}", rate]
