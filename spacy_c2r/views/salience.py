"""How likely each word of a text is to be in a person's summary of it."""

import re
from collections import Counter
from math import exp, log, log1p, sumprod
from typing import NamedTuple

from ..discourse import Tree
from . import cues
from .clauses import Clauses
from .sentences import edu_sentences


class Features(NamedTuple):
    """Of a word in a text, or their weights in a logistic regression."""

    bias: float
    frequency: float
    first_sentence: float
    is_in_opening: float
    is_name: float
    is_filler: float
    is_link: float
    main_event: float
    opens_block: float
    text_length: float


# Fitted on GUM's training set by `benchmarks/summaries.py MODEL train`.
WEIGHTS = Features(-0.52, 0.88, -0.17, 0.62, 0.7, -1.27, 0.62, 0.66, 0.38, -0.42)
# The weights say nothing of texts shorter than those that they were fitted on.
_FEWEST_EDUS = 30

_NAME = re.compile(r"\s([^\W\da-z_]\w+)")
_LINKS = frozenset({"a", "and", "in", "of", "the", "to"})
_FILLERS = cues.word_set("""
    i me my we us our you your he him she it they them this these those there here what when where
    why am was were be been being have had do does did don't can could will would should may might
    must not no so if or but because then than too very just only even still also now again always
    never much many more most some any all each every both few other such same own well like really
    up down out off over back away around through get got go going come came make made take see know
    think say said want let way thing things something lot time long good great little right first
    last one oh yeah yes okay um uh s m re ve ll d
""")


def word_features(clauses: Clauses) -> dict[str, Features]:
    sentences = edu_sentences(clauses.document)
    counts = Counter(clauses.words_in(0, len(clauses.edus)))
    block_starts = {block.start for block in clauses.document.blocks}
    first: dict[str, int] = {}
    main: dict[str, float] = {}
    names: set[str] = set()
    openers: set[str] = set()
    for position, (start, end) in reversed(list(enumerate(clauses.sentences))):
        words, offsets = clauses.words_in(start, end), clauses.offsets(start, end)
        first.update(dict.fromkeys(words, position))
        names.update(n.casefold() for n in _NAME.findall(clauses.text, *offsets) if n[0].isupper())
        if offsets[0] in block_starts:
            openers.update(words)
        if (sentence := sentences[start]) and sentence.ndp == "main_event":
            main |= {word: max(main.get(word, 0), sentence.confidence or 1) for word in words}
    length = log(max(len(clauses.edus), _FEWEST_EDUS))
    return {
        word: Features(
            1,
            log(count),
            log1p(first[word]),
            first[word] == 0,
            word in names,
            word in _FILLERS,
            word in _LINKS,
            main.get(word, 0),
            word in openers,
            length,
        )
        for word, count in counts.items()
    }


def salience(clauses: Clauses) -> dict[str, float]:
    return {
        word: 1 / (1 + exp(-sumprod(WEIGHTS, features)))
        for word, features in word_features(clauses).items()
    }


def satellite_depths(tree: Tree) -> list[float]:
    """How many satellites each EDU is in, each counted by its probability.

    Headings do not count, as they sum up their nuclei.
    """
    depth = {(root.start, root.end): 0.0 for root in tree.roots}
    for branch in tree.branches:
        weight = 1.0 if branch.confidence is None else branch.confidence
        for index, part in enumerate(branch.parts):
            demoted = branch.nuclearity[index > 0] == "S" and "heading" not in branch.relation
            depth[part] = depth[branch.start, branch.end] + weight * demoted
    return [depth[index, index + 1] for index in range(len(tree.edus))]
