import shutil
import signal

import pytest

from spacy_c2r.collection.batches import BatchParser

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


def test_parquet_is_continued_too(tiny_pipeline, tmp_path, parsed_ids, monkeypatch):
    parquet = pytest.importorskip("pyarrow.parquet")
    source, output = collection(tmp_path / "in.jsonl", 6), tmp_path / "out.parquet"
    call = BatchParser.__call__

    def interrupted(self, batch):
        if len(parsed_ids) > 2:
            raise KeyboardInterrupt
        return call(self, batch)

    with monkeypatch.context() as patch:
        patch.setattr(BatchParser, "__call__", interrupted)
        assert parse(tiny_pipeline, source, "-o", output, "--batch-words", 1) == 130
    assert not output.exists()
    assert parse(tiny_pipeline, source, "-o", output) == 1
    assert parquet.read_table(output)["id"].to_pylist() == parsed_ids == [1, 2, 3, 4, 5, 6]
