"""Training each variant and parsing the test set with it, unless that is done already."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import spacy
from spacy.cli.train import train
from spacy.language import Language
from spacy.util import dict_to_dot, load_config

from ..discourse import Document
from ..encoder.hub import commit
from ..formats import record
from ..training.callbacks import use_cache
from ..training.corpus import read_documents
from ..training.evaluation import predict
from .probe import content_scores, probe

CONFIGS = Path("configs", "paper")
_NEWS_TEST = Path("corpus", "news_discourse", "test.jsonl")
_RESULT, _PARSES = "result.json", "test.jsonl"
Settings = dict[str, Any]


class Run(NamedTuple):
    variant: str
    seed: int
    parses: list[Document]
    result: Mapping[str, Any]


@dataclass(frozen=True)
class Experiment:
    """`overrides` apply to the profiler and the parsers, and `parser_overrides` to the parsers."""

    folder: Path
    corpus: Path
    epochs: int
    encoder: str
    rst_encoder: str
    overrides: Settings
    parser_overrides: Settings
    gpu_id: int

    def profiler(self) -> Settings:
        """The profiler's result. Every run with a content branch starts from this one."""
        overrides = _encoder("transformer", self.encoder) | self.overrides
        return self._result(
            "profiler",
            self.folder / "profiler",
            overrides,
            lambda nlp: {"probe": content_scores(nlp, read_documents(_NEWS_TEST))},
        )

    def runs(self, seeds: Mapping[str, int]) -> Iterator[Run]:
        """Seed by seed, so that an unfinished experiment still compares every variant."""
        for seed in range(max(seeds.values())):
            yield from (self._run(name, seed) for name, count in seeds.items() if seed < count)

    def _run(self, variant: str, seed: int) -> Run:
        folder = self.folder / self.corpus.name / f"{variant}-{seed}"

        def test(nlp: Language) -> Settings:
            pairs = predict(nlp, read_documents(self.corpus / "test.jsonl"), ["edus", "sentences"])
            lines = (record.dumps(replace(parsed, extra={})) for _, parsed in pairs)
            (folder / _PARSES).write_text("".join(lines), encoding="utf-8")
            return {"probe": probe(nlp, read_documents(_NEWS_TEST))}

        result = self._result(variant, folder, self._parser_overrides(variant, seed), test)
        return Run(variant, seed, read_documents(folder / _PARSES), result)

    def _parser_overrides(self, variant: str, seed: int) -> Settings:
        given = self.overrides | self.parser_overrides
        config = load_config(CONFIGS / f"{variant}.cfg")
        batch_size = given.get("training.batcher.size", config["training"]["batcher"]["size"])
        epoch_steps = ceil(len(read_documents(self.corpus / "train.jsonl")) / batch_size)
        steps = given.get("training.max_steps") or epoch_steps * self.epochs
        overrides = _encoder("transformer", self.encoder) | {
            "system.seed": seed,
            "paths.train": str(self.corpus / "train.jsonl"),
            "paths.dev": str(self.corpus / "dev.jsonl"),
            # In steps, since spaCy would not score the last of a number of epochs.
            "training.max_epochs": 0,
            "training.max_steps": steps,
            "training.eval_frequency": epoch_steps,
            "training.before_update.steps_per_epoch": steps / config["training"]["max_epochs"],
        }
        if "profiler" in config["paths"]:
            overrides["paths.profiler"] = str(self.folder / "profiler" / "model-best")
        if "rst_transformer" in config["components"]:
            overrides |= _encoder("rst_transformer", self.rst_encoder)
        return overrides | given

    def _result(
        self, name: str, folder: Path, overrides: Settings, test: Callable[[Language], Settings]
    ) -> Settings:
        """Train and test the config of this name. The result's file marks the run as finished."""
        path, config = folder / _RESULT, CONFIGS / f"{name}.cfg"
        settings = dict_to_dot(load_config(config, overrides, interpolate=True))
        cache = settings.pop("paths.cache")
        del settings["initialize.before_init.folder"]
        for split in ("train", "dev"):
            settings[f"{split} corpus"] = _digest(settings[f"paths.{split}"])
        if path.exists():
            result = json.loads(path.read_text())
            _check_same(folder, result["settings"], settings)
            print(f"{folder} is finished already.")
            return result
        started = process_time()
        train(config, folder, use_gpu=self.gpu_id, overrides=overrides)
        nlp = spacy.load(folder / "model-best")
        use_cache(nlp, cache)
        result = test(nlp) | {"dev": nlp.meta["performance"], "settings": settings}
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps(result | {"cpu_seconds": process_time() - started}, indent=2))
        return json.loads(draft.replace(path).read_text())


def _encoder(component: str, encoder: str) -> Settings:
    name, _, revision = encoder.partition("@")
    model = f"components.{component}.model"
    return {f"{model}.name": name, f"{model}.revision": commit(name, revision or "main")}


def _digest(path: str) -> str:
    """Of what training reads, so that converting a corpus again does not void its runs."""
    lines = (record.dumps(replace(document, extra={})) for document in read_documents(path))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _check_same(folder: Path, old: Settings, new: Settings) -> None:
    if changed := sorted(key for key in old | new if old.get(key) != new.get(key)):
        raise ValueError(
            f"{folder} was trained with other settings ({', '.join(changed)}). Restore them, "
            "delete that folder, or start another experiment with --vars.paper_name NAME."
        )
