"""The `c2r` command. Modules here handle arguments, and import spaCy only when they run."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

# Each is a module here with HELP, add_arguments(parser) and run(args) -> exit status.
COMMANDS: tuple[str, ...] = ("parse", "convert", "compare", "evaluate", "summarize", "chunk")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="c2r", description="Discourse parsing with spaCy.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.HELP, description=module.HELP)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return run_command(parser.parse_args(argv))


def run_command(args: argparse.Namespace) -> int:
    """Run it, turning the errors that a user can mend into a message and an exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return args.run(args) or 0
    except BrokenPipeError:
        # The reader has gone, as in `c2r parse ... | head`; Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (OSError, ValueError) as error:
        print(f"c2r {args.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
