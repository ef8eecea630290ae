import json
import pickle
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_c2r.discourse import Document, Edu, Tree
from spacy_c2r.formats import load
from spacy_c2r.formats.record import to_record
from spacy_c2r.pipeline.storage import to_doc, to_document

from . import tiny
from .trees import chain

STORED = Path(__file__).parent / "stored"
BLANK = spacy.blank("en")


@pytest.fixture
def doc(nlp):
    return nlp(tiny.TEXT)


def through_docbin(doc):
    content = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(content).get_docs(BLANK.vocab))


def through_json(doc):
    return Doc(BLANK.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=["c2r"]))))


COPIES = [
    lambda doc: Doc(BLANK.vocab).from_bytes(doc.to_bytes()),
    lambda doc: pickle.loads(pickle.dumps(doc)),
    through_docbin,
    through_json,
    Doc.copy,
    lambda doc: doc[:].as_doc(copy_user_data=True),
]


@pytest.mark.parametrize("duplicate", COPIES)
def test_results_survive_copying(doc, duplicate):
    other = duplicate(doc)
    assert to_record(to_document(other)) == to_record(to_document(doc))
    assert other._.rst == doc._.rst and other._.rst.root.span.doc is other


@pytest.mark.parametrize("duplicate", COPIES)
def test_a_chain_of_5000_survives_copying(duplicate):
    assert duplicate(to_doc(BLANK, Document(chain(5000))))._.rst == chain(5000)


def test_an_unparsed_doc_has_nothing():
    doc = BLANK("Ships slowed.")
    assert (doc._.edus, doc._.rst, doc[:]._.ndp) == ([], None, None)


def test_a_content_type_is_that_of_the_enclosing_sentence(doc):
    first, second, _ = doc.sents
    assert (first._.ndp, doc[1:3]._.ndp, second._.ndp) == ("main_event", "main_event", "evaluation")
    assert doc[1 : second.end]._.ndp is None


def test_setting_edus_drops_the_tree(doc):
    doc._.edus = [doc[:3], doc[3:]]
    assert doc._.rst is None and [edu.start for edu in doc._.edus] == [0, 3]


def test_bad_edus_are_refused(doc):
    with pytest.raises(ValueError, match="starts before the previous one ends"):
        doc._.edus = [doc[:4], doc[3:]]
    with pytest.raises(ValueError, match="Spans of the same Doc"):
        doc._.edus = [doc.copy()[:4]]


def test_tokens_are_split_for_given_edus():
    doc = to_doc(BLANK, Document(Tree("He left.she stayed.", [Edu(0, 8), Edu(8, 19)])))
    assert [edu.text for edu in doc._.edus] == ["He left.", "she stayed."]


def test_joined_docs_give_a_forest(nlp, doc):
    other = nlp("If it snows, the pass will close.")
    joined = Doc.from_docs([doc, nlp(""), other])
    assert [root.span.text for root in joined._.rst.roots] == [doc.text, other.text]
    assert joined[-3:]._.ndp == other[:]._.ndp
    assert nlp(joined)._.rst.root.text == joined.text


def test_a_cut_at_edu_edges_keeps_the_subtree(doc):
    node = doc._.rst.root.children[1]
    part = node.span.as_doc(copy_user_data=True)
    assert [(n.text, n.relation) for n in part._.rst.walk()] == [
        (n.text, n.relation) for n in node.walk()
    ]
    assert part[:2]._.ndp == node.span[:2]._.ndp


def test_results_that_no_longer_fit_raise_until_parsed_again(nlp, doc):
    cut = doc[1:9].as_doc(copy_user_data=True)
    padded = Doc.from_docs([doc._.edus[0].as_doc(copy_user_data=True), nlp.make_doc("x " * 60)])
    for stale in (cut, padded, Doc.from_docs([doc, nlp.make_doc("Unparsed.")])):
        with pytest.raises(ValueError, match="do not fit its text"):
            _ = stale._.rst
        assert nlp(stale)._.rst.root.text == stale.text.strip()


def test_merging_tokens_shifts_nothing(doc):
    before = [edu.text for edu in doc._.edus]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert [edu.text for edu in doc._.edus] == before
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert list(doc._.rst.edu_texts) == before
    with pytest.raises(ValueError, match="edge inside a token"):
        _ = doc._.edus


def test_merging_white_space_into_a_token_keeps_the_spans(doc):
    before = [edu.text for edu in doc._.edus]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[7:10])
    assert doc[7].text == "\n\nThe crew"
    assert [edu.text.strip() for edu in doc._.edus] == before


def test_reading_again_does_not_search_the_user_data(doc):
    class Unsearchable(dict):
        items = None

    doc.user_data = Unsearchable(doc.user_data)
    assert doc[:2]._.ndp == "main_event"
    doc.user_data = {}
    assert doc._.rst is None


def test_a_newer_format_is_refused(doc):
    newer = doc.copy()
    [stored] = (value for key, value in newer.user_data.items() if key[1] == "c2r")
    stored["format"] += 1
    with pytest.raises(ValueError, match="Upgrade spacy_c2r"):
        _ = newer._.rst


def test_results_stored_in_format_1_open_whole():
    [doc] = DocBin().from_disk(STORED / "format1.spacy").get_docs(BLANK.vocab)
    expected = json.loads((STORED / "format1.jsonl").read_text(encoding="utf-8"))
    assert to_record(load(STORED / "format1.jsonl")) == expected
    assert to_record(to_document(doc)) == expected | {"id": None}
