"""The formats that can be read, and how a file's name tells its format."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import IO

from ..discourse import Document, Tree
from . import delimited, dis, disrpt, edus, json_files, parquet, rs3, rsd
from .failure import Failure
from .fields import Fields
from .text import decode, read_lines, read_whole

# Takes the stream, the id of a file that is one document, and the Fields of a file of records.
Reader = Callable[..., Iterable[Document | Failure]]
_USUAL = Fields()


def _single(load: Callable[[bytes], Document]) -> Reader:
    return lambda stream, id_, *_: [replace(load(read_whole(stream)), id=id_)]


def _records(load: Callable[[IO[bytes], Fields], Iterable[Document | Failure]]) -> Reader:
    return lambda stream, _, fields=_USUAL: load(stream, fields)


def _raw(text_of: Callable[[bytes], str]) -> Reader:
    return _single(lambda data: Document(Tree(text_of(data))))


def _optional(name: str) -> ModuleType:
    """A reader whose library is slow to import, and need not be installed."""
    try:
        return import_module(f"{__package__}.{name}")
    except ModuleNotFoundError as error:
        raise ValueError(
            f"reading this format needs {error.name}: install this package with its [documents] "
            "extra, as in `pip install '.[documents]'`"
        ) from error


READERS: dict[str, Reader] = {
    "txt": _raw(decode),
    "md": _raw(decode),
    "html": _raw(lambda data: _optional("pages").to_markdown(data)),
    "docx": _raw(lambda data: _optional("word").to_markdown(data)),
    "pdf": _single(lambda data: _optional("pdf").load_document(data)),
    "csv": _records(lambda stream, fields: delimited.load_all(stream, fields, ",;\t")),
    "tsv": _records(lambda stream, fields: delimited.load_all(stream, fields, "\t,;")),
    "json": lambda stream, *rest: json_files.load_all(read_whole(stream), *rest),
    "jsonl": _records(lambda stream, fields: json_files.load_lines(read_lines(stream), fields)),
    "jsonl.gz": _records(json_files.load_gzipped),
    "parquet": _records(parquet.load_all),
    "edus": _single(lambda data: Document(edus.loads(data))),
    "rs3": _single(rs3.load_document),
    "rs4": _single(rs3.load_document),
    "dis": _single(lambda data: Document(dis.loads(data))),
    "rsd": _single(rsd.load_document),
    "tok": lambda stream, id_, *_: disrpt.load_all(read_lines(stream), id_, sentences=False),
    "conllu": lambda stream, id_, *_: disrpt.load_all(read_lines(stream), id_),
}
PLAIN = {"txt", "md"}
# These hold texts and never an analysis.
RAW = PLAIN | {"html", "docx", "pdf", "csv", "tsv"}
# These may hold several documents.
MANY = {"csv", "tsv", "jsonl", "jsonl.gz", "parquet", "spacy", "tok", "conllu"}

_ALIASES = {
    "": "txt",
    "markdown": "md",
    "htm": "html",
    "ndjson": "jsonl",
    "ndjson.gz": "jsonl.gz",
    "json.gz": "jsonl.gz",
}
_NOT_PROSE = {
    "jsonl": re.compile(rb'\{\s*".*\}\s*$'),
    "json": re.compile(rb'(\[\s*)?\{\s*("[^"]*"\s*:|$)|\[\s*$'),
    "rs3": re.compile(rb"(<\?xml[^>]*>\s*)?(<rst>|$)"),
    "html": re.compile(rb"(?i)<!doctype html|<html"),
    "pdf": re.compile(rb"%PDF-"),
    "docx": re.compile(rb"PK\x03\x04"),
    "jsonl.gz": re.compile(rb"\x1f\x8b"),
}


def split_name(name: str | PurePath) -> tuple[str, str]:
    """A path without its suffix, and the name of the format that the suffix stands for."""
    path = PurePath(name)
    suffix = "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else path.suffix
    format = suffix[1:].lower()
    return path.as_posix().removesuffix(suffix), _ALIASES.get(format, format)


def read_unnamed(stream: IO[bytes], id_: str, *_: Fields) -> list[Document]:
    """Text, where nothing names the format. Another format is refused at its first line."""
    start = b""
    while not (first := start.removeprefix(b"\xef\xbb\xbf").strip()) and len(start) < 2**12:
        if not (line := stream.readline(2**20)):
            break
        start += line
    for name, pattern in _NOT_PROSE.items():
        if first and pattern.match(first):
            raise ValueError(
                f"this looks like {name}, not prose: give --input-format {name}, "
                "or --input-format txt to read it as it is"
            )
    return [Document(Tree(decode(read_whole(stream, start))), id=id_)]
