"""How a document's sentences line up with its EDUs, and the tree over sentences."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import pairwise

from ..discourse import Document, Edu, Sentence, Tree
from ..discourse.scripts import is_closed


def edu_sentences(document: Document) -> list[Sentence | None]:
    """For each EDU, the sentence in which it starts, if there is one."""
    sentences = document.sentences
    starts = [sentence.start for sentence in sentences]
    found: list[Sentence | None] = []
    for edu in document.tree.edus:
        index = bisect_right(starts, edu.start) - 1
        found.append(sentences[index] if index >= 0 and edu.start < sentences[index].end else None)
    return found


def guess_sentences(document: Document) -> tuple[Sentence, ...]:
    """For a treebank, which marks none: they end with blocks, and with an EDU's final stop."""
    text, edus = document.text, document.tree.edus
    blocks, is_cased = {block.start for block in document.blocks}, not text.islower()
    starts = [
        index
        for index, (previous, edu) in enumerate(pairwise(edus), 1)
        if edu.start in blocks
        or (
            is_closed(text[previous.start : edu.start])
            and not (is_cased and text[edu.start].islower())
        )
    ]
    ranges = pairwise([0, *starts, len(edus)]) if edus else ()
    return tuple(Sentence(edus[start].start, edus[end - 1].end) for start, end in ranges)


def sentence_ranges(document: Document) -> list[tuple[int, int]]:
    """The EDUs of each sentence, guessed if need be. Sentences that share an EDU count as one."""
    edus = document.tree.edus
    if not document.sentences:
        document = replace(document, sentences=guess_sentences(document))
    pairs = zip(edus, edu_sentences(document)[1:], strict=False)
    inner = [
        index
        for index, (previous, sentence) in enumerate(pairs, 1)
        if sentence is None or sentence.start >= previous.end
    ]
    return list(pairwise([0, *inner, len(edus)])) if edus else []


def sentence_tree(document: Document) -> Tree:
    """The tree whose leaves are sentences: the nodes that split between two sentences.

    A sentence that is not a subtree goes whole to one side, and each boundary keeps its labels.
    """
    tree, ranges = document.tree, sentence_ranges(document)
    sentence_at = {start: index for index, (start, _) in enumerate(ranges)}
    cuts = [sentence_at[root.start] for root in tree.roots if root.start in sentence_at]
    cuts.append(len(ranges))
    branches = []
    for branch in tree.branches:
        if splits := tuple(sentence_at[split] for split in branch.splits if split in sentence_at):
            place = bisect_left(cuts, splits[0])
            branches.append(branch._replace(start=cuts[place - 1], end=cuts[place], splits=splits))
            cuts[place:place] = splits
    leaves = [Edu(tree.edus[start].start, tree.edus[end - 1].end) for start, end in ranges]
    return Tree(tree.text, leaves, branches)
