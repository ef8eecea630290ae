"""The further typesetting that languages other than English need."""

import re
from collections.abc import Sequence

from ..discourse.scripts import (
    HAN_AND_KANA,
    INVISIBLE,
    OPENERS,
    WIDE_PUNCTUATION,
    has_unspaced,
    is_solid,
    is_tokenised,
)
from ..encoder.passage import SEAM, Passage, join, typeset

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
# As `typeset` writes an opening and a closing mark.
_GUILLEMETS = {"«": "``", "»": "''", "‹": "'", "›": "'"}
_ATTACHES_LEFT = frozenset("؟،؛۔।॥։።፣፤")
_CURLY = frozenset("“”‘’")
_WIDE = re.compile(f"[{WIDE_PUNCTUATION}]")
_HAN = re.compile(f"[{HAN_AND_KANA}]")
# A unit often starts inside these pairs, which could share a wordpiece. 的 ends a relative clause.
_SEAM = re.compile(rf"的[^ぁ-ゖ]|(\W)(?!\1)[{OPENERS}\"—-]|[：；。]\d")


def typeset_any_script(words: Sequence[str], gaps: Sequence[str]) -> Passage:
    """After each word is nothing, a space, one line break if wrapped, or two to end a block."""
    words = [word if word.isascii() else _INVISIBLE.sub("", word) for word in words]
    spaces = [
        bool(gap) and after not in _ATTACHES_LEFT
        for gap, after in zip(gaps, [*words[1:], ""], strict=False)
    ]
    passage = typeset([_GUILLEMETS.get(word, word) for word in words], spaces)
    return _set_solid(passage, words, gaps) if has_unspaced(passage.text) else passage


def _set_solid(passage: Passage, words: Sequence[str], gaps: Sequence[str]) -> Passage:
    text, starts, ends, _ = passage
    forms = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    joints = [text[end:start] for end, start in zip(ends, [*starts[1:], len(text)], strict=True)]
    was_tokenised = is_tokenised(text)
    solid = [is_solid(word) for word in words]
    is_mostly_solid = sum(solid) > len(words) / 2
    near = [any(solid[max(0, index - 2) : index + 3]) for index in range(len(words))]
    # With no space beside it, only its shape tells which way a quotation mark faces.
    forms = [w if w in _CURLY and n else f for w, f, n in zip(words, forms, near, strict=True)]
    for index in (index for index in range(len(forms) - 1) if near[index] and near[index + 1]):
        pair, gap = forms[index][-1:] + forms[index + 1][:1], gaps[index]
        if gap == "\n\n":
            joints[index] = " "
        elif not joints[index] or _is_idle(pair, was_tokenised or gap == "\n", is_mostly_solid):
            joints[index] = SEAM if _SEAM.match(pair) else ""
    letters = [has_unspaced(word) for word in words]
    inner = [index for index in range(1, len(words)) if letters[index - 1] and letters[index]]
    return join(forms, joints)._replace(inner=inner)


def _is_idle(pair: str, is_incidental: bool, is_mostly_solid: bool) -> bool:
    """Whether white space between two characters says nothing, unlike that between phrases."""
    n_solid = sum(map(is_solid, pair))
    if is_incidental:
        return bool(n_solid) or (is_mostly_solid and not pair.isalnum())
    # Some writers space Latin words and numbers off from Chinese, and most do not.
    is_mixed = is_mostly_solid and n_solid == 1 and _HAN.search(pair)
    return bool(is_mixed or _WIDE.search(pair))
