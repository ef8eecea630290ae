"""Why: causes and their effects, from the tree's relations and the connectives of clauses."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ..discourse import Branch, Document
from ..discourse.offsets import trim
from . import cues
from .clauses import Clauses, Extent, log_odds, probability, satellite_and_nucleus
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
# Each group is a kind of evidence. They are matched against the first words of a clause.
_CONNECTIVE = re.compile(
    r"(?:(?:and|but|partly|largely|mainly|mostly|simply|only|perhaps|probably|in part) )*(?:"
    r"(?P<denied>(?:not|just) (?:because|due to))"
    r"|(?P<because>because|due to|owing to|thanks to|on account of"
    r"|as a (?:result|consequence) of|(?:this|that|it) (?:is|was|s) because)"
    r"|(?P<aim>in order (?:to|that)|so as to|so that|in an? (?:effort|bid|attempt) to)"
    r"|(?P<result>as a (?:result|consequence)|therefore|consequently|thereby|for (?:this|that) "
    r"reason|(?:this|that|which) (?:is|was|s) why|causing|resulting in|leading to|prompting"
    r"|forcing|sparking|triggering|which (?:caused|led to|resulted in|prompted|forced))"
    r"|(?P<so>so(?! (?:far|long|much|many|called)\b)|thus|hence)"
    r"|(?P<reason>for (?:not )?\w+ing)"
    r")\b"
)
_POINTER = re.compile(r"(?:this|that|it) (?:is|was|s)(?: \w+ly| in part)?")
_IN_CLAUSE = re.compile(
    r"\s(?:(?P<because>because\s+of|(?<!\bis )(?<!was )due\s+(?:in\s+part\s+)?to(?!\s+(?:be|start"
    r"|begin|end|open|arrive|appear|expire|meet|take|leave|report|go)\b)|owing\s+to"
    r"|(?:(?:has|have|had)\s+)?(?:resulted|stemmed)\s+from"
    r"|as\s+a\s+result\s+of|(?:was|were|is|are|been)\s+(?:caused|triggered|sparked|prompted)\s+by)"
    r"|(?:(?:has|have|had)\s+)?(?:caused|triggered|sparked|prompted|led\s+to|resulted\s+in))"
    r"\s+(?!by\b)(?=\w)"
)
_IN_CLAUSE_WORDS = cues.word_set("""
    because due owing result caused triggered sparked prompted led resulted stemmed
