"""The one rule for writing: under a temporary name, and over no file unless that was asked for."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .text import escape_controls

Write = Callable[[str], object]
ADVICE = "choose another --output, or give --overwrite to replace it"
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))


def is_stream(path: Path) -> bool:
    """A device or a pipe, which holds nothing to keep and cannot be renamed."""
    return path.exists() and not (
        path.is_dir() or (path.is_file() and path.parent not in _DEVICE_FOLDERS)
    )


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def check_free(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise ValueError(f"{path} is a folder, not a file")
    if not overwrite and has_content(path) and not is_stream(path):
        raise ValueError(f"{path} exists already: {ADVICE}")


@contextmanager
def saving(path: Path | None, overwrite: bool = False) -> Iterator[Write]:
    """Gives a function that writes text to `path`, or for None to standard output."""
    if path is None:
        yield _print
    else:
        with replacing(path, overwrite) as stream:
            yield appender(stream)


def appender(stream: IO[bytes]) -> Write:
    is_terminal = stream.isatty()

    def write(text: str) -> None:
        stream.write(_encode(text, is_terminal))
        stream.flush()

    return write


@contextmanager
def replacing(path: Path, overwrite: bool = False) -> Iterator[IO[bytes]]:
    """A hidden file that becomes `path` if the block ends without an error."""
    check_free(path, overwrite)
    if is_stream(path):
        with naming(path), path.open("ab") as stream:
            yield stream
        return
    real = path.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    # With one name, the next run clears away what a killed one left.
    partial = real.with_name(f".{real.name}.partial")
    partial.unlink(missing_ok=True)
    stream = partial.open("xb")
    created = os.fstat(stream.fileno())

    def is_ours() -> bool:
        return partial.exists() and os.path.samestat(partial.stat(), created)

    try:
        with naming(path), stream:
            keep_private(partial, real)
            yield stream
        if not is_ours():
            raise ValueError(f"another run is writing to {path}")
        check_free(path, overwrite)
        rename(partial, real)
    finally:
        if is_ours():
            partial.unlink()


def keep_private(new: Path, old: Path) -> None:
    """Nobody may read a file's replacement who could not read the file."""
    if old.exists():
        shutil.copymode(old, new)
        new.chmod(new.stat().st_mode | 0o200)


def rename(new: Path, old: Path) -> None:
    if old.exists():
        # Otherwise a power cut could leave neither of the two.
        with new.open("ab") as stream:
            os.fsync(stream.fileno())
    new.replace(old)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The system does not say which file a full disk stopped."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            error.filename = str(path)
        raise


def _print(text: str) -> None:
    sys.stdout.write(_encode(text, sys.stdout.isatty()).decode())
    sys.stdout.flush()


def _encode(text: str, is_terminal: bool) -> bytes:
    # A lone surrogate becomes its JSON escape.
    return (escape_controls(text) if is_terminal else text).encode(errors="backslashreplace")
