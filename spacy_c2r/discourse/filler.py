"""What a reader never sees of a text: `<br>` tags, and invisible characters between words."""

import re
from collections.abc import Iterator

_CANDIDATE = re.compile(
    r"</?[bB][rR] ?/?>|[\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u2069\u2800\u3164\ufeff]+"
)


def find_filler(text: str) -> Iterator[tuple[int, int]]:
    if text.isascii() and "<" not in text:
        return
    for match in _CANDIDATE.finditer(text):
        start, end = match.span()
        before, after = text[start - 1 : start].strip(".!?>"), text[end : end + 1].strip("<")
        # A tag in backticks is quoted. Inside a word, an invisible character joins or hyphenates.
        if (before != "`") if text[start] == "<" else not (before.strip() and after.strip()):
            yield start, end


def without_filler(text: str) -> str:
    """The text with white space of the same length for its filler: a line break for a tag."""
    pieces: list[str] = []
    position = 0
    for start, end in find_filler(text):
        pieces += text[position:start], ("\n" if text[start] == "<" else "").rjust(end - start)
        position = end
    return "".join([*pieces, text[position:]])
