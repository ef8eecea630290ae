"""Russian RRG, Chinese GCDT and German Potsdam as documents, in their published splits.

Their rs3 files hold tokenised text with no sentences, and no paragraphs.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..discourse import Branch, Document, Sentence, Tree
from ..discourse.relations import UNKNOWN_RELATION
from ..discourse.transforms import binarize
from ..formats import rs3
from .detokenizing import detokenize
from .gum import SPLITS

# GUM's own dev and test documents, so that no text is trained on in one language and scored in
# the other.
_RRG_HELD_OUT = {
    "dev": "academic_exposure academic_librarians bio_byron bio_emperor conversation_grounded "
    "conversation_risk fiction_beast fiction_lunre interview_cyclone interview_gaming "
    "news_homeopathic news_iodine reddit_macroeconomics reddit_pandas speech_impeachment "
    "speech_inauguration textbook_governments textbook_labor vlog_portland vlog_radiology "
    "voyage_athens voyage_coron whow_joke whow_overalls",
    "test": "academic_discrimination academic_eegimaa bio_dvorak bio_jespersen "
    "conversation_lambada conversation_retirement fiction_falling fiction_teeth interview_hill "
    "interview_libertarian news_nasa news_sensitive reddit_escape reddit_monsters speech_austria "
    "speech_newzealand textbook_chemistry textbook_union vlog_london vlog_studying voyage_oakland "
    "voyage_vavau whow_cactus whow_mice",
}
# The split of the DISRPT shared tasks, by the articles' numbers.
_POTSDAM_HELD_OUT = {"dev": range(5144, 6994), "test": range(3367, 5040)}

_MULTINUCLEAR = re.compile(r"joint-\w+|same-unit|adversative-contrast|restatement-repetition")
_CITATION = r"(?:\s*[\[【][\d\s,–-]+[\]】])"
_STOP = re.compile(rf"[.!?…。！？．][\s\"'”’»」』）)\]]*{_CITATION}*$")
_NO_STOP = re.compile(rf"[\w\"”»》）)\]】]{_CITATION}*$")
# What carries on from a stop: a small letter, a citation, or more punctuation.
_CARRIES_ON = re.compile(rf"{_CITATION}+[.。]?$|[,;:，；：、。)）”»]")


@dataclass(frozen=True)
class Treebank:
    """`member` matches a file of the upstream archive, and captures its path under assets/."""

    lang: str
    member: str
    split_of: Callable[[Path], str]
    read_tree: Callable[[Path], Tree]
    genre: str | None = None

    def files(self, folder: Path) -> list[Path]:
        if not (paths := sorted(folder.rglob("*.rs3"))):
            raise FileNotFoundError(f"{folder.name} has none of its rs3 files in {folder.parent}")
        return paths

    def read_splits(self, folder: Path) -> Iterator[tuple[str, list[Document]]]:
        paths = self.files(folder)
        for split in SPLITS:
            yield split, [self._read(path) for path in paths if self.split_of(path) == split]

    def _read(self, path: Path) -> Document:
        try:
            tree = binarize(self.read_tree(path))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        extra = {"genre": self.genre or path.stem.split("_")[1], "lang": self.lang}
        return Document(tree, find_sentences(tree), path.stem, extra)


def find_sentences(tree: Tree) -> tuple[Sentence, ...]:
    """They end at stops. The tree shows where a heading or a caption ends without one."""
    texts = tree.edu_texts
    may_start = [i for i in range(1, len(texts)) if _may_start_sentence(texts[i])]
    before = {i: tree.text[: tree.edus[i - 1].end][-80:] for i in may_start}
    stopped = [i for i in may_start if _STOP.search(before[i])]
    starts = {0, *stopped}
    for branch in tree.branches:
        split = branch.splits[0]
        joins_sentences = bisect_right(stopped, branch.start) < bisect_left(stopped, branch.end)
        is_outer = joins_sentences and branch.relation != "same-unit"
        is_heading = branch.relation == "organization-heading"
        if (is_outer or is_heading) and _NO_STOP.search(before.get(split, "")):
            starts.add(split)
    ranges = pairwise([*sorted(starts), len(texts)])
    return tuple(Sentence(tree.edus[start].start, tree.edus[end - 1].end) for start, end in ranges)


def _may_start_sentence(text: str) -> bool:
    first = next((char for char in text if char.isalnum()), "")
    return not (first.islower() or _CARRIES_ON.match(text))


def _on_one_line(texts: Iterable[str], branches: Iterable[Branch]) -> Tree:
    """A line break in these files is left over from an editor, and ends no paragraph."""
    return Tree.from_texts([" ".join(text.split()) for text in texts], branches)


def _as_in_gum(branch: Branch) -> Branch:
    """A few members of multinuclear nodes are linked as satellites."""
    return branch._replace(nuclearity="NN") if _MULTINUCLEAR.fullmatch(branch.relation) else branch


def _rrg_split(path: Path) -> str:
    name = path.stem.removeprefix("GUM_").removesuffix("_RU")
    return next((s for s, names in _RRG_HELD_OUT.items() if name in names.split()), "train")


def _rrg_tree(path: Path) -> Tree:
    tree = rs3.loads(path.read_bytes())
    # Dev and test are scored as they were published.
    branches = map(_as_in_gum, tree.branches) if _rrg_split(path) == "train" else tree.branches
    return detokenize(_on_one_line(tree.edu_texts, branches))


def _gcdt_tree(path: Path) -> Tree:
    data = path.read_bytes()
    if path.stem == "gcdt_bio_higuchi":
        # The two halves of one interrupted clause have different relations.
        data = data.replace(b'"153" relname="joint-list"', b'"153" relname="same-unit"')
    tree = rs3.loads(data)
    texts = [text.replace("-LSB-", "[").replace("-RSB-", "]") for text in tree.edu_texts]
    return detokenize(_on_one_line(texts, tree.branches), chinese=True)


def _potsdam_split(path: Path) -> str:
    number = int(path.stem.removeprefix("maz-"))
    return next((s for s, numbers in _POTSDAM_HELD_OUT.items() if number in numbers), "train")


def _potsdam_tree(path: Path) -> Tree:
    """The article's largest tree. Its headline is linked to nothing, so it is left out."""
    tree = rs3.loads(path.read_bytes())
    body = max(tree.roots, key=lambda root: root.end - root.start)
    branches = [
        branch.shifted(-body.start)._replace(relation=UNKNOWN_RELATION)
        for branch in tree.branches
        if body.start <= branch.start < body.end
    ]
    return detokenize(_on_one_line(tree.edu_texts[body.start : body.end], branches))


TREEBANKS = {
    "rrg": Treebank("ru", r"(?:.*/)?(GUM_\w+_RU\.rs3)", _rrg_split, _rrg_tree),
    "gcdt": Treebank(
        "zh",
        r"(?:.*/)?rs3/((?:train|dev|test)/gcdt_\w+\.rs3)",
        lambda path: path.parent.name,
        _gcdt_tree,
    ),
    "potsdam": Treebank(
        "de", r"(?:.*/)?(maz-\d+\.rs3)", _potsdam_split, _potsdam_tree, genre="commentary"
    ),
}
