"""The layout that both pictures share: the usual RST diagram, turned on its side.

Each EDU is a row, and each span a bar beside its rows. The gap between two rows belongs to the one
node that splits there, and no deeper bar crosses it. A relation is drawn and named in its gap, so
labels cannot collide, whatever the tree.
"""

from collections.abc import Mapping
from itertools import pairwise
from numbers import Integral
from typing import NamedTuple

from ..discourse import Branch, Document, Edu, Sentence, Tree
from .excerpts import check_budget
from .line_wrapping import displayable, displayable_lines, is_right_to_left
from .sentences import edu_sentences
from .structure import depths, heads

DOUBTFUL = 0.5
Extent = tuple[int, int]
# Nodes to highlight, by range of EDUs, each with a key of `wording.MARKS`.
Marks = Mapping[Extent, str]


class Row(NamedTuple):
    """An EDU. Below the depth limit, a span's head stands for `n_hidden` more."""

    edu: int
    lines: list[str]  # only a table or code has several
    depth: int
    n_hidden: int
    is_main: bool
    is_right_to_left: bool
    is_doubtful: bool
    mark: str | None
    sentence: Sentence | None
    opens_sentence: bool

    @property
    def content_type(self) -> str | None:
        return self.sentence.ndp if self.sentence else None


class Bar(NamedTuple):
    """A node, beside the rows from `first` to `last`. Its nuclei lead down to row `head`."""

    branch: Branch
    first: int
    last: int
    head: int
    depth: int
    mark: str | None


class Gap(NamedTuple):
    """Where a node joins the EDUs `before` to those `after`."""

    bar: Bar
    before: Extent
    after: Extent


class Arrangement:
    """`gaps` has the gap above each row, where a relation joins it to the row before.

    With `marks`, even empty ones, this is one half of a comparison. `edus` limits it to a range,
    in which relations keep the names of their whole spans.
    """

    def __init__(
        self,
        document: Document,
        marks: Marks | None = None,
        depth: int | None = None,
        edus: Extent | None = None,
    ):
        check_limits(depth, edus)
        self.document = document
        self.is_comparison = marks is not None
        self.is_right_to_left = is_right_to_left(document.text)
        self._marks = marks or {}
        self._offset, end = edus or (0, len(document.tree.edus))
        if edus and self._offset >= len(document.tree.edus):
            raise ValueError(f"the range starts past the last of {len(document.tree.edus)} EDUs")
        tree, originals = _clipped(document.tree, self._offset, end)
        level, self._head = depths(tree), heads(tree)
        limit = len(tree.edus) if depth is None else depth
        shown = sorted(
            (start, end)
            for (start, end), own in level.items()
            if own == limit or (own < limit and end - start == 1)
        )
        self.rows = self._rows(shown, level)
        row_at = {start: row for row, (start, _) in enumerate(shown)} | {len(tree.edus): len(shown)}
        self.bars: list[Bar] = []
        self.gaps: dict[int, Gap] = {}
        row_of = {row.edu - self._offset: index for index, row in enumerate(self.rows)}
        for clipped, branch in zip(tree.branches, originals, strict=True):
            extent = clipped.start, clipped.end
            if level[extent] >= limit:
                continue
            first, last = row_at[clipped.start], row_at[clipped.end] - 1
            head = row_of[self._head[extent]]
            bar = Bar(branch, first, last, head, level[extent], self._marks.get(branch[:2]))
            self.bars.append(bar)
            for before, after in pairwise(branch.parts):
                if 0 < (split := after[0] - self._offset) < len(tree.edus):
                    self.gaps[row_at[split]] = Gap(bar, before, after)

    @property
    def content_types(self) -> set[str]:
        return {row.content_type for row in self.rows if row.content_type}

    @property
    def has_doubts(self) -> bool:
        return any(is_doubtful(bar.branch) for bar in self.bars) or any(
            row.is_doubtful or (row.content_type and is_doubtful(row.sentence)) for row in self.rows
        )

    def _rows(self, shown: list[Extent], level: Mapping[Extent, int]) -> list[Row]:
        tree = self.document.tree
        # Content types would give compared rows different heights.
        sentences = edu_sentences(Document(tree) if self.is_comparison else self.document)
        has_root = tree.branches and len(tree.roots) == 1
        main = heads(tree)[0, len(tree.edus)] if has_root else None
        verbatim = {block[:2] for block in self.document.blocks if not block.is_prose}
        rows: list[Row] = []
        for start, end in shown:
            index = self._head[start, end] + self._offset
            edu = tree.edus[index]
            text = tree.text[edu.start : edu.end]
            row = Row(
                edu=index,
                lines=displayable_lines(text) if edu[:2] in verbatim else [displayable(text)],
                depth=level[start, end],
                n_hidden=end - start - 1,
                is_main=index == main,
                is_right_to_left=is_right_to_left(text, default=self.is_right_to_left),
                is_doubtful=is_doubtful(edu),
                mark=self._marks.get((index, index + 1)),
                sentence=sentences[index],
                opens_sentence=not rows or rows[-1].sentence != sentences[index],
            )
            rows.append(row)
        return rows


def is_doubtful(item: Branch | Edu | Sentence | None) -> bool:
    return item is not None and item.confidence is not None and item.confidence < DOUBTFUL


def check_limits(depth: int | None, edus: Extent | None) -> None:
    if depth is not None:
        check_budget("depth", depth, least=0)
    if edus is None:
        return
    is_pair = isinstance(edus, tuple | list) and len(edus) == 2
    if not (is_pair and all(isinstance(at, Integral) for at in edus) and 0 <= edus[0] < edus[1]):
        raise ValueError(f"edus must be a range such as (4, 20), from 0, not {edus!r}")


def _clipped(tree: Tree, start: int, end: int) -> tuple[Tree, list[Branch]]:
    """The tree over a range of EDUs, and the whole branch for each of its own."""
    pairs = {}
    for branch in tree.branches:
        if splits := tuple(split for split in branch.splits if start < split < end):
            first, last = max(branch.start, start), min(branch.end, end)
            pairs[branch._replace(start=first, end=last, splits=splits).shifted(-start)] = branch
    clipped = Tree(tree.text, tree.edus[start:end], pairs)
    return clipped, [pairs[branch] for branch in clipped.branches]
