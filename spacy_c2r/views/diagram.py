"""A tree as SVG: the usual RST diagram, turned on its side so that the text reads down the page.

Each EDU is a row, and each span a bar beside its rows. The gap between two rows belongs to the one
node that splits there, and no deeper bar crosses it. A relation is drawn and named in its gap, so
labels cannot collide, whatever the tree.
"""

from collections.abc import Iterator, Mapping
from html import escape
from importlib.resources import files
from itertools import accumulate

from ..discourse import Branch, Document
from ..discourse.content_types import CONTENT_TYPES
from . import line_wrapping
from .sentences import edu_sentences
from .structure import depths, heads

DOUBTFUL = 0.5
# Nodes to highlight, by range of EDUs, each with a key of MARKS.
Marks = Mapping[tuple[int, int], str]
MARKS = {"unmatched": "not in the other tree", "relabelled": "labelled differently"}

_MARGIN, _STEP, _GAP, _LINE, _PADDING = 14, 24, 18, 18, 4
_TEXT_SIZE, _LABEL_SIZE = 14, 12
_NARROWEST, _WIDEST = 380, 620
_COLOURS = dict(
    zip(
        CONTENT_TYPES,
        "#ffeaa7 #ffd9c4 #d3efcd #d3e9fc #ebe1cf #fcdcec #e4ddfa #c8f1eb #e5e7eb".split(),  # noqa: SIM905
        strict=True,
    )
)
_PLAIN = "#f4f5f7"
_STYLE = files(__package__).joinpath("diagram.css").read_text("utf-8")


