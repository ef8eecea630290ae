import json

import pytest

from spacy_c2r.formats import Failure, json_files, record

RECORD = {
    "format": 1,
    "id": "a1",
    "text": "To save fuel, ships slowed.",
    "sentences": [{"start": 0, "end": 27, "ndp": "main_event", "confidence": 0.81}],
    "edus": [{"start": 0, "end": 13, "confidence": 1.0}, {"start": 14, "end": 27}],
    "nodes": [{"start": 0, "end": 2, "splits": [1], "nuclearity": "SN", "relation": "purpose"}],
    "source": {"page": 3},
}


def node(**changes):
    return {"nodes": [RECORD["nodes"][0] | changes]}


def test_a_record_comes_back_with_its_other_keys_and_no_invented_confidence():
    assert json.loads(record.dumps(record.from_record(RECORD))) == RECORD


def test_a_text_may_have_half_a_character():
    assert record.from_record({"text": "half \ud83d"}).text == "half \ud83d"


def test_given_edus_are_trimmed():
    document = record.from_record({"text": "If so, go. ", "edus": [{"start": 6, "end": 11}]}, 4)
    assert (document.id, document.tree.edu_texts) == (4, ("go.",))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "upgrade"),
        ({"format": "1"}, "`format` must be a whole number"),
        ({"text": None}, "`text` must be a string"),
        (node(relation="half \ud83d"), "lone surrogate.* at character 5"),
        ({"edus": "abc"}, "`edus` must be a list"),
        ({"edus": [[0, 13]]}, r"`edus\[0\]` must be an object"),
        ({"edus": [{"start": 0}]}, r"`edus\[0\].end` is missing"),
        ({"edus": [{"start": False, "end": 3}]}, "must be a whole number"),
        ({"edus": [{"start": 0, "end": 28}]}, "not a range inside"),
        ({"edus": [{"start": -3, "end": 27}]}, "not a range inside"),
        ({"edus": [{"start": 0, "end": 9}, {"start": 5, "end": 27}]}, "EDU 2 .* starts before"),
        ({"sentences": [{"start": 0, "end": 27, "ndp": 3}]}, "ndp` must be a string"),
        (node(splits=["1"]), "splits` must hold whole numbers"),
        (node(confidence=float("nan")), "from 0 to 1"),
        (node(nuclearity="SS"), "not NS, SN or NN"),
    ],
)
def test_refuses_naming_the_key(change, message):
    with pytest.raises(ValueError, match=message):
        record.from_record(RECORD | change)


def test_bad_lines_do_not_stop_the_stream():
    lines = [
        b'\xef\xbb\xbf{"text": "first"}',
        b"",
        b'{"text": "cut',
        b'{"id": "x", "body": "no text"}',
        b'{"id": "y", "error": "too long"}',
        b'{"text": "caf\xe9"}',
        b"[" * 100_000,
        b'"a string"',
        b'{"text": "last"}',
    ]
    first, *failures, last = json_files.load_lines(lines)
    assert (first.id, first.text, last.id, last.text) == (1, "first", 9, "last")
    assert [failure.id for failure in failures] == [3, "x", "y", 6, 7, 8]
    causes = ["not valid JSON", "`text` is missing", "too long", "UTF-8", "deeply", "JSON object"]
    for line, (failure, cause) in enumerate(zip(failures, causes, strict=True), 3):
        assert failure.error.startswith(f"line {line}") and cause in failure.error


def test_a_json_file_holds_a_record_or_a_list():
    assert [item.id for item in json_files.load_all('{"text": "a"}', "file")] == ["file"]
    assert [item.id for item in json_files.load_all('[{"text": "a"}, {"text": "b"}]')] == [1, 2]
    with pytest.raises(ValueError, match=r"\.jsonl"):
        list(json_files.load_all('{"text": "a"}\n{"text": "b"}'))


def test_a_written_record_is_one_line_for_any_reader():
    (line,) = record.dumps(Failure("a", "x\u2028y\x85z")).splitlines()
    assert json.loads(line) == {"id": "a", "error": "x\u2028y\x85z"}
