import io
import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_c2r.cli import progress
from spacy_c2r.discourse import Branch, Document, Tree
from spacy_c2r.formats import Failure, load, rs3
from spacy_c2r.pipeline import loading
from spacy_c2r.pipeline.parser import RstParser

from .collection.runs import TEXTS, parse, records, write_lines
from .tiny import save_encoder


@pytest.fixture
def story(tmp_path):
    (path := tmp_path / "story.txt").write_text(TEXTS[0])
    return path


def test_standard_input_gives_a_readable_tree(tiny_pipeline, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXTS[0].encode())))
    assert parse(tiny_pipeline) == 0
    printed = capsys.readouterr()
    assert "[1] To save fuel," in printed.out and "[2] ships slowed." in printed.out
    assert not printed.err


def test_a_slow_producer_is_answered_when_it_pauses(tiny_pipeline, tmp_path, monkeypatch):
    reader, writer = os.pipe()
    output, n_answered = tmp_path / "out.jsonl", []

    def produce():
        with os.fdopen(writer, "w") as stream:
            for n_sent, text in enumerate(TEXTS, 1):
                print(json.dumps({"text": text}), file=stream, flush=True)
                for _ in range(6000):
                    if output.exists() and output.read_text().count("\n") == n_sent:
                        n_answered.append(n_sent)
                        break
                    time.sleep(0.01)

    with os.fdopen(reader) as stdin, ThreadPoolExecutor() as threads:
        monkeypatch.setattr(sys, "stdin", stdin)
        threads.submit(produce)
        assert parse(tiny_pipeline, "--input-format", "jsonl", "-o", output) == 0
    assert n_answered == [1, 2, 3]


def test_ids_order_and_other_keys_are_kept(tiny_pipeline, tmp_path):
    given = [{"id": "b", "text": TEXTS[1], "tags": [1]}, {"text": ""}, {"text": TEXTS[0]}]
    source, output = write_lines(tmp_path / "in.jsonl", given), tmp_path / "out.jsonl"
    assert parse(tiny_pipeline, source, "-o", output) == 0
    first, empty, last = records(output)
    assert (first["id"], first["text"], first["tags"]) == ("b", TEXTS[1], [1])
    assert (empty["id"], empty["edus"], last["id"], len(last["nodes"])) == (2, [], 3, 1)
    assert all(sentence["ndp"] for sentence in first["sentences"])


def test_a_treebank_file_keeps_its_edus(tiny_pipeline, tmp_path, nlp):
    tree = Tree.from_texts(["To save", "fuel, ships", "slowed."])
    (tmp_path / "a.rs3").write_text(rs3.dumps(tree))
    assert parse(tiny_pipeline, tmp_path / "a.rs3", "-o", tmp_path / "b.rs3") == 0
    parsed = load(tmp_path / "b.rs3")
    assert parsed.tree.edu_texts == tree.edu_texts and parsed.tree.root
    assert parsed.relations >= nlp.get_pipe("rst_parser").relations


def test_lists_are_flat_in_rs3(tiny_pipeline, tmp_path, story, monkeypatch):
    nested = [
        Branch(0, 3, (1,), "NN", "joint-list", 0.9),
        Branch(1, 3, (2,), "NN", "joint-list", 0.9),
    ]
    found = Document(Tree.from_texts(["one,", "two,", "three."], nested))
    monkeypatch.setattr(
        "spacy_c2r.pipeline.parsing.parse_documents", lambda *_, **__: iter([found])
    )
    assert parse(tiny_pipeline, story, "-o", tmp_path / "a.rs3") == 0
    assert len(load(tmp_path / "a.rs3").tree.root.children) == 3


def test_segment_only(tiny_pipeline, tmp_path, story):
    assert parse(tiny_pipeline, story, "--segment-only", "-o", tmp_path / "out.json") == 0
    [record] = records(tmp_path / "out.json")
    assert len(record["edus"]) == 2 and record["nodes"] == []
    assert record["sentences"] == [{"start": 0, "end": len(TEXTS[0])}]


