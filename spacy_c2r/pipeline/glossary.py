"""Our labels for `spacy.explain`."""

from spacy.glossary import GLOSSARY

from ..discourse.content_types import CONTENT_TYPES
from ..discourse.relations import RELATION_CLASSES, RELATIONS

_NUCLEARITIES = {
    "NS": "a nucleus followed by its satellite",
    "SN": "a satellite followed by its nucleus",
    "NN": "two or more nuclei",
}


def register() -> None:
    """Add the labels that spaCy lacks. `NN` stays its part-of-speech tag."""
    # `evaluation` is both a content type and a class of relations, so it gets both meanings.
    meanings: dict[str, list[str]] = {}
    for kind, labels in (
        ("news content type", CONTENT_TYPES),
        ("discourse relation", RELATION_CLASSES | RELATIONS),
        ("nuclearity", _NUCLEARITIES),
    ):
        for label, meaning in labels.items():
            meanings.setdefault(label, []).append(f"{kind}: {meaning}")
    for label, senses in meanings.items():
        GLOSSARY.setdefault(label, "; ".join(senses))
