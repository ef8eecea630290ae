"""Where a sentence may follow a stop with no space, as in `2019.The` and unlike in `Node.js`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A straight quote after the stop is taken to close, which is the commoner slip.
_STOP_THEN_WORD = re.compile(r"[.!?][\"'”’)\]]{0,2}(?=[“‘(]?([^\W\d_a-z][^\W\d_]{0,40})(.?.?))")
_ADDRESS = re.compile(r"://|[@`_\\=]|/.*/")
_DOTTED = re.compile(r"[^\W\d]\.\w")
_OPENER = re.compile(
    "A|After|An|And|As|At|But|For|He|Her|His|How|However|I|If|In|It|Its|My|On|Our|She|So|That|The|"
    "Their|Then|There|These|They|This|We|What|When|While|Why|You"
)
_LONGEST_WORD = 100


class RunOn(NamedTuple):
    """The offset after the stop. Unless `is_plain`, it may be a name: `collections.Counter`."""

    start: int
    is_plain: bool


def find_run_ons(text: str) -> Iterator[RunOn]:
    for match in _STOP_THEN_WORD.finditer(text):
        stop, (word, after) = match.start(), match.groups()
        if not word[0].isupper() or not text[stop - 1 : stop].strip():
            continue
        before = text[max(0, stop - _LONGEST_WORD) : stop].split()[-1]
        is_opener = bool(_OPENER.fullmatch(word)) and after[:1] in (" ", ",", "'", "’")
        if len(word) == 1 and (not is_opener or before[-1].isupper() or before[-1].isdigit()):
            continue
        if is_opener:
            yield RunOn(match.end(), True)
        elif not (_ADDRESS.search(before) or re.match(r"[\d_(`=/@]|\.[a-z]", after)):
            is_word = word.istitle() or word.isupper()
            if match[0] != "." or not before[-1].isalpha():
                yield RunOn(match.end(), True)
            elif is_word and before[-1].islower() and not _DOTTED.search(before):
                yield RunOn(match.end(), False)
