import csv
import io
import json
import random
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Span

import spacy_c2r
from spacy_c2r.cli import main
from spacy_c2r.discourse import Document, Tree
from spacy_c2r.formats import record
from spacy_c2r.pipeline.storage import to_doc
from spacy_c2r.views.concordance import MAX_SIDE_EDUS
from spacy_c2r.views.excerpts import Excerpt
from spacy_c2r.views.rows import KINDS, cells, columns, finder
from tests.trees import nn, ns, random_tree, sn
from tests.views.documents import FERRY, huge_documents, random_document, with_sentences

DENIAL = with_sentences(sn("attribution-positive", "=Ann denied", "that it sank."), [0], id="ann")


CUES = """
    he said denied that not because so caused due to according called " “ ” ' , . : - ( ) OSLO
    (Reuters) if
"""


def babble(seed):
    """Cue words and marks in any order."""
    rng, words = random.Random(seed), CUES.split()
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(12)]
    tree = random_tree(rng, len(texts), binary=False, texts=texts)
    branches = [branch._replace(confidence=rng.random()) for branch in tree.branches]
    return Document(Tree(tree.text, tree.edus, branches))


@pytest.fixture
def stored(tmp_path):
    path = tmp_path / "parsed.jsonl"
    path.write_text(record.dumps(FERRY) + record.dumps(replace(DENIAL, extra={"source": "AP"})))
    return str(path)


def test_the_main_event_is_neither_the_headline_nor_a_caption():
    lines = ["Storm shuts coast road", "Photo: county archive.", "It was a wild week for the town."]
    lines += ["A storm closed the coast road on Tuesday.", "It may open on Friday."]
    types = ["main_event", "main_event", "evaluation", "main_event", "expectation"]
    tree = nn("joint-other", *lines)
    assert spacy_c2r.main_event(with_sentences(tree, types=types)).text == lines[3]
    assert spacy_c2r.main_event(with_sentences(tree)).text == lines[2]


@pytest.mark.parametrize("mark", ["[1]", " [2][3, 4]", "[citation needed]", "¹²", " 🎉", "”"])
def test_a_mark_after_its_stop_makes_no_headline_of_the_main_event(mark):
    lines = [f"A storm closed the coast road on Tuesday.{mark}", "It may open on Friday."]
    document = with_sentences(nn("joint-other", *lines), [0, 1], ["main_event", "expectation"])
    assert spacy_c2r.main_event(document).text == lines[0]


def test_only_a_blank_text_has_no_main_event():
    assert spacy_c2r.main_event(Tree.from_texts(["---"])).text == "---"
    assert spacy_c2r.main_event(Tree(" ")) is None


def test_a_concordance_has_both_sides_and_their_context():
    first, second = spacy_c2r.concordance(FERRY, "joint")
    assert [piece.text for piece in first[2:6]] == [
        "the ferry will sail slower. Diesel doubled in price last year.",
        "Fares rose,",
        "crews shrank,",
        "and routes closed.",
    ]
    assert (second.relation, second.left.text, second.after) == (
        "joint-list",
        "crews shrank,",
        None,
    )


def test_the_lines_of_a_deep_tree_are_bounded():
    lines = spacy_c2r.concordance(huge_documents()[0], "elaboration")
    assert len(lines) == 4999
    assert max(line.right.text.count("Unit") for line in lines) == MAX_SIDE_EDUS


@pytest.mark.parametrize("kind", [*KINDS, "causal"])
def test_offsets_give_the_text_and_cells_fit_the_columns(kind):
    documents = [*map(random_document, range(30)), *map(babble, range(300))]
    rows = [(document, row) for document in documents for row in finder(kind)(document)]
    assert len(rows) >= 60
    for document, row in rows:
        assert 0 <= row.confidence <= 1
        assert len(cells(row)) == len(columns(kind))
        for start, end, text in (value for value in row if isinstance(value, Excerpt)):
            assert text == document.text[start:end] == text.strip() != ""


def test_a_doc_gives_its_own_spans():
    nlp = spacy.blank("en")
    denial, ferry = to_doc(nlp, DENIAL), to_doc(nlp, FERRY)
    (statement,) = spacy_c2r.statements(denial)
    assert (statement.content, statement.denied) == (denial[-4:], True)
    assert spacy_c2r.causes(ferry)[0][:2] == (ferry[:4], ferry[4:10])
    assert spacy_c2r.main_event(ferry) == ferry[:10]
    assert isinstance(spacy_c2r.concordance(ferry, "purpose")[0].left, Span)
    assert spacy_c2r.statements(nlp("")) == spacy_c2r.causes(nlp("")) == []


def test_extract_writes_json_lines_with_no_model(stored, capsys):
    assert main(["extract", "statements", stored, "--model", "absent"]) == 0
    line = json.loads(capsys.readouterr().out)
    assert line.pop("confidence") > 0.8
    assert line == {
        "id": "ann",
        "record_source": "AP",
        "source": {"start": 0, "end": 11, "text": "=Ann denied"},
        "content": {"start": 12, "end": 25, "text": "that it sank."},
        "denied": True,
    }


def test_extract_writes_csv_that_holds_no_formula(stored, tmp_path):
    assert main(["extract", "attribution", stored, "-o", str(tmp_path / "rows.csv")]) == 0
    (row,) = csv.DictReader(io.StringIO((tmp_path / "rows.csv").read_text()))
    assert (row["id"], row["before"], row["left"], row["left_end"]) == (
        "ann",
        "",
        "'=Ann denied",
        "11",
    )


def test_extract_parses_raw_text(tiny_pipeline, tmp_path, capsys):
    (tmp_path / "a.txt").write_text("To save fuel, ships slowed.")
    assert main(["extract", "main-event", str(tmp_path / "a.txt"), "-m", str(tiny_pipeline)]) == 0
    assert (
        json.loads(capsys.readouterr().out)["main_event"]["text"] == "To save fuel, ships slowed."
    )


def test_extract_parses_edus_that_have_no_tree(tiny_pipeline, tmp_path, capsys):
    (path := tmp_path / "a.edus").write_text("Boats waited\nbecause the fog was thick.\n")
    model = ["--model", str(tiny_pipeline)]
    assert main(["parse", str(path), "--format", "json", *model]) == 0
    [node] = json.loads(capsys.readouterr().out)["nodes"]
    assert main(["extract", node["relation"], str(path), *model]) == 0
    assert json.loads(capsys.readouterr().out)["left"]["text"] == "Boats waited"


def test_extract_leaves_out_doubtful_rows_on_request(stored, capsys):
    assert main(["extract", "main-event", stored, "--min-confidence", "0.8"]) == 0
    assert json.loads(capsys.readouterr().out)["id"] == "ferry"
    assert main(["extract", "causes", stored, "--min-confidence", "80"]) == 1


def test_a_mistyped_kind_is_one_error_and_writes_nothing(stored, tmp_path, capsys):
    assert main(["extract", "statments", stored, "-o", str(tmp_path / "rows.csv")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "did you mean statements" in line
    assert not (tmp_path / "rows.csv").exists()


def test_another_treebank_has_its_own_relations(tmp_path, capsys):
    trees = [ns(relation, "Ships slowed.", "Fuel was dear.") for relation in ("evidence", "reason")]
    path = tmp_path / "other.jsonl"
    path.write_text("".join(record.dumps(Document(tree)) for tree in trees))
    assert main(["extract", "reason", str(path)]) == 0
    assert json.loads(capsys.readouterr().out)["relation"] == "reason"
    assert main(["extract", "raeson", str(path)]) == 1
    assert "did you mean reason" in capsys.readouterr().err