def test_bad_documents_do_not_spoil_their_batch(tiny_pipeline, tmp_path, monkeypatch, capsys):
    annotate = RstParser.annotate

    def fussy(self, doc, prediction):
        if "poison" in doc.text:
            raise RuntimeError("cannot swallow this")
        annotate(self, doc, prediction)

    monkeypatch.setattr(RstParser, "annotate", fussy)
    texts = [TEXTS[0], "A poison pill.", "long " * 200_001, TEXTS[1]]
    source = write_lines(tmp_path / "in.jsonl", [*({"text": text} for text in texts), "[]"])
    assert parse(tiny_pipeline, source, "-o", tmp_path / "out.jsonl", "--batch-words", 10**6) == 1
    first, poison, long, fourth, malformed = records(tmp_path / "out.jsonl")
    assert first["nodes"] and fourth["nodes"]
    assert poison["id"] == 2 and "cannot swallow this" in poison["error"]
    assert "the limit is 1,000,000" in long["error"] and "line 5" in malformed["error"]
    assert "3 of 5 documents failed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["story.txt", "absent.txt"], "absent.txt: no such file"),
        (["story.txt", "-o", "out.docx"], "cannot write 'docx'"),
        (["story.txt", "story.txt", "-o", "out.rs3"], "holds one document"),
        (["story.txt", "-o", "story.txt", "--overwrite"], "never overwritten"),
        (["story.txt", "-o", "old.dis"], "old.dis exists already"),
        (["story.txt", "-f", "parquet"], "give --output NAME.parquet"),
        (["empty.jsonl", "-o", "old.dis", "--overwrite"], "no documents"),
        (["old.dis"], "old.dis: line 1"),
        (["story.txt", "--model", "absent"], "neither installed nor a folder"),
    ],
)
def test_mistakes_are_reported_before_the_model_loads(
    tiny_pipeline, story, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(story.parent)
    monkeypatch.setattr("spacy.load", lambda *_, **__: pytest.fail("the model was loaded"))
    story.with_name("old.dis").write_text("kept")
    story.with_name("empty.jsonl").touch()
    assert parse(tiny_pipeline, *arguments) == 1
    assert message in capsys.readouterr().err
    assert (story.read_text(), story.with_name("old.dis").read_text()) == (TEXTS[0], "kept")


def test_the_installed_pipeline_is_suggested(monkeypatch, tmp_path):
    monkeypatch.setattr(loading, "_installed", {"en_c2rnet_fast": tmp_path}.get)
    with pytest.raises(OSError, match=r"pipelines/en_c2rnet`.*`--model en_c2rnet_fast`"):
        loading.load_pipeline("en_c2rnet")


@pytest.mark.parametrize(
    ("folder", "message"),
    [("absent", "no such folder"), ("empty", "incomplete"), ("other", "another encoder")],
)
def test_a_bad_encoder_is_one_error(tiny_pipeline, tmp_path, story, capsys, folder, message):
    (tmp_path / "empty").mkdir()
    save_encoder(tmp_path / "other", seed=1)
    capsys.readouterr()
    output = tmp_path / "out" / "out.jsonl"
    assert parse(tiny_pipeline, story, story, "--encoder", tmp_path / folder, "-o", output) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(output.parent.iterdir())


def test_a_gpu_that_is_not_there(tiny_pipeline, story, capsys):
    assert parse(tiny_pipeline, story, "--gpu-id", 99) == 1
    assert "cannot use GPU 99" in capsys.readouterr().err


def test_progress_shows_the_count_and_speed(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_DELAY", 0)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LOG_LINES", 0)
    items = [Document(Tree(TEXTS[0])), Failure(2, "bad")]
    assert list(progress.with_progress(items, 5, lambda: 3)) == items
    shown = capsys.readouterr().err
    assert "2/2" in shown and "words/s" in shown
