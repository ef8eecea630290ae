"""Pictures of trees as self-contained files: an SVG, or an HTML page on which subtrees fold."""

from collections.abc import Iterable
from importlib.resources import files
from urllib.parse import quote

from ..discourse import Document, Tree
from ..discourse.parseval import edu_extents, original_constituents
from ..formats import Failure
from . import viewer
from .arrangement import Arrangement, Extent, Marks
from .diagram import Diagram
from .line_wrapping import displayable, escaped

_STYLE, _SCRIPT = (
    files(__package__).joinpath(name).read_text("utf-8") for name in ("viewer.css", "viewer.js")
)
_TITLE = "Discourse structure"
_BODY, _FOOT = '<body class="c2r-page">\n', "</body></html>\n"


def _header(title: str) -> str:
    return f"""<!DOCTYPE html>
<html><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title></head>{_BODY}<style>{_STYLE}</style>
"""


# A page is HEADER, any number of sections, and FOOTER, so it can be written as documents arrive.
# The script then gives it a title and an index.
HEADER = _header(_TITLE)
FOOTER = f"<script>{_SCRIPT}</script>\n{_FOOT}"


class Html(str):
    """A whole HTML page, which a notebook shows inline."""

    def _repr_html_(self) -> str:
        return self.partition(_BODY)[2].removesuffix(_FOOT)


def svg(document: Document, depth: int | None = None, edus: Extent | None = None) -> str:
    return Diagram(Arrangement(document, depth=depth, edus=edus)).svg()


def html(document: Document, depth: int | None = None, edus: Extent | None = None) -> Html:
    title = _TITLE if document.id is None else escaped(document.id)
    return Html(_header(title) + section(document, depth, edus) + FOOTER)


def comparison(
    pairs: Iterable[tuple[Document, Document]],
    failures: Iterable[Failure] = (),
    depth: int | None = None,
    edus: Extent | None = None,
) -> Html:
    """Each gold tree beside the predicted tree over the same text, their differences marked."""
    sections = [_side_by_side(gold, predicted, depth, edus) for gold, predicted in pairs]
    return Html(HEADER + "".join([*sections, *map(failure, failures)]) + FOOTER)


def section(document: Document, depth: int | None = None, edus: Extent | None = None) -> str:
    return _trees(document.id, {"": Arrangement(document, edus=edus)}, depth)


def failure(item: Failure) -> str:
    return _section(item.id, f'<p class="error">Failed: {escaped(item.error)}</p>')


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


def _side_by_side(
    gold: Document, predicted: Document, depth: int | None, edus: Extent | None
) -> str:
    if "".join(gold.text.split()) != "".join(predicted.text.split()):
        name = "" if gold.id is None else f": {displayable(gold.id)}"
        raise ValueError(f"cannot draw trees over different texts together{name}")
    halves = {
        role: Arrangement(one, differences(one.tree, other.tree), edus=edus)
        for role, one, other in (("Gold", gold, predicted), ("Predicted", predicted, gold))
    }
    return _trees(predicted.id if gold.id is None else gold.id, halves, depth)


def _trees(id_: object, captioned: dict[str, Arrangement], depth: int | None) -> str:
    # Columns of one width give two trees over the same EDUs the same rows.
    deepest = max((row.depth for one in captioned.values() for row in one.rows), default=0)
    figures = "".join(viewer.figure(one, name, deepest, depth) for name, one in captioned.items())
    body = f'{viewer.key(*captioned.values())}<div class="figures">{figures}</div>'
    return _section(id_, body, " comparison" * (len(captioned) > 1))


def _section(id_: object, body: str, kind: str = "") -> str:
    anchor = "" if id_ is None else f' id="doc-{quote(displayable(id_), safe="")}"'
    heading = "" if id_ is None else f"<h2><bdi>{escaped(id_)}</bdi></h2>"
    # The last two classes stop notebooks from typesetting what lies between dollar signs.
    classes = f"c2r-viewer{kind} tex2jax_ignore mathjax_ignore"
    return f'<section class="{classes}"{anchor}>{heading}{body}</section>\n'
