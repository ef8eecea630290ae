"""Cause and effect spans from the Causal News Corpus (Tan et al. 2022) and BECAUSE 2.1.

The folder has `cnc/dev_subtask2_grouped.csv` from github.com/tanfiona/CausalNewsCorpus, and
`because/` from github.com/duncanka/BECAUSE, of which only the documents with text are used.
"""

import ast
import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

Range = tuple[int, int]


class Annotated(NamedTuple):
    id: str
    text: str
    pairs: list[tuple[Range, Range]]  # cause, effect


def read(folder: Path, split: str) -> dict[str, list[Annotated]]:
    """Alternate articles of each corpus make `dev`, to choose on, and `test`, to report."""
    parity = ("dev", "test").index(split)
    with (folder / "cnc" / "dev_subtask2_grouped.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    articles = sorted({row["doc_id"] for row in rows})[parity::2]
    # Sorting by size shares out the three long documents.
    paths = sorted(folder.glob("because/*/*.txt"), key=lambda path: -path.stat().st_size)
    return {
        "Causal News": [_sentence(row) for row in rows if row["doc_id"] in articles],
        "BECAUSE": [_document(path) for path in paths[parity::2]],
    }


def _sentence(row: dict[str, str]) -> Annotated:
    def extent(marked: str, tag: str) -> Range:
        start, end = (marked.index(mark) for mark in (f"<{tag}>", f"</{tag}>"))
        plain = (re.sub(r"</?(?:ARG|SIG)\d>", "", marked[:place]) for place in (start, end))
        return len(next(plain)), len(next(plain))

    copies = ast.literal_eval(row["causal_text_w_pairs"])
    pairs = [(extent(marked, "ARG0"), extent(marked, "ARG1")) for marked in copies]
    return Annotated(row["index"], row["text"], pairs)


def _document(path: Path) -> Annotated:
    lines = [line.split("\t") for line in path.with_suffix(".ann").read_text("utf-8").splitlines()]
    return Annotated(path.stem, path.read_bytes().decode(), list(_pairs(lines)))


def _pairs(lines: list[list[str]]) -> Iterator[tuple[Range, Range]]:
    extents = {}
    for key, value, *_ in lines:
        if key.startswith("T"):
            offsets = [int(number) for number in re.findall(r"\d+", value)]
            extents[key] = min(offsets), max(offsets)
    for key, value, *_ in lines:
        if key.startswith("E"):
            roles = dict(role.split(":") for role in value.split())
            if "Cause" in roles and "Effect" in roles:
                yield extents[roles["Cause"]], extents[roles["Effect"]]
