"""What a finished run leaves for the tables: its result and its parses of the test set."""

import json
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from ..discourse import Document
from ..training.corpus import read_documents

RESULT, PARSES = "result.json", "test.jsonl"
# The endings of the settings in which one experiment's runs differ.
_VARYING = (".seed", ".pipeline", "_components", ".content.@layers")
Settings = dict[str, Any]


class Run(NamedTuple):
    variant: str
    seed: int
    parses: list[Document]
    result: Mapping[str, Any]


def read_result(folder: Path) -> Settings | None:
    """None until the run is finished."""
    path = folder / RESULT
    return json.loads(path.read_text()) if path.exists() else None


def write_result(folder: Path, result: Settings) -> None:
    draft = folder / "result.draft"
    draft.write_text(json.dumps(result, indent=2) + "\n")
    draft.replace(folder / RESULT)


def read_runs(folder: Path, wanted: Iterable[tuple[str, int]]) -> list[Run]:
    """Those of these variants and seeds that are finished."""
    runs = []
    for variant, seed in wanted:
        own = folder / f"{variant}-{seed}"
        if result := read_result(own):
            runs.append(Run(variant, seed, read_documents(own / PARSES), result))
        else:
            print(f"{own} is not finished, so the tables leave it out.")
    if not runs:
        raise ValueError(f"{folder} has no finished run")
    for first, second in combinations(runs, 2):
        shared = first.result["settings"].keys() & second.result["settings"].keys()
        check_same(
            folder / f"{second.variant}-{second.seed}",
            *(
                {key: run.result["settings"][key] for key in shared if not key.endswith(_VARYING)}
                for run in (first, second)
            ),
        )
    return runs


def check_same(folder: Path, old: Settings, new: Settings) -> None:
    if changed := sorted(key for key in old | new if old.get(key) != new.get(key)):
        raise ValueError(
            f"{folder} was trained with other settings ({', '.join(changed)}). Restore them, "
            "delete that folder, or start another experiment with --vars.paper_name NAME."
        )
