import gzip
import json
import shutil
import signal

import pytest

from spacy_c2r.cli import main
from spacy_c2r.cli.outputs import INPUTS
from spacy_c2r.collection.batches import BatchParser
from spacy_c2r.formats import Inputs
from tests import files

from .runs import TEXTS, collection, parse, records, running, write_lines


@pytest.fixture
def finished(tiny_pipeline, tmp_path):
    source, output = collection(tmp_path / "in.jsonl", 6), tmp_path / "out.jsonl"
    assert parse(tiny_pipeline, source, "-o", output) == 1
    return source, output


@pytest.fixture
def parsed_ids(monkeypatch):
    ids, call = [], BatchParser.__call__

    def noting(self, batch):
        ids.extend(item.id for item in batch)
        return call(self, batch)

    monkeypatch.setattr(BatchParser, "__call__", noting)
    return ids


@pytest.fixture
def interrupted(monkeypatch):
    """Runs `c2r parse`, with Ctrl-C after two documents."""
    call = BatchParser.__call__

    def run(*arguments):
        calls = iter([call, call])

        def interrupting(self, batch):
            if not (parse_batch := next(calls, None)):
                raise KeyboardInterrupt
            return parse_batch(self, batch)

        with monkeypatch.context() as patch:
            patch.setattr(BatchParser, "__call__", interrupting)
            assert parse(*arguments, "--batch-words", 1) == 130

    return run


def test_a_killed_run_continues(tiny_pipeline, tmp_path, capsys):
    source, output = collection(tmp_path / "in.jsonl", 200), tmp_path / "out.jsonl"
    with running(tiny_pipeline, source, output, "--batch-words", 10) as process:
        process.suspend()
        assert parse(tiny_pipeline, source, "-o", output, "--overwrite") == 1
        assert "another run is writing" in capsys.readouterr().err
        process.send_signal(signal.SIGKILL)
    before = output.read_bytes()
    assert before.count(b"\n") < 200
    assert parse(tiny_pipeline, source, "-o", output) == 1
    assert "1 of 200 documents failed" in capsys.readouterr().err
    parse(tiny_pipeline, source, "-o", tmp_path / "whole.jsonl")
    assert output.read_bytes().startswith(before)
    assert records(output) == records(tmp_path / "whole.jsonl")


@pytest.mark.parametrize("n_whole", [0, 3])
def test_a_torn_line_is_mended(tiny_pipeline, finished, parsed_ids, n_whole):
    source, output = finished
    expected, lines = records(output), output.read_bytes().splitlines(keepends=True)
    output.write_bytes(b"".join(lines[:n_whole]) + lines[n_whole][:-1])
    parse(tiny_pipeline, source, "-o", output)
    assert records(output) == expected and parsed_ids == list(range(n_whole + 1, 7))


def test_a_journal_that_a_power_cut_shortened_is_mended(tiny_pipeline, finished, parsed_ids):
    source, output = finished
    journal = output.with_name(".out.jsonl.c2r")
    whole = journal.read_bytes()
    journal.write_bytes(whole[:-40])
    parse(tiny_pipeline, source, "-o", output)
    assert journal.read_bytes() == whole and not parsed_ids


def test_input_that_has_grown_is_continued(tiny_pipeline, finished, parsed_ids):
    source, output = finished
    parse(tiny_pipeline, collection(source, 8), "-o", output)
    assert parsed_ids == [7, 8] and [r["id"] for r in records(output)] == list(range(1, 9))


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda source, _: replace_in(source, "snows", "rains"), "other input, from document 3"),
        (lambda source, _: replace_in(source, '"/5"', '"/9"'), "other input, from document 6"),
        (lambda source, _: collection(source, 4), "more documents than this input"),
        (lambda _, output: replace_in(output, '"id": 4', '"id": 9'), "line 4 of"),
        (lambda _, output: output.with_name(".out.jsonl.c2r").unlink(), "no journal"),
    ],
)
def test_a_mismatch_is_refused_until_overwrite(tiny_pipeline, finished, capsys, change, message):
    source, output = finished
    change(source, output)
    before = output.read_bytes()
    assert parse(tiny_pipeline, source, "-o", output) == 1
    assert message in capsys.readouterr().err and output.read_bytes() == before
    parse(tiny_pipeline, source, "-o", output, "--overwrite")
    assert [r["id"] for r in records(output)] == [*range(1, source.read_text().count("\n") + 1)]


