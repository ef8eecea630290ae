"""Files, folders and standard input as one stream of documents."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from ..discourse import Document, Tree
from . import dis, disrpt, edus, record, rs3, rsd
from .failure import Failure
from .text import decode, read_lines, read_whole

Reader = Callable[[IO[bytes], str], Iterable[Document | Failure]]
STDIN = "-"


def _single(load: Callable[[bytes], Document]) -> Reader:
    return lambda stream, id_: [replace(load(read_whole(stream)), id=id_)]


READERS: dict[str, Reader] = {
    "txt": _single(lambda data: Document(Tree(decode(data)))),
    "edus": _single(lambda data: Document(edus.loads(data))),
    "json": lambda stream, id_: record.load_all(read_whole(stream), id_),
    "jsonl": lambda stream, _: record.load_lines(read_lines(stream)),
    "rs3": _single(rs3.load_document),
    "rs4": _single(rs3.load_document),
    "dis": _single(lambda data: Document(dis.loads(data))),
    "rsd": _single(rsd.load_document),
    "tok": lambda stream, id_: disrpt.load_all(read_lines(stream), id_, sentences=False),
    "conllu": lambda stream, id_: disrpt.load_all(read_lines(stream), id_),
}
_SUFFIXES = {f".{name}": name for name in READERS} | {".ndjson": "jsonl", ".md": "txt"}


class Source(NamedTuple):
    """A file to read, or standard input if `path` is None."""

    path: Path | None
    id: str
    format: str

    def documents(self) -> Iterator[Document | Failure]:
        """The causes of failures start with the file's path."""
        name = _readable(self.path or "standard input")
        try:
            with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as stream:
                for item in READERS[self.format](stream, self.id):
                    if isinstance(item, Failure):
                        item = Failure(item.id, f"{name}: {item.error}")
                    yield item
        except OSError as error:
            yield Failure(self.id, f"{name}: {error.strerror}")
        except ValueError as error:
            yield Failure(self.id, f"{name}: {error}")


class Inputs:
    """The documents of files, folders and `-`, in order, with a Failure for each bad one.

    Files are listed at once and read as the stream is consumed. A file's id is its name without
    the suffix, after any subfolders of the folder that was given. `format` overrides suffixes.
    With `raw_text` false, raw text files in a folder that has other formats too are left out, as
    they are notes such as a README. `skipped` lists what was left out of folders.

    Raises ValueError if there is nothing at all to read.
    """

    def __init__(
        self,
        paths: str | Path | Iterable[str | Path],
        format: str | None = None,
        *,
        raw_text: bool = True,
    ):
        if format is not None and format not in READERS:
            raise ValueError(f"cannot read {format!r}: the formats are {', '.join(READERS)}")
        self.skipped: list[Path] = []
        self._entries: list[Source | Failure] = []
        for path in [paths] if isinstance(paths, str | Path) else paths:
            if str(path) == STDIN:
                self._entries.append(Source(None, "stdin", format or "txt"))
            elif Path(path).is_dir():
                self._add_folder(Path(path), format, raw_text)
            else:
                self._entries.append(_file(Path(path), format))
        if not self.sources:
            causes = [entry.error for entry in self._entries if isinstance(entry, Failure)]
            raise ValueError("; ".join(causes) or "no input was given")

    @property
    def sources(self) -> list[Source]:
        return [entry for entry in self._entries if isinstance(entry, Source)]

    def protect(self, output: Path | None) -> None:
        """Raise ValueError if `output`, or standard output for None, is one of these files."""
        if _identity(output or sys.stdout) in self._identities:
            raise ValueError(f"{output or 'standard output'} is an input, and is never overwritten")

    @cached_property
    def _identities(self) -> set[tuple[int, int] | None]:
        return {_identity(source.path or sys.stdin) for source in self.sources} - {None}

    def __iter__(self) -> Iterator[Document | Failure]:
        for entry in self._entries:
            yield from entry.documents() if isinstance(entry, Source) else [entry]

    def _add_folder(self, folder: Path, format: str | None, raw_text: bool) -> None:
        formats = {path: _SUFFIXES.get(path.suffix.lower()) for path in self._walk(folder)}
        found = set(formats.values()) - {None}
        if format:
            # Files of another known format are never forced through this one's reader.
            wanted = {format} if format in found else {None, "txt"}
        else:
            wanted = found if raw_text or found == {"txt"} else found - {"txt"}
        self.skipped += [path for path, name in formats.items() if name not in wanted]
        sources = [
            Source(path, _id(path.relative_to(folder)), format or str(name))
            for path, name in formats.items()
            if name in wanted
        ]
        suffixes = f".{format}" if format else ", ".join(_SUFFIXES)
        self._entries += sources or [_failure(folder, f"the folder has no {suffixes} files")]

    def _walk(self, folder: Path) -> list[Path]:
        def report(error: OSError) -> None:
            self._entries.append(_failure(Path(error.filename), error.strerror))

        paths = []
        for parent, folders, names in os.walk(folder, onerror=report):
            folders[:] = [name for name in folders if not _is_clutter(name)]
            paths += [Path(parent, name) for name in names if not _is_clutter(name)]
            self.skipped += [path for name in folders if (path := Path(parent, name)).is_symlink()]
        return sorted(paths)


def load(path: str | Path, format: str | None = None) -> Document:
    """The one document in a file. Raises ValueError, naming the file, if it is anything else."""
    items = iter(Inputs(path, format))
    first = next(items, None)
    if isinstance(first, Failure):
        raise ValueError(first.error)
    if first is None or next(items, None) is not None:
        raise ValueError(f"{path} does not hold exactly one document: use Inputs")
    return first


def _file(path: Path, format: str | None) -> Source | Failure:
    if not path.exists():
        return _failure(path, "no such file or folder")
    if name := format or _SUFFIXES.get(path.suffix.lower() or ".txt"):
        return Source(path, _id(Path(path.name)), name)
    return _failure(
        path,
        f"the suffix {path.suffix} names no format that can be read: save the file as plain text "
        f"(.txt), or give --input-format, one of {', '.join(READERS)}",
    )


def _failure(path: Path, cause: str | None) -> Failure:
    return Failure(_readable(path.stem), _readable(f"{path}: {cause}"))


def _id(relative: Path) -> str:
    return _readable((relative.parent / relative.stem).as_posix())


def _readable(name: str | Path) -> str:
    """A file name need not be valid Unicode, and an id must be."""
    return os.fsencode(name).decode(errors="replace")


def _identity(file: Path | IO[str]) -> tuple[int, int] | None:
    """The same for every name of one regular file, and None for anything else."""
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _is_clutter(name: str) -> bool:
    """Hidden files, Word's lock files, and the folder that macOS adds to archives."""
    return name.startswith((".", "~$")) or name == "__MACOSX"
