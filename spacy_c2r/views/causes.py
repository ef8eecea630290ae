"""Why: causes and their effects, from the tree's relations and the connectives of clauses."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ..discourse import Branch, Document
from . import cues
from .clauses import Clauses, Extent, log_odds, probability, satellite_and_nucleus
from .connectives import connective, inside_clause, is_complement, skip_words
from .cores import Cores, with_antecedent
from .excerpts import Excerpt
from .quotations import Range
from .statements import statement_ranges

_SATELLITE_IS_CAUSE = {
    "causal-cause": True,
    "causal-result": False,
    "purpose-goal": True,
    "purpose": True,
    "reason": True,
    "volitional-cause": True,
    "volitional-result": False,
    "nonvolitional-cause": True,
    "nonvolitional-result": False,
    "non-volitional-cause": True,
    "non-volitional-result": False,
}
# The log odds of a row: a term for its evidence, a share of the node's own, and terms for its
# sides. They were chosen on half of the Causal News Corpus's dev set and half of BECAUSE.
_EVIDENCE = {
    "because": 2.0,
    "reason": 1.6,
    "aim": 1.2,
    "result": 0.8,
    "since": 0.6,
    "after": 0.6,
    "so": 0.5,
    "harm": 0.8,
    "motive": 0.8,
    None: -0.3,
}
_NODE, _ACROSS_SENTENCES, _OTHER_LABEL = 0.4, -1.0, -0.8
_LONG_CAUSE, _LONG_EFFECT, _FRAGMENT, _PERSONAL, _DONE = -0.9, -0.9, -0.6, -0.5, 0.9
_ANNOTATED, _INSIDE_CLAUSE, _LEAST = 2.0, 0.6, 0.3
_NO_SUBJECT = cues.word_set("but by for of that to")
_PERSONS = cues.word_set("i we you")


class Cause[Piece](NamedTuple):
    """`relation` is `causal-cause`, `causal-result`, or `purpose-goal` if the cause is an aim."""

    cause: Piece
    effect: Piece
    relation: str
    confidence: float


class _Link(NamedTuple):
    cause: Extent
    effect: Extent
    relation: str
    evidence: str | None


def causes(document: Document) -> list[Cause[Excerpt]]:
    """In text order. Causes that are denied or only asked about are left out."""
    clauses = Clauses(document)
    found = [*_between_clauses(clauses), *_inside_clauses(clauses)]
    if not found:
        return []
    is_denied = _denied(clauses)
    return [
        Cause(clauses.characters(*cause), clauses.characters(*effect), relation, confidence)
        for cause, effect, relation, confidence in sorted(found, key=lambda row: max(row[:2]))
        if not (is_denied[clauses.index(cause[0])] and is_denied[clauses.index(effect[1] - 1)])
    ]


def _denied(clauses: Clauses) -> list[int]:
    """For each EDU, how many denials it is in."""
    steps = [0] * (len(clauses.edus) + 1)
    for row in statement_ranges(clauses):
        if row.denied:
            steps[clauses.index(row.content[0])] += 1
            steps[clauses.index(row.content[1] - 1) + 1] -= 1
    return list(accumulate(steps))


def _between_clauses(clauses: Clauses) -> Iterator[Cause[Range]]:
    connectives = list(map(connective, clauses.words))
    kinds = [found and found.kind for found in connectives]
    cores = Cores(clauses)

    def side(extent: Extent, link: _Link) -> Range:
        """Without the connective, which is no part of the cause or the effect."""
        found = connectives[extent[0]]
        length = found.length if found and found.kind == link.evidence else 0
        return skip_words(clauses, extent[0], length), clauses.edus[extent[1] - 1].end

    for branch in clauses.branches:
        for link in _links(clauses, branch, kinds):
            link = _cut_down(clauses, cores, branch, link)
            confidence = _confidence(clauses, branch, link)
            if confidence >= _LEAST and not _is_question(clauses, branch.splits[0]):
                yield Cause(
                    side(link.cause, link), side(link.effect, link), link.relation, confidence
                )


def _cut_down(clauses: Clauses, cores: Cores, branch: Branch, link: _Link) -> _Link:
    left, right = sorted(link[:2])
    is_marked = link.evidence is not None
    before, after = cores.of(left, -1, is_marked), cores.of(right, 0, is_marked)
    # "The match, because of rain, was called off."
    unit = clauses.unit_around.get((branch.start, branch.end))
    if unit and branch.nuclearity == "NS" and unit[1] > branch.end and clauses.is_set_off(right[0]):
        before = unit
    if link.cause == left:
        return link._replace(cause=before, effect=after)
    return link._replace(cause=after, effect=with_antecedent(clauses, before))


def _links(clauses: Clauses, branch: Branch, kinds: list[str | None]) -> Iterator[_Link]:
    """A connective gives the direction where there is one, since the parser's may be wrong."""
    label = branch.relation.casefold()
    if not (label in _SATELLITE_IS_CAUSE or kinds[branch.start] or kinds[branch.splits[0]]):
        return

    def opens(extent: Extent) -> str | None:
        """The connective that governs this whole side, and not only a clause inside it."""
        start = extent[0]
        is_whole = clauses.head[extent] == start or kinds[start] in ("result", "so")
        is_report = not cues.REPORTING.isdisjoint(clauses.words[start][-2:])
        return kinds[start] if is_whole or is_report else None

    left, right = branch.parts[:2]
    is_inside = clauses.sentence_of[right[0]][0] < right[0]
    first, second = opens(left) if branch.nuclearity == "SN" and is_inside else None, opens(right)
    if "denied" in (first, second) or clauses.words[left[1] - 1][-1:] == ["not"]:
        return
    if label.startswith(("attribution", "same")) or (second and second == opens(left)):
        return
    is_causal = label in _SATELLITE_IS_CAUSE or label.startswith(("causal", "cause", "result"))
    is_trailing = is_inside and branch.nuclearity == "NS"
    if first in ("because", "aim") and not label.startswith("elaboration"):
        yield _Link(left, right, _relation(first), first)
    elif second == "because" or (second == "aim" and is_inside and label != "causal-result"):
        yield _Link(right, left, _relation(second), second)
    elif second == "result" or (second in ("so", "aim") and is_causal and "purpose" not in label):
        yield _Link(left, right, "causal-result", second)
    elif second == "motive" and is_trailing and label not in _SATELLITE_IS_CAUSE:
        yield _Link(right, left, "causal-cause", second)
    elif second == "harm" and is_trailing and clauses.is_set_off(right[0]):
        yield _Link(left, right, "causal-result", second)
    elif label in _SATELLITE_IS_CAUSE and branch.nuclearity != "NN":
        satellite, nucleus = satellite_and_nucleus(branch)
        if not _SATELLITE_IS_CAUSE[label]:
            yield _Link(nucleus, satellite, "causal-result", None)
        elif "purpose" in label:
            if not (is_trailing and is_complement(clauses.words[left[1] - 1])):
                yield _Link(satellite, nucleus, "purpose-goal", None)
        else:
            evidence = kind if (kind := opens(satellite)) in ("reason", "since", "after") else None
            yield _Link(satellite, nucleus, "causal-cause", evidence)


