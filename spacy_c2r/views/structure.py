"""Ways to look into a tree: nuclei, depths, search, and the tree over sentences."""

from bisect import bisect_right

from ..discourse import Document, Tree


def depths(tree: Tree) -> dict[tuple[int, int], int]:
    """How far below its root each node is, by its range of EDUs."""
    depth = {(root.start, root.end): 0 for root in tree.roots}
    for branch in tree.branches:
        depth.update(dict.fromkeys(branch.parts, depth[branch.start, branch.end] + 1))
    return depth


def sentence_indices(document: Document) -> list[int | None]:
    """For each EDU, the sentence in which it starts, or None if there is none."""
    sentences = document.sentences
    starts = [sentence.start for sentence in sentences]
    indices: list[int | None] = []
    for edu in document.tree.edus:
        index = bisect_right(starts, edu.start) - 1
        indices.append(index if index >= 0 and edu.start < sentences[index].end else None)
    return indices
