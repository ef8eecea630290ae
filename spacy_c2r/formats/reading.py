"""Files, folders and standard input as one stream of documents."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from ..discourse import Document, Tree
from . import dis, disrpt, edus, parquet, record, rs3, rsd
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
    "parquet": lambda stream, _: parquet.load_all(stream),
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

    def n_documents(self) -> int | None:
        """The number of documents, if it can be told without reading them."""
        if self.format == "jsonl" and self.path and self.path.is_file():
            with suppress(OSError), self.path.open("rb") as stream:
                return sum(1 for line in read_lines(stream) if line.strip())
        return None if self.format in ("jsonl", "parquet", "tok", "conllu") else 1


class _Folder(NamedTuple):
    """Names are kept as strings, which take far less memory than Paths."""

    path: Path
    names: list[str]
    format: str | None

    def sources(self) -> Iterator[Source]:
        for name in self.names:
            yield Source(self.path / name, _id(Path(name)), self.format or str(_format(name)))


class Inputs:
    """The documents of files, folders and `-`, in order, with a Failure for each bad one.

    Files are listed at once and read as the stream is consumed. A file's id is its name without
    the suffix, after any subfolders of the folder that was given. `format` overrides suffixes.
    With `raw_text` false, raw text files in a folder that has other formats too are left out, as
    they are notes such as a README. `skipped` lists what was left out of folders, except
    `exclude`, a file or subfolder that is not to be read.

    Raises ValueError if there is nothing at all to read.
    """

    def __init__(
        self,
        paths: str | Path | Iterable[str | Path],
        format: str | None = None,
        *,
        raw_text: bool = True,
        exclude: Path | None = None,
    ):
        if format is not None and format not in READERS:
            raise ValueError(f"cannot read {format!r}: the formats are {', '.join(READERS)}")
        self.skipped: list[Path] = []
        self._exclude = exclude and exclude.resolve()
        self._entries: list[Source | _Folder | Failure] = []
        for path in [paths] if isinstance(paths, str | Path) else paths:
            if str(path) == STDIN:
                self._entries.append(Source(None, "stdin", format or "txt"))
            elif Path(path).is_dir():
                self._add_folder(Path(path), format, raw_text)
            else:
                self._entries.append(_file(Path(path), format))
        causes = [entry.error for entry in self._entries if isinstance(entry, Failure)]
        if len(causes) == len(self._entries):
            raise ValueError("; ".join(causes) or "no input was given")

    def n_documents(self) -> int | None:
        """About how many items there are, or None if that is unknown."""
        total = 0
        for entry in self._files():
            count = entry.n_documents() if isinstance(entry, Source) else 1
            if count is None:
                return None
            total += count
        return total

    def protect(self, output: Path | None) -> None:
        """Raise ValueError if `output`, or standard output for None, is one of these files."""
        identity = _identity(output or sys.stdout)
        if identity and identity in self._identities:
            raise ValueError(f"{output or 'standard output'} is an input, and is never overwritten")

    @cached_property
    def _identities(self) -> set[tuple[int, int] | None]:
        return {_identity(e.path or sys.stdin) for e in self._files() if isinstance(e, Source)}

    def __iter__(self) -> Iterator[Document | Failure]:
        for entry in self._files():
            yield from entry.documents() if isinstance(entry, Source) else [entry]

    def _files(self) -> Iterator[Source | Failure]:
        for entry in self._entries:
            yield from entry.sources() if isinstance(entry, _Folder) else [entry]

    def _add_folder(self, folder: Path, format: str | None, raw_text: bool) -> None:
        names = sorted(self._walk(folder), key=lambda name: name.replace(os.sep, "\0"))
        found = set(map(_format, names)) - {None}
        if format:
            # Files of another known format are never forced through this one's reader.
            wanted = {format} if format in found else {None, "txt"}
        else:
            wanted = found if raw_text or found == {"txt"} else found - {"txt"}
        self.skipped += [folder / name for name in names if _format(name) not in wanted]
        if names := [name for name in names if _format(name) in wanted]:
            self._entries.append(_Folder(folder, names, format))
        else:
            suffixes = f".{format}" if format else ", ".join(_SUFFIXES)
            self._entries.append(_failure(folder, f"the folder has no {suffixes} files"))

    def _walk(self, folder: Path) -> Iterator[str]:
        def report(error: OSError) -> None:
            self._entries.append(_failure(Path(error.filename), error.strerror))

        for parent, folders, names in os.walk(folder, onerror=report):
            if self._exclude and self._exclude.parent == Path(parent).resolve():
                for siblings in (folders, names):
                    siblings[:] = [name for name in siblings if name != self._exclude.name]
            folders[:] = [name for name in folders if not _is_clutter(name)]
            self.skipped += [path for name in folders if (path := Path(parent, name)).is_symlink()]
            relative = Path(parent).relative_to(folder)
            yield from (str(relative / name) for name in names if not _is_clutter(name))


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


def _format(name: str) -> str | None:
    return _SUFFIXES.get(Path(name).suffix.lower())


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
