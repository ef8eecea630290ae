"""The clauses that matter on each side of a causal relation."""

import re

from .clauses import Clauses, Extent, satellite_and_nucleus

_POINTER = re.compile(r"(?:this|that|it) (?:is|was|s)(?: \w+ly| in part)?")
_RELATIVE = re.compile(r"(?:who|whose|which|that (?:is|are|was|were|has|have|can))\b")


class Cores:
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


def with_antecedent(clauses: Clauses, effect: Extent) -> Extent:
    """For an effect before its cause: "who resigned" and "This was" do not say who or what."""
    start, end = effect
    words = " ".join(clauses.words[start])
    if start > clauses.sentence_of[start][0]:
        return (start - 1, end) if _RELATIVE.match(words) else effect
    is_pointer = start and end == start + 1 and _POINTER.fullmatch(words)
    return clauses.sentence_of[start - 1] if is_pointer else effect
