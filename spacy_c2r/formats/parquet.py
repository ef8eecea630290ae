"""Our records as the rows of a Parquet file. pyarrow is optional, so it is imported on use."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import IO, Any

from ..discourse import Document
from .failure import Failure
from .fields import Fields
from .text import SURROGATE, decode, without_surrogates

_READ_ROWS = 64
_GROUP_BYTES = 2**24
# Marks a column of text whose cells are JSON, but for the strings that JSON could not read.
_MIXED = {b"c2r": b"json"}
# Arrow refuses to read a schema that is much deeper.
_MAX_DEPTH = 20


def load_all(stream: IO[bytes], fields: Fields) -> Iterator[Document | Failure]:
    """A null is a missing key. Without an id, a document has its row's number."""
    _require_pyarrow()
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(stream, pre_buffer=False, buffer_size=2**20)
        fields.check(file.schema_arrow.names)
        mixed = {field.name for field in file.schema_arrow if field.metadata == _MIXED}
        rows = (row for batch in file.iter_batches(_READ_ROWS) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            id_, place = fields.numbered(number), f"row {number}: "
            known = {key: value for key, value in row.items() if value is not None}
            known |= {key: _from_cell(known[key]) for key in mixed & known.keys()}
            try:
                if isinstance(known.get(fields.text), bytes):
                    known[fields.text] = decode(known[fields.text])
            except ValueError:
                yield Failure(id_, f"{place}`{fields.text}` is binary data, not UTF-8 text")
            else:
                yield fields.read(json.loads(json.dumps(known, default=_as_text)), id_, place)
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"not a readable Parquet file: {error}") from error


def packer() -> Callable[[IO[bytes], IO[bytes]], None]:
    _require_pyarrow()
    return _pack


def _pack(lines: IO[bytes], output: IO[bytes]) -> None:
    """JSON Lines to Parquet. A key whose values share no Arrow type becomes a column of text."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    extent = {"start": pa.int64(), "end": pa.int64()}
    confidence = {"confidence": pa.float64()}
    label = {"splits": pa.list_(pa.int64()), "nuclearity": pa.string(), "relation": pa.string()}
    types = {
        "format": pa.int64(),
        "id": pa.null(),
        "text": pa.string(),
        "sentences": pa.list_(pa.struct(extent | {"ndp": pa.string()} | confidence)),
        "edus": pa.list_(pa.struct(extent | confidence)),
        "nodes": pa.list_(pa.struct(extent | label | confidence)),
        "error": pa.null(),
    }
    own, as_text = types.keys() - {"id", "error"}, set()
    for rows in _groups(lines):
        for key in dict.fromkeys(key for row in rows for key in row):
            if key in own or key in as_text:
                continue
            try:
                values = [row.get(key) for row in rows]
                array = pa.array(values)
                # Arrow makes numbers of booleans that stand among numbers, and gives each
                # object the keys of all the others.
                if not _is_kept(values, array.to_pylist()):
                    raise TypeError
                found = array.type
                schemas = [pa.schema({key: one}) for one in (types.get(key, found), found)]
                [types[key]] = pa.unify_schemas(schemas).types
                if len({_keys(one) for [one] in (s.types for s in schemas)} - {()}) > 1:
                    raise TypeError
                # Parquet cannot hold some of Arrow's types, such as an object with no keys.
                ParquetWriter(pa.MockOutputStream(), pa.schema({key: types[key]})).close()
            except pa.ArrowException, OverflowError, TypeError, UnicodeError:
                types[key] = pa.string()
                as_text.add(key)
    if pa.types.is_null(types["error"]):
        types["error"] = pa.string()
    # An id is looked up by its text, so it gets no quotes.
    mixed = as_text - {"id"}
    schema = pa.schema(
        pa.field(key, kind, metadata=_MIXED if key in mixed else None)
        for key, kind in types.items()
    )
    with ParquetWriter(output, schema) as writer:
        for rows in _groups(lines):
            for row in rows:
                if "text" in row:
                    row["text"] = without_surrogates(row["text"])
                known = (key for key in as_text if row.get(key) is not None)
                row.update({key: _cell(row[key], key in mixed) for key in known})
            writer.write_table(pa.Table.from_pylist(rows, schema))


def _is_kept(given: Any, stored: Any, depth: int = 0) -> bool:
    if depth > _MAX_DEPTH:
        return False
    if isinstance(given, dict) and isinstance(stored, dict):
        return all(key in given and _is_kept(given[key], stored[key], depth + 1) for key in stored)
    if isinstance(given, list) and isinstance(stored, list):
        return all(_is_kept(a, b, depth + 1) for a, b in zip(given, stored, strict=True))
    return given == stored and isinstance(given, bool) == isinstance(stored, bool)


def _keys(kind: Any) -> tuple[str, ...]:
    """The names of the fields inside an Arrow type, at any depth."""
    fields = map(kind.field, range(kind.num_fields))
    return tuple(sorted(name for field in fields for name in (field.name, *_keys(field.type))))


def _groups(lines: IO[bytes]) -> Iterator[list[dict[str, Any]]]:
    lines.seek(0)
    while group := lines.readlines(_GROUP_BYTES):
        yield list(map(json.loads, group))


def _cell(value: Any, is_reversible: bool) -> str:
    if not isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False)
    elif is_reversible and (_from_cell(value) is not value or SURROGATE.search(value)):
        value = json.dumps(value)
    return value.encode(errors="backslashreplace").decode()


def _from_cell(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text


def _as_text(value: Any) -> str:
    """Dates, decimals and bytes, which JSON has no type for."""
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


def _require_pyarrow() -> None:
    if not find_spec("pyarrow"):
        raise ValueError("Parquet needs pyarrow: run `pip install pyarrow`")
