"""Whether most of a text is in letters that an encoder cannot read."""

import re
from collections import Counter

from ..discourse.scripts import STOPS, has_unspaced
from ..encoder.alphabet import Alphabet, script_of

# Sizes are in letters, of which one in an unspaced script says as much as three.
_UNSPACED_WEIGHT, _FEWEST_FOREIGN, _FEW_WORDS, _LONGEST_SENTENCE = 3, 5, 20, 300
_CLAUSE = re.compile(r"(?<!\S)[A-Za-z]+,? [a-z]+\b")
_STOP = re.compile(f"[{STOPS}]|\n\n")


def foreign_script(text: str, alphabet: Alphabet) -> str | None:
    """The script of most of the text's words, if they have letters that `alphabet` lacks."""
    if text.isascii():
        return None
    letters = {c for c in set(text) if c.isalpha() and not c.isascii()}
    if not (unknown := {letter for letter in letters if letter not in alphabet}):
        return None
    scripts = {letter: script_of(letter) for letter in unknown}
    any_unknown = re.compile(f"[{''.join(unknown)}]")
    if len(any_unknown.findall(text)) * 30 < len(text):
        return None

    foreign: Counter[str] = Counter()
    n_known = n_sentences = 0
    for sentence in _STOP.split(text):
        before = foreign.total()
        for word in sentence.split():
            size, missing = sum(map(str.isalpha, word)), any_unknown.findall(word)
            script = scripts[missing[0]] if missing else None
            if script is None:
                n_known += size
            elif has_unspaced(word) and len(missing) > 1:
                foreign[script] += _UNSPACED_WEIGHT * len(missing)
                n_known += size - len(missing)
            elif _is_word(word, script, len(missing)):
                foreign[script] += size
        n_sentences += foreign.total() > before
    n_foreign = foreign.total()
    is_quoted = n_sentences == 1 and n_foreign <= _LONGEST_SENTENCE and _CLAUSE.search(text)
    if is_quoted or n_foreign <= min(_FEW_WORDS, 2 * n_known):
        return None
    return foreign.most_common(1)[0][0] if n_foreign > max(n_known, _FEWEST_FOREIGN - 1) else None


def _is_word(word: str, script: str, n_missing: int) -> bool:
    """Unlike a symbol, a formula, or a name that English spells with its own accents."""
    if script == "Latin":
        return not word.istitle()
    return n_missing > 1 and not re.search(r"[A-Za-z=+^_*/]", word)
