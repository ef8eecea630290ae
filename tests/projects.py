"""Running project.yml as `spacy project run` does, but without a new process for each step."""

import runpy
import shlex
import sys
from pathlib import Path
from unittest import mock

from weasel.cli.run import project_run

ROOT = Path(__file__).parent.parent


def run_project(command, **variables):
    overrides = {f"vars.{name}": value for name, value in variables.items()}
    with mock.patch("weasel.cli.run.run_command", _run_module):
        project_run(Path.cwd(), command, overrides=overrides)


def _run_module(command, capture):
    _, flag, module, *arguments = shlex.split(command) if isinstance(command, str) else command
    assert flag == "-m"
    with mock.patch.object(sys, "argv", [module, *arguments]):
        try:
            runpy.run_module(module, run_name="__main__")
        except SystemExit as stop:
            if stop.code:
                raise
