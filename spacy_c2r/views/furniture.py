"""Text that is on the page but no part of the story: datelines, dates, credits and rules."""

import re

from . import cues
from .clauses import Clauses, Extent
from .sentences import edu_sentences

_PLACE = r"[A-Z]{3}[A-Z.'/ -]{0,40}(?:, [\w. ]{1,20}){0,2}"
_AGENCY = r"\([A-Z][\w .]{1,30}\)"
_DATELINE = re.compile(
    rf"(?:{_PLACE} ?{_AGENCY}|{_AGENCY})\s*(?:[—–:]|--?|$)\s*"
    # Not the subject of "NASA — the space agency — said".
    rf"|{_PLACE} ?(?:[—–]|--|-(?=\s|$))\s*+(?![a-z]|[^.,]{{0,60}}(?:[—–]|--| - ))"
)
_CREDIT = re.compile(r"\(?(?:(?:file )?photo(?:graph)?|image|credit|source)s?:", re.IGNORECASE)
_BYLINE = re.compile(r"By(?: (?:[A-Z][\w.'’-]*,?|and)){2,8}(?<!\.)")
_CALENDAR = cues.word_set("""
    january february march april may june july august september october november december jan feb
    mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
    sunday mon tue wed thu fri sat sun a p m am pm gmt utc et est edt at on published updated posted
    last 年 月 日
""")
_LONGEST_DATE = 12


def after_dateline(text: str, start: int, end: int) -> int:
    """Where a range goes on after an opening such as "OSLO (Reuters) -", if it has one."""
    match = _DATELINE.match(text, start, end)
    return match.end() if match else start


def dateline_edus(clauses: Clauses) -> set[int]:
    """The EDUs that lie wholly in the dateline of a sentence."""
    found: set[int] = set()
    for start, end in clauses.sentences:
        story = after_dateline(clauses.text, *clauses.offsets(start, end))
        found.update(index for index in range(start, end) if clauses.edus[index].end <= story)
    return found


def is_furniture(clauses: Clauses, extent: Extent) -> bool:
    """By its form alone."""
    text, (start, end) = clauses.text, clauses.offsets(*extent)
    words = clauses.words_in(*extent)
    return (
        (len(words) <= _LONGEST_DATE and all(w in _CALENDAR or w[0].isdigit() for w in words))
        or after_dateline(text, start, end) == end
        or bool(_CREDIT.match(text, start, end) or _BYLINE.fullmatch(text, start, end))
    )


def story_sentences(clauses: Clauses) -> list[Extent]:
    """The sentences of prose that are neither furniture nor, to the profiler, `not_applicable`.

    The profiler knows only news, so it is overruled if it leaves nothing.
    """
    document = clauses.document
    types = [sentence and sentence.ndp for sentence in edu_sentences(document)]
    not_prose = {block.start for block in document.blocks if not block.is_prose}
    prose = [
        extent
        for extent in clauses.sentences
        if clauses.edus[extent[0]].start not in not_prose and not is_furniture(clauses, extent)
    ]
    return [extent for extent in prose if types[extent[0]] != "not_applicable"] or prose