def _relation(kind: str) -> str:
    return "purpose-goal" if kind == "aim" else "causal-cause"


def _confidence(clauses: Clauses, branch: Branch, link: _Link) -> float:
    odds, split = _EVIDENCE[link.evidence], branch.splits[0]
    if branch.confidence is None:
        return probability(odds + _ANNOTATED)
    node = _NODE * log_odds(branch.confidence)
    # In another language there may be a connective that the lists lack.
    if link.evidence is None and not clauses.is_english[split]:
        return probability(node)
    # Under another label, the node's confidence says little about the cause.
    odds += node if branch.relation.casefold() in _SATELLITE_IS_CAUSE else _OTHER_LABEL
    effect = clauses.words_in(*link.effect)
    return probability(
        odds
        + _ACROSS_SENTENCES * (clauses.sentence_of[split][0] == split and link.evidence != "result")
        + _LONG_CAUSE * (link.cause[1] - link.cause[0] > 2)
        + _LONG_EFFECT * (link.effect[1] - link.effect[0] > 2)
        + _FRAGMENT * (not _NO_SUBJECT.isdisjoint(effect[:1]))
        + _PERSONAL * (not _PERSONS.isdisjoint(effect))
        + _DONE * (link.relation == "purpose-goal" and any(w.endswith("ed") for w in effect))
    )


def _is_question(clauses: Clauses, index: int) -> bool:
    return not {*"?？؟"}.isdisjoint(clauses.texts[clauses.sentence_of[index][1] - 1][-3:])


def _inside_clauses(clauses: Clauses) -> Iterator[Cause[Range]]:
    for index in range(len(clauses.edus)):
        if (found := inside_clause(clauses, index)) and not _is_question(clauses, index):
            yield Cause(*found, _INSIDE_CLAUSE)
