"""Continuing an output that an earlier run left, and protecting any other.

A hidden journal goes with each JSON Lines file, Parquet file and folder. Its first line says what
parsed the documents, and each other line has the digest of one input document. An entry is written
before its document is, so a kill never leaves a result that the journal does not know.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, Self

from filelock import FileLock, Timeout

from ..discourse import Document
from ..formats import Failure, Writer, record
from .batches import Item

_ADVICE = "choose another --output, or give --overwrite to start again"


def journal_of(output: Path) -> Path:
    output = output.resolve()
    return output / ".c2r" if output.is_dir() else output.with_name(f".{output.name}.c2r")


class Run:
    """One run's hold on the output of `writer`. Use it in a `with` block.

    `settings` are what must not change between runs. `n_done` counts the documents that
    `remaining` has passed over so far, and `n_failed` those of them that have an error record.
    """

    def __init__(self, writer: Writer, settings: Mapping[str, Any], overwrite: bool = False):
        self.n_done = self.n_failed = 0
        self._writer, self._settings, self._overwrite = writer, dict(settings), overwrite
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def remaining(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items that are still to be written, in order. Raises ValueError to refuse."""
        writer, path = self._writer, self._writer.path
        # Standard output, devices and pipes hold nothing to keep.
        if path is None or (path.exists() and not (path.is_file() or path.is_dir())):
            yield from items
            return
        (path if writer.is_folder else path.parent).mkdir(parents=True, exist_ok=True)
        self._lock(path)
        if writer.is_folder:
            yield from self._for_folder(items, path)
            return
        is_continued = writer.format == "jsonl"
        if not (self._overwrite or is_continued) and _has_content(path):
            raise ValueError(f"{path} exists already: {_ADVICE}")
        if writer.file and writer.format in ("jsonl", "parquet"):
            yield from self._for_lines(iter(items), path, writer.file)
        else:
            yield from items

    def _lock(self, path: Path) -> None:
        lock = Path(f"{journal_of(path)}.lock")
        try:
            self._stack.enter_context(FileLock(lock, blocking=False))
        except Timeout:
            raise ValueError(f"another run is writing to {path}") from None
        # Removed while still held. Windows refuses that, and there filelock removes it.
        if os.name != "nt":
            self._stack.callback(lock.unlink, missing_ok=True)

    def _for_lines(self, items: Iterator[Item], path: Path, file: Path) -> Iterator[Item]:
        self._stack.callback(_drop_unused, journal_of(path), file)
        is_continued = not self._overwrite and _has_content(file)
        if is_continued:
            journal = self._open_journal(path)
            with file.open("r+b") as lines:
                self._skip_written(items, lines, journal)
        else:
            if file.exists():
                file.write_bytes(b"")
            journal = self._start_journal(path)
        self._writer.append = True
        for item in items:
            journal.write(_entry(item))
            journal.flush()
            yield item

    def _skip_written(self, items: Iterator[Item], lines: IO[bytes], journal: IO[bytes]) -> None:
        """Check every whole line against the input, and only then cut off a torn one."""
        path, size = self._writer.path, 0
        for number, line in enumerate(lines, 1):
            if not line.endswith(b"\n"):
                break
            if (item := next(items, None)) is None:
                raise ValueError(f"{path} has more documents than this input: {_ADVICE}")
            entry, noted = _entry(item), journal.readline()
            if not entry.startswith(noted):
                raise ValueError(
                    f"{path} was made from other input, from document {number} "
                    f"({item.id!r}) on: {_ADVICE}"
                )
            written = _read_record(line)
            if json.dumps(written.get("id")) != json.dumps(item.id):
                raise ValueError(f"line {number} of {path} is not the one written: {_ADVICE}")
            # After a power cut, the journal may be the shorter of the two.
            if missing := entry[len(noted) :]:
                journal.write(missing)
            size += len(line)
            self.n_done += 1
            self.n_failed += "text" not in written
        lines.truncate(size)
        journal.truncate()

    def _for_folder(self, items: Iterable[Item], folder: Path) -> Iterator[Item]:
        """A file that is there is never replaced, so corrections to it are safe."""
        writer, entries = self._writer, {}
        if not self._overwrite and journal_of(folder).exists():
            with journal_of(folder).open("rb") as lines:
                lines.readline()
                entries = dict(line.partition(b" ")[::2] for line in lines)
        if entries and any(not path.name.startswith(".") for path in folder.iterdir()):
            journal = self._open_journal(folder)
            journal.seek(0, 2)
            journal.write(b"\n")  # The last entry may be torn.
        else:
            journal = self._start_journal(folder)
        for item in items:
            path = None
            try:
                if isinstance(item, Document) and (path := writer.place(item.id)):
                    name, entry = _digest(path.relative_to(folder).as_posix()), _entry(item)
                    if self._overwrite:
                        path.unlink(missing_ok=True)
                    if not path.exists():
                        journal.write(name + b" " + entry)
                        journal.flush()
                    elif entries.get(name) == entry:
                        self.n_done += 1
                        continue
                    else:
                        raise ValueError(f"{path} is not from this input: delete it, {_ADVICE}")
            except ValueError as error:
                item = Failure(item.id, f"{item.id}: {error}")
            writer.reserved.append(path)
            yield item

    def _start_journal(self, path: Path) -> IO[bytes]:
        journal = self._stack.enter_context(journal_of(path).open("wb"))
        journal.write(json.dumps(self._settings).encode() + b"\n")
        return journal

    def _open_journal(self, path: Path) -> IO[bytes]:
        if not journal_of(path).exists():
            raise ValueError(f"{path} exists, with no journal of a run to continue: {_ADVICE}")
        journal = self._stack.enter_context(journal_of(path).open("r+b"))
        earlier = _read_record(journal.readline())
        for name, value in self._settings.items():
            if earlier.get(name) != value:
                raise ValueError(f"{path} was made with another {name}: {_ADVICE}")
        return journal


def _entry(item: Item) -> bytes:
    # A failure's cause names the input's path, which may be spelled otherwise next time.
    return (
        _digest(record.dumps(item if isinstance(item, Document) else Failure(item.id, ""))) + b"\n"
    )


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16].encode()


def _read_record(line: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(line), dict):
            return value
    return {}


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _drop_unused(journal: Path, file: Path) -> None:
    if not _has_content(file):
        journal.unlink(missing_ok=True)
