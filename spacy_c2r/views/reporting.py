"""Reported speech as its words show it, with no help from the tree."""

import re
from typing import NamedTuple

from ..discourse.offsets import trim
from . import cues
from .clauses import WORD, Clauses
from .quotations import Range

# No node gives these a confidence, so they get fixed ones, below that of a sure row.
_TAG, _UNLABELLED, _IN_CLAUSE = 0.75, 0.6, 0.4
LONGEST_REPORT = 20
_NEGATION_REACH = 4
_ENDS_REPORT = re.compile(r"[,!?—–][\s\"'”’»]*$")
_ENDS_SENTENCE = re.compile(r"[;”\"]$|[.!?]\W*$")
TAG_VERBS = cues.SPEECH | cues.word_set("added adds adding noted notes reported say according")
_CALLS = cues.word_set("called calls calling")
_QUOTING = cues.SPEECH | cues.PHRASE_REPORTING | _CALLS | cues.REPORTING_BEFORE.keys()
_AGAINST = cues.DENIAL | cues.DOUBT
_INTRODUCING = cues.SPEECH | _AGAINST
ANY_VERB = cues.REPORTING | _QUOTING
_NO_SOURCE = cues.word_set("that which when if until because as")
# After these, the word is passive, an adjective or a noun: "was denied", "a proposed tax".
_NO_SUBJECT = cues.word_set("was were is are been being be as i you")
_NO_VERB = cues.word_set(
    "a an the his her its their our my of to in on for with from no any s most or"
)
_NO_CONTENT = cues.word_set("by at in on with from during so nothing lives")
_NAMING = cues.word_set("its itself themselves")
_WHEN = re.compile(
    r"(?:\s+(?:(?:on|last|this|earlier|late|early)\s+)*(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun"
    r"|to|yester)day|(?<=[st] )(?:week|month|year))\b,?)?"
    r"(?:\s+in\s+an?\s+(?:statement|interview|report|letter|tweet|speech)\b,?)?"
)
_TAG_INSIDE = re.compile(
    r"(?:(?P<quoted>[,!?.](?:[\"”’']|'')|[\"”],)|,)\s+(?=(?P<cites>according\s+to\s)|"
    r"(?:[^\s,\"“”]+,?\s+){0,8}?(?:said|says|told|added|wrote|reported)\b(?P<ends>\W*$)?)"
)
_CITES_FIRST = re.compile(r"(According\s+to\s[^,]{1,100},)\s+(?=(?:\S+\s+){3})")
_INTERRUPTION = re.compile(r"(?!and |but |as )(?:\w+ ){1,5}(?:said|says|wrote|added),")
_DATED_TAG = re.compile(r" (?:said|reported|announced|wrote) (?:on )?[A-Z]\w+day[,.]$")
_QUOTED_AS = re.compile(r"\squoted\s+(?:[^\s,]+\s+){0,8}?as(?:\s+saying)?(?=\s+\S)")
_SHORTEST_CLAUSE = 4


class Report(NamedTuple):
    """A statement, as character offsets."""

    source: Range
    content: Range
    denied: bool
    confidence: float


def report_at(clauses: Clauses, index: int) -> Report | None:
    """The report whose source is in this EDU, if there is one."""
    if ANY_VERB.isdisjoint(clauses.words[index]):
        return None
    return (
        tag_inside(clauses, index) or _between_clauses(clauses, index) or _in_clause(clauses, index)
    )


def tag_inside(clauses: Clauses, index: int) -> Report | None:
    """A "she said" or "according to" that the segmenter left in one EDU with what it reports."""
    if TAG_VERBS.isdisjoint(clauses.words[index]):
        return None
    text, edu, (first, last) = clauses.text, clauses.edus[index], clauses.sentence_of[index]
    start, end = clauses.offsets(first, last)
    if index + 1 == last and (match := _CITES_FIRST.match(text, edu.start, edu.end)):
        return Report(match.span(1), (match.end(), end), False, _UNLABELLED)
    for match in _TAG_INSIDE.finditer(text, edu.start, edu.end):
        quotation = clauses.quotations.around(match.start())
        if match["quoted"] and quotation and quotation[1] <= match.end():
            content, confidence = quotation, _TAG
        elif (
            (match["cites"] or (match["ends"] is not None and index + 1 == last))
            and len(text[edu.start : match.start()].split()) >= _SHORTEST_CLAUSE
            and not (index == first and match["ends"] and "," in text[start : match.start()])
            and not quotation
        ):
            content, confidence = (start, match.start() + 1), _UNLABELLED
        else:
            continue
        words = WORD.findall(text[match.end() : edu.end].casefold())
        return Report((match.end(), edu.end), content, is_denial(words), confidence)
    return None


