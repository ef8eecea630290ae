"""A text as its EDUs alone, which is how treebank files hold it, and back."""

from collections.abc import Sequence
from itertools import pairwise

from ..discourse import Edu, Tree
from ..discourse.scripts import ends_in_abugida, joints
from .text import one_line

# In Thai and its like a space ends a phrase, so EDUs meet both with and without one. This word
# joiner, which is invisible and outlasts an editor's trimming, ends an EDU that has none after it.
_NO_SPACE = "\u2060"
_NO_GAP = ("", "\u200b", "\n", "\r\n")


def written(tree: Tree) -> list[str]:
    """Each EDU's text on one line."""
    texts = [one_line(text) for text in tree.edu_texts]
    for index, (edu, following) in enumerate(pairwise(tree.edus)):
        if ends_in_abugida(texts[index]) and tree.text[edu.end : following.start] in _NO_GAP:
            texts[index] += _NO_SPACE
    return texts


def joined(texts: Sequence[str], breaks: Sequence[str] = ()) -> tuple[str, list[Edu]]:
    """The text and its EDUs. `texts` are trimmed, and `breaks` has the line ends after each."""
    pieces: list[str] = []
    edus, start = [], 0
    for index, (text, joint) in enumerate(zip(texts, [*joints(texts)[1:], ""], strict=False)):
        if text.endswith(_NO_SPACE) and ends_in_abugida(text[:-1]):
            text, joint = text[:-1], ""
        if breaks and breaks[index]:
            joint = breaks[index]
        edus.append(Edu(start, start + len(text)))
        pieces += text, joint
        start += len(text) + len(joint)
    return "".join(pieces[:-1]), edus
