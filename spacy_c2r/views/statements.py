"""Who said what: attribution nodes, mended and completed by reporting verbs and quotation marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..discourse import Branch, Document
from ..discourse.offsets import trim
from . import cues
from .clauses import (
    WORD,
    Clauses,
    Extent,
    log_odds,
    probability,
    satellite_and_nucleus,
)
from .excerpts import Excerpt
from .furniture import after_dateline
from .quotations import Range

# A row's log odds are a share of its node's, and these terms. They were rounded from a fit on
# GUM's training set, and lowered on its dev set, where the parser is right less often.
_NODE, _BIAS, _SAID = 0.6, -0.3, 0.8
_VERB, _QUOTED, _THAT, _QUESTION, _LONG_SOURCE, _NO_SPEAKER = 0.6, 0.7, 0.3, -0.4, -0.4, -0.7
_UNLABELLED, _IN_CLAUSE, _LEAST, _LEAST_WITHOUT_VERB = 0.6, 0.4, 0.3, 0.45
_LONGEST_REPORT = 20
_NEGATION_REACH = 4
_ENDS_REPORT = re.compile(r"[,!?—–][\s\"'”’»]*$")
_ENDS_SENTENCE = re.compile(r"[;”\"]$|[.!?]\W*$")
_TAG_VERBS = cues.SPEECH | {
    "added",
    "adds",
    "adding",
    "noted",
    "notes",
    "reported",
    "say",
    "according",
}
_QUOTING = cues.SPEECH | cues.PHRASE_REPORTING | {"called", "calls", "calling"}
_AGAINST = cues.DENIAL | cues.DOUBT
_INTRODUCING = cues.SPEECH | _AGAINST
_ANY_VERB = cues.REPORTING | _QUOTING
_NO_SOURCE = frozenset({"that", "which", "when", "if", "until", "because"})
_NO_SUBJECT = frozenset({"was", "were", "is", "are", "been", "being", "be", "as", "i", "you"})


class Statement[Piece](NamedTuple):
    """`content` runs from its first piece to its last, so it holds a `source` that interrupts it.

    `denied` is true if the source denies or doubts the content, or is said not to have said it.
    """

    source: Piece
    content: Piece
    denied: bool
    confidence: float


class _Found(NamedTuple):
    source: Range
    content: Range
    denied: bool
    confidence: float


def statements(document: Document) -> list[Statement[Excerpt]]:
    """In the order of their sources."""
    clauses = Clauses(document)
    return [
        Statement(clauses.characters(*source), clauses.characters(*content), denied, confidence)
        for source, content, denied, confidence in statement_ranges(clauses)
    ]


def statement_ranges(clauses: Clauses) -> list[_Found]:
    found, is_source = [], [False] * len(clauses.edus)
    for source, content, denied, confidence in _from_tree(clauses):
        found.append(
            _Found(clauses.offsets(*source), clauses.offsets(*content), denied, confidence)
        )
        if clauses.in_one_sentence(*source):
            is_source[slice(*source)] = [True] * (source[1] - source[0])
    for index, words in enumerate(clauses.words):
        if is_source[index] or _ANY_VERB.isdisjoint(words):
            continue
        if row := _unlabelled(clauses, index) or _in_clause(clauses, index):
            found.append(row)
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
        if branch.confidence is not None and not _TAG_VERBS.isdisjoint(words):
            content = _completed(clauses, source, content)
        confidence = _confidence(clauses, branch, source, content, words)
        if confidence >= (_LEAST_WITHOUT_VERB if cues.REPORTING.isdisjoint(words) else _LEAST):
            yield source, content, _is_denial(words, "negative" in branch.relation), confidence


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
        + _SAID * (is_sentence and not _TAG_VERBS.isdisjoint(words))
        + _QUOTED * is_quoted
        + _THAT * (opening == "that")
        + _QUESTION * (opening in ("whether", "if", "what", "why", "how", "when", "where", "who"))
        + _LONG_SOURCE * (source[1] - source[0] > 1)
        + _NO_SPEAKER * (words[:1] in (["to"], ["make"], ["see"], ["think"]))
    )


def _completed(clauses: Clauses, source: Extent, content: Extent) -> Extent:
    """The parser often attaches "she said" to only a part of what she said."""
    first, last = clauses.sentence_of[source[0]]
    if source[1] == last and content[1] == source[0] and first < source[0]:
        is_shared = any(not _TAG_VERBS.isdisjoint(w) for w in clauses.words[first : content[0]])
        return content if is_shared else (first, content[1])
    if source[1] == content[0] and content[1] <= last:
        return content[0], _report_end(clauses, content[1])
    return content


def _report_end(clauses: Clauses, end: int) -> int:
    """A report goes on to the end of its sentence, or to where the writer may take over."""
    last = min(clauses.sentence_of[end - 1][1], end + _LONGEST_REPORT)
    while end < last and not _ENDS_SENTENCE.search(clauses.texts[end - 1][-3:]):
        words = clauses.words[end]
        if words[:1] in (["and"], ["but"]) or not _ANY_VERB.isdisjoint(words):
            break
        end += 1
    return end


def _joined(source: Extent, content: Extent, unit: Extent) -> tuple[Extent, Extent]:
    """Give the other pieces of a `same-unit` to the side that they continue."""
    if source < content:
        return (unit[0], source[1]), (content[0], unit[1])
    if unit[1] > source[1]:
        return source, unit
    return source, (unit[0], content[1])


def _unlabelled(clauses: Clauses, index: int) -> _Found | None:
    """A reporting clause that the parser joined to its neighbour by some other relation."""
    words, (first, last) = clauses.words[index], clauses.sentence_of[index]
    denied, cites = _is_denial(words), words[:2] == ["according", "to"]
    if index + 1 == last:
        is_tag = cites or words[0] in ("said", "says") or words[-1] in _TAG_VERBS
        if not (is_tag and index > first and _ENDS_REPORT.search(clauses.texts[index - 1][-6:])):
            return None
        content = first, index
    else:
        following = "".join(clauses.words[index + 1][:1])
        if following in cues.COMPLEMENT and words[-1] in cues.REPORTING:
            # After a noun, as in "reports that I have read", the clause is not what is reported.
            introduces = denied or words[-1] in _INTRODUCING or words[-1].endswith("ed")
        else:
            introduces = words[-1] in _INTRODUCING
            introduces &= following not in ("to", "and", "but", "because", "when", "after", "by")
        if not (
            (cites and index == first) or (introduces and clauses.texts[index][-1] not in ",;)")
        ):
            return None
        content = index + 1, _report_end(clauses, index + 2)
    return _Found(clauses.offsets(index, index + 1), clauses.offsets(*content), denied, _UNLABELLED)


def _in_clause(clauses: Clauses, index: int) -> _Found | None:
    """A report inside one EDU, as in "The firm denied any wrongdoing"."""
    words, edu, text = clauses.words[index], clauses.edus[index], clauses.text
    if _QUOTING.isdisjoint(words) or words[0] in _NO_SOURCE:
        return None
    end = clauses.edus[_report_end(clauses, index + 1) - 1].end
    matches = list(WORD.finditer(text, edu.start, edu.end))
    place = next((at for at, match in enumerate(matches[:-2]) if at and match[0] in _QUOTING), 0)
    verb, before = matches[place], [match[0].casefold() for match in matches[:place]]
    if not place or not _NO_SUBJECT.isdisjoint(before[-2:]) or before[-1] in ("a", "the"):
        return None
    if matches[place + 1][0] == "by" or "-" in (text[verb.start() - 1], text[verb.end()]):
        return None
    quotations = (clauses.quotations.around(match.start()) for match in matches[place + 1 :])
    if verb[0] not in cues.PHRASE_REPORTING and not any(
        q and q[0] > verb.end() for q in quotations
    ):
        return None
    source, content = (edu.start, verb.end()), trim(text, verb.end() + 1, end)
    return _Found(source, content, _is_denial(words[: place + 1]), _IN_CLAUSE)


def _is_denial(words: list[str], labelled: bool = False) -> bool:
    """By the last verb that reports, so that "denied it and said" and "did not deny" are not."""
    verbs = [place for place, word in enumerate(words) if word in cues.REPORTING]
    if not verbs:
        return labelled
    against = [place for place in verbs if words[place] in _AGAINST]
    # In "rejected claims that", the last word that could report is a noun.
    is_against = bool(against) and cues.SPEECH.isdisjoint(words[against[-1] + 1 :])
    verb = against[-1] if is_against else verbs[-1]
    before = words[max(verb - _NEGATION_REACH, 0) : verb]
    for boundary in ("and", "but"):
        if boundary in before:
            before = before[before.index(boundary) :]
    is_negated = "only" not in before and any(
        cues.is_negation(word) or word in cues.REFUSAL for word in before
    )
    return is_against != is_negated or (labelled and not is_against)


def _with_quotations(clauses: Clauses, found: list[_Found]) -> list[_Found]:
    """Stretch each content over the quotations that it cuts, and over one that follows it."""
    text, edus, quotations = clauses.text, clauses.edus, clauses.quotations
    block_starts = {block.start for block in clauses.document.blocks}

    def continuation(row: _Found, end: int) -> Range | None:
        """A quotation that comes next, and has no source of its own."""
        index = clauses.index(max(end, row.source[1]) - 1) + 1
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
        if own := quotations.around(row.source[1] - 1):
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


def _without_datelines(clauses: Clauses, found: list[_Found]) -> Iterator[_Found]:
    """The "OSLO (Reuters) -" that opens a story is neither a source nor what was said."""
    for row in found:
        first, last = clauses.offsets(*clauses.sentence_of[clauses.index(row.source[0])])
        story = after_dateline(clauses.text, first, last)
        source, content = (
            (story if first <= a < story else a, b) for a, b in (row.source, row.content)
        )
        if source[0] < source[1] and content[0] < content[1]:
            yield row._replace(source=source, content=content)


def _with_outer_denials(found: list[_Found]) -> list[_Found]:
    """In "She denied that he said it was safe", that he said so is denied too."""
    marked, start, end = [], 0, 0
    for row in found:
        if start <= row.source[0] < end:
            row = row._replace(denied=True)
        elif row.denied:
            start, end = row.content
        marked.append(row)
    return marked
