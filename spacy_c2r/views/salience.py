"""How central each EDU is, from nuclearity, content types and position."""

from math import log1p

from ..discourse import Document, Tree
from .sentences import edu_sentences, sentence_ranges

# The weights were chosen on the summaries of GUM's training and development documents.
_SATELLITE, _LEAD, _LEAD_SENTENCES, _SHORT_TEXT = 2.0, 4.0, 2, 50
_CONTENT_TYPES: dict[str | None, float] = {
    "main_event": 1.0,
    "previous_event": 0.4,
    "current_context": 0.2,
    "historical_event": -0.2,
    "expectation": -0.4,
    "evaluation": -0.5,
    "anecdotal_event": -0.6,
}


def salience(document: Document) -> list[float]:
    """A score for each EDU, on a logarithmic scale."""
    satellites, ranges = _satellite_depths(document.tree), sentence_ranges(document)
    types = [sentence and sentence.ndp for sentence in edu_sentences(document)]
    # In a short text, position and word counts say little, so the structure decides.
    emphasis = max(1, _SHORT_TEXT / (len(ranges) or 1))
    return [
        emphasis * (_CONTENT_TYPES.get(types[index], 0) - _SATELLITE * log1p(satellites[index]))
        + _LEAD / (1 + position / _LEAD_SENTENCES)
        for position, extent in enumerate(ranges)
        for index in range(*extent)
    ]


def _satellite_depths(tree: Tree) -> list[int]:
    """How many satellites each EDU is in. Headings do not count, as they sum up their nuclei."""
    depth = {(root.start, root.end): 0 for root in tree.roots}
    for branch in tree.branches:
        for index, part in enumerate(branch.parts):
            demoted = branch.nuclearity[index > 0] == "S" and "heading" not in branch.relation
            depth[part] = depth[branch.start, branch.end] + demoted
    return [depth[index, index + 1] for index in range(len(tree.edus))]
