import gzip
import io
import json
import os

import pytest

from spacy_c2r.discourse import Document, Edu, Tree
from spacy_c2r.formats import TARGETS, Failure, Inputs, Writer, load, rs3
from spacy_c2r.formats.text import MAX_BYTES
from tests.trees import ns

TREE = ns("cause", "Ships slowed", "as fog fell.")


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write(items, *args, **options):
    with Writer(*args, **options) as writer:
        return writer, [writer.write(item) for item in items]


def test_a_folder_is_read_in_order_past_bad_files(tmp_path):
    files = {"b.RS3": "<rst>", "a.txt": "Raw\r\ntext", "sub/c.edus": "x\ny\n\nz", "d.png": ""}
    inputs = Inputs(make(tmp_path, files | {".hidden.txt": "", "__MACOSX/e.txt": ""}))
    raw, bad, lines = inputs
    assert [raw.id, bad.id, lines.id] == ["a", "b", "sub/c"]
    assert (raw.text, raw.tree.edus) == ("Raw\r\ntext", ())
    assert "b.RS3: not well-formed" in bad.error
    assert (lines.text, lines.tree.edu_texts) == ("x y\n\nz", ("x", "y", "z"))
    assert inputs.skipped == [tmp_path / "d.png"]


def test_a_named_format_selects_its_files_or_else_the_plain_ones(tmp_path):
    make(tmp_path, {"a.rs3": rs3.dumps(TREE), "b.txt": "x\ny"})
    assert [item.id for item in Inputs(tmp_path, "rs3")] == ["a"]
    assert [item.id for item in Inputs(tmp_path, raw_text=False)] == ["a"]
    assert [item.tree.edu_texts for item in Inputs(tmp_path, "edus")] == [("x", "y")]


def test_what_cannot_be_opened_is_named(tmp_path):
    make(tmp_path, {"a.txt": "x", "b.odt": "PK"})
    (tmp_path / "empty").mkdir()
    *failures, good = Inputs(tmp_path / name for name in ("gone.txt", "empty", "b.odt", "a.txt"))
    for failure, cause in zip(failures, ["no such", "folder has no", "suffix .odt"], strict=True):
        assert cause in failure.error
    assert good.text == "x"
    with pytest.raises(ValueError, match="empty: the folder has no"):
        Inputs(tmp_path / "empty")


def test_standard_input_is_read_lazily(monkeypatch):
    stream = io.BytesIO(b'{"text": "a"}\n' * 1000)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
    assert next(iter(Inputs("-", "jsonl"))).text == "a"
    assert stream.tell() == 14


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("suffix", ["txt", "edus", "jsonl", "json", "dis", "rsd", "tok"])
def test_other_encodings_are_refused_with_the_cure(tmp_path, encoding, suffix):
    path = tmp_path / f"a.{suffix}"
    path.write_text("The café closed.", encoding=encoding)
    with pytest.raises(ValueError, match=r"line 1 .* save the file as UTF-8"):
        load(path)


def test_a_file_name_that_is_not_unicode_gives_a_valid_id(tmp_path):
    make(tmp_path, {os.fsdecode(b"caf\xe9.txt"): "x"})
    assert [item.id for item in Inputs(tmp_path)] == ["caf\ufffd"]


def test_sizes_over_the_limit_are_refused(tmp_path):
    make(tmp_path, {"a.jsonl": b"x" * (MAX_BYTES + 9) + b'\n{"text": "next"}'})
    long_line, following = Inputs(tmp_path)
    assert "line 1 is over the limit" in long_line.error
    assert (following.id, following.text) == (2, "next")
    with pytest.raises(ValueError, match="the file is over the limit"):
        load(tmp_path / "a.jsonl", "txt")


def test_ids_neither_escape_the_folder_nor_overwrite_each_other(tmp_path):
    ids = ["../up", "/root", "..", "a", "A", "a", "a~2", 1, "1", "", None, "nul", "x" * 999, "b\\c"]
    ids += ["\ud800", "a\0", "d.json/e", "d", "d.json/e"]
    documents = [Document(Tree(f"text {n}"), id=id_) for n, id_ in enumerate(ids)]
    writer, failures = write(documents, tmp_path / "out")
    assert not any(failures)
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]
    assert {item.text: item.id for item in Inputs(tmp_path / "out") if item.text != "text 10"} == {
        document.text: document.id for document in documents if document.id is not None
    }
    assert ("A", tmp_path / "out/A~2.json") in writer.renamed


def test_a_link_does_not_lead_out_of_the_folder(tmp_path):
    make(tmp_path, {"out/keep": "", "elsewhere/keep": ""})
    (tmp_path / "out/link").symlink_to(tmp_path / "elsewhere")
    _, (failure,) = write([Document(TREE, id="link/a")], tmp_path / "out")
    assert "leads out of the output folder" in failure.error


