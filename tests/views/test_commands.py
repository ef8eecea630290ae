import json
from dataclasses import replace

import pytest

from spacy_c2r.cli import main
from spacy_c2r.formats import record
from tests.views.documents import FERRY


@pytest.fixture
def stored(tmp_path):
    path = tmp_path / "parsed.jsonl"
    path.write_text(record.dumps(replace(FERRY, extra={"url": "/ferry"})))
    return str(path)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_summarize_prints_text_and_loads_no_model(stored, capsys):
    assert main(["summarize", stored, "--max-words", "8", "--model", "absent"]) == 0
    assert capsys.readouterr() == ("# ferry\nTo save fuel, the ferry will sail slower.\n\n", "")


def test_summarize_writes_offsets_to_a_jsonl_file(stored, tmp_path):
    output = tmp_path / "out.jsonl"
    assert main(["summarize", stored, "--max-words", "5", "--unit", "edu", "-o", str(output)]) == 0
    text, spans = "the ferry will sail slower.", [{"start": 14, "end": 41}]
    assert lines(output.read_text()) == [
        {"id": "ferry", "url": "/ferry", "text": text, "spans": spans}
    ]


def test_an_empty_summary_is_explained(stored, capsys):
    assert main(["summarize", stored, "--max-words", "1"]) == 0
    assert "no sentence fits" in capsys.readouterr().err


def test_chunk_gives_a_line_for_each_chunk_and_goes_on_past_a_bad_record(stored, tmp_path, capsys):
    (tmp_path / "bad.jsonl").write_text('{"id": "bad"}\n')
    assert main(["chunk", str(tmp_path / "bad.jsonl"), stored, "--max-tokens", "20"]) == 1
    failure, *chunks = lines(capsys.readouterr().out)
    assert failure["id"] == "bad" and "`text` is missing" in failure["error"]
    assert [(line["chunk"], line["url"]) for line in chunks] == [(0, "/ferry"), (1, "/ferry")]
    assert " ".join(FERRY.text[line["start"] : line["end"]] for line in chunks) == FERRY.text


def test_raw_text_is_parsed_first(tiny_pipeline, tmp_path, capsys):
    (tmp_path / "a.txt").write_text("To save fuel, ships slowed.")
    arguments = ["--model", str(tiny_pipeline), "--max-tokens", "5", "--format", "txt"]
    assert main(["chunk", str(tmp_path / "a.txt"), *arguments]) == 0
    assert capsys.readouterr().out == "# a\nTo save fuel,\n\nships slowed.\n\n"


def test_a_text_that_cannot_be_parsed_stops_no_other(tiny_pipeline, stored, tmp_path, capsys):
    texts = {"long": "word " * 200_001, "short": "Ships slowed."}
    raw = tmp_path / "raw.jsonl"
    raw.write_text("".join(json.dumps({"id": i, "text": t}) + "\n" for i, t in texts.items()))
    assert main(["chunk", str(raw), stored, "--model", str(tiny_pipeline)]) == 1
    failure, *chunks = lines(capsys.readouterr().out)
    assert "the limit is 1,000,000" in failure["error"]
    assert [line["id"] for line in chunks] == ["short", "ferry"]


def test_bad_requests_are_refused(stored, capsys):
    assert main(["chunk", stored, "--max-tokens", "0"]) == 1
    assert "--max-tokens must be" in capsys.readouterr().err
    assert main(["summarize", stored, "--output", stored]) == 1
    assert "never overwritten" in capsys.readouterr().err
