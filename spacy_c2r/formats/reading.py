"""Files, folders and standard input as one stream of documents."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from itertools import chain, filterfalse, islice
from pathlib import Path
from typing import IO, NamedTuple

from ..discourse import Document
from .failure import Failure
from .fields import Fields
from .readers import MANY, PLAIN, RAW, READERS, Reader, read_unnamed, split_name
from .saving import has_content, is_stream
from .text import read_lines

STDIN = "-"
_USUAL = Fields()


class Source(NamedTuple):
    """A file to read, or standard input if `path` is None.

    `name` is its path below the folder that was given. Nothing names its `format` if that is None.
    """

    path: Path | None
    name: str
    format: str | None

    def documents(self, reader: Reader, id_: str, fields: Fields) -> Iterator[Document | Failure]:
        """The causes of failures start with the file's path."""
        name = _readable(self.path or "standard input")
        try:
            with self.path.open("rb") if self.path else _open_stdin() as stream:
                for item in reader(stream, id_, fields):
                    if isinstance(item, Failure):
                        item = Failure(item.id, f"{name}: {item.error}")
                    yield item
        except OSError as error:
            yield Failure(id_, f"{name}: {error.strerror or error}")
        except ValueError as error:
            yield Failure(id_, f"{name}: {error}")
        except RecursionError:
            yield Failure(id_, f"{name}: the content is nested too deeply")

    def n_documents(self) -> int | None:
        """The number of documents, if it can be told without reading them."""
        if self.format == "jsonl" and self.path and self.path.is_file():
            with suppress(OSError), self.path.open("rb") as stream:
                return sum(1 for line in read_lines(stream) if line.strip())
        return None if self.format in MANY else 1


class _Folder(NamedTuple):
    """Names are kept as strings, which take far less memory than Paths."""

    path: Path
    names: list[str]
    format: str | None

    def sources(self) -> Iterator[Source]:
        for name in self.names:
            yield Source(self.path / name, name, self.format or _named_format(name))