def test_an_input_is_never_overwritten(tmp_path):
    original = rs3.dumps(TREE) + "<!-- mine -->"
    inputs = Inputs(make(tmp_path, {"a.rs3": original}))
    (tmp_path / "alias.dis").hardlink_to(tmp_path / "a.rs3")
    with pytest.raises(ValueError, match="is an input"):
        Writer(tmp_path / "alias.dis", inputs=inputs)
    _, (failure,) = write(inputs, tmp_path, "rs3", inputs=inputs)
    assert "is an input" in failure.error
    assert (tmp_path / "a.rs3").read_text() == original


def test_standard_output_is_not_appended_to_an_input(tmp_path, monkeypatch):
    inputs = Inputs(make(tmp_path, {"a.jsonl": '{"text": "a"}'}))
    with (tmp_path / "a.jsonl").open("a") as stream, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", stream)
        with pytest.raises(ValueError, match="standard output is an input"):
            Writer(None, "jsonl", inputs=inputs)


def test_two_documents_do_not_go_into_a_file_for_one(tmp_path):
    with pytest.raises(ValueError, match="holds one document"):
        write([Document(TREE)] * 2, tmp_path / "a.rs3")
    assert not (tmp_path / "a.rs3").exists()


def test_failures_become_error_records_in_their_place(tmp_path):
    write([Failure("a", "bad"), Document(TREE, id="b")], tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (first, second["id"]) == ({"id": "a", "error": "bad"}, "b")


def test_raw_text_is_not_written_as_an_empty_tree(tmp_path):
    _, (failure,) = write([Document(Tree("Some text."), id="a")], tmp_path / "a.rs3")
    assert "raw text has no EDUs" in failure.error


def test_losses_are_counted(tmp_path):
    partial = Document(Tree("one\x01 two", [Edu(0, 4, 0.5)]), extra={"k": 1}, dropped=("signals",))
    writer, _ = write([Document(TREE), partial], tmp_path, "rs3")
    lost = ["signals", "confidences", "other keys", "text outside EDUs", "control characters"]
    assert writer.losses == dict.fromkeys(lost, 1)


def test_the_label_set_reaches_the_header(tmp_path):
    write([Document(TREE, relations={("list", True)})], tmp_path / "a.rs3")
    assert load(tmp_path / "a.rs3").relations == {("cause", False), ("list", True)}


def test_a_file_without_a_suffix_is_text_in_a_folder_too(tmp_path):
    os.mkfifo(make(tmp_path, {"story": "Fog fell.", "b.md": "# Rain"}) / "pipe")
    for format in (None, "txt"):
        inputs = Inputs(tmp_path, format)
        assert [(item.id, item.text) for item in inputs] == [
            ("b", "# Rain"),
            ("story", "Fog fell."),
        ]
        assert inputs.skipped == [tmp_path / "pipe"]


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ('{"text": "a"}\n{"text": "b"}\n', "jsonl"),
        ('\ufeff\r\n{"text": "a"}\r\n', "jsonl"),
        ('{\n "text": "a"\n}', "json"),
        ('[{"text": "a"}]', "json"),
        (rs3.dumps(TREE), "rs3"),
        ("<!DOCTYPE html><p>a", "html"),
        ("{Braces} and [brackets] open this.", None),
        ('["Quoted"] words.', None),
        ("\n\n", None),
    ],
)
def test_standard_input_that_is_not_prose_names_the_flag(monkeypatch, text, format):
    def read(*named):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return next(iter(Inputs("-", *named)))

    assert f"give --input-format {format}," in read().error if format else read().text == text
    assert read("txt").text == text.removeprefix("\ufeff")


def test_of_two_writers_of_one_file_the_later_wins_whole(tmp_path):
    with pytest.raises(ValueError, match="another run"), Writer(tmp_path / "a.jsonl") as first:
        first.write(Document(TREE, id="first"))
        write([Document(TREE, id="second")], tmp_path / "a.jsonl")
    assert load(tmp_path / "a.jsonl").id == "second"


@pytest.mark.parametrize("format", TARGETS)
def test_half_a_surrogate_pair_fails_no_writer(tmp_path, format):
    if format == "parquet":
        pytest.importorskip("pyarrow")
    path = tmp_path / f"a.{format}"
    _, failures = write([Document(ns("cause", "Ships slowed", "as fog fell \ud83d"))], path)
    written = b"\\ud83d" if format.startswith("json") else "\ufffd".encode()
    assert failures == [None]
    assert written in (gzip.decompress if format == "jsonl.gz" else bytes)(path.read_bytes())
