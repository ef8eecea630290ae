import csv
import io

import pytest

from spacy_c2r import table, to_csv
from spacy_c2r.discourse import Document, Tree
from tests.trees import ns
from tests.views.documents import FERRY, random_document


def read(document):
    return list(csv.DictReader(io.StringIO(to_csv(document), newline="")))


def test_a_row_for_each_edu():
    columns = ("sentence", "head", "relation", "nuclearity", "depth", "content_type")
    assert [tuple(row[name] for name in columns) for row in table(FERRY)] == [
        (0, 1, "purpose-goal", "SN", 2, "main_event"),
        (0, None, None, None, 2, "main_event"),
        (1, 1, "context-background", "NS", 2, "previous_event"),
        (2, 2, "causal-result", "NS", 3, "current_context"),
        (2, 3, "joint-list", "NN", 3, "current_context"),
        (2, 3, "joint-list", "NN", 3, "current_context"),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_confidence_is_that_of_the_lowest_node_over_an_edu_and_its_head(seed):
    document = random_document(seed)
    for row in table(document):
        assert row["text"] == document.text[row["start"] : row["end"]]
        if row["head"] is not None:
            low, high = sorted((row["edu"], row["head"]))
            over = [b for b in document.tree.branches if b.start <= low and high < b.end]
            assert row["confidence"] == over[-1].confidence


def test_csv_keeps_quotes_commas_and_line_breaks():
    text = 'She said "no",\r\ntwice.'
    (row,) = read(Document(Tree.from_texts([text])))
    assert (row["text"], row["head"], row["end"]) == (text, "", str(len(text)))


@pytest.mark.parametrize("text", ["=SUM(A1:A3)", "+1", "- a list item", "@home"])
def test_no_cell_is_a_formula(text):
    document = Document(ns(text, "Sums fail", text), id=f"\t{text}")
    row = read(document)[1]
    assert (row["id"], row["text"], row["relation"]) == (f"'\t{text}", f"'{text}", f"'{text}")
    assert table(document)[1]["text"] == text
