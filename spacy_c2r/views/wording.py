"""What the pictures say about their marks and labels, and the colours that go with them."""

from ..discourse import Branch
from ..discourse.content_types import CONTENT_TYPES
from ..discourse.relations import RELATION_CLASSES, RELATIONS
from .arrangement import DOUBTFUL, Arrangement, Extent, Gap, Row, is_doubtful

MARKS = {"unmatched": "not in the other tree", "relabelled": "labelled differently"}
TINTS = dict(
    zip(
        CONTENT_TYPES,
        "#ffeaa7 #ffd9c4 #d3efcd #d3e9fc #ebe1cf #fcdcec #e4ddfa #c8f1eb #e5e7eb".split(),  # noqa: SIM905
        strict=True,
    )
)
_MEANINGS = RELATION_CLASSES | RELATIONS


def key(arrangement: Arrangement) -> dict[str, str]:
    """The marks in use, and what each means."""
    if not arrangement.rows:
        return {"empty": "no EDUs"}
    kinds = {bar.branch.nuclearity for bar in arrangement.bars}
    entries = {
        "unit": (True, "a unit of the text, about a clause"),
        "span": (kinds, "units that belong together"),
        "arrow": (kinds - {"NN"}, "from a supporting part (satellite) to its point (nucleus)"),
        "equal": ("NN" in kinds, "parts of equal weight (nuclei)"),
        "main": (any(row.is_main for row in arrangement.rows), "the main unit of the text"),
        "hidden": (any(row.n_hidden for row in arrangement.rows), "units left out below this one"),
        "doubtful": (arrangement.has_doubts, f"a guess: confidence under {DOUBTFUL}"),
        **{mark: (arrangement.is_comparison, meaning) for mark, meaning in MARKS.items()},
    }
    return {mark: meaning for mark, (is_used, meaning) in entries.items() if is_used}


def content_types(arrangement: Arrangement) -> list[str]:
    """Those in use: ours in their usual order, then any others."""
    used = arrangement.content_types
    return [name for name in CONTENT_TYPES if name in used] + sorted(used - CONTENT_TYPES.keys())


def meaning(branch: Branch) -> str:
    """That of the relation or, for another corpus's label, that of the nuclearity."""
    is_equal = branch.nuclearity == "NN"
    general = "the nuclei have equal weight" if is_equal else "the satellite supports the nucleus"
    known = _MEANINGS.get(branch.relation.casefold(), general)
    return general if ("satellite" if is_equal else "nuclei") in known else known


def reading(gap: Gap) -> str:
    """The meaning with the units filled in, as in "4–6 is brought about by 3"."""
    branch, before, after = gap.bar.branch, numbers(gap.before), numbers(gap.after)
    nucleus, satellite = (after, before) if branch.nuclearity == "SN" else (before, after)
    both = f"{before} and {after}"
    text = meaning(branch)
    if text.startswith("one unit"):
        return f"{both}: {text}"
    names = {
        "the satellite": satellite,
        "the nucleus": nucleus,
        "the nuclei": both,
        "the units": both,
    }
    for role, name in names.items():
        text = text.replace(role, name)
    return text


def relation_label(branch: Branch) -> str:
    return branch.relation + (f"? {branch.confidence:.2f}" if is_doubtful(branch) else "")


def row_label(row: Row) -> str:
    return f"{row.edu + 1}{'?' if row.is_doubtful else ''}"


def type_label(row: Row) -> str:
    """Colour alone would shut out readers who cannot tell nine tints apart."""
    if not (row.content_type and row.opens_sentence):
        return ""
    return row.content_type + ("?" if is_doubtful(row.sentence) else "")


def numbers(extent: Extent) -> str:
    start, end = extent
    return str(end) if end - start == 1 else f"{start + 1}–{end}"
