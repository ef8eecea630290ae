"""What writing systems differ in: spaces between words, stops, and direction."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import ceil

# The constants in capitals are the insides of character classes.
HAN_AND_KANA = (
    "\u2e80-\u2fdf\u3005-\u3007\u3021-\u3029\u3031-\u3035\u3041-\u30fa\u30fc-\u312f\u31a0-\u31ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
# Thai, Lao, Tibetan, Burmese and Khmer, less their digits. A space in these ends a phrase.
_ABUGIDAS = (
    "\u0e01-\u0e4f\u0e81-\u0ecf\u0edc-\u0edf\u0f00-\u0f1f\u0f34-\u0fda\u1000-\u103f\u104a-\u108f"
    "\u1780-\u17dd"
)
UNSPACED = HAN_AND_KANA + _ABUGIDAS
WIDE_PUNCTUATION = (
    "\u3001-\u3003\u3008-\u3011\u3014-\u301f\u30fb\ufe10-\ufe19\ufe30-\ufe6b\uff01\uff08\uff09\uff0c"
    "\uff0e\uff1a\uff1b\uff1f\uff3b\uff3d\uff5b-\uff65"
)
STOPS = ".!?…。．｡！？؟۔।॥։።፧။។៕།\u037e"
PAUSES = ",;:，、；：،؛՝፣፤၊"
OPENERS = "(\\[“‘«„「『（【《〈〔［"
CLOSERS = ")\\]\"'”’»“«›」』）】》〉〕］"
INVISIBLE = "\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"

COMBINING = "".join(
    mark for mark in map(chr, range(0x300, 0x1800)) if unicodedata.category(mark)[0] == "M"
)
# Thai and Lao write some vowels as letters, before or after their consonant.
_TRAILING = (
    f"{COMBINING}{INVISIBLE}ะาำๅๆະາຳໆ་\u200c\u200d\u3099\u309a\uff9e\uff9f\ufe00-\ufe0f"
    "\U000e0100-\U000e01ef"
)
CLUSTER = f"[เ-ไເ-ໄ]?[{UNSPACED}](?:[\u1039\u17d2][{_ABUGIDAS}]|[{_TRAILING}]){{0,30}}"

_UNSPACED = re.compile(f"[{UNSPACED}]")
_ABUGIDA = re.compile(f"[{_ABUGIDAS}]")
_CLUSTER = re.compile(CLUSTER)
_HAN_AND_KANA = re.compile(f"[{HAN_AND_KANA}]")
_CLOSED = re.compile(rf"[{STOPS}][\s{CLOSERS}{INVISIBLE}*_]*$")
_TIGHT = f"[{UNSPACED}{WIDE_PUNCTUATION}]"
_SOLID = re.compile(_TIGHT)
_BREAK, _NEUTRAL = r"[ \t]*\r?\n[ \t]*", r"[\d“”‘’…—]"
WRAP = re.compile(
    rf"(?<={_TIGHT}){_BREAK}(?={_TIGHT}|{_NEUTRAL})|(?<={_NEUTRAL}){_BREAK}(?={_TIGHT})"
    rf"|(?<=[{WIDE_PUNCTUATION}]){_BREAK}(?=\S)"
)
_HAN_PAIR = re.compile(f"[{HAN_AND_KANA}]( ?)(?=[{HAN_AND_KANA}])")
_ENDS_SOLID = re.compile(f"[{HAN_AND_KANA}{WIDE_PUNCTUATION}][”’…—]*$")
_STARTS_SOLID = re.compile(f"[“‘…—]*[{HAN_AND_KANA}{WIDE_PUNCTUATION}]")
_HAN_PER_WORD, _CLUSTERS_PER_WORD = 1.7, 2.5


def has_unspaced(text: str) -> bool:
    """Whether any of it is in a script that puts no spaces between words."""
    return not text.isascii() and bool(_UNSPACED.search(text))


def is_solid(character: str) -> bool:
    """Whether it is a letter or mark that is set with no space beside it."""
    return bool(_SOLID.match(character))


def ends_in_abugida(text: str) -> bool:
    return bool(_ABUGIDA.match(text[-1:]))


def count_words(text: str) -> int:
    """The words between spaces. In an unspaced script, an estimate from the number of letters."""
    if not has_unspaced(text):
        return len(text.split())
    rest, n_letters = _CLUSTER.subn(" ", text)
    n_han = len(_HAN_AND_KANA.findall(text))
    n_others = sum(any(map(str.isalnum, word)) for word in rest.split())
    return n_others + ceil(n_han / _HAN_PER_WORD + (n_letters - n_han) / _CLUSTERS_PER_WORD)


def count_unspaced(text: str) -> int:
    """The letters of unspaced scripts, each of which is a token."""
    return 0 if text.isascii() else _CLUSTER.subn("", text)[1]


def is_mostly_unspaced(text: str) -> bool:
    return count_unspaced(text) > len(text) / 4


def is_closed(text: str) -> bool:
    """Whether it ends in a stop, and any marks that close after one."""
    return bool(_CLOSED.search(text[-100:]))


def unwrap(text: str) -> str:
    """Without the line breaks inside unspaced text, which stand for no space."""
    return text if text.isascii() else WRAP.sub("", text)


def one_line(text: str) -> str:
    """Trimmed, with single spaces."""
    return " ".join(unwrap(text).split())


def is_tokenised(text: str) -> bool:
    """Whether Chinese or Japanese has had spaces put between its words, as in a treebank."""
    gaps = _HAN_PAIR.findall(text)
    return gaps.count(" ") > len(gaps) / 5


def joints(parts: Sequence[str]) -> list[str]:
    """What goes before each clause of a text: a space, or in Chinese and Japanese nothing."""
    text = "\n".join(parts)
    is_tight = is_mostly_unspaced(text) and not is_tokenised(text)
    inner = (
        "" if is_tight and (_ENDS_SOLID.search(before[-4:]) or _STARTS_SOLID.match(after)) else " "
        for before, after in pairwise(parts)
    )
    return ["", *inner][: len(parts)]


def join_texts(parts: Iterable[str]) -> str:
    texts = [part for part in parts if part]
    return "".join(joint + text for joint, text in zip(joints(texts), texts, strict=True))


def width(text: str) -> int:
    """The columns that it fills in a terminal."""
    if text.isascii():
        return len(text)
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in ("W", "F")) for c in shown)
