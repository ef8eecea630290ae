"""Documents for the tests of views."""

import random
from itertools import pairwise

from spacy_c2r.discourse import Branch, Document, Edu, Sentence, Tree
from spacy_c2r.discourse.content_types import CONTENT_TYPES
from tests.trees import chain, nn, ns, random_tree, sn


def with_sentences(tree, starts=None, types=None, id=None):
    """Sentences start at the given EDUs; by default, at each one."""
    starts = range(len(tree.edus)) if starts is None else starts
    sentences = tuple(
        Sentence(tree.edus[start].start, tree.edus[end - 1].end, types and types[index])
        for index, (start, end) in enumerate(pairwise([*starts, len(tree.edus)]))
    )
    return Document(tree, sentences, id)


def predicted(tree, confidence):
    return Tree(tree.text, tree.edus, [b._replace(confidence=confidence) for b in tree.branches])


def in_paragraphs(tree, *openings):
    """With a blank line before each of these EDUs."""
    text, edus = "", []
    for index, words in enumerate(tree.edu_texts):
        text += "\n\n" if index in openings else " " * bool(index)
        edus.append(Edu(len(text), len(text + words)))
        text += words
    return Tree(text, edus, tree.branches)


def random_document(seed, n_edus=None):
    """Its sentences ignore the tree, and some seeds give a forest."""
    rng = random.Random(seed)
    n_edus = n_edus or rng.randint(1, 40)
    tree = random_tree(rng, n_edus, binary=False)
    branches = [branch._replace(confidence=rng.random()) for branch in tree.branches]
    tree = Tree(tree.text, tree.edus, branches[rng.choice([0, 0, 2]) :])
    starts = [index for index in range(n_edus) if not index or rng.random() < 0.4]
    return with_sentences(tree, starts, rng.choices(list(CONTENT_TYPES), k=len(starts)))


def huge_documents():
    deep = chain(5000)
    flat = Tree(deep.text, deep.edus, [Branch(0, 5000, tuple(range(1, 5000)), "NN", "joint-list")])
    return [with_sentences(deep), with_sentences(flat)]


FERRY = with_sentences(
    ns(
        "context-background",
        sn("purpose-goal", "To save fuel,", "the ferry will sail slower."),
        ns(
            "causal-result",
            "Diesel doubled in price last year.",
            nn("joint-list", "Fares rose,", "crews shrank,", "and routes closed."),
        ),
    ),
    [0, 2, 3],
    ["main_event", "previous_event", "current_context"],
    id="ferry",
)
