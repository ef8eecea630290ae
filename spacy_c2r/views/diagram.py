"""A tree as SVG for slides and papers. Office programs ignore CSS, so it has only attributes."""

from collections.abc import Iterator
from itertools import accumulate
from math import ceil

from . import wording
from .arrangement import Arrangement, Bar, Gap, Row, is_doubtful
from .line_wrapping import escaped, width, wrap

_MARGIN, _STEP, _GAP, _LINE, _PADDING, _STAR = 14, 24, 20, 18, 4, 16
_TEXT_SIZE, _LABEL_SIZE, _SMALL_SIZE = 14, 12, 11
_NARROWEST, _WIDEST = 380, 620
_INK, _GREY, _BLUE, _RAIL, _PLAIN, _GOLD = (
    "#111827", "#566070", "#1d4ed8", "#a9b2bf", "#f4f5f7", "#b45309"
)  # fmt: skip
_STAR_PATH = "M6 0l1.6 4.2 4.4.2-3.5 2.8 1.2 4.3L6 9l-3.7 2.5 1.2-4.3L0 4.4l4.4-.2z"
_DASHES = ' stroke-dasharray="3 2.5"'


def _stroke(path: str, colour: str, thickness: float = 1.5, more: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{thickness}"{more}/>'


_SYMBOLS = {
    "unit": f'<rect width="16" height="12" fill="{_PLAIN}" stroke="{_RAIL}"/>',
    "span": _stroke("M8 -1v14", _RAIL, 2),
    "arrow": _stroke("M0 6h10", _BLUE) + f'<path d="M16 6l-8-3.5v7z" fill="{_BLUE}"/>',
    "equal": _stroke("M13 0L3 6l10 6", _BLUE),
    "main": f'<path transform="translate(2 0)" d="{_STAR_PATH}" fill="{_GOLD}"/>',
    "hidden": _stroke("M3 6h10M8 1v10", _GREY),
    "doubtful": _stroke("M0 6h16", _BLUE, more=_DASHES),
    "empty": "",
}


class Diagram:
    """Distances run from the root's side, which is the right for right-to-left text."""

    def __init__(self, arrangement: Arrangement):
        self.arrangement = arrangement
        rows = arrangement.rows
        self.gutter = 7 * len(str(rows[-1].edu + 1 if rows else 0)) + 20
        deepest = max((row.depth for row in rows), default=0)
        self.right = max(_x(deepest) + _NARROWEST, _MARGIN + _WIDEST)
        self.lines = [self._wrapped(row) for row in rows]
        self.heights = [len(lines) * _LINE + 2 * _PADDING for lines in self.lines]
        ends = [
            *(self.right + 6 + width(_note(row), _SMALL_SIZE) for row in rows),
            *(
                _x(gap.bar.depth + 1) + width(" ".join(_labels(gap)), _LABEL_SIZE)
                for gap in arrangement.gaps.values()
            ),
        ]
        self.width = ceil(max(ends, default=self.right)) + _MARGIN
        self.key, top = self._key()
        self.tops = list(accumulate((height + _GAP for height in self.heights), initial=top))

    def svg(self) -> str:
        size = f'width="{self.width}" height="{self.tops[-1]}"'
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
                f'viewBox="0 0 {self.width} {self.tops[-1]}" '
                'font-family="Arial, Helvetica, sans-serif">',
                f'<rect {size} fill="#fff"/>',
                *self.key,
                *map(self._row, range(len(self.lines))),
                *map(self._bar, self.arrangement.bars),
                *(self._gap(row, gap) for row, gap in sorted(self.arrangement.gaps.items())),
                "</svg>\n",
            ]
        )

    def _wrapped(self, row: Row) -> list[str]:
        box = min(self.right - _x(row.depth), _WIDEST)
        room = box - self.gutter - 2 * _PADDING - _STAR * row.is_main
        return [part for line in row.lines for part in wrap(line, room, _TEXT_SIZE)]

    def _shapes(self, x: int, y: int, markup: str) -> str:
        mirrored = self.arrangement.is_right_to_left
        place = f"matrix(-1 0 0 1 {self.width - x} {y})" if mirrored else f"translate({x} {y})"
        return f'<g transform="{place}">{markup}</g>'

    def _text(
        self, kind: str, x: int, y: int, markup: str, size: int, colour: str, inward: bool = False
    ) -> str:
        """A line that runs from `x` away from the root, or `inward`."""
        mirrored = self.arrangement.is_right_to_left
        anchor = ' text-anchor="end"' if mirrored != inward else ""
        return (
            f'<text class="{kind}" x="{self.width - x if mirrored else x}" y="{y}" '
            f'font-size="{size}" fill="{colour}"{anchor}>{markup}</text>'
        )

    def _key(self) -> tuple[list[str], int]:
        """The key's markup, and where the rows can start."""
        marks = [(text, _SYMBOLS[mark]) for mark, text in wording.key(self.arrangement).items()]
        types = [
            (name, f'<rect width="16" height="12" fill="{wording.TINTS.get(name, _PLAIN)}"/>')
            for name in wording.content_types(self.arrangement)
        ]
        y, parts = _MARGIN, []
        for entries in filter(None, (marks, types)):
            x = _MARGIN
            for name, symbol in entries:
                needed = round(width(name, _LABEL_SIZE)) + 30
                if x > _MARGIN and x + needed > self.width:
                    x, y = _MARGIN, y + _LINE
                label = self._text("key", x + 21, y + 10, escaped(name), _LABEL_SIZE, _GREY)
                parts.append(self._shapes(x, y, symbol) + label)
                x += needed
            y += _LINE
        return parts, y + _MARGIN

    def _row(self, index: int) -> str:
        row, top, height = self.arrangement.rows[index], self.tops[index], self.heights[index]
        x, baseline = _x(row.depth), top + _PADDING + _TEXT_SIZE
        tint = wording.TINTS.get(row.content_type or "", _PLAIN)
        box = f'<rect width="{self.right - x}" height="{height}" fill="{tint}"/>'
        parts = [
            self._shapes(x, top, box + _stroke(f"M0 0v{height}", _RAIL, 2)),
            self._text("number", x + 6, baseline - 1, wording.row_label(row), _SMALL_SIZE, _GREY),
            *self._words(row, self.lines[index], baseline),
        ]
        if row.is_main:
            parts.append(self._shapes(x + self.gutter - 4, baseline - 11, _SYMBOLS["main"]))
        if note := escaped(_note(row)):
            parts.append(self._text("note", self.right + 6, baseline - 1, note, _SMALL_SIZE, _GREY))
        return "".join(parts)

    def _words(self, row: Row, lines: list[str], baseline: int) -> Iterator[str]:
        inward = row.is_right_to_left != self.arrangement.is_right_to_left
        near = _x(row.depth) + self.gutter + _STAR * row.is_main
        x = self.right - 2 * _PADDING if inward else near
        for line in map(escaped, lines):
            # Renderers disagree on the `direction` attribute, and all obey Unicode's embedding.
            markup = f"\u202b{line}\u202c" if row.is_right_to_left else line
            yield self._text("words", x, baseline, markup, _TEXT_SIZE, _INK, inward)
            baseline += _LINE

    def _bar(self, bar: Bar) -> str:
        top, bottom = self.tops[bar.first], self.tops[bar.last + 1] - _GAP
        return self._shapes(_x(bar.depth), top, _stroke(f"M0 0v{bottom - top}", _RAIL, 2))

    def _gap(self, row: int, gap: Gap) -> str:
        branch, x, middle = gap.bar.branch, _x(gap.bar.depth), self.tops[row] - _GAP // 2
        dashes = _DASHES if is_doubtful(branch) else ""
        if branch.nuclearity == "NN":
            link = _stroke(f"M{_STEP} -22L0 0L{_STEP} 22", _BLUE, more=dashes)
        else:
            link = (
                _stroke(f"M0 -28H{_STEP}", _GREY)
                + _stroke(f"M{_STEP} 22C4 16 3 -6 {_STEP - 7} -16", _BLUE, more=dashes)
                + f'<path d="M{_STEP - 1} -21l-9 2.5l4.6 5.6z" fill="{_BLUE}"/>'
            )
        if branch.nuclearity == "SN":
            link = f'<g transform="scale(1 -1)">{link}</g>'
        name, reading = _labels(gap)
        after_name = x + _STEP + ceil(width(f"{name} ", _LABEL_SIZE))
        return (
            self._shapes(x, middle, link)
            + self._text("relation", x + _STEP, middle + 4, escaped(name), _LABEL_SIZE, _BLUE)
            + self._text("reading", after_name, middle + 4, reading, _SMALL_SIZE, _GREY)
        )


def _x(depth: int) -> int:
    return _MARGIN + depth * _STEP


def _labels(gap: Gap) -> tuple[str, str]:
    return wording.relation_label(gap.bar.branch), wording.reading(gap)


def _note(row: Row) -> str:
    return f"{f'+{row.n_hidden}' if row.n_hidden else ''} {wording.type_label(row)}".strip()
