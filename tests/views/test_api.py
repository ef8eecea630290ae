import subprocess
import sys

import pytest
import spacy
from spacy.glossary import GLOSSARY
from spacy.tokens import Span

import spacy_c2r
from spacy_c2r.discourse import Document, Edu, Tree
from spacy_c2r.discourse.relations import RELATION_CLASSES, RELATIONS
from spacy_c2r.discourse.transforms import coarse
from spacy_c2r.pipeline import glossary
from spacy_c2r.pipeline.storage import to_doc
from tests.views.documents import FERRY


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


def segmented(nlp, text, *edus):
    return to_doc(nlp, Document(Tree(text, [Edu(*edu) for edu in edus])))


def test_a_doc_gives_its_own_spans(nlp):
    doc = to_doc(nlp, FERRY)
    assert spacy_c2r.summarize(doc, max_words=8) == [doc[:10]]
    assert spacy_c2r.chunk(doc, max_tokens=20) == [doc[:10], doc[10:]]
    assert spacy_c2r.find(doc, "purpose")[0].span == doc[:10]
    assert [leaf.span for leaf in spacy_c2r.sentence_tree(doc).leaves] == list(doc.sents)
    assert spacy_c2r.table(doc) == [row | {"id": None} for row in spacy_c2r.table(FERRY)]
    assert spacy_c2r.render(doc, format="svg") == spacy_c2r.render(FERRY, format="svg")


@pytest.mark.parametrize("budget", range(1, 12))
def test_chunks_hold_every_word_once_and_none_is_blank(nlp, budget):
    doc = segmented(nlp, " Harbour news\n\nIt isn't  calm,\r\nso we left.\n", (1, 13), (15, 43))
    chunks = spacy_c2r.chunk(doc, max_tokens=budget)
    held = [token for span in chunks for token in span]
    assert held == [token for token in doc if token in held or not token.is_space]
    assert all(span.text.strip() and len(span) <= budget for span in chunks)


def test_white_space_does_not_break_an_edu_that_just_fits(nlp):
    doc = segmented(nlp, "Harbour news today\n\nBoats left", (0, 18), (20, 30))
    assert [span.text for span in spacy_c2r.chunk(doc, 3)] == [doc.text[:18], doc.text[18:]]


def test_a_token_over_the_budget_is_split_in_a_copy_of_the_doc(nlp):
    doc = segmented(nlp, "abcdefghij" + " " * 20 + "ok", (0, 32))
    chunks = spacy_c2r.chunk(doc, 5, length=len)
    assert [(type(span), span.start_char, span.text) for span in chunks] == [
        (Span, 0, "abcde"),
        (Span, 5, "fghij"),
        (Span, 30, "ok"),
    ]
    assert len(doc) == 3


@pytest.mark.parametrize("text", ["", " \n\n\t "])
def test_blank_texts(nlp, text):
    doc = nlp(text)
    assert spacy_c2r.summarize(doc) == spacy_c2r.chunk(doc) == spacy_c2r.table(doc) == []
    assert spacy_c2r.sentence_tree(doc).root is None
    assert "no EDUs" in spacy_c2r.render(doc)


@pytest.mark.parametrize("name", ["render", "summarize", "chunk", "table", "sentence_tree"])
def test_unparsed_text_is_refused(nlp, name):
    with pytest.raises(ValueError, match="not parsed"):
        getattr(spacy_c2r, name)(nlp("Ships slowed."))
    with pytest.raises(TypeError, match="expected a parsed Doc"):
        getattr(spacy_c2r, name)("Ships slowed.")


def test_stored_documents_need_neither_spacy_nor_torch():
    code = (
        "import sys, spacy_c2r; from spacy_c2r.discourse import Tree;"
        "tree = Tree.from_texts(['Ships slowed.']);"
        "spacy_c2r.render(tree), spacy_c2r.summarize(tree), spacy_c2r.chunk(tree);"
        "assert not {'spacy', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_explain_learns_our_labels_and_keeps_its_own():
    before = dict(GLOSSARY)
    glossary.register()
    assert before.items() <= GLOSSARY.items()
    assert spacy.explain("NN").startswith("noun")
    assert "satellite" in spacy.explain("SN") and "aim" in spacy.explain("purpose-goal")
    assert "content type" in spacy.explain("evaluation")
    assert "relation" in spacy.explain("evaluation")


def test_every_relation_has_a_class():
    assert len(RELATIONS) == 32
    assert set(map(coarse, RELATIONS)) == set(RELATION_CLASSES)
