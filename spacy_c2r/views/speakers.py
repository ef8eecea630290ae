"""Taking a source such as "saying" or "who added" back to the words that name its speaker."""

from collections.abc import Iterable, Iterator

from . import cues
from .clauses import WORD, Clauses
from .reporting import ANY_VERB, LONGEST_REPORT, Report

_RELATIVE = cues.word_set("who which that")
_NO_SPEAKER = _RELATIVE | cues.word_set("""
    and but or yet then also later once even still further instead while before after by as on
    without not never has have had did does would will monday tuesday wednesday thursday friday
    saturday sunday yesterday today
""")
# The speaker follows these.
_CITING = cues.word_set("according citing quoting")
# The speaker is found by rule, and may be another clause's subject.
_GUESSED = 0.8


def with_speakers(clauses: Clauses, found: Iterable[Report]) -> Iterator[Report]:
    """`found` is in the order of its sources."""
    earlier = 0
    for row in found:
        start, end = row.source
        if start < row.content[0] and (opening := _bare_opening(clauses, start, end)):
            index = clauses.index(start)
            first = max(clauses.sentence_of[index][0], index - LONGEST_REPORT)
            if opening in _RELATIVE:
                first = max(first, index - 1)
            subject = max(clauses.edus[first].start, earlier)
            # Quoted words do not name the one who is quoted.
            if clauses.quotations.around(subject) == clauses.quotations.around(start):
                confidence = round(_GUESSED * row.confidence, 3)
                row = row._replace(source=(subject, end), confidence=confidence)
        earlier = row.source[0]
        yield row


def _bare_opening(clauses: Clauses, start: int, end: int) -> str | None:
    """The source's first word, if nothing before its verb is a subject."""
    words = WORD.findall(clauses.text[start:end].casefold())
    rest = [word for word in words if word not in _NO_SPEAKER and not _is_adverb(word)]
    if not rest or rest[0] not in ANY_VERB or rest[0] in _CITING:
        return None
    # In "and reports suggest", the first word that could be a verb is the subject.
    is_verb = len(rest) == 1 or rest[0] in cues.SPEECH or rest[0].endswith(("ed", "ing"))
    return words[0] if is_verb else None


def _is_adverb(word: str) -> bool:
    return word.endswith(("edly", "tly", "lly", "sly", "cly", "gly", "ely")) and len(word) > 6
