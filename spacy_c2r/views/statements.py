"""Who said what: attribution nodes, mended and completed by reporting verbs and quotation marks."""

from collections.abc import Iterator
from typing import NamedTuple

from ..discourse import Branch, Document
from . import cues
from .clauses import Clauses, Extent, log_odds, probability, satellite_and_nucleus
from .excerpts import Excerpt
from .furniture import after_dateline
from .pointers import announcements
from .quoting import with_quotations, without_asides
from .reporting import ANY_VERB, TAG_VERBS, Report, announces, is_denial, report_at, report_end
from .speakers import with_speakers

# A row's log odds are a share of its node's, and these terms, chosen on GUM's dev set.
_NODE, _BIAS, _SAID = 0.6, -0.3, 0.8
_VERB, _QUOTED, _THAT, _QUESTION, _LONG_SOURCE, _NO_SPEAKER = 0.6, 0.7, 0.3, -0.4, -0.4, -1.3
_LEAST, _LEAST_WITHOUT_VERB, _ANNOUNCED = 0.3, 0.45, 0.6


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
        for source, content, denied, confidence in without_asides(
            clauses, statement_ranges(clauses)
        )
    ]


def statement_ranges(clauses: Clauses) -> list[Report]:
    found, is_source = [], [False] * len(clauses.edus)
    for source, content, denied, confidence in _from_tree(clauses):
        row = Report(clauses.offsets(*source), clauses.offsets(*content), denied, confidence)
        if _mistakes_quotation(clauses, row):
            continue
        found.append(row)
        if clauses.in_one_sentence(*source):
            is_source[slice(*source)] = [True] * (source[1] - source[0])
    for source, content in announcements(clauses):
        words = clauses.words_in(*source)
        if announces(words) and not any(is_source[slice(*source)]):
            sides = clauses.offsets(*source), clauses.offsets(*content)
            found.append(Report(*sides, is_denial(words), _ANNOUNCED))
            is_source[slice(*source)] = [True] * (source[1] - source[0])
    others = (index for index, taken in enumerate(is_source) if not taken)
    found += filter(None, (report_at(clauses, index) for index in others))
    found = list(with_speakers(clauses, sorted(found)))
    found = with_quotations(clauses, sorted(_without_datelines(clauses, found)))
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
            if content < source:
                source = _without_circumstance(clauses, source)
        if not clauses.is_english[source[0]]:
            confidence, least = probability(_NODE * log_odds(branch.confidence)), _LEAST
        elif (has_verb := _has_cue(clauses, source, words)) or branch.confidence is None:
            confidence = _confidence(clauses, branch, source, content, words)
            least = _LEAST if has_verb else 0
        elif _is_credit(clauses, source, content):
            continue
        else:
            confidence = _confidence(clauses, branch, source, content, words)
            least = _LEAST_WITHOUT_VERB
        if confidence >= least:
            yield source, content, is_denial(words, "negative" in branch.relation), confidence


def _mistakes_quotation(clauses: Clauses, row: Report) -> bool:
    """Whether the source is quoted words, and the true one, which follows them, is swallowed."""
    quotation = clauses.quotations.around(row.source[0])
    if not quotation or quotation[1] >= max(row.source[1], row.content[0] + 1):
        return False
    index = clauses.index(quotation[1] + 1)
    return clauses.is_english[index] and not TAG_VERBS.isdisjoint(clauses.words[index])


def _without_circumstance(clauses: Clauses, source: Extent) -> Extent:
    """Without what goes on meanwhile, as in "he said as the train left"."""
    while (branch := clauses.branch_at.get(source)) and branch.nuclearity == "NS":
        if not branch.relation.startswith(("context", "causal", "mode", "purpose", "adversative")):
            break
        source = branch.parts[0]
    return source


def _has_cue(clauses: Clauses, source: Extent, words: list[str]) -> bool:
    """A verb, a spoken "I was like", or a transcript's "THE CHAIR:"."""
    text = clauses.texts[source[1] - 1]
    is_label = text.isupper() and text.endswith(":")
    return is_label or words[-1:] == ["like"] or not ANY_VERB.isdisjoint(words)


def _is_credit(clauses: Clauses, source: Extent, content: Extent) -> bool:
    """The parser takes a byline, an agency or a photographer for a source with no verb."""
    if not clauses.in_one_sentence(*source):
        return True
    text = clauses.excerpt(*source).text
    if text.endswith(":"):
        return content < source
    is_apart = clauses.sentence_of[source[0]] == source
    return is_apart or not any(word.islower() for word in text.split())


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
    if content[0] <= source[1] < content[1] <= last:
        return content[0], report_end(clauses, content[1])
    return content


def _joined(source: Extent, content: Extent, unit: Extent) -> tuple[Extent, Extent]:
    """Give the other pieces of a `same-unit` to the side that they continue."""
    if source < content:
        return (unit[0], source[1]), (content[0], unit[1])
    if unit[1] > source[1]:
        return source, unit
    return source, (unit[0], content[1])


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
