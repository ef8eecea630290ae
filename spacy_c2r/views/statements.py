"""Who said what: attribution nodes, mended and completed by reporting verbs and quotation marks."""

from collections.abc import Iterator
from typing import NamedTuple

from ..discourse import Branch, Document
from . import cues
from .clauses import WORD, Clauses, Extent, log_odds, probability, satellite_and_nucleus
from .excerpts import Excerpt
from .furniture import after_dateline
from .quotations import Range
from .reporting import TAG_VERBS, Report, is_denial, report_at, report_end

# A row's log odds are a share of its node's, and these terms, chosen on GUM's dev set.
_NODE, _BIAS, _SAID = 0.6, -0.3, 0.8
_VERB, _QUOTED, _THAT, _QUESTION, _LONG_SOURCE, _NO_SPEAKER = 0.6, 0.7, 0.3, -0.4, -0.4, -1.3
_LEAST, _LEAST_WITHOUT_VERB = 0.3, 0.45


class Statement[Piece](NamedTuple):
    """`content` runs from its first piece to its last, so it holds a `source` that interrupts it.

    `denied` is true if the source denies or doubts the content, or is said not to have said it.
    """

    source: Piece
    content: Piece
    denied: bool
    confidence: float


def statements(document: Document) -> list[Statement[Excerpt]]:
    """In the order of their sources."""
    clauses = Clauses(document)
    return [
        Statement(clauses.characters(*source), clauses.characters(*content), denied, confidence)
        for source, content, denied, confidence in statement_ranges(clauses)
    ]


def statement_ranges(clauses: Clauses) -> list[Report]:
    found, is_source = [], [False] * len(clauses.edus)
    for source, content, denied, confidence in _from_tree(clauses):
        found.append(
            Report(clauses.offsets(*source), clauses.offsets(*content), denied, confidence)
        )
        if clauses.in_one_sentence(*source):
            is_source[slice(*source)] = [True] * (source[1] - source[0])
    others = (index for index, taken in enumerate(is_source) if not taken)
    found += filter(None, (report_at(clauses, index) for index in others))
    found = _with_quotations(clauses, sorted(_without_datelines(clauses, found)))
    return _with_outer_denials(found)


def _from_tree(clauses: Clauses) -> Iterator[tuple[Extent, Extent, bool, float]]:
    for branch in clauses.branches:
        if branch.nuclearity == "NN" or not branch.relation.casefold().startswith("attribution"):
            continue
        source, content = satellite_and_nucleus(branch)
        words = clauses.main_words(source)
        if unit := clauses.unit_around.get((branch.start, branch.end)):
            source, content = _joined(source, content, unit)
        if branch.confidence is not None and not TAG_VERBS.isdisjoint(words):
            content = _completed(clauses, source, content)
        confidence = _confidence(clauses, branch, source, content, words)
        if confidence >= (_LEAST_WITHOUT_VERB if cues.REPORTING.isdisjoint(words) else _LEAST):
            yield source, content, is_denial(words, "negative" in branch.relation), confidence


def _confidence(
    clauses: Clauses, branch: Branch, source: Extent, content: Extent, words: list[str]
) -> float:
    opening = "".join(clauses.words[content[0]][:1])
    quotation = clauses.quotations.around(clauses.edus[content[1] - 1].end - 2)
    is_quoted = quotation not in (None, clauses.quotations.around(clauses.edus[source[0]].start))
    is_sentence = clauses.sentence_of[source[0]] == (min(*source, *content), max(*source, *content))
    return probability(
        _BIAS
        + _NODE * log_odds(branch.confidence)
        + _VERB * (not cues.REPORTING.isdisjoint(words))
        + _SAID * (is_sentence and not TAG_VERBS.isdisjoint(words))
        + _QUOTED * is_quoted
        + _THAT * (opening == "that")
        + _QUESTION * (opening in ("whether", "if", "what", "why", "how", "when", "where", "who"))
        + _LONG_SOURCE * (source[1] - source[0] > 1)
        + _NO_SPEAKER * (words[:1] in (["to"], ["make"], ["see"], ["think"]) or "what" in words[:2])
    )


def _completed(clauses: Clauses, source: Extent, content: Extent) -> Extent:
    """The parser often attaches "she said" to only a part of what she said."""
    first, last = clauses.sentence_of[source[0]]
    if source[1] == last and content[1] == source[0] and first < source[0]:
        is_shared = any(not TAG_VERBS.isdisjoint(w) for w in clauses.words[first : content[0]])
        return content if is_shared else (first, content[1])
    if source[1] == content[0] and content[1] <= last:
        return content[0], report_end(clauses, content[1])
    return content


def _joined(source: Extent, content: Extent, unit: Extent) -> tuple[Extent, Extent]:
    """Give the other pieces of a `same-unit` to the side that they continue."""
    if source < content:
        return (unit[0], source[1]), (content[0], unit[1])
    if unit[1] > source[1]:
        return source, unit
    return source, (unit[0], content[1])


def _with_quotations(clauses: Clauses, found: list[Report]) -> list[Report]:
    """Stretch each content over the quotations that it cuts, and over one that follows it."""
    text, edus, quotations = clauses.text, clauses.edus, clauses.quotations
    block_starts = {block.start for block in clauses.document.blocks}

    def continuation(row: Report, end: int) -> Range | None:
        """A quotation that comes next, and has no source of its own."""
        index = clauses.index(max(end, row.source[1]) - 1) + 1
        if end <= row.source[0] and not (
            index < len(edus) and quotations.around(edus[index].start)
        ):
            index = clauses.sentence_of[index - 1][1]  # Past "who runs the port", say.
        quotation = quotations.around(edus[index].start) if index < len(edus) else None
        if not quotation or quotation[0] != edus[index].start or row.denied:
            return None
        # In dialogue, a new paragraph after direct speech is another speaker's.
        if quotation[0] in block_starts and (quotations.around(end - 1) or end <= row.source[0]):
            return None
        if clauses.sentence_of[index][0] != index and end > row.source[0]:
            return None
        last = clauses.sentence_of[clauses.index(quotation[1] - 1)][1] - 1
        return None if WORD.search(text, quotation[1], edus[last].end) else quotation

    stretched = []
    for row in found:
        start, end = row.content
        if (own := quotations.around(row.source[1] - 1)) and own[0] <= row.source[0]:
            # What a quoted speaker reports ends with the quotation.
            start, end = max(start, own[0]), min(end, own[1])
            if start >= end:
                start, end = row.content
        else:
            for cut in filter(None, map(quotations.around, (start, end - 1))):
                start, end = min(start, cut[0]), max(end, cut[1])
            if quotation := continuation(row, end):
                end = quotation[1]
        stretched.append(row._replace(content=(start, end)))
    return stretched


def _without_datelines(clauses: Clauses, found: list[Report]) -> Iterator[Report]:
    """The "OSLO (Reuters) -" that opens a story is neither a source nor what was said."""
    for row in found:
        first, last = clauses.offsets(*clauses.sentence_of[clauses.index(row.source[0])])
        story = after_dateline(clauses.text, first, last)
        source, content = (
            (story if first <= a < story else a, b) for a, b in (row.source, row.content)
        )
        if source[0] < source[1] and content[0] < content[1]:
            yield row._replace(source=source, content=content)


def _with_outer_denials(found: list[Report]) -> list[Report]:
    """In "She denied that he said it was safe", that he said so is denied too."""
    marked, start, end = [], 0, 0
    for row in found:
        if start <= row.source[0] < end:
            row = row._replace(denied=True)
        elif row.denied:
            start, end = row.content
        marked.append(row)
    return marked
