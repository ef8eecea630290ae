"""GUM as documents: raw text from its CoNLL-U files, with the trees from its rs4 files."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..discourse import Document, Edu, Sentence, Tree
from ..discourse.offsets import trim
from ..discourse.parseval import edu_extents
from ..discourse.transforms import binarize
from ..formats import rs3

SPLITS = ("train", "dev", "test")


class Word(NamedTuple):
    start: int
    end: int
    head: int  # index in the sentence; -1 for its root
    function: str
    starts_edu: bool


def split_names(folder: Path) -> dict[str, list[str]]:
    """The documents of each split, without Reddit's, whose text is not distributed."""
    sections = re.split(r"^## ", (folder / "splits.md").read_text(encoding="utf-8"), flags=re.M)
    return {
        section.split()[0]: [
            name for name in re.findall(r"\* (\S+)", section) if "_reddit_" not in name
        ]
        for section in sections[1:]
    }


def files(folder: Path) -> list[Path]:
    """The files of the training, dev and test documents."""
    names = split_names(folder)
    return [path for split in SPLITS for name in names[split] for path in _paths(folder, name)]


def read_splits(folder: Path) -> Iterator[tuple[str, list[Document]]]:
    """Each split, and GENTLE as an extra test set where the folder has it."""
    names = split_names(folder)
    for split in SPLITS:
        yield split, [read_document(folder, name) for name in names[split]]
    if gentle := [name for name in names.get("test2", ()) if _paths(folder, name)[0].exists()]:
        yield "gentle", [read_document(folder, name) for name in gentle]


def _paths(folder: Path, name: str) -> tuple[Path, Path]:
    return folder / "dep" / f"{name}.conllu", folder / "rst" / "rstweb" / f"{name}.rs4"


def read_document(folder: Path, name: str) -> Document:
    conllu, rs4 = _paths(folder, name)
    text, sentences = _read_conllu(conllu.read_text(encoding="utf-8"))
    starts = [word.start for words in sentences for word in words if word.starts_edu]
    edus = [Edu(*trim(text, *extent)) for extent in pairwise([*starts, len(text)])]
    annotated = binarize(rs3.loads(rs4.read_bytes()))
    tree = Tree(text, edus, annotated.branches)
    # Lengths, not texts: two documents spell a word differently in the two files.
    if edu_extents(tree) != edu_extents(annotated):
        raise ValueError(f"{name}: the EDUs of the CoNLL-U file and the rs4 file differ")
    return Document(
        tree,
        tuple(Sentence(words[0].start, words[-1].end) for words in sentences),
        name,
        {"genre": name.split("_")[1], "tags": [tag for s in sentences for tag in _syntax_tags(s)]},
    )


def _read_conllu(content: str) -> tuple[str, list[list[Word]]]:
    text, sentences = "", []
    for block in content.strip("\n").split("\n\n"):
        lines = block.split("\n")
        if text:
            text = text.rstrip() + "\n\n" if "# newpar" in lines else text
        words = []
        joined_until, space_after_joined = 0, True
        for number, form, _, _, _, _, head, function, _, misc in (
            line.split("\t") for line in lines if not line.startswith("#")
        ):
            notes = misc.split("|")
            space = "SpaceAfter=No" not in notes
            if "-" in number:
                joined_until, space_after_joined = int(number.split("-")[1]), space
            elif "." not in number:
                if int(number) <= joined_until:
                    space = int(number) == joined_until and space_after_joined
                starts_edu = any(note.startswith("Discourse=") for note in notes)
                end = len(text) + len(form)
                words.append(Word(len(text), end, int(head) - 1, function, starts_edu))
                text += form + " " * space
        sentences.append(words)
    return text.rstrip(), sentences


def _syntax_tags(words: list[Word]) -> Iterator[list[int | str]]:
    """Each word's offset, its function, and those of the largest phrases that it opens and closes.

    EDUs are mostly clauses, so these make a useful auxiliary target for the segmenter.
    """
    opens = {index: word.function for index, word in enumerate(words)}
    closes = dict(opens)
    first, last, depths = list(opens), list(opens), [0] * len(words)
    for index, word in enumerate(words):
        head = word.head
        while head >= 0:
            depths[index] += 1
            if word.function != "punct":
                first[head], last[head] = min(first[head], index), max(last[head], index)
            head = words[head].head
    for index in sorted(opens, key=lambda index: -depths[index]):
        opens[first[index]] = closes[last[index]] = words[index].function
    for index, word in enumerate(words):
        yield [word.start, word.function, opens[index], closes[index]]
