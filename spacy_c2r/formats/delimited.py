"""CSV and TSV with a header: a document a row, and every cell a string."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from ..discourse import Document
from .failure import Failure
from .fields import Fields
from .text import MAX_BYTES, decode, read_lines

# Reports put a title or two above the header.
_LINES_TO_HEADER = 10


def load_all(stream: IO[bytes], fields: Fields, delimiters: str) -> Iterator[Document | Failure]:
    """The header is the first line in which one of `delimiters` sets the text's field apart."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    lines = (decode(line, n) for n, line in enumerate(read_lines(stream, keepends=True), 1))
    if not (first := next(lines, "")):
        return
    header, separator, header_line = _header(chain([first], lines), fields, delimiters)
    for number, (line, cells) in enumerate(_rows(lines, separator, header_line, len(header)), 1):
        id_, place = fields.numbered(number), f"line {line}: "
        if len(cells) != len(header) and (len(cells) < len(header) or any(cells[len(header) :])):
            yield Failure(
                id_,
                f"{place}the row has {len(cells)} cells and the header {len(header)}: a cell "
                f"with {separator[0]!r} or a line break in it must be in double quotes",
            )
            continue
        row = dict(zip(header, cells, strict=False))
        if fields.id != fields.text and row.get(fields.id) == "":
            row[fields.id] = id_  # type: ignore[assignment]
        yield fields.read(row, id_, place, is_raw=True)


def _header(lines: Iterator[str], fields: Fields, delimiters: str) -> tuple[list[str], str, int]:
    """The names, the delimiter with any space that always follows it, and the line's number."""
    widest: list[str] = []
    for number, line in enumerate(islice(lines, _LINES_TO_HEADER), 1):
        for delimiter in delimiters:
            names = _names(
                next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)), fields
            )
            if fields.text in names:
                fields.check(names)
                if repeated := [name for name, count in Counter(names).items() if count > 1]:
                    raise ValueError(f"line {number}: several columns are named {repeated[0]!r}")
                is_spaced = 0 < line.count(delimiter) == line.count(f"{delimiter} ")
                return names, delimiter + " " * is_spaced, number
            if len(widest) < 2 and len(names) > len(widest):
                widest = names
    fields.check(widest)
    raise AssertionError


def _names(cells: list[str], fields: Fields) -> list[str]:
    """`Text` is the field `text`, unless another column has exactly that name."""
    names = [cell.strip() for cell in cells]
    while names and not names[-1]:
        names.pop()
    wanted = {field.casefold(): field for field in (fields.id, fields.text) if field not in names}
    return [wanted.get(name.casefold(), name) or f"column_{n}" for n, name in enumerate(names, 1)]


def _rows(
    lines: Iterator[str], separator: str, last_line: int, width: int
) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each after the number of its first line."""
    held: list[str] = []

    def holding(line: str) -> str:
        held.append(line)
        return line

    reader = csv.reader(
        map(holding, lines), delimiter=separator[0], skipinitialspace=" " in separator, strict=True
    )
    while True:
        try:
            if (cells := next(reader, None)) is None:
                return
        except csv.Error as error:
            # Many programs write TSV with no quoting, so a text may just start with a quotation.
            cells = held[0].rstrip("\r\n").split("\t")
            if separator != "\t" or len(held) > 1 or len(cells) != width:
                raise ValueError(
                    f"line {last_line + 1}: the quotes do not match ({error}), so the rest is not "
                    "read: put such a cell in double quotes, and double those inside it"
                ) from None
        if any(map(str.strip, cells)):
            yield last_line + 1, cells
        last_line += len(held)
        held.clear()
