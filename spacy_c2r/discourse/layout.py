"""Which line breaks end a paragraph, however a text was wrapped, paged or pasted."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .filler import without_filler
from .scripts import CLOSERS, HAN_AND_KANA, STOPS, count_words, has_unspaced
from .scripts import width as columns

_LINE = re.compile(r"\S(?:[^\n\r\v\u2028\u2029]*\S)?")
_LINE_END = re.compile(r"\r\n|[\n\r\v\u2028\u2029]")
_QUOTE_MARKS = re.compile(r"(?:>\s*)+")
# Arrows, shapes, dingbats and the private characters of symbol fonts need no space after them.
_BULLET = (
    r"[•‣⁃·∙・※①-⒛\u2190-\u21ff\u25a0-\u27bf\ue000-\uf8ff]\ufe0f?|[-–](?=[^\W\d])|o(?:\t|  )"
    r"|[^\w\s.,;:!?…&%=/|$£€<\"'`“”‘’«()\[\]{}]{1,3}\s"
)
_NUMBER = (
    r"\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{2,4}|[IVX]{2,4})[.)]\s|\(?[A-Z]\)\s"
    r"|(?:\d{1,3}\.)+\d{1,3}\s+(?=[A-Z])"
    rf"|[（(]?[\d一二三四五六七八九十]{{1,3}}(?:[、）．](?!\d)|[.)](?=[{HAN_AND_KANA}]))"
)
LIST_MARKER = re.compile(f"{_BULLET}|{_NUMBER}")
_STOP = re.compile(r"\.(?:\s|$)|[。।۔։።]")
_CLOSED = re.compile(rf"[{STOPS}:：](?:[{CLOSERS}*_]|\s»)*$")
_PAGE_NUMBER = re.compile(r"[-–\[( ]*(?:page )?\d{1,4}(?: of \d+)?[-–\]) ]*", re.IGNORECASE)
_NEVER_LAST = re.compile(r"\s(?:the|an?|of|and|or|but|nor|than|whose|its|their|our|your|my)$")
_AFTER_AN = re.compile(r"[\W\daeiouhAEIOUH]|.[^a-zäöü]")
_HAN = re.compile(f"[{HAN_AND_KANA}]")
_GOES_ON = re.compile("[，。、；：！？）」』”的を]")
_SELDOM_LAST = re.compile(r"\s(?:to|in|on|at|by|for|with|from|as|that|is|are|was|were|had|has)$")
_WIDEST_WRAP = 160
_NARROWEST_CASELESS_WRAP = 30
_LONGEST_HEADING = 6
_UNSPACED_WORD = 4


class Line(NamedTuple):
    """`text` lacks the marks of a quotation, and is empty if the line has nothing else."""

    start: int
    end: int
    text: str
    after_blank: bool
    is_indented: bool
    quote_depth: int

    @property
    def is_closed(self) -> bool:
        return bool(_CLOSED.search(self.text[-8:]))

    @property
    def is_item(self) -> bool:
        return bool(LIST_MARKER.match(self.text))

    @property
    def first_word(self) -> str:
        word = "".join(self.text[:_WIDEST_WRAP].split(maxsplit=1)[:1])
        return word[:_UNSPACED_WORD] if has_unspaced(word) else word

    @property
    def length(self) -> int:
        """A wide character counts twice."""
        return max(len(self.text), columns(self.text[: 2 * _WIDEST_WRAP]))

    @property
    def is_caseless(self) -> bool:
        letters = [character for character in self.text[:40] if character.isalpha()]
        return 2 * sum(letter.lower() == letter.upper() for letter in letters) > len(letters)

    @property
    def is_short(self) -> bool:
        return count_words(self.text[:1000]) <= _LONGEST_HEADING

    @property
    def is_title(self) -> bool:
        words = self.text[:_WIDEST_WRAP].split()
        return 2 * sum(word[0].isupper() for word in words) > len(words) and words[-1][0].isupper()

    def needs(self, following: Line) -> bool:
        """Whether it ends in a word that no sentence or heading ends in."""
        # German headlines end in `an`, as in `Polizei greift an`.
        is_german = self.text.endswith(" an") and not _AFTER_AN.match(following.text)
        return bool(_NEVER_LAST.search(self.text[-8:])) and not is_german

    def dangles(self, following: Line) -> bool:
        return self.needs(following) or (self.text.endswith((*",，、،",)) and self.length > 30)


class Style(NamedTuple):
    """How a text breaks its lines.

    `width` is what it was wrapped to, if it was; `is_filled`, whether most of many lines reach it.
    With `soft_breaks`, a line may end between two sentences of a paragraph. If most characters
    are wide, `is_wide`, the lines may have been cut by a count of them.
    """

    width: int | None = None
    is_filled: bool = False
    soft_breaks: bool = False
    is_wide: bool = False


def find_lines(text: str) -> Iterator[Line]:
    """The lines that show something."""
    visible, end, was_blank = without_filler(text), 0, True
    for match in _LINE.finditer(visible):
        start, line = match.start(), match[0]
        # A `<br>` at the end of a line makes one break, not two.
        breaks = max(len(_LINE_END.findall(text, end, start)), text[end:start].count("<"))
        marks = quoted[0] if (quoted := _QUOTE_MARKS.match(line)) else ""
        is_indented = text[start - 1 : start] in (" ", "\t")
        # Chinese and Japanese paragraphs open with ideographic spaces, and often no blank line.
        breaks += text[start - 1 : start] == "\u3000"
        end = match.end()
        yield Line(
            start, end, line[len(marks) :], was_blank or breaks > 1, is_indented, marks.count(">")
        )
        was_blank = marks == line


def paragraphs(lines: Sequence[Line], style: Style) -> Iterator[tuple[Line, Line]]:
    """The first and last line of each paragraph or list item."""
    first, index, stopless = lines[0], 1, set(_stopless(lines))
    while index < len(lines):
        line, following = lines[index - 1 : index + 1]
        beyond = lines[index + 1] if index + 1 < len(lines) else None
        if beyond and _PAGE_NUMBER.fullmatch(following.text) and _spans_gap(first, line, beyond):
            index += 1
        elif following.text and (
            (beyond and following.is_item and beyond.is_item)
            or not _goes_on(first, line, following, style, line.start in stopless)
        ):
            yield first, line
            first = following
        index += 1
    yield first, lines[-1]


def _stopless(lines: Sequence[Line]) -> Iterator[int]:
    """The starts of lines that stand three or more together, with no stop among them."""
    edges = [index for index, line in enumerate(lines) if line.after_blank or not index]
    for run in (lines[start:end] for start, end in pairwise([*edges, len(lines)])):
        if len(run) > 2 and not any(line.is_closed or _STOP.search(line.text) for line in run):
            yield from (line.start for line in run)


def _goes_on(first: Line, line: Line, following: Line, style: Style, is_stopless: bool) -> bool:
    """Whether `following` belongs to the paragraph that runs from `first` to `line`."""
    if following.after_blank:
        return _spans_gap(first, line, following)
    if following.quote_depth > line.quote_depth:
        return False
    wrapped = style.width is not None and (
        _is_full(line, following, style.width)
        or (style.is_wide and len(line.text) + 2 >= style.width / 2)
    )
    if following.is_item:
        return wrapped and not (first.is_item or line.is_closed)
    if line.dangles(following) or (
        first.is_item and following.is_indented and not first.is_indented
    ):
        return True
    if line.is_closed:
        return wrapped or (
            style.soft_breaks and not line.text.endswith((":", "：")) and not first.is_item
        )
    if _HAN.search(line.text[-8:]) and not is_stopless and _is_unfinished(first, line, following):
        return True
    if not following.text[:1].islower():
        runs_on = style.soft_breaks or bool(_SELDOM_LAST.search(line.text[-8:]))
        return wrapped or (runs_on and not line.is_short and not first.is_item)
    is_informal = first.text[:1].islower() or following.text.startswith(("i ", "i'", "i’"))
    if is_informal or (is_stopless and not first.is_item):
        # Messages are typed without capitals or stops, and the longest only seems to be wrapped.
        return wrapped and (style.is_filled or bool(_STOP.search(f"{line.text} {following.text}")))
    return not (line is first and _is_heading(line, following))


def _is_unfinished(first: Line, line: Line, following: Line) -> bool:
    """For Chinese or Japanese that ends in no stop. A headline may hold a comma too."""
    if line.text.endswith(("，", "、")) or "。" in line.text or _GOES_ON.match(following.text):
        return True
    is_clause = line is not first or re.search("[，、]", line.text)
    return bool(is_clause) and not first.is_item and following.length <= 1.5 * line.length


def _is_heading(line: Line, following: Line) -> bool:
    """Whether a line is a heading, though the next starts in lower case."""
    if not line.is_short or line.is_item or _SELDOM_LAST.search(line.text) or line.text[-1] == ",":
        return False
    is_name = not following.first_word.islower() or following.first_word[1:2].isdigit()
    return len(following.text) > 1.5 * len(line.text) and (is_name or line.is_title)


def _spans_gap(first: Line, line: Line, following: Line) -> bool:
    """Whether a sentence goes on after blank lines, as it does over the end of a page."""
    if line.is_closed or following.is_item or following.quote_depth != line.quote_depth:
        return False
    if first.text[:1].islower():
        return False
    if line is first and (line.is_short or line.is_title) and not line.dangles(following):
        return False
    word = following.first_word
    if word[:1].islower() and word.islower():
        is_label = bool(re.search(r"[/@:]|\w\.\w", word))
        return not is_label and (line.text[-1:].isalnum() or line.text.endswith((",", "-")))
    return not line.is_short and line.needs(following)


def _is_full(line: Line, following: Line, width: int) -> bool:
    # The slack allows for proportional fonts, and for wrapping that evens out the lines.
    return line.length + 1 + len(following.first_word) > 0.85 * width


def find_wrapping(lines: Sequence[Line]) -> Style:
    broken = [(a, b) for a, b in pairwise(lines) if b.text and not b.after_blank]
    lengths = sorted(a.length for a, _ in broken if " " in a.text or has_unspaced(a.text))
    if not lengths:
        return Style()
    width = lengths[len(lengths) * 95 // 100]
    full = [(line, after) for line, after in broken if _is_full(line, after, width)]
    open_ended = [after for line, after in full if not line.is_closed]
    # A heading or a list item may fill a line too, but the next one does not go on in lower case.
    continued = sum(not after.text[0].isupper() and not after.is_item for after in open_ended)
    evidence = continued >= len(full) / 4 or (len(open_ended) > len(full) / 2 and width >= 60)
    if 2 * sum(after.is_caseless for _, after in full) > len(full):
        # With no capitals to go by, a heading differs only in being shorter than what follows.
        n_over = sum(after.length > 1.15 * width for _, after in broken)
        is_prose = len(open_ended) > 2 and any(_STOP.search(line.text) for line, _ in full)
        evidence &= (is_prose or width >= _NARROWEST_CASELESS_WRAP) and n_over <= len(broken) / 10
    if not (full and evidence and width <= _WIDEST_WRAP):
        return Style()
    is_filled = len(full) >= max(3, 0.75 * len(broken)) and width > 45
    is_wide = sum(a.length for a, _ in full) > 1.5 * sum(len(a.text) for a, _ in full)
    return Style(width, is_filled, is_wide=is_wide)
