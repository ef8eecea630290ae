"""Users' records and rows as documents: their text, their id, and their other values unchanged."""

import math
import reprlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ..discourse import Document
from . import record
from .failure import Failure

MAX_DEPTH = 100
_MAX_LISTED = 50


class Fields(NamedTuple):
    """The keys or columns that hold the text and the id.

    A record with no id gets its number, after `prefix` if there is one.
    """

    text: str = "text"
    id: str = "id"
    prefix: str = ""

    def numbered(self, number: int) -> int | str:
        return f"{self.prefix}{number}" if self.prefix else number

    def check(self, names: Collection[str]) -> None:
        """Raises ValueError, listing `names`, if a field that is needed is not among them."""
        needed = {"text": self.text} | ({} if self.id == "id" else {"id": self.id})
        for role, name in needed.items():
            if name not in names:
                listed = ", ".join(map(reprlib.repr, list(names)[:_MAX_LISTED])) or "none"
                raise ValueError(
                    f"`{name}` is missing; the fields are {listed}: choose one with --{role}-field"
                )

    def read(
        self, row: Any, default_id: Any, place: str, is_raw: bool = False
    ) -> Document | Failure:
        """A Failure's cause starts with `place`. A row that `is_raw` holds no analysis of ours."""
        id_ = default_id
        try:
            if isinstance(row, Mapping):
                with suppress(ValueError):
                    _check_values({self.id: row.get(self.id)})
                    id_ = default_id if row.get(self.id) is None else row[self.id]
                if "error" not in row or self.text in row:
                    self.check(row)
                    row = self._as_record(row, is_raw)
            document = record.from_record(row, id_)
            _check_values({self.id: document.id, **document.extra})
        except ValueError as error:
            return Failure(id_, f"{place}{error}")
        return document

    def _as_record(self, row: Mapping[str, Any], is_raw: bool) -> dict[str, Any]:
        others = {key: value for key, value in row.items() if key not in (self.text, self.id)}
        # Offsets count in `text`, so they say nothing about another field.
        ours = record.OWN_KEYS if is_raw or self.text != "text" else ("id",)
        return {"id": row.get(self.id), "text": row[self.text], **set_aside(others, ours)}


def set_aside(values: Mapping[str, Any], taken: Collection[str]) -> dict[str, Any]:
    """A user's values, with `record_` before each key that we need for our own."""
    kept: dict[str, Any] = {}
    for key, value in values.items():
        name = key
        while name in taken or name in kept or (name != key and name in values):
            name = f"record_{name}"
        kept[name] = value
    return kept


class Inexact(NamedTuple):
    """Stands for a JSON number that a float would change."""

    source: str


def _check_values(values: Mapping[str, Any]) -> None:
    pending = [(key, value, 1) for key, value in values.items()]
    while pending:
        key, value, depth = pending.pop()
        if isinstance(value, Inexact):
            raise ValueError(
                f"`{key}` has the number {value.source[:40]}, which a 64-bit float would change: "
                "write it as a string"
            )
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"`{key}` has {value}, which JSON cannot hold: write null or a string")
        if isinstance(value, dict | list | tuple):
            if depth > MAX_DEPTH:
                raise ValueError(f"`{key}` is nested too deeply: the limit is {MAX_DEPTH} levels")
            members = value.values() if isinstance(value, dict) else value
            pending += [(key, member, depth + 1) for member in members]
