"""The classes that GUM and the RST Discourse Treebank (RST-DT) group their relations into."""

import re
from collections.abc import Callable, Iterable

from .relations import RELATION_CLASSES, RELATIONS

# Gives a label's class, or None for a label that it does not know.
Classes = Callable[[str], str | None]

RST_DT_CLASSES = {
    "attribution": "attribution attribution-negative",
    "background": "background circumstance",
    "cause": "cause cause-result consequence result",
    "comparison": "analogy comparison preference proportion",
    "condition": "condition contingency hypothetical otherwise",
    "contrast": "antithesis concession contrast",
    "elaboration": "definition elaboration example",
    "enablement": "enablement purpose",
    "evaluation": "comment conclusion evaluation interpretation",
    "explanation": "evidence explanation-argumentative reason",
    "joint": "disjunction list",
    "manner-means": "manner means",
    "same-unit": "same-unit",
    "summary": "restatement summary",
    "temporal": "inverted-sequence sequence temporal-after temporal-before temporal-same-time",
    "textual-organization": "textualorganization",
    "topic-change": "topic-drift topic-shift",
    "topic-comment": "comment-topic problem-solution question-answer rhetorical-question "
    "statement-response topic-comment",
}
_RST_DT = {
    label: name for name, labels in RST_DT_CLASSES.items() for label in (name, *labels.split())
}
_GUM = {label: label.partition("-")[0] for label in RELATIONS} | {c: c for c in RELATION_CLASSES}


def gum_class(label: str) -> str | None:
    return _GUM.get(label.lower())


def rst_dt_class(label: str) -> str | None:
    """The suffixes say where the nucleus is (-n, -s), and that a unit is embedded (-e)."""
    name = re.sub(r"(-[ns])?(-e)?$", "", label.lower())
    return _RST_DT.get("elaboration" if name.startswith("elaboration-") else name)


LABEL_SETS: dict[str, Classes] = {"gum": gum_class, "rst-dt": rst_dt_class}


def classes_of(labels: Iterable[str]) -> Classes | None:
    """The classes of the set that these labels are from, or None if that cannot be told.

    The sets share names: `purpose` is a class of GUM, and an `enablement` in RST-DT.
    """
    labels = set(labels)
    if any(label.lower() in RELATIONS and not rst_dt_class(label) for label in labels):
        return gum_class
    fitting = [classes for classes in LABEL_SETS.values() if all(map(classes, labels))]
    results = {tuple(map(classes, labels)) for classes in fitting}
    return fitting[0] if len(results) == 1 else None
