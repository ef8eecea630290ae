"""NewsDiscourse as documents. The headline is the first paragraph, and has no content type."""

import re
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from ..discourse import Document, Sentence, Tree

LABELS = {
    "Main": "main_event",
    "Main_Consequence": "consequence",
    "Cause_Specific": "previous_event",
    "Cause_General": "current_context",
    "Distant_Historical": "historical_event",
    "Distant_Anecdotal": "anecdotal_event",
    "Distant_Evaluation": "evaluation",
    "Distant_Expectations_Consequences": "expectation",
    "NA": "not_applicable",
}
_ARCHIVES = {"train": "train.zip", "dev": "validation.zip", "test": "test.zip"}


def files(folder: Path) -> list[Path]:
    return [folder / name for name in _ARCHIVES.values()]


def read_splits(folder: Path) -> Iterator[tuple[str, list[Document]]]:
    for split, name in _ARCHIVES.items():
        yield split, list(read_archive(folder / name))


def read_archive(path: Path) -> Iterator[Document]:
    with ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if name.endswith(".txt") and not name.startswith("__MACOSX"):
                stem = name.removesuffix(".txt")
                article, annotations = (
                    archive.read(stem + suffix).decode() for suffix in (".txt", ".ann")
                )
                yield _read_article(stem.partition("/")[2], article, annotations)


def _read_article(name: str, article: str, annotations: str) -> Document:
    rows = [line.split("\t") for line in annotations.splitlines()]
    tagged = [(row[2].strip(), row[1].split()[0]) for row in rows if len(row) == 3]
    labels = {key: LABELS[label] for key, label in tagged if label != "Speech"}
    text, sentences, separator = "", [], ""
    for line in article.split("\n"):
        if match := re.fullmatch(r"(H|S\d+) +(\S.*?)\s*", line):
            start = len(text) + len(separator)
            text += separator + match[2]
            sentences.append(Sentence(start, len(text), labels.get(match[1])))
            separator = "\n\n" if match[1] == "H" else " "
        elif text and not line.strip():
            separator = "\n\n"
    return Document(Tree(text), tuple(sentences), name)
