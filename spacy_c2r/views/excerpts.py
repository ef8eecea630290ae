"""What summaries and chunks share: pieces of a text, and budgets for them."""

from numbers import Integral
from typing import NamedTuple


class Excerpt(NamedTuple):
    """A piece of a stored document. It has the names that a spaCy Span has."""

    start_char: int
    end_char: int
    text: str


def check_budget(name: str, budget: int, least: int = 1) -> None:
    if not isinstance(budget, Integral) or isinstance(budget, bool) or budget < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {budget!r}")
