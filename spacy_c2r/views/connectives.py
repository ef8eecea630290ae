"""English words that give a cause: at the start of a clause, or inside one."""

import re
from itertools import islice
from typing import NamedTuple

from ..discourse.offsets import trim
from . import cues
from .clauses import WORD, Clauses
from .quotations import Range

# Each group is a kind of evidence. They are matched against the first words of a clause.
_CONNECTIVE = re.compile(
    r"(?:(?:and|but|partly|largely|mainly|mostly|simply|only|perhaps|probably|particularly"
    r"|especially|in part) )*(?:"
    r"(?P<denied>(?:not|just) (?:because|due to))"
    r"|(?P<because>because(?: of)?|due to|owing to|thanks to|on account of"
    r"|as a (?:result|consequence) of|(?:this|that|it) (?:is|was|s) because(?: of)?)"
    r"|(?P<aim>in order(?= to)|in order that|so as(?= to)|so that"
    r"|in an? (?:effort|bid|attempt)(?= to))"
    r"|(?P<result>as a (?:result|consequence)|therefore|consequently|thereby|for (?:this|that) "
    r"reason|(?:this|that|which) (?:is|was|s) why|causing|resulting in|leading to|sparking"
    r"|triggering|which (?:caused|led to|resulted in)"
    r"|(?=prompting|forcing|which (?:prompt|forc)ed))"
    r"|(?P<harm>(?=killing|injuring|wounding|damaging|destroying|disrupting|leaving))"
    r"|(?P<so>so(?! (?:far|long|much|many|called)\b)|thus|hence)"
    r"|(?P<reason>for(?= (?:not |allegedly )?\w+ing\b))"
    r"|(?P<since>since|as(?! (?:well|if|though|long|soon|part)\b))"
    r"|(?P<after>after|following|amid|in the wake of|in response to)"
    r"|(?P<motive>(?=demanding|protesting|seeking|opposing|alleging|fearing|hoping|citing))"
    r")\b"
)
_IN_CLAUSE = re.compile(
    r"\s(?:(?P<because>because\s+of|(?<!\bis )(?<!was )due\s+(?:in\s+part\s+)?to(?!\s+(?:be|start"
    r"|begin|end|open|arrive|appear|expire|meet|take|leave|report|go)\b)|owing\s+to"
    r"|as\s+a\s+result\s+of|in\s+response\s+to|in\s+view\s+of|in\s+protest\s+(?:at|against|of))"
    r"|(?:(?:has|have|had|may|might|could)\s+)*(?:"
    r"(?P<passive>(?:resulted|stemmed|stems|arose|arises?)\s+from|(?:was|were|is|are|been)\s+"
    r"(?:caused|triggered|sparked|prompted|spurred)\s+by)"
    r"|caused|triggered|sparked|prompted|(?:led|leads|gave\s+rise)\s+to|resulted\s+in))"
    r"\s+(?!by\b)(?=\w)"
)
_IN_CLAUSE_WORDS = cues.word_set("""
    because due owing result response view protest caused triggered sparked prompted spurred led
    leads rise resulted stemmed stems arose arise arises
""")
# A clause that opens with one of these lacks its subject, or only supposes something.
_NO_ASSERTION = cues.word_set("which that who and but to if unless whether")
_NO_CAUSE = cues.word_set("was were is are be been")
_TAKES_INFINITIVE = cues.word_set("""
    enough too ability able right power authority chance opportunity need needs needed takes took
    time used way
""")
_SUPPOSED = re.compile(r"\s+(?:may|might|could)\b")


class Connective(NamedTuple):
    """Its kind of evidence, and how many words it takes up."""

    kind: str
    length: int


class Inside(NamedTuple):
    cause: Range
    effect: Range
    relation: str


def connective(words: list[str]) -> Connective | None:
    match = _CONNECTIVE.match(" ".join(words[:7]))
    return match and Connective(str(match.lastgroup), len(match[0].split()))


def is_complement(words: list[str]) -> bool:
    """Whether a "to" after these words completes them, as in "old enough to vote": no aim."""
    return not _TAKES_INFINITIVE.isdisjoint(words[-3:])


def skip_words(clauses: Clauses, index: int, count: int) -> int:
    """The offset of what follows an EDU's first words. A quotation keeps its opening mark."""
    text, edu = clauses.text, clauses.edus[index]
    words = list(islice(WORD.finditer(text, edu.start, edu.end), count + 1))
    if not 0 < count < len(words):
        return edu.start
    gap = text[words[-2].end() : words[-1].start()]
    return words[-1].start() - len(gap.lstrip(",: \t\r\n"))


def inside_clause(clauses: Clauses, index: int) -> Inside | None:
    """As in "The leak caused a fire" and "Profits fell because of the strike"."""
    text, edu, words = clauses.text, clauses.edus[index], clauses.words[index]
    if _IN_CLAUSE_WORDS.isdisjoint(words) or words[0] in _NO_ASSERTION:
        return None
    match = _IN_CLAUSE.search(text, edu.start, edu.end)
    if not match or _SUPPOSED.match(match[0]):
        return None
    before = WORD.findall(text[edu.start : match.start()].casefold().replace("’", "'"))
    if not before or any(map(cues.is_negation, (before[0], before[-1]))):
        return None
    if (opening := connective(words)) and opening.kind in ("because", "denied"):
        return None
    left, right = trim(text, edu.start, match.start()), (match.end(), edu.end)
    if match["because"] or match["passive"]:
        return Inside(right, left, "causal-cause")
    return None if before[-1] in _NO_CAUSE else Inside(left, right, "causal-result")
