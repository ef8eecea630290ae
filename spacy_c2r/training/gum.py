"""GUM as documents: raw text from its CoNLL-U files, with the trees from its rs4 files."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..discourse import Document, Sentence, Tree
from ..discourse.parseval import edu_extents
from ..discourse.transforms import binarize
from ..formats import conllu, disrpt, rs3
from ..formats.text import split_lines

SPLITS = ("train", "dev", "test")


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
    dependencies, rs4 = _paths(folder, name)
    passage = conllu.read(split_lines(dependencies.read_bytes()))
    sentences = [[word for token in tokens for word in token.words] for tokens in passage.sentences]
    annotated = binarize(rs3.loads(rs4.read_bytes()))
    tree = Tree(passage.text, disrpt.edus(passage), annotated.branches)
    # Lengths, not texts: two documents spell a word differently in the two files.
    if edu_extents(tree) != edu_extents(annotated):
        raise ValueError(f"{name}: the EDUs of the CoNLL-U file and the rs4 file differ")
    return Document(
        tree,
        tuple(Sentence(words[0].start, words[-1].end) for words in sentences),
        name,
        {"genre": name.split("_")[1], "tags": [tag for s in sentences for tag in _syntax_tags(s)]},
    )


def _syntax_tags(words: list[conllu.Token]) -> Iterator[list[int | str]]:
    """Each word's offset, its function, and those of the largest phrases that it opens and closes.

    EDUs are mostly clauses, so these make a useful auxiliary target for the segmenter.
    """
    heads = [int(word.columns[6]) - 1 for word in words]
    functions = [word.columns[7] for word in words]
    opens = dict(enumerate(functions))
    closes = dict(opens)
    first, last, depths = list(opens), list(opens), [0] * len(words)
    for index, head in enumerate(heads):
        while head >= 0:
            depths[index] += 1
            if functions[index] != "punct":
                first[head], last[head] = min(first[head], index), max(last[head], index)
            head = heads[head]
    for index in sorted(opens, key=lambda index: -depths[index]):
        opens[first[index]] = closes[last[index]] = functions[index]
    for index, word in enumerate(words):
        yield [word.start, functions[index], opens[index], closes[index]]
