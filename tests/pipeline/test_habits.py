import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc

from spacy_c2r.api.habits import add_to, set_spans
from spacy_c2r.pipeline.storage import to_doc
from tests import tiny
from tests.pipeline.hosts import other_components

BLANK = spacy.blank("en")


@pytest.fixture
def doc():
    return to_doc(BLANK, tiny.corpus()[0])


def test_one_call_extends_a_pipeline_that_then_saves(nlp, tiny_pipeline, tmp_path):
    host = spacy.blank("en")
    other_components(host, ["tagger", "ner"])
    host.add_pipe("merge_entities", "transformer")
    tags = [token.tag_ for token in host(tiny.TEXT)]
    assert add_to(host, tiny_pipeline) is host
    assert host.pipe_names[2:] == ["transformer", "c2r_transformer", *nlp.pipe_names[1:]]
    host.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(tiny.TEXT)
    assert [token.tag_ for token in doc] == tags
    assert doc._.rst == host(tiny.TEXT)._.rst and doc._.rst.root.text == tiny.TEXT
    with pytest.raises(ValueError, match="has `edu_segmenter` already"):
        add_to(host, nlp)


def test_the_host_keeps_its_tokens_and_takes_half_a_surrogate_pair(nlp):
    host, text = spacy.blank("en"), "It shut in 2019.Gimme that<br>now"
    host.tokenizer.add_special_case("now", [{"ORTH": "no"}, {"ORTH": "w"}])
    tokens = [token.text for token in host(f"{text} now")]
    assert [token.text for token in add_to(host, nlp)(f"{text} now")] == tokens
    assert host("Fog \ud83d came.")._.rst.text == "Fog \ufffd came."


def test_a_model_that_is_missing_or_not_ours_is_refused():
    with pytest.raises(OSError, match="neither installed nor a folder"):
        add_to(spacy.blank("en"), "no_such_model")
    with pytest.raises(ValueError, match="no discourse components"):
        add_to(spacy.blank("en"), BLANK)


def test_a_token_or_span_knows_its_edu(doc):
    edus = doc._.edus
    assert all(token._.edu == edu for edu in edus for token in edu)
    assert edus[1][:2]._.edu == edus[1] and doc[: edus[1].end]._.edu is None
    assert [token._.edu for token in doc if token.is_space] == [None]
    assert BLANK("Unparsed")[0]._.edu is BLANK("Unparsed")[0]._.node is None


def test_a_span_knows_the_smallest_node_over_it(doc):
    tree = doc._.rst
    assert [edu._.node for edu in doc._.edus] == list(tree.leaves)
    assert all(node.span._.node == node for node in tree.walk())
    assert doc[0]._.node.span == doc._.edus[0] and doc[1:-1]._.node == tree.root


def test_spans_are_labelled_for_displacy(doc):
    edus, types = (set_spans(doc).spans[key] for key in ("edus", "content_types"))
    assert [edu.text for edu in edus] == list(doc._.rst.edu_texts)
    assert [edu.label_ for edu in edus][:2] == ["root", "causal-cause"]
    assert [sentence.label_ for sentence in types] == list(tiny.SENTENCES)
    assert "causal-cause" in displacy.render(doc, "span", options={"spans_key": "edus"})
    doc._.rst = None
    assert {edu.label_ for edu in set_spans(doc).spans["edus"]} == {"edu"}


def test_spans_are_made_afresh_after_merging_tokens(doc):
    texts = [edu.text for edu in set_spans(doc).spans["edus"]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    restored = Doc(BLANK.vocab).from_bytes(set_spans(doc).to_bytes())
    assert [edu.text for edu in restored.spans["edus"]] == texts
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    with pytest.raises(ValueError, match="edge inside a token"):
        set_spans(doc)
    assert not doc.spans
