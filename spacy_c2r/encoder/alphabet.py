"""Which letters an encoder can read, by its vocabulary."""

import unicodedata
from collections import Counter
from functools import cached_property

from tokenizers import Tokenizer

# T5 has a few Cyrillic letters, and no Russian word. A known script has thousands of pieces.
_FEWEST_PIECES = 400
_SAMPLE = 40_000
_MOST_SCRIPTS_OF_ONE_LANGUAGE = 5
_WRITTEN_TOGETHER = dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC"), "Han")


def script_of(letter: str) -> str:
    """Such as `Latin` or `Cyrillic`. Styled and wide letters count as plain ones."""
    name = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "Unnamed")
    first = name.replace("-", " ").split()[0]
    return _WRITTEN_TOGETHER.get(first, first.title())


class Alphabet:
    def __init__(self, tokenizer: Tokenizer):
        self._tokenizer = tokenizer
        self._known: dict[str, bool] = {}

    @property
    def is_multilingual(self) -> bool:
        return len(self._scripts) > _MOST_SCRIPTS_OF_ONE_LANGUAGE

    def __contains__(self, letter: str) -> bool:
        if letter not in self._known:
            ids = self._tokenizer.encode(letter, add_special_tokens=False).ids
            survives = any(map(str.isalpha, self._tokenizer.decode(ids)))
            self._known[letter] = survives and (
                self.is_multilingual or script_of(letter) in self._scripts
            )
        return self._known[letter]

    @cached_property
    def _scripts(self) -> set[str]:
        size = self._tokenizer.get_vocab_size()
        step = size // _SAMPLE + 1
        # Decoded, since the pieces of some vocabularies are spelled in bytes.
        pieces = self._tokenizer.decode_batch([[number] for number in range(0, size, step)])
        letters = Counter(next(filter(str.isalpha, piece), "a") for piece in pieces)
        counts: Counter[str] = Counter()
        for letter, count in letters.items():
            counts[script_of(letter)] += count
        fewest = min(_FEWEST_PIECES, size / 10) / step
        return {"Latin", *(script for script, count in counts.items() if count >= fewest)}
