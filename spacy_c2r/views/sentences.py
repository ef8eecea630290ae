"""How a document's sentences line up with its EDUs, and the tree over sentences."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise

from ..discourse import Document, Edu, Sentence, Tree
from ..discourse.layout import paragraph_starts

_SENTENCE_END = re.compile(r"[.!?…。！？؟][\s\"'”’»」)\]]*$")


def edu_sentences(document: Document) -> list[Sentence | None]:
    """For each EDU, the sentence in which it starts, if there is one."""
    sentences = document.sentences
    starts = [sentence.start for sentence in sentences]
    found: list[Sentence | None] = []
    for edu in document.tree.edus:
        index = bisect_right(starts, edu.start) - 1
        found.append(sentences[index] if index >= 0 and edu.start < sentences[index].end else None)
    return found


def sentence_ranges(document: Document) -> list[tuple[int, int]]:
    """The EDUs of each sentence. Sentences that share an EDU count as one.

    Treebank files have no sentences, so there they end at final punctuation and with paragraphs.
    """
    edus = document.tree.edus
    if document.sentences:
        opens = [
            sentence is None or sentence.start >= previous.end
            for previous, sentence in zip(edus, edu_sentences(document)[1:], strict=False)
        ]
    else:
        paragraphs = set(paragraph_starts(document.text))
        opens = [
            edu.start in paragraphs
            or bool(_SENTENCE_END.search(document.text, previous.start, edu.start))
            for previous, edu in pairwise(edus)
        ]
    inner = [index for index, is_start in enumerate(opens, 1) if is_start]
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