class Diagram:
    """Lays a document out. With `marks`, even empty ones, it is one half of a comparison."""

    def __init__(self, document: Document, marks: Marks | None = None):
        self.tree = tree = document.tree
        self.comparing = marks is not None
        self.marks = marks or {}
        self.sentences = edu_sentences(Document(tree) if self.comparing else document)
        self.content_types = [sentence and sentence.ndp for sentence in self.sentences]
        self.mirrored = line_wrapping.is_right_to_left(tree.text)
        self.depth = depths(tree)
        self.gutter = 7 * len(str(len(tree.edus))) + 20

        lefts = [self._x(index, index + 1) for index in range(len(tree.edus))]
        right = max(max(lefts, default=0) + _NARROWEST, _MARGIN + _WIDEST)
        self.boxes = [right - left for left in lefts]
        # Lines of one width give two trees over the same EDUs the same rows.
        widest = _NARROWEST if self.comparing else _WIDEST
        self.lines = [
            line_wrapping.wrap(text, min(box, widest) - self.gutter - _PADDING, _TEXT_SIZE)
            for text, box in zip(tree.edu_texts, self.boxes, strict=True)
        ]
        self.heights = [len(lines) * _LINE + 2 * _PADDING for lines in self.lines]
        self.width = right + _MARGIN + (100 if any(self.content_types) else 0)
        self.legend, top = self._legend()
        self.tops = list(accumulate((height + _GAP for height in self.heights), initial=top))

    def svg(self) -> str:
        width, height = self.width, self.tops[-1]
        mirror = f' transform="matrix(-1 0 0 1 {width} 0)"' if self.mirrored else ""
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" class="c2r" width="{width}" '
                f'height="{height}" viewBox="0 0 {width} {height}" '
                f'data-top="{self.tops[0]}" data-gap="{_GAP}">',
                f'<style>{_STYLE}</style><rect width="100%" height="100%" fill="#fff"/>',
                f"<g{mirror}>{self.legend}",
                *map(self._edu, range(len(self.tree.edus))),
                *self._nodes(),
                "</g></svg>",
            ]
        )

    def _x(self, start: int, end: int) -> int:
        return _MARGIN + self.depth[start, end] * _STEP

    def _text(self, kind: str, x: float, y: float, content: str) -> str:
        """Markup for a line that runs away from the root, with its letters never mirrored."""
        if not self.mirrored:
            return f'<text class="{kind}" x="{x}" y="{y}">{content}</text>'
        flow = 'direction="rtl"' if kind == "words" else 'text-anchor="end"'
        return f'<text class="{kind}" transform="matrix(-1 0 0 1 {x} {y})" {flow}>{content}</text>'

    def _legend(self) -> tuple[str, int]:
        """The legend's markup, and where the rows can start."""
        names = dict.fromkeys([*CONTENT_TYPES, *filter(None, self.content_types)])
        present = set(self.content_types)
        entries = [
            (name, f'<rect width="16" height="12" rx="2" fill="{_COLOURS.get(name, _PLAIN)}"/>')
            for name in names
            if name in present
        ]
        stroke = '<g class="{}"><path class="link" d="M0 6h16"/></g>'.format
        if self.comparing:
            entries += [(meaning, stroke(mark)) for mark, meaning in MARKS.items()]
        elif any(map(_is_doubtful, self._confidences())):
            entries.append((f"? confidence under {DOUBTFUL}", stroke("doubtful")))
        if not self.tree.edus:
            entries.append(("no EDUs", ""))
        x, y, parts = _MARGIN, _MARGIN, []
        for name, symbol in entries:
            needed = round(line_wrapping.width(name, _LABEL_SIZE)) + 34
            if x + needed > self.width:
                x, y = _MARGIN, y + _LINE
            label = self._text("key", 21, 10, _escape(name))
            parts.append(f'<g transform="translate({x} {y})">{symbol}{label}</g>')
            x += needed
        return f'<g class="legend">{"".join(parts)}</g>', y + (_LINE + _MARGIN if entries else 0)

    def _confidences(self) -> list[float | None]:
        items = (*self.tree.branches, *self.tree.edus, *self.sentences)
        return [item.confidence for item in items if item]

    def _classes(self, start: int, end: int, confidence: float | None) -> str:
        doubt = "doubtful" if _is_doubtful(confidence) else ""
        return f"{self.marks.get((start, end), '')} {doubt}".strip()

    def _edu(self, index: int) -> str:
        edu, sentence = self.tree.edus[index], self.sentences[index]
        x, box, height = self._x(index, index + 1), self.boxes[index], self.heights[index]
        baseline = _PADDING + _TEXT_SIZE
        number = f"{index + 1}{'?' if _is_doubtful(edu.confidence) else ''}"
        parts = [
            f'<g class="edu {self._classes(index, index + 1, edu.confidence)}" data-x="{x}" '
            f'data-width="{box}" data-height="{height}" '
            f'transform="translate({x} {self.tops[index]})">',
            f'<rect width="{box}" height="{height}" '
            f'fill="{_COLOURS.get(self.content_types[index] or "", _PLAIN)}"/>',
            f'<line class="bar" y2="{height}"/>',
            self._text("number", 6, baseline - 1, number),
            *(
                self._text("words", self.gutter, baseline + row * _LINE, escape(line))
                for row, line in enumerate(self.lines[index])
            ),
        ]
        # Colour alone would shut out readers who cannot tell nine tints apart.
        if sentence and sentence.ndp and (not index or sentence != self.sentences[index - 1]):
            name = _escape(sentence.ndp) + ("?" if _is_doubtful(sentence.confidence) else "")
            parts.append(self._text("type", box + 6, baseline - 1, name))
        return "".join(parts) + "</g>"

    def _nodes(self) -> Iterator[str]:
        head = heads(self.tree)
        for branch in self.tree.branches:
            start, end = branch.start, branch.end
            x, top, bottom = self._x(start, end), self.tops[start], self.tops[end] - _GAP
            line = f'x1="{x}" x2="{x}" y1="{top}" y2="{bottom}"'
            confidence = "" if branch.confidence is None else f", {branch.confidence:.2f}"
            yield (
                f'<g class="node {self._classes(start, end, branch.confidence)}" '
                f'data-start="{start}" data-end="{end}" data-head="{head[start, end]}" '
                f'data-x="{x}" data-depth="{self.depth[start, end]}">'
                f"<title>{_numbers(start, end)}: {_escape(branch.relation)} "
                f"({branch.nuclearity}{confidence})</title>"
                f'<line class="grip" {line}/><line class="bar" {line}/>'
                f"{''.join(self._relations(branch, x))}</g>"
            )

    def _relations(self, branch: Branch, x: int) -> Iterator[str]:
        """What is drawn in each gap of a node, around the middle of the gap."""
        if branch.nuclearity == "NN":
            links = f'<path class="link" d="M{_STEP} -22L0 0L{_STEP} 22"/>'
        else:
            flip = "" if branch.nuclearity == "NS" else ' transform="scale(1 -1)"'
            links = (
                f'<g{flip}><path class="stem" d="M0 -28H{_STEP}"/>'
                f'<path class="link" d="M{_STEP} 22C4 16 3 -6 {_STEP - 7} -16"/>'
                f'<path class="arrow" d="M{_STEP - 1} -21l-9 2.5l4.6 5.6z"/></g>'
            )
        doubt = f"? {branch.confidence:.2f}" if _is_doubtful(branch.confidence) else ""
        sign = {"NS": "←", "SN": "→", "NN": "+"}[branch.nuclearity]
        parts = branch.parts
        for split, before, after in zip(branch.splits, parts, parts[1:], strict=False):
            label = (
                f'{_escape(branch.relation)}{doubt}<tspan class="numbers" dx="4">\u00a0'
                f"{_numbers(*before)} {sign} {_numbers(*after)}</tspan>"
            )
            yield (
                f'<g class="split" data-at="{split}" '
                f'transform="translate({x} {self.tops[split] - _GAP // 2})">'
                f"{links}{self._text('relation', _STEP, 4, label)}</g>"
            )


def _is_doubtful(confidence: float | None) -> bool:
    return confidence is not None and confidence < DOUBTFUL


def _numbers(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + 1}–{end}"


def _escape(text: str) -> str:
    return escape(line_wrapping.displayable(text))
