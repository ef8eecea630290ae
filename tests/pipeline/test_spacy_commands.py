"""What spaCy's own pipelines can do: resume training, and the `spacy` commands."""

from pathlib import Path

import pytest
import spacy
import torch
from spacy.cli.debug_data import debug_data
from spacy.cli.evaluate import evaluate
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_c2r.discourse import Document
from spacy_c2r.pipeline.assembly import DEFAULT_ENCODERS
from spacy_c2r.pipeline.storage import to_doc
from spacy_c2r.training.stages import make_remove_stage_check
from tests import tiny

HEADS = ["edu_segmenter", "ndp_profiler", "rst_parser"]
READER = {"@readers": "spacy_c2r.Corpus.v1", "path": "${paths.train}"}


def write_docs(path, documents):
    blank = spacy.blank("en")
    DocBin(docs=[to_doc(blank, d) for d in documents], store_user_data=True).to_disk(path)
    return path


@pytest.fixture
def docs(tmp_path):
    return write_docs(tmp_path / "gold.spacy", tiny.corpus())


def assert_learns(nlp):
    nlp.resume_training()
    head = nlp.get_pipe("edu_segmenter").head
    before = [weight.clone() for weight in head.parameters()]
    losses = nlp.update(tiny.examples(nlp)[:1])
    assert losses["edu_segmenter"] > 0 and losses["rst_parser"] > 0
    assert not all(map(torch.equal, before, head.parameters(), strict=True))


def test_a_pipeline_trained_on_a_schedule_resumes(nlp, tmp_path):
    schedule = {"@schedules": "warmup_linear.v1", "initial_rate": 0.1, "warmup_steps": 50}
    schedule["total_steps"] = "${training.max_steps}"
    nlp.config["training"]["optimizer"]["learn_rate"] = schedule
    nlp.config.is_interpolated = False
    make_remove_stage_check()(nlp).to_disk(tmp_path)
    assert_learns(spacy.load(tmp_path))


def test_a_config_with_no_corpus_builds_a_pipeline(nlp):
    config = nlp.config.copy()
    config["corpora"]["train"] = READER | {"path": None}
    assert type(nlp).from_config(config).pipe_names == nlp.pipe_names


def test_debug_data_takes_a_treebank_for_a_frozen_profiler(nlp, tmp_path, capsys):
    treebank = write_docs(tmp_path / "trees.spacy", [Document(d.tree) for d in tiny.corpus(100)])
    nlp.config["training"]["frozen_components"] = ["ndp_profiler"]
    nlp.config.to_disk(config := tmp_path / "config.cfg")
    paths = {"paths.train": str(treebank), "paths.dev": str(treebank)}
    debug_data(config, config_overrides=paths, silent=False)
    assert "100 training docs" in capsys.readouterr().out


def test_evaluate_prints_the_discourse_scores(tiny_pipeline, docs, capsys):
    scores = evaluate(str(tiny_pipeline), docs, silent=False)
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    for name in ("EDU", "RST span", "RST full", "main_event"):
        assert f"{name} 100.00 100.00 100.00" in rows
    assert scores["rst_full"] == 1


def test_the_tables_of_other_components_are_left_to_them(nlp):
    examples = tiny.examples(nlp)
    examples[0].reference.spans["sc"], examples[0].reference.cats = [], {"ships": 1.0}
    assert not {"spans_sc_per_type", "cats_f_per_type"} & set(nlp.evaluate(examples))


def test_a_config_from_init_config_trains(tiny_encoder, docs, tmp_path, monkeypatch):
    monkeypatch.setitem(DEFAULT_ENCODERS, "en", tiny.transformer_config(tiny_encoder)["model"])
    init_config(lang="en", pipeline=HEADS).to_disk(config := tmp_path / "config.cfg")
    overrides = {"paths.train": str(docs), "paths.dev": str(docs), "training.max_steps": 2}
    train(config, tmp_path, overrides=overrides)
    nlp = spacy.load(Path(tmp_path, "model-last"))
    assert nlp.pipe_names == ["transformer", *HEADS, "doc_cleaner"]
    assert nlp(tiny.TEXT)._.rst.root.text == tiny.TEXT
