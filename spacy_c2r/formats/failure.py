"""What a stream of documents holds in place of one that could not be read or written."""

from typing import Any, NamedTuple


class Failure(NamedTuple):
    id: Any
    error: str
