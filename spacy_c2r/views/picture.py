"""Pictures of trees as self-contained files: an SVG, or an HTML page on which subtrees fold."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files
from itertools import starmap

from ..discourse import Document, Tree
from ..discourse.parseval import edu_extents, original_constituents
from .diagram import Diagram, Marks
from .line_wrapping import displayable

_STYLE, _SCRIPT = (
    files(__package__).joinpath(name).read_text("utf-8") for name in ("viewer.css", "viewer.js")
)
_HEAD = """<!DOCTYPE html>
<html><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Discourse structure</title></head><body>
"""
_FOOT = "</body></html>\n"
# A page is HEADER, any number of sections, and FOOTER, so it can be written as documents arrive.
HEADER = f"{_HEAD}<style>{_STYLE}</style>\n"
FOOTER = f"<script>{_SCRIPT}</script>\n{_FOOT}"
# The last two classes stop notebooks from typesetting what lies between dollar signs.
_SECTION = '<div class="c2r-viewer tex2jax_ignore mathjax_ignore">{}</div>\n'
# The script reveals these, so that they are absent wherever scripts do not run.
_CONTROLS = (
    '<span class="controls" hidden><label>Depth <input type="range" min="0" autocomplete="off">'
    "</label> Click a bar or a relation to fold its span.</span>"
)


class Html(str):
    """A whole HTML page, which a notebook shows inline."""

    def _repr_html_(self) -> str:
        return self.removeprefix(_HEAD).removesuffix(_FOOT)


def svg(document: Document) -> str:
    return Diagram(document).svg() + "\n"


def html(document: Document) -> Html:
    return Html(HEADER + section(document) + FOOTER)


def comparison(pairs: Iterable[tuple[Document, Document]]) -> Html:
    """Each gold tree beside the predicted tree over the same text, their differences marked."""
    return Html(HEADER + "".join(starmap(_side_by_side, pairs)) + FOOTER)


def section(document: Document) -> str:
    return _SECTION.format(_figure(Diagram(document), _name(document)))


def differences(tree: Tree, other: Tree) -> Marks:
    """The EDUs and nodes of `tree` that `other` lacks, or labels differently."""
    extents, other_extents = edu_extents(tree), set(edu_extents(other))
    other_labels = original_constituents(other)
    marks = {
        (index, index + 1): "unmatched"
        for index, extent in enumerate(extents)
        if extent not in other_extents
    }
    for branch in tree.branches:
        labels = other_labels.get((extents[branch.start][0], extents[branch.end - 1][1]))
        if labels != (branch.nuclearity, branch.relation):
            marks[branch.start, branch.end] = "relabelled" if labels else "unmatched"
    return marks


def _side_by_side(gold: Document, predicted: Document) -> str:
    if "".join(gold.text.split()) != "".join(predicted.text.split()):
        raise ValueError(f"cannot draw trees over different texts together {_name(gold)}".strip())
    figures = (
        _figure(Diagram(one, differences(one.tree, other.tree)), f"{role} {_name(one)}")
        for role, one, other in (("Gold", gold, predicted), ("Predicted", predicted, gold))
    )
    return _SECTION.format("".join(figures))


def _name(document: Document) -> str:
    return "" if document.id is None else displayable(document.id)


def _figure(diagram: Diagram, caption: str) -> str:
    heading = f"<b>{escape(caption)}</b>" if caption else ""
    return f"<figure><figcaption>{heading}{_CONTROLS}</figcaption>{diagram.svg()}</figure>"
