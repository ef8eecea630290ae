"""Files of JSON records: one record, a list of them, or one a line, which may be gzipped."""

import gzip
import json
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import IO, Any

from ..discourse import Document
from .failure import Failure
from .fields import Fields, Inexact
from .text import decode, read_lines

_USUAL = Fields()
_FLOAT_DIGITS = 17


def load_lines(lines: Iterable[bytes], fields: Fields = _USUAL) -> Iterator[Document | Failure]:
    """JSON Lines. Blank lines are skipped, and a bad line does not stop the rest."""
    for number, data in enumerate(lines, 1):
        try:
            if not (line := decode(data, number)).strip():
                continue
            row = _parse(line, number)
        except ValueError as error:
            yield Failure(fields.numbered(number), str(error))
        else:
            yield fields.read(row, fields.numbered(number), f"line {number}: ")


def load_gzipped(stream: IO[bytes], fields: Fields = _USUAL) -> Iterator[Document | Failure]:
    try:
        with gzip.open(stream) as unpacked:
            yield from load_lines(read_lines(unpacked), fields)  # type: ignore[arg-type]
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"not gzip, or damaged or cut short: {error}") from error


def load_all(
    data: str | bytes, default_id: Any = None, fields: Fields = _USUAL
) -> Iterator[Document | Failure]:
    """A .json file: one record, or a list of them."""
    value = _parse(decode(data))
    if isinstance(value, list):
        for number, row in enumerate(value, 1):
            yield fields.read(row, fields.numbered(number), f"record {number}: ")
    else:
        yield fields.read(value, default_id, "")


def pack_gzipped(lines: IO[bytes], output: IO[bytes]) -> None:
    with gzip.GzipFile("", "wb", 6, output, mtime=0) as packed:
        shutil.copyfileobj(lines, packed)


def _parse(source: str, line: int | None = None) -> Any:
    try:
        return _DECODER.decode(source)
    except json.JSONDecodeError as error:
        problem = f"line {line or error.lineno}, column {error.colno}: not valid JSON: {error.msg}"
        if line is None and error.msg == "Extra data":
            problem += " (a file with one record a line needs the suffix .jsonl)"
    except RecursionError, ValueError:
        problem = f"line {line or 1}: the JSON is nested too deeply, or has a number too long"
    raise ValueError(problem)


def _float(source: str) -> float | Inexact:
    value = float(source)
    is_normal = sys.float_info.min <= abs(value) <= sys.float_info.max
    if is_normal and len(source) <= _FLOAT_DIGITS:
        return value
    with suppress(InvalidOperation):
        given = Decimal(source)
        n_digits = len(given.as_tuple().digits)
        # Some programs print a float with more digits than it needs.
        if (is_normal and n_digits <= _FLOAT_DIGITS) or given in (
            Decimal(repr(value)),
            Decimal(f"{value:.{n_digits - 1}e}"),
        ):
            return value
    return Inexact(source)


_DECODER = json.JSONDecoder(parse_float=_float)
