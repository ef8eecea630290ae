import datetime
import json
from pathlib import Path

import pytest

from spacy_c2r.discourse import Document, Sentence, Tree
from spacy_c2r.formats import Failure, Fields, Inputs, Writer, parquet, record

from ..trees import sn

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")


def written(items, path):
    with Writer(path) as writer:
        for item in items:
            writer.write(item)
    assert list(path.parent.iterdir()) == [path]
    return pq.read_table(path)


def test_records_survive(tmp_path):
    tree = sn("purpose", "To save fuel,", "ships slowed.")
    documents = [
        Document(tree, (Sentence(0, 27, "main_event", 0.5),), 1, {"tags": ["sea"], "year": 1990}),
        Document(Tree(""), id=2, extra={"source": {"site": "harbour"}}),
    ]
    table = written([*documents, Failure(3, "too long")], tmp_path / "a.parquet")
    assert table["error"].to_pylist() == [None, None, "too long"]
    *found, failure = Inputs(tmp_path / "a.parquet")
    assert list(map(record.to_record, found)) == list(map(record.to_record, documents))
    assert failure.id == 3 and "row 3" in failure.error and "too long" in failure.error


@pytest.mark.parametrize("group_bytes", [1, 2**20])
def test_values_of_no_common_type_become_text(tmp_path, monkeypatch, group_bytes):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", group_bytes)
    documents = [
        Document(Tree(""), id=1, extra={"score": 1, "odd": {}, "big": 2**70, "hash": 2**60 + 1}),
        Document(Tree(""), id="b", extra={"score": 0.5, "odd": {}, "big": None, "hash": 0.5}),
    ]
    table = written(documents, tmp_path / "a.parquet")
    assert table.select(["id", "odd", "big", "hash"]).to_pydict() == {
        "id": ["1", "b"],
        "odd": ["{}", "{}"],
        "big": [str(2**70), None],
        "hash": [str(2**60 + 1), "0.5"],
    }
    assert list(map(float, table["score"].to_pylist())) == [1, 0.5]


def test_other_tools_tables_are_read(tmp_path):
    columns = {"text": ["Ships slowed.", None], "day": [datetime.date(1990, 5, 1)] * 2}
    pq.write_table(pa.table(columns | {"key": [b"\xff", None]}), tmp_path / "a.parquet")
    document, failure = Inputs(tmp_path / "a.parquet")
    assert (document.id, document.extra) == (1, {"day": "1990-05-01", "key": "/w=="})
    assert "row 2: `text` is missing" in failure.error


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "a.parquet").write_text("not a table")
    [failure] = Inputs(tmp_path / "a.parquet")
    assert "a.parquet: not a readable Parquet file" in failure.error


@pytest.mark.parametrize("group_bytes", [1, 2**20])
@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("mixed", [0.5, True, 2]),
        ("mixed", [{"a": [1.5, False]}, {"a": []}]),
        ("mixed", ["1", 1, "true", True, "word", '"word"', "null", "\ud800"]),
        ("error", [404, {"code": 1}, "late"]),
        ("error", [404, 500]),
        ("deep", [json.loads('{"a":' * 99 + "1" + "}" * 99)]),
    ],
    ids=range(6),
)
def test_users_values_come_back_as_they_were(tmp_path, monkeypatch, group_bytes, key, values):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", group_bytes)
    documents = [Document(Tree("a"), id=1, extra={key: value}) for value in values]
    written([*documents, Failure(2, "bad")], tmp_path / "a.parquet")
    *found, failure = Inputs(tmp_path / "a.parquet")
    assert json.dumps([item.extra[key] for item in found]) == json.dumps(values)
    assert "failed earlier: bad" in failure.error


def test_a_binary_text_column_is_text(tmp_path):
    pq.write_table(pa.table({"body": ["Café".encode(), b"\xff"]}), tmp_path / "a.parquet")
    document, failure = Inputs(tmp_path / "a.parquet", fields=Fields("body"))
    assert document.text == "Café" and "row 2: `body` is binary data" in failure.error


def test_records_of_both_formats_share_a_file(tmp_path):
    stored = Path(__file__).parents[1] / "stored"
    documents = list(Inputs([stored / "format1.jsonl", stored / "format2.jsonl"]))
    written(documents, tmp_path / "a.parquet")
    found = Inputs(tmp_path / "a.parquet")
    assert list(map(record.to_record, found)) == list(map(record.to_record, documents))


@pytest.mark.parametrize("group_bytes", [1, 2**20])
def test_an_object_gains_no_key_from_its_neighbours(tmp_path, monkeypatch, group_bytes):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", group_bytes)
    extras = [{"meta": {"site": "a"}, "same": {"n": 1}}, {"meta": {"year": 1}, "same": {"n": 2}}]
    documents = [Document(Tree(""), id=number, extra=extra) for number, extra in enumerate(extras)]
    table = written(documents, tmp_path / "a.parquet")
    assert [document.extra for document in Inputs(tmp_path / "a.parquet")] == extras
    assert table["same"].to_pylist() == [{"n": 1}, {"n": 2}]
