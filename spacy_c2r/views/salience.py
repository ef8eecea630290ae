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
    satellites: float


# Fitted on GUM's training set by `benchmarks/summaries.py MODEL train`.
WEIGHTS = Features(-1.76, 0.74, -0.26, 0.46, 0.75, -1.29, 0.73, 0.91, -0.92)

_NAME = re.compile(r"\s([A-Z]\w+)")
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
    depths, sentences = satellite_depths(clauses.document.tree), edu_sentences(clauses.document)
    counts = Counter(word for words in clauses.words for word in words)
    first: dict[str, int] = {}
    main: dict[str, float] = {}
    names: set[str] = set()
    for position, (start, end) in reversed(list(enumerate(clauses.sentences))):
        words = [word for words in clauses.words[start:end] for word in words]
        first.update(dict.fromkeys(words, position))
        names.update(map(str.casefold, _NAME.findall(clauses.text, *clauses.offsets(start, end))))
        if (sentence := sentences[start]) and sentence.ndp == "main_event":
            main |= {word: max(main.get(word, 0), sentence.confidence or 1) for word in words}
    least_depth: dict[str, float] = {}
    for index in sorted(range(len(depths)), key=depths.__getitem__, reverse=True):
        least_depth.update(dict.fromkeys(clauses.words[index], log1p(depths[index])))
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
            least_depth[word],
        )
        for word, count in counts.items()
    }


def salience(clauses: Clauses, weights: Features = WEIGHTS) -> dict[str, float]:
    return {
        word: 1 / (1 + exp(-sumprod(weights, features)))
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
