"""Users' records and rows: which field is the text, and that every other value arrives."""

import csv
import gzip
import io
import json

import pytest

from spacy_c2r.formats import Failure, Fields, Inputs, Writer, record

ROWS = [["url", "body", "year"], ["/a", 'Fog, "thick";\r\nrain.', "007"], ["/b", "Café", ""]]
FIELDS = Fields("body", "url")


@pytest.fixture
def read(tmp_path):
    def read(name, data, fields=FIELDS):
        (path := tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return list(Inputs(path, fields=fields))

    return read


def delimited(rows=ROWS, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


JSON_LINES = "".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) + "\n" for row in ROWS[1:])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", delimited()),
        ("a.CSV", "\ufeff" + delimited(delimiter=";", quoting=csv.QUOTE_ALL)),
        ("a.csv", "sep=;\n" + delimited(delimiter=";")),
        ("a.csv", "Harbour report,,\n\n" + delimited() + ",,\n\n"),
        ("a.csv", delimited([["URL", " Body ", "year", ""], *([*row, ""] for row in ROWS[1:])])),
        ("a.csv", delimited(lineterminator="\r")),
        ("a.tsv", delimited(delimiter="\t")),
        ("a.tsv", delimited()),
        ("a.csv", delimited(delimiter="|").replace("|", ", ")),
        ("a.jsonl", JSON_LINES),
        ("a.jsonl.gz", gzip.compress(JSON_LINES.encode(), mtime=0)),
    ],
    ids=range(11),
)
def test_every_table_gives_the_same_documents(read, name, data):
    found = [[item.id, item.text, item.extra] for item in read(name, data)]
    assert found == [[url, body, {"year": year}] for url, body, year in ROWS[1:]]


@pytest.mark.parametrize(("name", "data"), [("a.csv", delimited()), ("a.jsonl", JSON_LINES)])
@pytest.mark.parametrize(("fields", "flag"), [(Fields(), "text"), (Fields("body", "key"), "id")])
def test_a_missing_field_lists_those_that_exist(read, name, data, fields, flag):
    error = read(name, data, fields)[0].error
    assert f"the fields are 'url', 'body', 'year': choose one with --{flag}-field" in error


def test_columns_with_our_names_are_set_aside(read):
    data = "url,body,id,text,format,record_id\n/a,Fog.,7,Short,pdf,8\n"
    [document] = read("a.csv", data)
    kept = {
        "record_record_id": "7",
        "record_text": "Short",
        "record_format": "pdf",
        "record_id": "8",
    }
    assert (document.id, document.text, document.extra) == ("/a", "Fog.", kept)


def test_a_bad_row_is_named_and_the_rest_are_read(read):
    bad, good, unclosed = read("a.csv", 'text\nFog, rain.\nSun.\n"Hail\nSnow\n', Fields())
    assert "line 2: the row has 2 cells and the header 1" in bad.error
    assert (good.id, good.text) == (2, "Sun.")
    assert "line 4: the quotes do not match" in unclosed.error
    assert "several columns are named 'text'" in read("b.csv", "text,text\na,b", Fields())[0].error


def test_tsv_with_no_quoting_keeps_its_quotation_marks(read):
    found = read("a.tsv", 'url\tbody\n/a\t"Stop," she said.\n/b\tA 5" nail.\n')
    assert [item.text for item in found] == ['"Stop," she said.', 'A 5" nail.']


def test_a_cell_may_be_as_long_as_a_document(read):
    assert len(read("a.csv", "text\n" + "x" * 200_000, Fields())[0].text) == 200_000


def test_gzip_is_written_too_and_a_cut_file_says_so(read, tmp_path):
    documents = read("a.jsonl", JSON_LINES)
    with Writer(tmp_path / "b.jsonl.gz") as writer:
        assert not any(map(writer.write, documents))
    packed = (tmp_path / "b.jsonl.gz").read_bytes()
    assert gzip.decompress(packed).decode() == "".join(map(record.dumps, documents))
    assert "cut short" in read("c.jsonl.gz", packed[:-12], Fields())[-1].error


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("1e400", "the number 1e400"),
        ("[-1e-400]", "the number -1e-400"),
        ("1e99999999999999999999", "the number 1e9"),
        ("0.12345678901234567890123", "would change"),
        ("NaN", "JSON cannot hold"),
        ('{"a":' * 101 + "1" + "}" * 101, "nested too deeply"),
        ("[" * 5000 + "]" * 5000, "nested too deeply"),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("key", ["id", "score"])
def test_a_value_that_would_change_fails_its_document(read, key, value, cause):
    bad, good = read("a.jsonl", f'{{"text": "a", "{key}": {value}}}\n{{"text": "b"}}', Fields())
    assert isinstance(bad, Failure) and cause in bad.error
    assert (json.loads(record.dumps(bad))["id"], good.text) == (1, "b")


@pytest.mark.parametrize(
    "number", ["0.0", "5e-324", "0.10000000000000001", f"{0.1:.25f}", "1.5" + "0" * 30, "9" * 30]
)
def test_other_numbers_pass(read, number):
    [document] = read("a.jsonl", f'{{"text": "a", "n": {number}}}', Fields())
    assert document.extra == {"n": json.loads(number)}


def test_documents_of_different_files_never_share_an_id(tmp_path):
    names = ["a.jsonl", "b.jsonl", "x/a.jsonl", "y/a.jsonl", "c.txt", "c.md"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text('{"text": "a"}')
    ids = [item.id for item in Inputs(tmp_path / name for name in names)]
    assert ids == ["a/1", "b/1", "a.jsonl/1", f"{tmp_path}/y/a.jsonl/1", "c", "c.md"]
    assert [item.id for item in Inputs(tmp_path / "a.jsonl")] == [1]
