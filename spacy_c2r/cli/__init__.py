"""The `c2r` command. Modules here handle arguments, and import spaCy only when they run."""

import argparse
from collections.abc import Sequence
from importlib import import_module

from ..formats.console import run_command

# Each is a module here with HELP, add_arguments(parser) and run(args) -> exit status.
COMMANDS: tuple[str, ...] = (
    "parse",
    "convert",
    "compare",
    "evaluate",
    "summarize",
    "chunk",
    "extract",
    "stats",
    "serve",
)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="c2r", description="Discourse parsing with spaCy.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.HELP, description=module.HELP)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return run_command(parser.parse_args(argv))
