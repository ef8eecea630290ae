"""Continuing an output that an earlier run left, and protecting any other.

A hidden journal goes with each file of records and each folder. Its first line says what parsed the
documents, and each other line has the digest of one input document. An entry is written just before
its document is, so a kill never leaves a result that the journal does not know, and a run that
fails before its first result changes nothing.
"""

import hashlib
import json
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, Self

from filelock import FileLock, Timeout

from ..discourse import Document
from ..discourse.blocks import find_blocks
from ..formats import READERS, Failure, Writer, load, record
from ..formats.readers import RAW
from ..formats.saving import has_content, is_stream, keep_private, naming
from .batches import Item

_ADVICE = "choose another --output, or give --overwrite to start again"
_FINISHED = b"finished"


def journal_of(output: Path) -> Path:
    output = output.resolve()
    return output / ".c2r" if output.is_dir() else output.with_name(f".{output.name}.c2r")


class Run:
    """One run's hold on the output of `writer`. Use it in a `with` block.

    `settings` are what must not change between runs. Items go through `remaining` before they are
    parsed, and through `noted` after. `n_done` counts the documents that `remaining` has passed
    over so far, and `n_failed` those of them that have an error record.
    """

    def __init__(self, writer: Writer, settings: Mapping[str, Any], needs_trees: bool = True):
        self.n_done = self.n_failed = 0
        self._writer, self._settings, self._needs_trees = writer, dict(settings), needs_trees
        self._overwrite = writer.overwrite
        self._stack = ExitStack()
        self._entries: deque[bytes] = deque()
        self._journal: IO[bytes] | None = None
        # Files that have not changed since this time are those that --overwrite was given for.
        self._overwrite_time: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with self._stack:
            if not (self._journal and self._writer.path):
                return
            if not error_type and self._writer.is_folder and self._overwrite_time:
                self._journal.write(_FINISHED + b"\n")
            self._journal.close()
            lines = self._writer.lines
            if not error_type:
                self._journal_path.replace(journal_of(self._writer.path))
            elif lines and not has_content(lines):
                self._journal_path.unlink()

    def remaining(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items that are still to be written, in order. Raises ValueError to refuse."""
        writer, path = self._writer, self._writer.path
        if path is None or is_stream(path):
            yield from items
            return
        (path if writer.is_folder else path.parent).mkdir(parents=True, exist_ok=True)
        self._lock(path)
        self._journal_path = journal_of(path)
        if writer.is_folder:
            yield from self._for_folder(items, path)
        elif writer.format == "jsonl" or writer.target.packer:
            yield from self._for_lines(iter(items), path)
        else:
            writer.check(path)
            yield from items

    def noted(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            entry = self._entries.popleft() if self._entries else b""
            # In a folder, a failure leaves no file for an entry to vouch for.
            if entry and (isinstance(item, Document) or not self._writer.is_folder):
                journal = self._journal or self._start_journal()
                journal.write(entry)
                journal.flush()
            yield item

    def _lock(self, path: Path) -> None:
        lock = Path(f"{journal_of(path)}.lock")
        self._stack.enter_context(naming(path))
        try:
            self._stack.enter_context(FileLock(lock, blocking=False))
        except Timeout:
            raise ValueError(f"another run is writing to {path}") from None
        # Removed while still held. Windows refuses that, and there filelock removes it.
        if os.name != "nt":
            self._stack.callback(lock.unlink, missing_ok=True)
        if self._overwrite:
            # A file server's clock need not be ours.
            lock.touch()
            self._overwrite_time = _changed(lock)

    def _for_lines(self, items: Iterator[Item], path: Path) -> Iterator[Item]:
        """New JSON Lines grow under their own name. All else does under a hidden one."""
        writer, real = self._writer, path.resolve()
        hidden = real.with_name(f".{real.name}.unfinished")
        hidden_journal = Path(f"{hidden}.c2r")
        if not self._overwrite and has_content(hidden):
            self._continue_overwriting(hidden_journal)
        is_replacing = has_content(path) and self._may_replace(path)
        if writer.target.packer and not is_replacing:
            writer.check(path)
        writer.lines, writer.overwrite = path, True
        if writer.target.packer or is_replacing:
            writer.lines, self._journal_path = hidden, hidden_journal
        if not self._overwrite and has_content(writer.lines):
            journal = self._open_journal()
            with writer.lines.open("r+b") as lines:
                self._skip_written(items, lines, journal)
            writer.n_written = self.n_done - self.n_failed
        elif writer.lines == path:
            hidden.unlink(missing_ok=True)
            hidden_journal.unlink(missing_ok=True)
        for item in items:
            self._entries.append(_entry(item))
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
            if not self._is_result(written, item):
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
        """Only --overwrite replaces a file that is there, so corrections to it are safe."""
        writer, entries = self._writer, {}
        if not self._overwrite and self._journal_path.exists():
            with self._journal_path.open("rb") as lines:
                lines.readline()
                entries = dict(line.rstrip().partition(b" ")[::2] for line in lines)
        if entries and any(not path.name.startswith(".") for path in folder.iterdir()):
            journal = self._open_journal()
            journal.seek(0, 2)
            journal.write(b"\n")  # The last entry may be torn.
            if _FINISHED not in entries:
                self._continue_overwriting(self._journal_path)
        writer.overwrite = bool(self._overwrite_time)
        for item in items:
            path, noted = None, b""
            try:
                if isinstance(item, Document) and (path := writer.place(item.id)):
                    name, entry = _digest(path.relative_to(folder).as_posix()), _entry(item)
                    if has_content(path) and not self._may_replace(path):
                        if entries.get(name) != entry.rstrip():
                            raise ValueError(f"{path} is not from this input: delete it, {_ADVICE}")
                        if self._is_unparsed(path):
                            raise ValueError(f"{path} is not the one written: delete it, {_ADVICE}")
                        self.n_done += 1
                        continue
                    writer.check(path)
                    noted = name + b" " + entry
            except ValueError as error:
                item = Failure(item.id, f"{item.id}: {error}")
            writer.reserved.append(path)
            self._entries.append(noted)
            yield item

    def _is_result(self, written: Mapping[str, Any], item: Item) -> bool:
        """A journal outlives its file, which something else may have replaced since."""
        if json.dumps(written.get("id")) != json.dumps(item.id):
            return False
        if "text" not in written:
            return "error" in written
        if not isinstance(item, Document) or written["text"] != item.text:
            return False
        return self._is_parsed(item.text, written.get("edus") or (), written.get("nodes"))

    def _is_unparsed(self, path: Path) -> bool:
        """A file that cannot be read may be one that somebody is correcting."""
        format, loses = self._writer.format, self._writer.target.loses
        if format in READERS and format not in RAW:
            with suppress(ValueError):
                tree = load(path, format).tree
                return not self._is_parsed(
                    tree.text, tree.edus, tree.branches or "relations" in loses
                )
        return False

    def _is_parsed(self, text: str, edus: Sized, nodes: object) -> bool:
        if not edus:
            return not find_blocks(text)
        return bool(nodes) or len(edus) == 1 or not self._needs_trees

    def _may_replace(self, path: Path) -> bool:
        return self._overwrite or _changed(path) <= (self._overwrite_time or -1)

    def _continue_overwriting(self, journal: Path) -> None:
        """An interrupted --overwrite holds for the same request, and no other."""
        with suppress(FileNotFoundError), journal.open("rb") as lines:
            earlier = _read_record(lines.readline())
            if self._request().items() <= earlier.items():
                self._overwrite_time = earlier.get("overwrite")

    def _request(self) -> dict[str, Any]:
        inputs = self._writer.inputs
        paths = _digest(repr([inputs and inputs.paths, self._writer.format]))
        return self._settings | {"request": paths.decode()}

    def _start_journal(self) -> IO[bytes]:
        path, lines = self._writer.path, self._writer.lines
        if path and lines and lines != path:
            lines.write_bytes(b"")
            keep_private(lines, path)
        self._journal = self._stack.enter_context(self._journal_path.open("wb"))
        header = self._request() | {"overwrite": self._overwrite_time}
        self._journal.write(json.dumps(header).encode() + b"\n")
        return self._journal

    def _open_journal(self) -> IO[bytes]:
        path = self._writer.path
        if not self._journal_path.exists():
            raise ValueError(f"{path} exists, with no journal of a run to continue: {_ADVICE}")
        self._journal = self._stack.enter_context(self._journal_path.open("r+b"))
        earlier = _read_record(self._journal.readline())
        for name, value in self._settings.items():
            if earlier.get(name) != value:
                raise ValueError(f"{path} was made with another {name}: {_ADVICE}")
        return self._journal


def _entry(item: Item) -> bytes:
    # A failure's cause names the input's path, which may be spelled otherwise next time.
    return (
        _digest(record.dumps(item if isinstance(item, Document) else Failure(item.id, ""))) + b"\n"
    )


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16].encode()


def _read_record(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(line), dict):
            return value
    return {}


def _changed(path: Path) -> int:
    """A file that is moved or copied into place keeps the first of these times, not the second."""
    status = path.stat()
    return max(status.st_mtime_ns, status.st_ctime_ns)
