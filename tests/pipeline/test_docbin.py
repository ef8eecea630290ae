import json

import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_c2r.cli import main
from spacy_c2r.cli.outputs import INPUTS
from spacy_c2r.discourse import Document, Sentence, Tree
from spacy_c2r.formats import Fields, Inputs, record
from spacy_c2r.pipeline import docbin
from tests.trees import sn

TREE = sn("purpose", "To save fuel,", "ships slowed.")


def read(path, **fields):
    return list(Inputs(path, fields=Fields(**fields), readers=INPUTS))


def test_records_survive_and_open_in_spacy(tmp_path, capsys):
    documents = [
        Document(TREE, (Sentence(0, 27, "main_event", 0.5),), "a", {"tags": ["sea", {"n": 1}]}),
        Document(Tree(" Raw\r\ntext. "), id=2),
    ]
    too_large = Document(TREE, id="c", extra={"n": 2**70})
    source, output = tmp_path / "in.jsonl", tmp_path / "out.spacy"
    source.write_text("".join(map(record.dumps, [*documents, too_large])))
    assert main(["convert", str(source), "-o", str(output)]) == 1
    assert "c: a .spacy file cannot hold" in capsys.readouterr().err
    assert list(map(record.dumps, read(output))) == list(map(record.dumps, documents))
    doc, _ = DocBin().from_disk(output).get_docs(spacy.blank("en").vocab)
    assert [edu.text for edu in doc._.edus] == list(TREE.edu_texts)
    assert (doc[:]._.ndp, doc.user_data["id"]) == ("main_event", "a")


def test_other_programs_docs_are_read(tmp_path, capsys):
    (nlp := spacy.blank("en")).add_pipe("sentencizer")
    doc = nlp("Ships slowed. Fog fell.")
    doc.ents = [Span(doc, 0, 1, "VEHICLE")]
    doc.user_data.update({("._.", "url", None, None): "/a", "format": "news"})
    DocBin(docs=[doc], store_user_data=True).to_disk(path := tmp_path / "a.spacy")
    assert main(["convert", str(path), "--id-field", "url", "-f", "json"]) == 0
    printed = capsys.readouterr()
    row = json.loads(printed.out)
    assert (row["id"], row["record_format"], len(row["sentences"])) == ("/a", "news", 2)
    assert "tags and entities" in printed.err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:-9], "damaged"),
        (lambda _: b"text", "damaged"),
        (bytes, "over the limit"),
    ],
)
def test_a_bad_file_is_named(tmp_path, monkeypatch, change, cause):
    data = DocBin(docs=[spacy.blank("en")("Fog fell.")]).to_bytes()
    (path := tmp_path / "a.spacy").write_bytes(change(data))
    if change is bytes:
        monkeypatch.setattr(docbin, "MAX_UNPACKED_BYTES", 100)
    [failure] = read(path)
    assert "a.spacy: " in failure.error and cause in failure.error
