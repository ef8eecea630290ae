"""How central each EDU is, from nuclearity, content types and position."""

from math import log, log1p

from ..discourse import Document, Tree
from .sentences import edu_sentences, sentence_ranges
from .structure import heads

# Chosen on GUM's training and development summaries.
_SATELLITE, _REACH, _LEAD, _LEAD_LENGTH = 2.5, 0.4, 2.0, 5
_CONTENT_TYPES = {"main_event": 1.0, "not_applicable": -0.5}


def salience(document: Document) -> list[float]:
    """A score for each EDU, on a logarithmic scale."""
    tree = document.tree
    # Parents come last, so each EDU keeps the largest span that it heads.
    reach = {head: end - start for (start, end), head in heads(tree).items()}
    satellites, sentences = _satellite_depths(tree), edu_sentences(document)
    return [
        _REACH * log(reach[index])
        - _SATELLITE * log1p(satellites[index])
        + _LEAD / (1 + position / _LEAD_LENGTH)
        + _CONTENT_TYPES.get(getattr(sentences[index], "ndp", ""), 0)
        for position, extent in enumerate(sentence_ranges(document))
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
