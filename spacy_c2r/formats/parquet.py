"""Our records as the rows of a Parquet file. pyarrow is optional, so it is imported on use."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from ..discourse import Document
from . import record
from .failure import Failure

_READ_ROWS = 64
_GROUP_BYTES = 2**24


def load_all(stream: IO[bytes]) -> Iterator[Document | Failure]:
    """A null is a missing key. Without an id, a document has its row's number."""
    _require_pyarrow()
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(stream, pre_buffer=False, buffer_size=2**20)
        rows = (row for batch in file.iter_batches(_READ_ROWS) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            known = {key: value for key, value in row.items() if value is not None}
            plain = json.loads(json.dumps(known, default=_as_text))
            yield record.read(plain, number, f"row {number}: ")
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"not a readable Parquet file: {error}") from error


def packer() -> Callable[[Path, Path], None]:
    _require_pyarrow()
    return _pack


def _pack(lines: Path, output: Path) -> None:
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
        "error": pa.string(),
    }
    own, as_text = types.keys() - {"id"}, set()
    for rows in _groups(lines):
        for key in dict.fromkeys(key for row in rows for key in row):
            if key in own or key in as_text:
                continue
            try:
                found = pa.array([row.get(key) for row in rows]).type
                schemas = [pa.schema({key: one}) for one in (types.get(key, found), found)]
                [types[key]] = pa.unify_schemas(schemas).types
                # Parquet cannot hold some of Arrow's types, such as an object with no keys.
                ParquetWriter(pa.MockOutputStream(), pa.schema({key: types[key]})).close()
            except pa.ArrowException, OverflowError, UnicodeError:
                types[key] = pa.string()
                as_text.add(key)
    with ParquetWriter(output, schema := pa.schema(types)) as writer:
        for rows in _groups(lines):
            for row in rows:
                row.update({key: _cell(row[key]) for key in as_text if row.get(key) is not None})
            writer.write_table(pa.Table.from_pylist(rows, schema))


def _groups(lines: Path) -> Iterator[list[dict[str, Any]]]:
    with lines.open("rb") as stream:
        while group := stream.readlines(_GROUP_BYTES):
            yield list(map(json.loads, group))


def _cell(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()


def _as_text(value: Any) -> str:
    """Dates, decimals and bytes, which JSON has no type for."""
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


def _require_pyarrow() -> None:
    if not find_spec("pyarrow"):
        raise ValueError("Parquet needs pyarrow: run `pip install pyarrow`")
