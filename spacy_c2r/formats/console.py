"""The standard streams of a command, and its errors as a message and an exit status."""

import argparse
import io
import os
import sys

from .text import printable


def run_command(args: argparse.Namespace) -> int:
    """Call `args.run`, turning the errors that a user can mend into a message and a status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return args.run(args) or 0
    except BrokenPipeError:
        # The reader has gone, as in `c2r parse ... | head`; Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (OSError, ValueError) as error:
        lines = f"c2r {args.command}: {error}".split("\n")
        print(*map(printable, lines), sep="\n", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