def test_a_retrained_model_is_another_model(tiny_pipeline, finished, tmp_path, capsys):
    source, output = finished
    copy = shutil.copytree(tiny_pipeline, tmp_path / tiny_pipeline.name)
    parse(copy, source, "-o", output)
    assert "keeping the 6 documents" in capsys.readouterr().err
    parse(copy, source, "-o", output, "--segment-only")
    assert "another choice of --segment-only" in capsys.readouterr().err
    weights = copy / "rst_parser" / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + b"\1\2\3\4")
    parse(copy, source, "-o", output)
    assert "another model" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["out.jsonl", "trees"])
def test_an_output_inside_the_input_folder_is_not_read(tiny_pipeline, tmp_path, parsed_ids, name):
    for id_ in "ab":
        (tmp_path / f"{id_}.txt").write_text(TEXTS[0])
        assert parse(tiny_pipeline, tmp_path, "-o", tmp_path / name) == 0
    assert parsed_ids == ["a", "b"]


def test_an_output_among_its_inputs_is_not_parsed_again(tiny_pipeline, tmp_path, capsys):
    (tmp_path / "a.txt").write_text(TEXTS[0])
    arguments = tiny_pipeline, tmp_path, "-o", tmp_path
    assert parse(*arguments) == 0
    assert parse(*arguments) == 1
    assert "give --input-format" in capsys.readouterr().err
    assert parse(*arguments, "--input-format", "txt") == 0
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["a.json", "a.txt"]


def test_a_folder_is_completed_and_corrections_stay(tiny_pipeline, tmp_path, parsed_ids, capsys):
    given = [{"id": id_, "text": text} for id_, text in zip("aab", TEXTS, strict=True)]
    source, trees = write_lines(tmp_path / "in.jsonl", given), tmp_path / "trees"
    arguments = [source, "-o", trees, "-f", "rs3"]
    assert parse(tiny_pipeline, *arguments) == 0
    second = (trees / "a~2.rs3").read_text()
    (trees / "a.rs3").write_text("corrected")
    (trees / "a~2.rs3").unlink()
    assert parse(tiny_pipeline, *arguments) == 0
    assert parsed_ids == ["a", "a", "b", "a"] and (trees / "a~2.rs3").read_text() == second

    write_lines(source, [{"id": id_, "text": TEXTS[1]} for id_ in "ac"])
    assert parse(tiny_pipeline, *arguments) == 1
    assert "a.rs3 is not from this input" in capsys.readouterr().err
    assert (trees / "a.rs3").read_text() == "corrected" and "tide" in (trees / "c.rs3").read_text()
    assert parse(tiny_pipeline, *arguments, "--segment-only") == 1
    assert "was made with another" in capsys.readouterr().err
    assert parse(tiny_pipeline, *arguments, "--overwrite") == 0
    assert "tide" in (trees / "a.rs3").read_text()


@pytest.mark.parametrize("name", ["out.parquet", "out.jsonl.gz", "out.spacy"])
def test_packed_files_are_continued_too(tiny_pipeline, tmp_path, parsed_ids, interrupted, name):
    if name == "out.parquet":
        pytest.importorskip("pyarrow")
    source, output = named(tmp_path / "in.jsonl"), tmp_path / name
    interrupted(tiny_pipeline, source, "-o", output)
    assert not output.exists()
    assert parse(tiny_pipeline, source, "-o", output) == 0
    assert [item.id for item in read(output) if item.tree.edus] == parsed_ids == [*"abcd"]
    assert parse(tiny_pipeline, source, "-o", output) == 1


