"""Training each variant and parsing the test set with it, unless that is done already."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic

from spacy.language import Language
from spacy.util import dict_to_dot, load_config
from thinc.api import Config

from ..encoder.hub import commit
from ..formats import record
from ..training.callbacks import make_resumable
from ..training.corpus import read_documents
from ..training.evaluation import predict
from .loop import Stopping, best_epoch, check_settings, fit
from .preparing import fill_cache, prepare
from .probe import content_scores, probe
from .results import PARSES, Settings, check_same, read_result, write_result

CONFIGS = Path("configs", "paper")
_NEWS_TEST = Path("corpus", "news_discourse", "test.jsonl")
_SNAPSHOT = "unfinished.safetensors"
_MILESTONES = [
    f"components.rst_parser.model.{key}" for key in ("content.frozen_epochs", "oracle_from_epoch")
]


@dataclass(frozen=True)
class Experiment:
    """`overrides` apply to the profiler and the parsers, and `parser_overrides` to the parsers.

    `encoders` has a NAME or NAME@REVISION for each component that is not to keep its config's.
    A run writes only in its own folder, so several processes can train at once.
    """

    folder: Path
    corpus: Path
    epochs: int | None
    encoders: dict[str, str]
    overrides: Settings
    parser_overrides: Settings
    stopping: Stopping

    @property
    def runs_folder(self) -> Path:
        return self.folder / self.corpus.name

    def encode(self, variants: Iterable[str]) -> None:
        """Fill the vector cache with what these variants read of the treebank."""
        configs = (self._parser_config(variant, 0) for variant in variants)
        for component, config in {c: each for each in configs for c in _encoders(each)}.items():
            fill_cache(config, component, self.corpus / "test.jsonl")

    def train_profiler(self) -> None:
        """Every run with a content branch starts from this one."""
        self._train(
            self._config("profiler", self.overrides),
            self.folder / "profiler",
            Stopping(),
            lambda nlp: {"probe": content_scores(nlp, read_documents(_NEWS_TEST))},
        )

    def train_parser(self, variant: str, seed: int) -> None:
        folder, config = self.runs_folder / f"{variant}-{seed}", self._parser_config(variant, seed)
        if needs_profiler(variant) and not read_result(self.folder / "profiler"):
            raise ValueError(f"{variant} starts from the profiler: run `--only profiler` first")

        def test(nlp: Language) -> Settings:
            pairs = predict(nlp, read_documents(self.corpus / "test.jsonl"), ["edus", "sentences"])
            lines = (record.dumps(replace(parsed, extra={})) for _, parsed in pairs)
            (folder / PARSES).write_text("".join(lines), encoding="utf-8")
            return {"probe": probe(nlp, read_documents(_NEWS_TEST))}

        self._train(config, folder, self.stopping, test)

    def _parser_config(self, variant: str, seed: int) -> Config:
        own = dict_to_dot(load_config(CONFIGS / f"{variant}.cfg"))
        overrides: Settings = {
            "system.seed": seed,
            "paths.train": str(self.corpus / "train.jsonl"),
            "paths.dev": str(self.corpus / "dev.jsonl"),
        }
        if self.epochs:
            share = self.epochs / own["training.max_epochs"]
            overrides |= {key: round(share * own[key]) for key in _MILESTONES if key in own}
            overrides["training.max_epochs"] = self.epochs
        if needs_profiler(variant):
            overrides["paths.profiler"] = str(self.folder / "profiler" / "model-best")
        return self._config(variant, overrides | self.overrides | self.parser_overrides)

    def _config(self, name: str, overrides: Settings) -> Config:
        path = CONFIGS / f"{name}.cfg"
        own = load_config(path)
        for component in self.encoders.keys() & _encoders(own):
            encoder, _, revision = self.encoders[component].partition("@")
            model = own["components"][component]["model"]
            revision = revision or (model["revision"] if encoder == model["name"] else "main")
            chosen = {"name": encoder, "revision": commit(encoder, revision)}
            keys = {f"components.{component}.model.{key}": value for key, value in chosen.items()}
            overrides = keys | overrides
        return load_config(path, overrides)

    def _train(
        self, config: Config, folder: Path, stopping: Stopping, test: Callable[[Language], Settings]
    ) -> None:
        started, settings = monotonic(), _settings(config)
        check_settings(settings)
        if result := read_result(folder):
            check_same(folder, result["settings"], settings)
            print(f"{folder} is finished already.")
            return
        nlp, network, pairs, score = prepare(config)
        curve = fit(
            network,
            pairs,
            score,
            settings,
            folder / _SNAPSHOT,
            lambda curve: stopping.is_due(curve, monotonic() - started),
        )
        make_resumable(nlp)
        nlp.to_disk(folder / "model-best")
        course = {"epochs": len(curve), "best_epoch": best_epoch(curve), "dev_curve": curve}
        write_result(folder, test(nlp) | course | {"settings": settings})
        if len(curve) == settings["training.max_epochs"]:
            (folder / _SNAPSHOT).unlink()
        print(f"{folder} is finished: epoch {best_epoch(curve)} of {len(curve)} was the best.")


def needs_profiler(variant: str) -> bool:
    return "profiler" in load_config(CONFIGS / f"{variant}.cfg")["paths"]


def _encoders(config: Config) -> list[str]:
    return [name for name in config["nlp"]["pipeline"] if name.endswith("transformer")]


def _settings(config: Config) -> Settings:
    """All that decides a run's outcome."""
    settings = dict_to_dot(config.interpolate())
    del settings["paths.cache"], settings["initialize.before_init.folder"]
    return settings | {f"{s} corpus": _digest(settings[f"paths.{s}"]) for s in ("train", "dev")}


def _digest(path: str) -> str:
    """Of what training reads, so that converting a corpus again does not void its runs."""
    lines = (record.dumps(replace(document, extra={})) for document in read_documents(path))
    return hashlib.sha256("".join(lines).encode()).hexdigest()
