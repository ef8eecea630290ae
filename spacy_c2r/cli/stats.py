"""`c2r stats`."""

import argparse
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..discourse import Document
from ..formats import Failure, Inputs
from ..formats.text import printable
from ..views.statistics import Figure, Statistics
from ..views.statistics_report import as_csv, as_html, as_text
from .outputs import (
    NO_DOCUMENTS,
    add_input_arguments,
    add_output_arguments,
    open_inputs,
    open_output,
    report,
)

HELP = "Count relations, content types, depths and EDU lengths over stored trees, with no model."

_FORMATS: dict[str, Callable[[Sequence[Figure], str | None], str]] = {
    "txt": partial(as_text, printable=printable),
    "csv": as_csv,
    "html": as_html,
}
_NO_VALUE = "(none)"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_output_arguments(parser, _FORMATS, "the suffix of OUT, else txt")
    parser.add_argument("--by", metavar="KEY", help="group by this key of each record, or by id")


def run(args: argparse.Namespace) -> int:
    name = args.format or Path(args.output or "").suffix[1:].lower() or "txt"
    if name not in _FORMATS:
        formats = ", ".join(_FORMATS)
        raise ValueError(f"cannot write {name!r}: give a suffix or --format, one of {formats}")
    inputs = open_inputs(args, raw_text=False)
    with open_output(args, inputs) as write:
        statistics, n_failed = _count(inputs, args.by)
        write(_FORMATS[name](list(statistics.figures()), args.by))
    return 1 if n_failed else 0


def _count(inputs: Inputs, key: str | None) -> tuple[Statistics, int]:
    statistics, n_counted, n_failed = Statistics(), 0, 0
    has_key, keys = key is None, ["id"]
    for item in inputs:
        if isinstance(item, Document) and item.text.strip() and not item.tree.edus:
            item = Failure(item.id, f"{item.id}: raw text has no tree: run `c2r parse` first")
        if isinstance(item, Failure):
            n_failed += 1
            report(f"error: {item.error}")
            continue
        values = {"id": item.id, **item.extra}
        has_key, keys = has_key or key in values, list(values)
        statistics.add(item, _group(values.get(key) if key else None))
        n_counted += 1
    if not n_counted:
        raise ValueError("no document could be counted" if n_failed else NO_DOCUMENTS)
    if not has_key:
        raise ValueError(f"no record has the key {key!r}: the last has {', '.join(keys)}")
    if n_failed:
        report(f"{n_failed} of {n_failed + n_counted} documents failed, and are not counted")
    return statistics, n_failed


def _group(value: object) -> str:
    """As text, so that the year 2024 is one group whether it came from JSON or from CSV."""
    if value is None or value == "":
        return _NO_VALUE
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text.encode(errors="backslashreplace").decode()
