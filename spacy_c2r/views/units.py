"""The units of a summary, and what each needs beside it in order to stay true."""

import re
from collections.abc import Container, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..discourse import Branch
from . import cues
from .clauses import Clauses, Extent, is_same_unit, satellite_and_nucleus
from .furniture import is_furniture
from .pointers import announcements, retractions
from .statements import statement_ranges

_QUALIFYING = re.compile(r"attribution|condition|contingency|unless", re.IGNORECASE)
_BINDING = re.compile(rf"{_QUALIFYING.pattern}|same.?unit|disjunction|otherwise", re.IGNORECASE)
# With no comma before it, any other clause may restrict its nucleus: "ships that were inspected".
_ADDITION = re.compile(r"causal|purpose-goal|mode|joint|explanation", re.IGNORECASE)
# With no cues to show a source, condition or negation that the parser missed, only these go.
_ASIDE = re.compile(r"elaboration-additional|restatement|explanation-evidence|joint", re.IGNORECASE)
_SURE = 0.6


class Unit(NamedTuple):
    """EDUs that are taken together, and the indices of the units that must come with them."""

    edus: list[int]
    needs: list[int]


class _Scope(NamedTuple):
    """A range of EDUs, and the EDU that gives its source or condition."""

    start: int
    end: int
    qualifier: int


def units(clauses: Clauses, story: Container[Extent], split_sentences: bool) -> list[Unit]:
    """A unit for each sentence. With `split_sentences`, what it can do without is taken out."""
    optional: dict[int, list[int]] = {}
    for start, end in _optional(clauses) if split_sentences else ():
        optional.setdefault(start, []).append(end)
    found: list[Unit] = []
    unit_of = []
    for start, end in clauses.sentences:
        stack = [(end, len(found))]
        found.append(Unit([], []))
        for index in range(start, end):
            while stack[-1][0] <= index:
                stack.pop()
            for inner_end in optional.get(index, ()):
                found.append(Unit([], [stack[-1][1]]))
                stack.append((inner_end, len(found) - 1))
            unit_of.append(stack[-1][1])
            found[unit_of[-1]].edus.append(index)
    for index, needed in _needs(clauses, story):
        found[unit_of[index]].needs.append(unit_of[needed])
    return found


def _optional(clauses: Clauses) -> Iterator[Extent]:
    """The parts of sentences that can go, outermost first.

    A label is never enough to let one go, since the parser may have missed a source or condition.
    """
    is_binding = list(map(clauses.is_qualifier, range(len(clauses.edus))))
    for branch in clauses.branches:
        if branch.nuclearity != "NN" and _BINDING.search(branch.relation):
            is_binding[clauses.head[satellite_and_nucleus(branch)[0]]] = True
    bindings = [0, *accumulate(is_binding)]
    negations = [0, *accumulate(any(map(cues.is_negation, words)) for words in clauses.words)]
    for branch in clauses.branches:
        if not clauses.in_one_sentence(branch.start, branch.end) or _BINDING.search(
            branch.relation
        ):
            continue
        first, last = clauses.sentence_of[branch.start]
        is_negated = negations[last] > negations[first]
        for start, end in branch.parts[:1] if branch.nuclearity == "SN" else branch.parts[1:]:
            boundary = end if branch.nuclearity == "SN" else start
            if bindings[start] == bindings[end] and _can_cut(clauses, branch, boundary, is_negated):
                yield start, end


def _can_cut(clauses: Clauses, branch: Branch, boundary: int, is_negated: bool) -> bool:
    if not clauses.is_english[boundary] and not (
        branch.nuclearity != "SN"
        and _ASIDE.match(branch.relation)
        and (branch.confidence is None or branch.confidence >= _SURE)
        and clauses.is_set_off(boundary)
    ):
        return False
    # The parser may have taken the source, the condition or a dependent clause for the nucleus.
    kept = clauses.words[clauses.head[branch.start, branch.end]]
    if (
        clauses.texts[boundary - 1].endswith((":", "："))
        or not cues.REPORTING.isdisjoint(clauses.words[boundary - 1][-1:] + kept[-1:])
        or not cues.COMPLEMENT.isdisjoint(clauses.words[boundary][:1])
        or any(word in cues.SUBORDINATE or word.endswith("ing") for word in kept[:1])
    ):
        return False
    # Without its reason, "He did not leave because he was angry" would say that he stayed.
    return clauses.is_set_off(boundary) or (
        branch.nuclearity != "SN" and not is_negated and bool(_ADDITION.match(branch.relation))
    )


def _needs(clauses: Clauses, story: Container[Extent]) -> Iterator[tuple[int, int]]:
    """Pairs of an EDU and one that it needs: the source, condition or other piece of it."""
    scopes = []
    for row in statement_ranges(clauses):
        start, end = (clauses.index(offset) for offset in (row.content[0], row.content[1] - 1))
        scopes.append(_Scope(start, end + 1, clauses.index(row.source[1] - 1)))
    for branch in clauses.branches:
        if clauses.in_one_sentence(branch.start, branch.end):
            continue
        if is_same_unit(branch):
            pieces = [clauses.head[part] for part in branch.parts]
            yield from pairwise([*pieces, pieces[0]])
        elif branch.nuclearity != "NN" and _QUALIFYING.search(branch.relation):
            satellite, nucleus = satellite_and_nucleus(branch)
            scopes.append(_Scope(*nucleus, clauses.head[satellite]))
    scopes = [scope for scope in scopes if not _is_credit(clauses, story, scope.qualifier)]
    scopes += [_Scope(*content, end - 1) for (_, end), content in announcements(clauses)]
    for (_, end), claim in retractions(clauses):
        yield from ((index, end - 1) for index in range(*claim))
        yield end - 1, claim[0]
    yield from ((scope.qualifier, scope.start) for scope in scopes)
    yield from _innermost(scopes, len(clauses.edus))


def _is_credit(clauses: Clauses, story: Container[Extent], index: int) -> bool:
    """To the parser, a byline or a photographer's credit is a source too."""
    sentence = clauses.sentence_of[index]
    if sentence in story or clauses.is_qualifier(index):
        return False
    return clauses.is_english[index] or is_furniture(clauses, sentence)


def _innermost(scopes: list[_Scope], n_edus: int) -> Iterator[tuple[int, int]]:
    """An EDU needs the qualifier of its innermost scope, and that one needs the next one out."""
    pending = sorted(scopes, key=lambda scope: (-scope.start, scope.end))
    stack: list[_Scope] = []
    for index in range(n_edus):
        while stack and stack[-1].end <= index:
            stack.pop()
        while pending and pending[-1].start <= index:
            if stack:
                yield pending[-1].qualifier, stack[-1].qualifier
            stack.append(pending.pop())
        if stack:
            yield index, stack[-1].qualifier