def _between_clauses(clauses: Clauses, index: int) -> Report | None:
    """A reporting clause that the parser joined to its neighbour by some other relation."""
    words, (first, last) = clauses.words[index], clauses.sentence_of[index]
    is_last, cites = index + 1 == last, words[:2] == ["according", "to"]
    is_tag = (
        words[0] in ("said", "says")
        or (is_last and (cites or words[-1] in TAG_VERBS))
        or _DATED_TAG.search(clauses.texts[index][-40:])
    )
    is_set_off = index > first and _ENDS_REPORT.search(clauses.texts[index - 1][-6:])
    source = clauses.offsets(index, index + 1)
    if not is_last and ((cites and index == first) or _introduces(clauses, index)):
        content = index + 1, report_end(clauses, index + 2)
    elif is_set_off and is_tag and not is_denial(words):
        content = first, index
    elif is_set_off and _INTERRUPTION.fullmatch(clauses.texts[index]):
        content = first, last
    else:
        return None
    return Report(source, clauses.offsets(*content), is_denial(words), _UNLABELLED)


def _introduces(clauses: Clauses, index: int) -> bool:
    words, following = clauses.words[index], "".join(clauses.words[index + 1][:1])
    if clauses.texts[index].rstrip("\"”’'").endswith((",", ";", ")")):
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
    if "quoted" in words and (match := _QUOTED_AS.search(text, edu.start, edu.end)):
        return Report((edu.start, match.end()), trim(text, match.end(), end), False, _UNLABELLED)
    matches = list(WORD.finditer(text, edu.start, edu.end))
    place = next((at for at, match in enumerate(matches[:-2]) if match[0] in _QUOTING), None)
    if place is None:
        return None
    verb, before = matches[place], [match[0].casefold() for match in matches[:place]]
    if not _NO_SUBJECT.isdisjoint(before[-2:]) or not _NO_VERB.isdisjoint(before[-1:]):
        return None
    if "-" in (text[verb.start() - 1], text[verb.end()]) or clauses.quotations.around(verb.start()):
        return None
    when = _WHEN.match(text, verb.end(), edu.end)
    split = when.end() if when else verb.end()
    after = [match for match in matches[place + 1 :] if match.start() >= split]
    quoted = [bool(clauses.quotations.around(match.start())) for match in after]
    if not _reports(verb[0], [match[0] for match in after], quoted):
        return None
    confidence = _UNLABELLED if any(quoted) else _IN_CLAUSE
    content = trim(text, split + (text[split] in ",:"), end)
    return Report((edu.start, split), content, is_denial([*before, verb[0]]), confidence)


def _reports(verb: str, after: list[str], quoted: list[bool]) -> bool:
    """By the words after the verb, and which of them are in quotation marks."""
    if len(after) < 2:
        return False
    if verb in _CALLS:
        # Not "a print called “Dawn”", nor "fresh calls for a vote".
        is_verdict = any(quoted) and not quoted[0] and after[0] not in _NAMING
        return is_verdict or after[0] == "on" or (after[0] == "for" and verb != "calls")
    if verb in cues.REPORTING_BEFORE:
        return any(quoted) or not cues.REPORTING_BEFORE[verb].isdisjoint(after)
    return any(quoted) or (verb in cues.PHRASE_REPORTING and after[0] not in _NO_CONTENT)


def announces(words: list[str]) -> bool:
    """Whether a clause that points ahead reports what comes: "She told us the following"."""
    return not _INTRODUCING.isdisjoint(words[-6:]) or not cues.REPORTING.isdisjoint(words[-1:])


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
    is_negated = words[0] == "few" or (
        "only" not in before
        and any(cues.is_negation(word) or word in cues.REFUSAL for word in before)
    )
    return is_against != is_negated or (labelled and not is_against)


def report_end(clauses: Clauses, end: int) -> int:
    """A report goes on to the end of its sentence, or to where the writer may take over."""
    last = min(clauses.sentence_of[end - 1][1], end + LONGEST_REPORT)
    while end < last and not _ENDS_SENTENCE.search(clauses.texts[end - 1][-3:]):
        words = clauses.words[end]
        if words[:1] in (["and"], ["but"]) or not ANY_VERB.isdisjoint(words):
            break
        end += 1
    return end
