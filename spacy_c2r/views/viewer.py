"""A tree as flowing HTML, which viewer.css draws and viewer.js brings to life.

A browser finds and copies a phrase whole only if its words are inline in one block, with no other
text between them. So each paragraph is one block, its units are inline, and numbers and labels are
attributes that the style sheet shows.
"""

from collections.abc import Iterator
from itertools import pairwise

from ..discourse.content_types import CONTENT_TYPES
from ..discourse.scripts import width
from . import wording
from .arrangement import Arrangement, Gap, Row, is_doubtful
from .line_wrapping import escaped
from .sentences import sentence_ranges

# To stay quick, a long text is laid out only where it is in view, a paragraph at a time. Its long
# paragraphs are divided for that, between sentences if they can be.
_LONG_TEXT, _LONG_PARAGRAPH = 500, 40  # rows
_FEWEST_IN_A_LINE = 6  # columns
_SYMBOLS = {"unit": "1", "arrow": "↑↓", "equal": "=", "main": "★", "doubtful": "?"}
# The script reveals these, so that they are absent wherever scripts do not run.
_CONTROLS = (
    '<div class="controls" hidden><label>Depth <input type="range" min="0" autocomplete="off">'
    "</label><span>Click a unit or a relation to see its place, and − to fold. "
    "Keys: arrows, Enter.</span></div>"
)
_PATH = (
    '<div class="path" hidden><button type="button" aria-label="Close">×</button>'
    '<div role="status"></div></div>'
)


def figure(arrangement: Arrangement, caption: str, deepest: int, depth: int | None) -> str:
    """The tree, with room for `deepest` levels, and at first folded to `depth`."""
    heading = f"<figcaption>{caption}</figcaption>" if caption else ""
    digits = len(str(len(arrangement.document.tree.edus)))
    long = " long" if len(arrangement.rows) > _LONG_TEXT else ""
    folded = "" if depth is None else f' data-depth="{depth}"'
    return (
        f"<figure{folded}>{heading}{_CONTROLS}"
        f'<div class="tree{long}" dir="{_direction(arrangement.is_right_to_left)}" '
        f'style="--deepest:{max(deepest, 1)};--digits:{digits}">'
        f"{''.join(_paragraphs(arrangement))}</div>{_PATH}</figure>"
    )


def key(*arrangements: Arrangement) -> str:
    marks = {mark: text for one in arrangements for mark, text in wording.key(one).items()}
    types = [name for one in arrangements for name in wording.content_types(one)]
    entries = [
        f'<li><b class="symbol {mark}-mark">{_SYMBOLS.get(mark, "")}</b>{text}</li>'
        for mark, text in marks.items()
    ]
    swatches = [
        f'<li><b class="symbol swatch" style="{_tint(name)}"></b>{escaped(name)}</li>'
        for name in types
    ]
    relations = {
        (bar.branch.relation, wording.meaning(bar.branch))
        for one in arrangements
        for bar in one.bars
    }
    labels = [*sorted(relations), *((name, CONTENT_TYPES.get(name, "")) for name in types)]
    meanings = "".join(f"<li><b>{escaped(name)}</b> {text}</li>" for name, text in labels)
    return (
        f'<details class="key" open><summary>Key</summary><ul>{"".join(entries)}</ul>'
        + (f"<ul><li>A sentence’s part in a news story:</li>{''.join(swatches)}</ul>" * bool(types))
        + (
            f'<details class="meanings"><summary>What the labels mean</summary><ul>{meanings}</ul>'
            "</details>" * bool(labels)
        )
        + "</details>"
    )


def _paragraphs(arrangement: Arrangement) -> Iterator[str]:
    rows, tree = arrangement.rows, arrangement.document.tree
    opening = {block.start for block in arrangement.document.blocks}
    sentence_starts = {start for start, _ in sentence_ranges(arrangement.document)}
    starts = [0]
    for index, row in enumerate(rows[1:], 1):
        most = _LONG_PARAGRAPH * (1 if row.edu in sentence_starts else 2)
        is_full = len(rows) > _LONG_TEXT and index - starts[-1] >= most
        if is_full or tree.edus[row.edu].start in opening:
            starts.append(index)
    for start, end in pairwise([*starts, len(rows)]):
        parts = []
        for index in range(start, end):
            row = rows[index]
            if index:
                parts.append(_gap(arrangement.gaps.get(index)))
            is_spaced = index + 1 < end and tree.edus[row.edu].end < tree.edus[row.edu + 1].start
            parts.append(_row(row, " " * is_spaced))
        yield f'<div class="paragraph" style="--rows:{end - start}">{"".join(parts)}</div>'


def _row(row: Row, space: str) -> str:
    text = "\n".join(map(escaped, row.lines))
    most_lines = sum(width(line) // _FEWEST_IN_A_LINE + 1 for line in row.lines) + 3
    classes = _classes("edu", row.mark, row.is_main and "main", len(row.lines) > 1 and "verbatim")
    direction = _direction(row.is_right_to_left)
    content_type = wording.type_label(row)
    return (
        f'<span class="{classes}" '
        f'style="--d:{row.depth};--lines:{most_lines};{_tint(row.content_type)}">'
        f'<span class="words {direction}"'
        + (f' data-type="{escaped(content_type)}"' if content_type else "")
        + f'><bdi dir="{direction}" data-number="{wording.row_label(row)}">'
        f"{text}{space}</bdi></span></span>"
    )


def _gap(gap: Gap | None) -> str:
    if gap is None:
        return '<span class="gap"></span>'
    bar, branch = gap.bar, gap.bar.branch
    classes = _classes("gap", branch.nuclearity, bar.mark, is_doubtful(branch) and "doubtful")
    return (
        f'<span class="{classes}" style="--d:{bar.depth}" '
        f'data-node="{bar.first} {bar.last} {bar.head} {bar.depth}" '
        f'data-units="{wording.numbers((branch.start, branch.end))}"><span class="fold"></span>'
        f'<span class="relation" title="{escaped(branch.relation)}: {wording.meaning(branch)}" '
        f'data-label="{escaped(wording.relation_label(branch))}" '
        f'data-reading="{wording.reading(gap)}"></span></span>'
    )


def _classes(*names: str | bool | None) -> str:
    return " ".join(name for name in names if isinstance(name, str))


def _tint(content_type: str | None) -> str:
    return f"--tint:{wording.TINTS[content_type]}" if content_type in wording.TINTS else ""


def _direction(is_right_to_left: bool) -> str:
    return "rtl" if is_right_to_left else "ltr"
