"""The `paper` workflow in miniature, with the real configs."""

import contextlib
import json
import runpy
import shlex
import shutil
from pathlib import Path
from unittest import mock

import pytest
import spacy
import torch
from spacy.cli.train import train
from spacy.util import dict_to_dot, load_config

from spacy_c2r.paper import loop, runs
from spacy_c2r.paper.results import read_result
from spacy_c2r.training.__main__ import write_splits
from spacy_c2r.training.evaluation import evaluate
from tests import tiny
from tests.paper.imitation import write_rst_dt
from tests.projects import ROOT, run_project

# Importing it would make runpy warn when the workflow runs it.
main = runpy.run_module("spacy_c2r.paper.__main__")["main"]
VARIANTS = ["baseline", "one_hot", "c2rnet", "roberta_baseline", "two_encoders"]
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
        "paper_variants": " ".join(VARIANTS),
        "paper_seeds": 1,
        "paper_epochs": 30,
        "overrides": "--paths.cache cache --training.batcher.size 6 --training.max_epochs 30 "
        "--training.optimizer.learn_rate 0.02",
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


@pytest.fixture
def run_step(project, run_paper):
    """Runs one step by itself, in a copy of the finished project."""
    variables = project[1]
    arguments = ["paper", "--epochs", "30", "--overrides", variables["overrides"]]
    arguments += ["--parser-overrides", SMALL, "--encoder", variables["paper_encoder"]]
    arguments += ["--rst-encoder", variables["paper_rst_encoder"]]
    return lambda step: main([*arguments, "--only", *shlex.split(step)])


def report(folder, corpus="gum"):
    return json.loads(Path(folder, "metrics/paper", corpus, "scores.json").read_text())


def network(nlp, name):
    return nlp.get_pipe(name).head.network


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_overfits_saves_and_reloads(project, variant):
    nlp = spacy.load(project[0] / RUNS / f"{variant}-0/model-best", exclude=["ndp_profiler"])
    assert evaluate(nlp, tiny.corpus())["gold_edus"]["f1"] == 1
    assert report(project[0])["scores"]["all"]["by_seed"][variant]["original_full"] == [1]


def test_the_tables_the_probe_and_the_plot_are_written(project):
    folder, scores = project[0] / "metrics/paper/gum", report(project[0])
    assert list(scores["probe"]) == ["profiler", "c2rnet", "two_encoders"]
    assert scores["probe"]["profiler"] == [{"macro": 1, "micro": 1}]
    assert list(scores["scores"]["all"]["bootstrap"]) == ["one_hot", "c2rnet", "two_encoders"]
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


def test_a_short_run_thaws_and_explores_at_the_same_fractions(project):
    model = load_config(project[0] / RUNS / "c2rnet-0/model-best/config.cfg")["components"]
    model = model["rst_parser"]["model"]
    assert (model["content"]["frozen_epochs"], model["oracle_from_epoch"]) == (8, 10)


def test_a_killed_run_continues_as_if_unbroken(run_step, monkeypatch):
    folder = RUNS / "c2rnet-0"
    weights = folder / "model-best/rst_parser/model.safetensors"
    unbroken = read_result(folder), weights.read_bytes()
    shutil.rmtree(folder)
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_SNAPSHOTS", 0)
    with mock.patch.object(loop.Stopping, "is_due", side_effect=[False] * 12 + [KeyboardInterrupt]):
        assert run_step("train --seeds 1") == 130
    with mock.patch.object(loop, "_train_epoch", wraps=loop._train_epoch) as epochs:
        assert run_step("train --seeds 1") == 0
    assert epochs.call_count == 30 - 12
    assert (read_result(folder), weights.read_bytes()) == unbroken
    assert not (folder / "unfinished.safetensors").exists()


def test_a_stopped_run_keeps_its_best_epoch_and_can_go_on(run_step):
    folder, step = RUNS / "baseline-1", "train --variants baseline --seed 1"
    with mock.patch("spacy_c2r.paper.preparing._full") as measure:
        measure.return_value.side_effect = [0.1, 0.3, 0.2]
        run_step(f"{step} --stop-after 2")
        second = (folder / "model-best/rst_parser/model.safetensors").read_bytes()
        (folder / "result.json").unlink()
        run_step(f"{step} --patience 1 --min-epochs 1")
    result = read_result(folder)
    assert (result["epochs"], result["best_epoch"], result["dev_curve"]) == (3, 2, [0.1, 0.3, 0.2])
    assert (folder / "model-best/rst_parser/model.safetensors").read_bytes() == second


def test_the_dev_curve_is_the_scorers_full_and_a_time_limit_ends_it(run_step):
    run_step("train --variants baseline --seed 1 --time-limit 0")
    nlp = spacy.load(RUNS / "baseline-1/model-best")
    [score] = read_result(RUNS / "baseline-1")["dev_curve"]
    assert 0 < score == evaluate(nlp, tiny.corpus())["gold_edus"]["f1"] < 1


def test_after_encoding_and_the_profiler_a_run_needs_only_the_cache(run_step):
    for folder in ("cache", "training"):
        shutil.rmtree(folder)
    assert run_step("train --variants c2rnet") == 1
    assert run_step("encode profiler") == 0
    with mock.patch("spacy_c2r.encoder.frozen.FrozenEncoder._encode", side_effect=AssertionError):
        assert run_step("train --variants two_encoders --seed 0 --stop-after 1") == 0


def test_the_report_needs_only_results_and_parses(run_paper, capsys):
    before = report(".")
    for folder in ["cache", "metrics", *Path("training").rglob("model-best")]:
        shutil.rmtree(folder)
    assert main(["paper", "--only", "report"]) == 0
    assert report(".") == before
    assert "c2rnet-2 is not finished" in capsys.readouterr().out


def test_the_report_refuses_runs_with_other_settings(run_step, capsys):
    run_step("train --variants baseline --seed 1 --stop-after 1 --epochs 3")
    assert run_step("report") == 1
    assert "oracle_from_epoch" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["profiler", *VARIANTS])
def test_each_config_trains_alone(project, run_paper, name):
    settings = read_result(
        Path("training/paper/profiler") if name == "profiler" else RUNS / f"{name}-0"
    )
    kept = {k: v for k, v in settings["settings"].items() if k.endswith(("model.name", "width"))}
    overrides = kept | {"paths.cache": "cache", "training.max_steps": 1}
    train(runs.CONFIGS / f"{name}.cfg", "alone", overrides=overrides)
    assert Path("alone/model-best/config.cfg").is_file()


def test_rst_dt_by_a_variable(run_paper, tmp_path):
    folder, dev_list = write_rst_dt(tmp_path / "ldc")
    run_paper(rst_dt=str(folder), rst_dt_dev=str(dev_list), paper_variants="c2rnet")
    [scores] = report(".", "rst_dt")["scores"].values()
    assert (scores["documents"], scores["by_seed"]["c2rnet"]["original_full"]) == (1, [1])


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"paper_overrides": f"{SMALL} --training.optimizer.eps 0.1"}, "(training.optimizer.eps)"),
        ({"paper_overrides": "--training.optimizer.L2 0.1"}, "cannot follow training.optimizer.L2"),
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
    changed = [key for key in changed if variant != "roberta_baseline" or ".transformer" not in key]
    assert [key for key in changed if not any(word in key for word in allowed)] == []
