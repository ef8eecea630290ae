"""Bytes to text, and text to a single line."""

import re

_BREAKS = re.compile("[ \t\n\r\f\v\x1c-\x1f\x85\u2028\u2029]+")
_ADVICE = "save the file as UTF-8"


def decode(data: str | bytes, first_line: int = 1) -> str:
    """UTF-8, with or without a byte-order mark."""
    if isinstance(data, str):
        return data.removeprefix("\ufeff")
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


def one_line(text: str) -> str:
    """Replace tabs and line breaks with a space. No-break spaces are text, and stay."""
    return _BREAKS.sub(" ", text).replace("\0", "\ufffd")
