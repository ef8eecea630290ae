"""From a user's own treebank to corpus splits and the configs that train on them."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import Any

import spacy
from spacy.util import get_lang_class, load_config
from thinc.api import Config

from ..discourse import Document
from ..discourse.transforms import binarize
from ..encoder.checkpoint import spread_layers
from ..encoder.hub import commit
from .corpus import read_documents
from .gum import SPLITS

# A step takes about this many EDUs, however long the treebank's documents are.
_BATCH_EDUS = 64
_MIN_STEPS = 40


def split_treebank(folder: Path) -> dict[str, list[Document]]:
    """Use its train, dev and test folders if it has them, or else a fixed random 80:10:10."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is no folder: pass --vars.treebank FOLDER")
    documents = [replace(d, tree=binarize(d.tree)) for d in read_documents(folder)]
    _check(documents)
    if all((folder / split).is_dir() for split in SPLITS):
        splits = {s: [d for d in documents if str(d.id).startswith(f"{s}/")] for s in SPLITS}
        if stray := [str(d.id) for d in documents if str(d.id).split("/")[0] not in SPLITS]:
            raise ValueError(f"{folder} has files outside train, dev and test: {', '.join(stray)}")
    else:
        random.Random(0).shuffle(documents)
        tenth = max(1, len(documents) // 10)
        parts = documents[2 * tenth :], documents[:tenth], documents[tenth : 2 * tenth]
        splits = dict(zip(SPLITS, parts, strict=True))
    for split, members in splits.items():
        if not any(document.tree.branches for document in members):
            raise ValueError(f"{folder} has too few documents with trees: {split} would get none")
    return splits


def _check(documents: Sequence[Document]) -> None:
    counts = Counter(str(document.id) for document in documents)
    problems = [
        f"{name}: is there in {count} formats, so it could be both trained and tested on"
        for name, count in counts.items()
        if count > 1
    ]
    problems += [f"{document.id}: has no EDUs" for document in documents if not document.tree.edus]
    if problems:
        raise ValueError("\n".join(["The treebank cannot be used:", *problems]))


def write_configs(
    train: Sequence[Document],
    corpus: Path,
    training: Path,
    encoder: str,
    start_from: str | None,
    content: bool,
    epochs: int,
    adapt_epochs: int,
) -> None:
    """Adapt the project's configs. The pipeline's name, that of `training`, gives its language."""
    language, _, rest = training.name.partition("_")
    if not (rest and training.name.isidentifier()):
        raise ValueError(f"a name is a language code and more, like de_pcc, not {training.name!r}")
    try:
        get_lang_class(language)
    except ImportError:
        raise ValueError(f"spaCy has no language {language!r}, which starts the name") from None
    if adapt_epochs and start_from:
        raise ValueError("adapting starts from a pretrained encoder: leave out start_from")
    trained = spacy.load(start_from).config["components"] if start_from else None
    segmenter, parser = (load_config(f"configs/{name}.cfg") for name in ("segmenter", "c2rnet"))
    size = max(1, _BATCH_EDUS * len(train) // sum(len(d.tree.edus) for d in train))
    steps = max(_MIN_STEPS, epochs * ceil(len(train) / size))
    for config, head in ((segmenter, "edu_segmenter"), (parser, "rst_parser")):
        components = config["components"]
        if trained:
            components.update({name: trained[name] for name in ("transformer", head)})
        else:
            revision = commit(encoder, "main")
            settings = {"name": encoder, "revision": revision, "layers": spread_layers(encoder)}
            components["transformer"]["model"].update(settings)
        config["nlp"]["lang"] = language
        config["paths"].update({split: str(corpus / f"{split}.jsonl") for split in SPLITS[:2]})
        config["paths"]["start_from"] = start_from
        config["paths"]["adapted"] = (
            str(training / "adapt" / "model-last") if adapt_epochs else None
        )
        config["training"].update(max_steps=steps, eval_frequency=steps // 4)
        config["training"]["max_steps"] -= steps % 4
        config["training"]["batcher"]["size"] = size
        config["training"]["optimizer"]["learn_rate"]["warmup_steps"] = steps // 20

    parser["paths"].update(
        segmenter=str(training / "segmenter" / "model-best"), profiler=start_from
    )
    del parser["components"]["stage_check"]["stages"]["profiler"]
    if not (trained and content and "ndp_profiler" in trained):
        _remove_content(parser)
        parser["training"]["frozen_components"].remove("ndp_profiler")
    training.mkdir(parents=True, exist_ok=True)
    if adapt_epochs:
        adapt = _adapt_config(segmenter, ceil(adapt_epochs * len(train) / size), size)
        adapt.to_disk(training / "adapt.cfg", interpolate=False)
    Config(segmenter).to_disk(training / "segmenter.cfg", interpolate=False)
    Config(parser).to_disk(training / "parser.cfg", interpolate=False)


def _adapt_config(stage: Config, steps: int, batch_size: int) -> Config:
    """For the same language, corpus and encoder as a later stage."""
    config = load_config("configs/adapt.cfg")
    _remove_content(config)
    config["nlp"]["lang"] = stage["nlp"]["lang"]
    config["components"]["transformer"] = stage["components"]["transformer"]
    config["paths"].update(
        {s: stage["paths"][s] for s in SPLITS[:2]}, news_train=None, news_dev=None
    )
    phase = {"steps": steps, "mix": {"trees": 1}}
    config["joint"].update(phases=[phase], batch_size=batch_size, damage=0.0)
    return config


def _remove_content(config: Any) -> None:
    config["nlp"]["pipeline"].remove("ndp_profiler")
    del config["components"]["ndp_profiler"]
    config["components"]["rst_parser"]["model"]["content"] = None
