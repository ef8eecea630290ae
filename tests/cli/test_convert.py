import json
import os
import subprocess
import sys

import pytest

from spacy_c2r.cli import main
from spacy_c2r.cli.outputs import OUTPUTS
from spacy_c2r.formats import load, rs3
from tests.trees import nn, ns

TREE = ns("purpose-goal", nn("joint-list", "Rents rose,", "cafés shut,", "we left"), "to save 🙂")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.rs3").write_text(rs3.dumps(TREE), encoding="utf-8")
    return tmp_path / "in/a.rs3"


def convert(*args):
    return main(["convert", *map(str, args)])


def test_prints_the_tree_by_default(source, capsys):
    assert convert(source) == 0
    assert capsys.readouterr() == (f"# a\n{TREE}\n\n", "")


def test_a_folder_goes_on_past_a_bad_file(source, tmp_path, capsys):
    source.with_name("0.rs3").write_text("<rst>")
    source.with_name("README.txt").write_text("About this corpus.")
    assert convert(source.parent, "--output", tmp_path / "out", "--format", "dis") == 1
    assert [load(path).tree for path in (tmp_path / "out").iterdir()] == [TREE]
    errors = capsys.readouterr().err
    assert "0.rs3: not well-formed" in errors and "README.txt" in errors and "1 of 2" in errors


def test_shape_and_labels_change_only_on_request(source, tmp_path):
    convert(source, "--binarize", "--coarse", "-o", tmp_path / "binary.rs3")
    binary = load(tmp_path / "binary.rs3")
    assert [node.relation for node in binary.tree.nodes] == ["purpose", "joint", "joint"]
    assert binary.relations == {("purpose", False), ("joint", True)}
    convert(tmp_path / "binary.rs3", "--flatten", "-o", tmp_path / "flat.json")
    assert load(tmp_path / "flat.json").tree.root.children[0].branch.splits == (1, 2)


def test_says_what_the_target_cannot_carry(source, tmp_path, capsys):
    assert convert(source, "-o", tmp_path / "a.txt") == 0
    assert load(tmp_path / "a.txt", "edus").tree.edu_texts == TREE.edu_texts
    assert "relations (1 document)" in capsys.readouterr().err


@pytest.mark.parametrize(("output", "message"), [("a.rs3", "is an input"), ("a.pdf", "'pdf'")])
def test_refuses_a_bad_output(source, capsys, output, message):
    assert convert(source, "-o", source.with_name(output)) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("format", [name for name in OUTPUTS if not OUTPUTS[name].packer])
def test_every_output_accepts_one_edu_and_none(tmp_path, format):
    records = [{"text": "Done.", "edus": [{"start": 0, "end": 5}]}, {"text": ""}, {"text": " \n"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert convert(tmp_path / "in.jsonl", "-o", tmp_path / "out", "-f", format) == 0
    assert len(list((tmp_path / "out").iterdir())) == 3
    assert "Done." in (tmp_path / f"out/1.{format}").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["--help", "convert {0}", "compare {0} {0}"])
def test_runs_in_the_c_locale_without_spacy_or_torch(source, command):
    arguments = [part.format(source) for part in command.split()]
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "spacy_c2r", *arguments],
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "spacy_c2r.cli" in imported and not imported & {"spacy", "thinc", "torch"}
    assert ("🙂" in result.stdout) == command.startswith("convert")
