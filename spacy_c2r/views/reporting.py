"""Reported speech as its words show it, with no help from the tree."""

import re
from typing import NamedTuple

from ..discourse.offsets import trim
from . import cues
from .clauses import WORD, Clauses
from .quotations import Range

# No node gives these a confidence, so they get fixed ones, below that of a sure row.
_UNLABELLED, _IN_CLAUSE = 0.6, 0.4
_LONGEST_REPORT = 20
_NEGATION_REACH = 4
_ENDS_REPORT = re.compile(r"[,!?—–][\s\"'”’»]*$")
_ENDS_SENTENCE = re.compile(r"[;”\"]$|[.!?]\W*$")
TAG_VERBS = cues.SPEECH | {
    "added",
    "adds",
    "adding",
    "noted",
    "notes",
    "reported",
    "say",
    "according",
}
_QUOTING = cues.SPEECH | cues.PHRASE_REPORTING | {"called", "calls", "calling"}
_AGAINST = cues.DENIAL | cues.DOUBT
_INTRODUCING = cues.SPEECH | _AGAINST
_ANY_VERB = cues.REPORTING | _QUOTING
_NO_SOURCE = frozenset({"that", "which", "when", "if", "until", "because"})
_NO_SUBJECT = frozenset({"was", "were", "is", "are", "been", "being", "be", "as", "i", "you"})


class Report(NamedTuple):
    """A statement, as character offsets."""

    source: Range
    content: Range
    denied: bool
    confidence: float


def report_at(clauses: Clauses, index: int) -> Report | None:
    """The report whose source is in this EDU, if there is one."""
    if _ANY_VERB.isdisjoint(clauses.words[index]):
        return None
    return _between_clauses(clauses, index) or _in_clause(clauses, index)


def _between_clauses(clauses: Clauses, index: int) -> Report | None:
    """A reporting clause that the parser joined to its neighbour by some other relation."""
    words, (first, last) = clauses.words[index], clauses.sentence_of[index]
    is_last, cites = index + 1 == last, words[:2] == ["according", "to"]
    is_tag = words[0] in ("said", "says") or (is_last and (cites or words[-1] in TAG_VERBS))
    if is_tag and index > first and _ENDS_REPORT.search(clauses.texts[index - 1][-6:]):
        content = first, index
    elif not is_last and ((cites and index == first) or _introduces(clauses, index)):
        content = index + 1, report_end(clauses, index + 2)
    else:
        return None
    source = clauses.offsets(index, index + 1)
    return Report(source, clauses.offsets(*content), is_denial(words), _UNLABELLED)


def _introduces(clauses: Clauses, index: int) -> bool:
    words, following = clauses.words[index], "".join(clauses.words[index + 1][:1])
    if clauses.texts[index][-1] in ",;)":
        return False
    if following == "that" and not TAG_VERBS.isdisjoint(words[-3:-1]):
        return True
    if following in cues.COMPLEMENT and words[-1] in cues.REPORTING:
        # After a noun, as in "reports that I have read", the clause is not what is reported.
        return words[-1] in _INTRODUCING or words[-1].endswith("ed") or is_denial(words)
    return words[-1] in _INTRODUCING and following not in {"and", "but", "by"} | cues.SUBORDINATE


def _in_clause(clauses: Clauses, index: int) -> Report | None:
    """A report inside one EDU, as in "The firm denied any wrongdoing"."""
    words, edu, text = clauses.words[index], clauses.edus[index], clauses.text
    if _QUOTING.isdisjoint(words) or words[0] in _NO_SOURCE:
        return None
    end = clauses.edus[report_end(clauses, index + 1) - 1].end
    matches = list(WORD.finditer(text, edu.start, edu.end))
    place = next((at for at, match in enumerate(matches[:-2]) if at and match[0] in _QUOTING), 0)
    verb, before = matches[place], [match[0].casefold() for match in matches[:place]]
    if not place or not _NO_SUBJECT.isdisjoint(before[-2:]) or before[-1] in ("a", "the"):
        return None
    if matches[place + 1][0] == "by" or "-" in (text[verb.start() - 1], text[verb.end()]):
        return None
    quotations = (clauses.quotations.around(match.start()) for match in matches[place + 1 :])
    if verb[0] not in cues.PHRASE_REPORTING and not any(
        q and q[0] > verb.end() for q in quotations
    ):
        return None
    source, content = (edu.start, verb.end()), trim(text, verb.end() + 1, end)
    return Report(source, content, is_denial(words[: place + 1]), _IN_CLAUSE)


def is_denial(words: list[str], labelled: bool = False) -> bool:
    """By the last verb that reports, so that "denied it and said" and "did not deny" are not."""
    verbs = [place for place, word in enumerate(words) if word in cues.REPORTING]
    if not verbs:
        return labelled
    against = [place for place in verbs if words[place] in _AGAINST]
    # In "rejected claims that", the last word that could report is a noun.
    is_against = bool(against) and cues.SPEECH.isdisjoint(words[against[-1] + 1 :])
    verb = against[-1] if is_against else verbs[-1]
    before = words[max(verb - _NEGATION_REACH, 0) : verb]
    for boundary in ("and", "but"):
        if boundary in before:
            before = before[before.index(boundary) :]
    is_negated = "only" not in before and any(
        cues.is_negation(word) or word in cues.REFUSAL for word in before
    )
    return is_against != is_negated or (labelled and not is_against)


def report_end(clauses: Clauses, end: int) -> int:
    """A report goes on to the end of its sentence, or to where the writer may take over."""
    last = min(clauses.sentence_of[end - 1][1], end + _LONGEST_REPORT)
    while end < last and not _ENDS_SENTENCE.search(clauses.texts[end - 1][-3:]):
        words = clauses.words[end]
        if words[:1] in (["and"], ["but"]) or not _ANY_VERB.isdisjoint(words):
            break
        end += 1
    return end
