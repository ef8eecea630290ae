"""Bytes to text and lines, within a size limit, and text to a single line."""

import re
from collections.abc import Iterator
from typing import IO

from ..discourse.scripts import unwrap

MAX_BYTES = 32 * 2**20
TOO_LARGE = f"is over the limit of {MAX_BYTES // 2**20} MiB for one document"
_BREAKS = re.compile("[ \t\n\r\f\v\x1c-\x1f\x85\u2028\u2029]+")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
SURROGATE = re.compile("[\ud800-\udfff]")
_ADVICE = "save the file as UTF-8"


def read_whole(stream: IO[bytes], start: bytes = b"") -> bytes:
    data = start + stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"the file {TOO_LARGE}")
    return data


def read_lines(stream: IO[bytes], keepends: bool = False) -> Iterator[bytes]:
    """Lines with any line end. One that is too long comes cut short, for `decode` to refuse."""
    while line := stream.readline(MAX_BYTES + 1):
        if len(line) <= MAX_BYTES:
            yield from line.splitlines(keepends)
            continue
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(MAX_BYTES)


def decode(data: str | bytes, first_line: int = 1) -> str:
    """UTF-8, with or without a byte-order mark."""
    if isinstance(data, str):
        return data.removeprefix("\ufeff")
    if len(data) > MAX_BYTES:
        raise ValueError(f"line {first_line} {TOO_LARGE}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        raise ValueError(f"line {line} is not UTF-8 text: {_ADVICE}") from None
    # UTF-16 without a byte-order mark is often valid UTF-8, with a NUL after each letter.
    if "\0" in text:
        line = first_line + text.count("\n", 0, text.index("\0"))
        raise ValueError(f"line {line} has NUL bytes, like UTF-16 or binary data: {_ADVICE}")
    return text


def split_lines(data: str | bytes) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and the like inside their line."""
    return re.split(r"\r\n?|\n", decode(data))


def one_line(text: str) -> str:
    """Replace tabs and line breaks with a space, if the script has them. No-break spaces stay."""
    return _BREAKS.sub(" ", unwrap(text)).replace("\0", "\ufffd")


def printable(value: object) -> str:
    """For a terminal: an id or a message on one line, with no control character."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", one_line(str(value)))


def escape_controls(text: str) -> str:
    """For a terminal: results with their tabs and lines, and other controls as JSON has them."""
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def without_surrogates(text: str) -> str:
    """UTF-8 cannot hold half a surrogate pair, as left by cutting an emoji in two."""
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)
