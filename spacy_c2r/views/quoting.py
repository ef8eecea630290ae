"""What direct quotations add to statements, and what they take away."""

from .clauses import WORD, Clauses
from .quotations import Range
from .reporting import TAG_VERBS, Report

# News reports much of its speech indirectly, and fiction hardly any.
_INDIRECT_SHARE = 0.25


def with_quotations(clauses: Clauses, found: list[Report]) -> list[Report]:
    """Stretch each content over the quotations that it cuts, and over one that follows it."""
    text, edus, quotations = clauses.text, clauses.edus, clauses.quotations
    block_starts = {block.start for block in clauses.document.blocks}
    has_dialogue = _has_dialogue(clauses, found)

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
        is_direct = quotations.around(end - 1) or end <= row.source[0]
        if has_dialogue and is_direct and quotation[0] in block_starts:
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


def _has_dialogue(clauses: Clauses, found: list[Report]) -> bool:
    said = [row for row in found if not TAG_VERBS.isdisjoint(_source_words(clauses, row))]
    indirect = sum(not clauses.quotations.around(row.content[1] - 2) for row in said)
    return indirect < max(_INDIRECT_SHARE * len(said), 2)


def without_asides(clauses: Clauses, found: list[Report]) -> list[Report]:
    """A quoted speaker's "I think" is part of her statement, and names no other source."""
    around = clauses.quotations.around
    attributed = {
        around(edge)
        for row in found
        if not around(row.source[1] - 1)
        for edge in (row.content[0], row.content[1] - 1)
    } - {None}
    return [
        row
        for row in found
        if row.denied
        or around(row.source[1] - 1) not in attributed
        or not clauses.is_english[clauses.index(row.source[0])]
        or not TAG_VERBS.isdisjoint(_source_words(clauses, row))
    ]


def _source_words(clauses: Clauses, row: Report) -> list[str]:
    return clauses.words[clauses.index(row.source[1] - 1)]
