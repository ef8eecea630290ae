"""The `paper` workflow in miniature, with the real configs."""

import contextlib
import json
import shutil
from pathlib import Path
from unittest import mock

import pytest
import spacy
import torch
from spacy.util import dict_to_dot, load_config

from spacy_c2r.paper import runs
from spacy_c2r.training.__main__ import write_splits
from tests import tiny
from tests.paper.imitation import write_rst_dt
from tests.projects import ROOT, run_project

VARIANTS = ["baseline", "one_hot", "c2rnet", "two_encoders"]
RUNS = Path("training/paper/gum")
SMALL = " ".join(
    f"--components.rst_parser.model.{setting}"
    for layer, width in [("pooling", "width"), ("context", "width"), ("splitter", "split_width")]
    for setting in (f"{layer}.{width} 32", f"{layer}.dropout 0.0")
)


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "project.yml", folder)
    shutil.copytree(ROOT / "configs", folder / "configs")
    small = {"components.ndp_profiler.model.width": 16, "components.ndp_profiler.model.dropout": 0}
    profiler = folder / runs.CONFIGS / "profiler.cfg"
    load_config(profiler, small).to_disk(profiler, interpolate=False)
    for corpus in ("gum", "news_discourse"):
        splits = dict.fromkeys(["train", "dev", "test"], tiny.corpus())
        write_splits(splits.items(), folder / "corpus" / corpus)
    variables = {
        "paper_encoder": str(tiny_encoder),
        "paper_rst_encoder": str(tiny.save_encoder(folder / "bert", "bert")),
        "paper_seeds": 1,
        "paper_epochs": 45,
        "overrides": "--paths.cache cache --training.batcher.size 6 --training.max_steps 45 "
        "--training.eval_frequency 45 --training.optimizer.learn_rate 0.01 "
        "--training.optimizer.use_averages true",
        "paper_overrides": SMALL,
    }
    with contextlib.chdir(folder):
        run_project("paper-runs", **variables)
    return folder, variables


@pytest.fixture
def run_paper(project, tmp_path, monkeypatch):
    """Runs the workflow again, in a copy of the finished project."""
    folder, variables = project
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "project"))
    return lambda **changes: run_project("paper-runs", **variables | changes)


def report(folder, corpus="gum"):
    return json.loads(Path(folder, "metrics/paper", corpus, "scores.json").read_text())


def network(nlp, name):
    return nlp.get_pipe(name).head.network


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_overfits_saves_and_reloads(project, variant):
    # The workflow parses the test set with the pipeline that it loads from disk.
    assert report(project[0])["scores"]["all"]["by_seed"][variant]["original_full"] == [1]


def test_the_tables_the_probe_and_the_plot_are_written(project):
    folder, scores = project[0] / "metrics/paper/gum", report(project[0])
    assert list(scores["probe"]) == ["profiler", "c2rnet", "two_encoders"]
    assert scores["probe"]["profiler"] == [{"macro": 1, "micro": 1}]
    assert list(scores["scores"]["all"]["bootstrap"]) == VARIANTS[1:]
    assert "| one_hot | 1 | 100.0 |" in (folder / "tables.md").read_text(encoding="utf-8")
    assert (folder / "span_length.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("variant", "same"), [("c2rnet", False), ("one_hot", True)])
def test_only_the_parsers_copy_of_the_branch_learns(project, variant, same):
    trained = spacy.load(project[0] / "training/paper/profiler/model-best")
    nlp = spacy.load(project[0] / RUNS / f"{variant}-0/model-best")
    original = network(trained, "ndp_profiler").state_dict()

    def unchanged(module):
        return all(torch.equal(w, original[name]) for name, w in module.named_parameters())

    assert unchanged(network(nlp, "ndp_profiler"))
    assert unchanged(network(nlp, "rst_parser").content.profiler) == same


def test_the_probe_reads_the_parsers_branch(project):
    nlp = spacy.load(project[0] / RUNS / "c2rnet-0/model-best")
    for weight in network(nlp, "rst_parser").content.parameters():
        weight.data.zero_()
    assert runs.probe(nlp, tiny.corpus())["micro"] == pytest.approx(1 / 3)


def test_with_two_encoders_the_content_branch_keeps_the_profilers(project):
    nlp = spacy.load(project[0] / RUNS / "two_encoders-0/model-best")
    settings = nlp.get_pipe("rst_parser").cfg
    assert [settings["content_encoder"], settings["encoder"]] == [
        nlp.get_pipe(name).model.attrs["encoder"].signature
        for name in ("transformer", "rst_transformer")
    ]
    assert settings["content_encoder"] != settings["encoder"]


def test_a_short_run_thaws_at_the_same_fraction(project):
    nlp = spacy.load(project[0] / RUNS / "c2rnet-0/model-best")
    count_epochs = spacy.registry.resolve({"c": nlp.config["training"]["before_update"]})["c"]
    learning = []
    for step in range(45):
        count_epochs(nlp, {"step": step, "epoch": step})
        learning.append(next(network(nlp, "rst_parser").content.parameters()).requires_grad)
    assert learning.index(True) == 45 * 40 / 150


def test_only_an_unfinished_run_is_trained_again(run_paper):
    before = report(".")
    (RUNS / "c2rnet-0/result.json").unlink()
    with mock.patch.object(runs, "train", wraps=runs.train) as train:
        run_paper()
    assert [call.args[1] for call in train.call_args_list] == [RUNS / "c2rnet-0"]
    assert report(".") == before


def test_rst_dt_by_a_variable(run_paper, tmp_path):
    folder, dev_list = write_rst_dt(tmp_path / "ldc")
    run_paper(rst_dt=str(folder), rst_dt_dev=str(dev_list), paper_variants="c2rnet")
    [scores] = report(".", "rst_dt")["scores"].values()
    assert (scores["documents"], scores["by_seed"]["c2rnet"]["original_full"]) == (1, [1])


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"paper_overrides": f"{SMALL} --training.optimizer.eps 0.1"}, "(training.optimizer.eps)"),
        ({"paper_variants": "two_hot"}, "no variant 'two_hot', only: baseline"),
        ({"paper_variants": "baseline:0"}, "baseline needs 1 or more seeds"),
        ({"paper_epochs": 0}, "epochs must be 1 or more"),
        ({"rst_dt": "nowhere"}, "nowhere is not RST-DT"),
    ],
)
def test_bad_variables_are_refused(run_paper, capsys, changes, problem):
    with pytest.raises(SystemExit):
        run_paper(**changes)
    assert problem in capsys.readouterr().err


@pytest.mark.parametrize("variant", VARIANTS[1:])
def test_a_variant_differs_from_the_baseline_only_in_its_content(variant):
    baseline, other = (
        dict_to_dot(load_config(ROOT / runs.CONFIGS / f"{name}.cfg"))
        for name in ("baseline", variant)
    )
    allowed = ("content", "profiler", "ndp_", "rst_transformer", "pipeline", "_components")
    changed = [key for key in baseline | other if baseline.get(key) != other.get(key)]
    assert [key for key in changed if not any(word in key for word in allowed)] == []
