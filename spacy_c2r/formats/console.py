"""The standard streams of a command, and its errors as a message and an exit status."""

import argparse
import io
import os
import sys

from .text import printable


class _ClosedOutput(io.TextIOBase):
    def write(self, _: str) -> int:
        raise OSError("standard output is closed: give --output")


def run_command(args: argparse.Namespace) -> int:
    """Call `args.run`, turning the errors that a user can mend into a message and a status."""
    _prepare_streams()
    try:
        status = args.run(args) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has gone, as in `c2r parse ... | head`.
        _drop_unwritable_output()
        return 1
    except (OSError, ValueError) as error:
        cause = str(error)
        if isinstance(error, OSError) and error.filename and error.strerror:
            cause = f"{error.filename}: {error.strerror}"
        lines = f"c2r {args.command}: {cause}".split("\n")
        print(*map(printable, lines), sep="\n", file=sys.stderr)
        _drop_unwritable_output()
        return 1
    except KeyboardInterrupt:
        return 130


def _prepare_streams() -> None:
    # An output file would otherwise get a closed stream's number, and what libraries print there.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    if sys.stderr is None:
        sys.stderr = os.fdopen(2, "w", encoding="utf-8", errors="replace")
    if sys.stdout is None:
        sys.stdout = _ClosedOutput()
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def _drop_unwritable_output() -> None:
    """Python would try again on exit, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