def named(path, text=TEXTS[0]):
    return write_lines(path, [{"id": id_, "text": text} for id_ in "abcd"])


def read(output):
    return list(Inputs(output, readers=INPUTS))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "out.html", "trees"])
def test_an_overwrite_that_cannot_start_changes_nothing(tiny_pipeline, tmp_path, name):
    arguments = tiny_pipeline, named(tmp_path / "in.jsonl"), "-o", tmp_path / name
    assert parse(*arguments) == 0
    (tmp_path / "empty").mkdir()
    before = contents(tmp_path)
    assert parse(*arguments, "--overwrite", "--encoder", tmp_path / "empty") == 1
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "trees"])
def test_an_interrupted_overwrite_continues(tiny_pipeline, tmp_path, parsed_ids, interrupted, name):
    source, output = named(tmp_path / "in.jsonl"), tmp_path / name
    arguments = tiny_pipeline, source, "-o", output
    parse(*arguments)
    named(source, TEXTS[1])
    interrupted(*arguments, "--overwrite")
    assert [item.text for item in read(output)][2:] == [TEXTS[0]] * 2
    # The leave to overwrite was given for one input.
    assert parse(tiny_pipeline, named(tmp_path / "other.jsonl", TEXTS[2]), "-o", output) == 1
    parsed_ids.clear()
    assert parse(*arguments) == 0
    assert [item.text for item in read(output)] == [TEXTS[1]] * 4 and parsed_ids == [*"cd"]
    assert not list(tmp_path.glob(".*unfinished*"))


@pytest.mark.parametrize(("name", "file"), [("out.jsonl", "out.jsonl"), ("trees", "trees/d.json")])
def test_a_correction_after_the_interruption_stays(
    tiny_pipeline, tmp_path, interrupted, name, file
):
    arguments = tiny_pipeline, named(tmp_path / "in.jsonl"), "-o", tmp_path / name
    parse(*arguments)
    interrupted(*arguments, "--overwrite")
    (tmp_path / file).write_text("corrected\n")
    assert parse(*arguments) == 1
    assert (tmp_path / file).read_text() == "corrected\n"


@pytest.mark.parametrize("name", ["out.jsonl", "trees"])
def test_an_old_journal_does_not_vouch_for_other_files(tiny_pipeline, tmp_path, capsys, name):
    arguments = [str(named(tmp_path / "in.jsonl")), "-o", str(tmp_path / name)]
    assert parse(tiny_pipeline, *arguments) == 0
    assert main(["convert", *arguments, "--overwrite"]) == 0
    assert parse(tiny_pipeline, *arguments) == 1
    assert "is not the one written" in capsys.readouterr().err


def test_every_kind_of_file_is_parsed_and_continued(
    tiny_pipeline, tmp_path, parsed_ids, interrupted
):
    row = json.dumps({"body": TEXTS[0]}).encode()
    given = {
        "a.csv": f'body\n"{TEXTS[0]}"'.encode(),
        "b.docx": files.docx(files.paragraph(TEXTS[0])),
        "c.html": files.page(f"<article><p>{TEXTS[0]}</p></article>"),
        "d.jsonl.gz": gzip.compress(row),
        "e.md": TEXTS[0].encode(),
        "f.pdf": files.pdf([files.lines([TEXTS[0]])]),
        "g.tsv": f"body\n{TEXTS[0]}".encode(),
    }
    (folder := tmp_path / "in").mkdir()
    for name, data in given.items():
        (folder / name).write_bytes(data)
    arguments = tiny_pipeline, folder, "--text-field", "body", "-o", tmp_path / "out.jsonl"
    interrupted(*arguments)
    assert parse(*arguments) == 0
    found = read(tmp_path / "out.jsonl")
    assert [item.id for item in found] == parsed_ids == ["a/1", "b", "c", "d/1", "e", "f", "g/1"]
    assert {item.tree.edu_texts for item in found} == {("To save fuel,", "ships slowed.")}