""")
# A clause that opens with one of these lacks its subject, or only supposes something.
_NO_ASSERTION = cues.word_set("which that who and but if unless whether")
# The log odds of a row: a term for its evidence, and a share of the node's own. They were chosen
# on half of the Causal News Corpus's dev set and half of BECAUSE.
_EVIDENCE = {"because": 2.0, "aim": 1.2, "result": 1.0, "reason": 1.2, "so": 0.5, None: -0.2}
_NODE, _ACROSS_SENTENCES, _OTHER_LABEL = 0.5, -1.0, -0.3
_FRAGMENT, _ANNOTATED, _INSIDE_CLAUSE, _LEAST = -0.8, 2.0, 0.6, 0.3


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
    connectives = [_CONNECTIVE.match(" ".join(words[:6])) for words in clauses.words]
    kinds = [match and match.lastgroup for match in connectives]
    cores = _Cores(clauses)
    for branch in clauses.branches:
        for link in _links(clauses, branch, kinds):
            confidence = _confidence(clauses, branch, link)
            left, right = sorted(link[:2])
            if confidence < _LEAST or _is_question(clauses, right[0]):
                continue
            is_marked = link.evidence is not None
            before, after = cores.of(left, -1, is_marked), cores.of(right, 0, is_marked)
            # "The match, because of rain, was called off."
            unit = clauses.unit_around.get((branch.start, branch.end))
            if (
                unit
                and branch.nuclearity == "NS"
                and unit[1] > branch.end
                and clauses.is_set_off(right[0])
            ):
                before = unit
            cause, effect = (before, after) if link.cause == left else (after, before)
            effect = _antecedent(clauses, effect)
            yield Cause(
                clauses.offsets(*cause), clauses.offsets(*effect), link.relation, confidence
            )


def _antecedent(clauses: Clauses, effect: Extent) -> Extent:
    """In "Sales fell. This was because prices rose", the effect is the sentence before."""
    start, end = effect
    opens = end == start + 1 and 0 < start == clauses.sentence_of[start][0]
    is_pointer = opens and _POINTER.fullmatch(" ".join(clauses.words[start]))
    return clauses.sentence_of[start - 1] if is_pointer else effect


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
    if first in ("because", "aim") and not label.startswith("elaboration"):
        yield _Link(left, right, _relation(first), first)
    elif second == "because" or (second == "aim" and is_inside and label != "causal-result"):
        yield _Link(right, left, _relation(second), second)
    elif second == "result" or (second in ("so", "aim") and is_causal and "purpose" not in label):
        yield _Link(left, right, "causal-result", second)
    elif label in _SATELLITE_IS_CAUSE and branch.nuclearity != "NN":
        satellite, nucleus = satellite_and_nucleus(branch)
        if not _SATELLITE_IS_CAUSE[label]:
            yield _Link(nucleus, satellite, "causal-result", None)
        elif "purpose" in label:
            yield _Link(satellite, nucleus, "purpose-goal", None)
        else:
            evidence = "reason" if opens(satellite) == "reason" else None
            yield _Link(satellite, nucleus, "causal-cause", evidence)


def _relation(kind: str) -> str:
    return "purpose-goal" if kind == "aim" else "causal-cause"


def _confidence(clauses: Clauses, branch: Branch, link: _Link) -> float:
    is_labelled = branch.relation.casefold() in _SATELLITE_IS_CAUSE
    odds = _EVIDENCE[link.evidence]
    if branch.confidence is None:
        return probability(odds + _ANNOTATED)
    # An effect such as "but turned it down" has left its subject in another clause.
    if clauses.words[link.effect[0]][:1] in (["and"], ["but"], ["to"], ["that"]):
        odds += _FRAGMENT * (link.evidence in ("because", "reason"))
    # Under another label, the node's confidence says little about the cause.
    odds += _NODE * log_odds(branch.confidence) if is_labelled else _OTHER_LABEL - _NODE
    split = branch.splits[0]
    is_across = clauses.sentence_of[split][0] == split and link.evidence != "result"
    return probability(odds + _ACROSS_SENTENCES * is_across)


def _is_question(clauses: Clauses, index: int) -> bool:
    return "?" in clauses.texts[clauses.sentence_of[index][1] - 1][-3:]


class _Cores:
    """Cuts a side down to one sentence, and then drops the asides at its edges."""

    def __init__(self, clauses: Clauses):
        self._clauses = clauses
        self._known: dict[tuple[Extent, int, bool], Extent] = {}

    def of(self, extent: Extent, near: int, is_marked: bool) -> Extent:
        """`near` indexes the child next to the other side, which is where a connective points."""
        path = []
        while (key := (extent, near, is_marked)) not in self._known:
            path.append(key)
            inner = self._step(extent, near, is_marked)
            if inner is None:
                self._known[key] = extent
            else:
                extent = inner
        self._known.update(dict.fromkeys(path, self._known[key]))
        return self._known[key]

    def _step(self, extent: Extent, near: int, is_marked: bool) -> Extent | None:
        clauses = self._clauses
        if (branch := clauses.branch_at.get(extent)) is None:
            return None
        if not clauses.in_one_sentence(*extent):
            by_place = is_marked or branch.nuclearity == "NN"
            return branch.parts[near] if by_place else satellite_and_nucleus(branch)[1]
        if branch.nuclearity == "NN" or not clauses.is_set_off(branch.splits[0]):
            return None
        satellite, nucleus = satellite_and_nucleus(branch)
        holds_connective = is_marked and near == 0 and branch.nuclearity == "SN"
        # A cause that only holds if, or that someone only believes, must say so.
        is_needed = clauses.is_qualifier(satellite[0]) and not (
            branch.nuclearity == "NS" and "attribution" in branch.relation
        )
        return None if holds_connective or is_needed or "condition" in branch.relation else nucleus


def _inside_clauses(clauses: Clauses) -> Iterator[Cause[Range]]:
    """As in "The leak caused a fire" and "Profits fell because of the strike"."""
    text = clauses.text
    for index, (edu, words) in enumerate(zip(clauses.edus, clauses.words, strict=True)):
        if _IN_CLAUSE_WORDS.isdisjoint(words) or words[0] in _NO_ASSERTION:
            continue
        match = _IN_CLAUSE.search(text, edu.start, edu.end)
        if not match or _is_question(clauses, index) or _CONNECTIVE.match(" ".join(words[:6])):
            continue
        before = text[edu.start : match.start()].casefold().replace("’", "'").split()
        if cues.is_negation(before[-1]) or cues.is_negation(before[0]):
            continue
        left = trim(text, edu.start, match.start())
        if match["because"]:
            yield Cause((match.end(), edu.end), left, "causal-cause", _INSIDE_CLAUSE)
        elif before[-1] not in ("was", "were", "is", "are", "be", "been"):
            yield Cause(left, (match.end(), edu.end), "causal-result", _INSIDE_CLAUSE)