class Inputs:
    """The documents of files, folders and `-`, in order, with a Failure for each bad one.

    Files are listed at once and read as the stream is consumed. A file's id is its name without
    the suffix, after any subfolders of the folder that was given; if that is taken, it has the
    suffix too, or the whole path. Records with no id are numbered, after their file's id if there
    are several files. `format` overrides suffixes. With `raw_text` false, raw texts in a folder
    that has analyses too are left out, as they are notes such as a README. `skipped` lists what
    was left out of folders, except `exclude`, a file or subfolder that is not to be read.

    Raises ValueError if there is nothing at all to read.
    """

    def __init__(
        self,
        paths: str | Path | Iterable[str | Path],
        format: str | None = None,
        *,
        raw_text: bool = True,
        exclude: Path | None = None,
        fields: Fields = _USUAL,
        readers: Mapping[str, Reader] = READERS,
    ):
        if format is not None and format not in readers:
            raise ValueError(f"cannot read {format!r}: the formats are {', '.join(readers)}")
        self.skipped: list[Path] = []
        self.paths: list[Path] = []
        self._exclude = exclude and exclude.resolve()
        self._fields, self._readers = fields, readers
        self._entries: list[Source | _Folder | Failure] = []
        for path in [paths] if isinstance(paths, str | Path) else paths:
            if str(path) == STDIN:
                self._entries.append(Source(None, "stdin", format))
                continue
            self.guard(path)
            if Path(path).is_dir():
                self._add_folder(Path(path), format, raw_text)
            else:
                self._entries.append(self._file(Path(path), format))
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

    def has_pipe(self) -> bool:
        """Whether reading may have to wait for another program."""
        sources = (entry for entry in self._entries if isinstance(entry, Source))
        return any(not _identity(source.path or sys.stdin) for source in sources)

    def guard(self, path: str | Path) -> None:
        """Protect a further file or folder, before the first call of `protect`."""
        self.paths.append(Path(path).resolve())

    def protect(self, output: Path | None) -> None:
        """Raise ValueError if `output`, or standard output for None, is a file that was given or
        is in a folder that was given, whether it is read or not."""
        if not (identity := _identity(output or sys.stdout)):
            return
        places = {output.resolve(), *output.resolve().parents} if output else set()
        is_inside = self._exclude not in places and not places.isdisjoint(self._given)
        if is_inside or identity in self._identities:
            raise ValueError(f"{output or 'standard output'} is an input, and is never overwritten")

    @cached_property
    def _given(self) -> set[Path]:
        return set(self.paths)

    @cached_property
    def _identities(self) -> set[tuple[int, int] | None]:
        """Links give a file other names, outside the folders that were given."""
        read = (entry.path or sys.stdin for entry in self._files() if isinstance(entry, Source))
        # An empty one may be where the shell has just sent standard output.
        skipped = (path for path in self.skipped if has_content(path))
        return set(map(_identity, chain(read, self.paths, skipped)))

    def __iter__(self) -> Iterator[Document | Failure]:
        taken: set[str] = set()
        is_several = len(list(islice(self._files(), 2))) > 1
        for entry in self._files():
            if isinstance(entry, Failure):
                yield entry
                continue
            names = split_name(entry.name)[0], Path(entry.name).as_posix(), entry.path or "stdin"
            ids = [_readable(name) for name in names]
            taken.add(id_ := next((one for one in ids if one not in taken), ids[-1]))
            fields = self._fields._replace(prefix=f"{id_}/" if is_several else "")
            reader = self._readers[entry.format] if entry.format else read_unnamed
            yield from entry.documents(reader, id_, fields)

    def _files(self) -> Iterator[Source | Failure]:
        for entry in self._entries:
            yield from entry.sources() if isinstance(entry, _Folder) else [entry]

    def _file(self, path: Path, format: str | None) -> Source | Failure:
        if not path.exists():
            return _failure(path, "no such file or folder")
        if format or self._format(path.name):
            return Source(path, path.name, format or _named_format(path.name))
        return _failure(
            path,
            f"the suffix {path.suffix} names no format that can be read: save the file as plain "
            f"text (.txt), or give --input-format, one of {', '.join(self._readers)}",
        )

    def _format(self, name: str) -> str | None:
        format = split_name(name)[1]
        return format if format in self._readers else None

    def _add_folder(self, folder: Path, format: str | None, raw_text: bool) -> None:
        names = sorted(self._walk(folder), key=lambda name: name.replace(os.sep, "\0"))
        formats = list(map(self._format, names))
        found: set[str | None] = {one for one in formats if one}
        if format:
            # Files of another known format are never forced through this one's reader.
            own = found & (PLAIN if format == "txt" else {format})
            wanted = own or {None, *PLAIN}
        else:
            wanted = found if raw_text else found - RAW or found
        pairs = list(zip(names, formats, strict=True))
        self.skipped += [folder / name for name, one in pairs if one not in wanted]
        if names := [name for name, one in pairs if one in wanted]:
            self._entries.append(_Folder(folder, names, format))
        else:
            suffixes = ", ".join(f".{name}" for name in ([format] if format else self._readers))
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
            for name in filterfalse(_is_clutter, names):
                # A pipe or a socket that lies in a folder would be waited on for ever.
                if is_stream(path := Path(parent, name)):
                    self.skipped.append(path)
                else:
                    yield str(relative / name)


def load(path: str | Path, format: str | None = None) -> Document:
    """The one document in a file. Raises ValueError, naming the file, if it is anything else."""
    items = iter(Inputs(path, format))
    first = next(items, None)
    if isinstance(first, Failure):
        raise ValueError(first.error)
    if first is None or next(items, None) is not None:
        raise ValueError(f"{path} does not hold exactly one document: use Inputs")
    return first


def _open_stdin() -> AbstractContextManager[IO[bytes]]:
    if sys.stdin is None:
        raise OSError("it is closed")
    try:
        # Python aborts on exit if a thread is still waiting on the buffer of `sys.stdin`.
        return os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
    except OSError:
        return nullcontext(sys.stdin.buffer)


def _named_format(name: str) -> str | None:
    return split_name(name)[1] if Path(name).suffix else None


def _failure(path: Path, cause: str | None) -> Failure:
    return Failure(_readable(path.stem), _readable(f"{path}: {cause}"))


def _readable(name: str | Path) -> str:
    """A file name need not be valid Unicode, and an id must be."""
    return os.fsencode(name).decode(errors="replace")


def _identity(file: Path | IO[str] | None) -> tuple[int, int] | None:
    """The same for every name of one regular file, and None for anything else."""
    if file is None:
        return None
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _is_clutter(name: str) -> bool:
    """Hidden files, Word's lock files, and the folder that macOS adds to archives."""
    return name.startswith((".", "~$")) or name == "__MACOSX"
