"""`spacy_c2r.render`."""

from typing import TYPE_CHECKING, Literal

from ..views import picture
from ..views.arrangement import check_limits
from .arguments import Stored, document_of

if TYPE_CHECKING:
    from spacy.tokens import Doc


def render(
    doc: Doc | Stored,
    *,
    gold: Doc | Stored | None = None,
    format: Literal["html", "svg"] = "html",
    depth: int | None = None,
    edus: tuple[int, int] | None = None,
) -> str:
    """A self-contained picture of the tree. With `gold`, of both trees and their differences.

    Spans at `depth` are folded to their head EDU. `edus` is the start and end of a range to draw.
    """
    check_limits(depth, edus)
    if format == "html":
        if gold is None:
            return picture.html(document_of(doc), depth, edus)
        return picture.comparison([(document_of(gold), document_of(doc))], (), depth, edus)
    if format == "svg" and gold is None:
        return picture.svg(document_of(doc), depth, edus)
    raise ValueError(f"format must be 'html', or 'svg' for a single tree, not {format!r}")
