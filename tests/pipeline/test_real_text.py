"""What holds whatever the segmenter's network says, so here its answer is fixed."""

import pickle

import pytest
import spacy
import torch

from spacy_c2r.discourse import Document, Edu, Sentence, Tree
from spacy_c2r.discourse.blocks import find_blocks
from spacy_c2r.networks.segmenter import INSIDE, SENTENCE_START
from spacy_c2r.parsing import parse_documents
from spacy_c2r.pipeline.storage import to_doc, to_document
from spacy_c2r.pipeline.words import Words, passage
from spacy_c2r.training.unbroken import make_bound_urls

NLP = make_bound_urls()(spacy.blank("en"))
SEGMENTER = NLP.create_pipe("edu_segmenter")
SENTENCIZER = NLP.create_pipe("sentencizer")


def segment(doc, answer):
    probabilities = torch.zeros(len(Words.of(doc).tokens), 3)
    probabilities[:, answer] = 1
    SEGMENTER.annotate(doc, probabilities)
    return to_document(doc)


def sentences(document):
    return [document.text[sentence.start : sentence.end] for sentence in document.sentences]


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("It shut in 2019.The end", "It shut in 2019. The end"),
        ("“A waste.”Others left", '"A waste." Others left'),
        ("Open?Yes!Émile came", "Open? Yes! Émile came"),
        ("See Node.js.It runs", "See Node.js. It runs"),
        ("It sank.<br />We swam \u200b home", "It sank. We swam home"),
    ],
)
def test_a_missing_space_is_restored_for_the_encoder(text, read_as):
    doc = NLP(text)
    assert (doc.text, passage(doc).text) == (text, read_as)
    assert not doc.has_annotation("SENT_START")


def test_names_keep_spacys_tokens():
    text = "Ph.D. 3.A U.S.A. Node.js ASP.NET torch.nn.Linear os.Exit(1) a.b/?Q=1 Jo.Smith@x.org"
    assert [t.text for t in NLP(text)] == [t.text for t in spacy.blank("en")(text)]
    assert passage(NLP(text)).text == text


def test_the_tokenizer_pickles_and_keeps_norms():
    tokens = pickle.loads(pickle.dumps(NLP.tokenizer))("In 2019.We can't")
    assert [token.norm_ for token in tokens] == ["in", "2019", ".", "we", "can", "not"]


@pytest.mark.parametrize(
    "marked",
    [
        "Steps: ¦1. Drain it. ¦2. Rinse it.",
        "1) Heat it ¦2) Mix it",
        "We offer: ¦▪ quick delivery ¦▪ free returns",
        "Home • News • Sport",
        "Rent is due. ¦2.2. The roof is ours.",
        "See Fig. 1. It falls in Fig. 2. Why?",
        "1. Go to room 2. Then wait.",
        "We won! 🎉🎉 ¦time to go",
        "So close. :) ¦We ran.",
        "## Tides\n¦They turn.\n\n¦- twice",
    ],
)
def test_sentences_that_need_no_network(marked):
    document = segment(NLP(marked.replace("¦", "")), INSIDE)
    assert sentences(document) == [part.strip() for part in marked.split("¦")]


@pytest.mark.parametrize(
    "units",
    [
        ["2.1. The", "rent"],
        ["## 1. Tides"],
        ["Tides\n====="],
        ["> Wait\n", "> now"],
        ["won 🎉🎉", "again"],
        ["well . . .", "no"],
        ["im", "gonna", "say", "I’m", "sure"],
        ["run", "`x = f(1); y`", "or", "`z`"],
        ["Look\n\n", "| a. B | c |\n|---|---|\n| It is. | So. |\n\n", "```\nf(x). Go\n\ny\n```"],
    ],
)
def test_units_that_no_network_splits(units):
    text = "".join(unit if unit.endswith("\n") else f"{unit} " for unit in units)
    document = segment(NLP(text), SENTENCE_START)
    assert list(document.tree.edu_texts) == sentences(document) == [u.strip() for u in units]


def test_no_unit_starts_after_the_dot_in_a_name_or_at_a_links_target():
    document = segment(NLP("torch.nn.Linear [docs](a.html)"), SENTENCE_START)
    assert not any(text.startswith(("Linear", "]", "(")) for text in document.tree.edu_texts)


@pytest.mark.parametrize(
    "edus", [("He said Friday", "the pass was shut."), ("He said Friday the 13th was dull.",)]
)
def test_a_day_stays_with_its_verb_of_saying(edus):
    document = segment(NLP(" ".join(edus)), INSIDE)
    assert (document.tree.edu_texts, len(document.sentences)) == (edus, 1)


def test_the_sentencizers_sentences_are_fitted_to_the_blocks():
    parts = ["Harbour news", "It turned. Boats came.", "1. Moor them.", "```\na = 1. B = 2\n```"]
    doc = SENTENCIZER(NLP("\n\n".join(parts)))
    segment(doc, SENTENCE_START)
    expected = ["Harbour news", "It turned.", "Boats came.", *parts[2:]]
    assert [sentence.text.strip() for sentence in doc.sents] == expected


def test_a_records_sentences_are_kept_though_the_sentencizer_would_agree():
    text = "Harbour news\n\nIt turned."
    doc = to_doc(NLP, Document(Tree(text), (Sentence(0, len(text)),)))
    segment(doc, INSIDE)
    assert [sentence.text for sentence in doc.sents] == [text]


def test_filler_is_in_no_unit_and_hides_no_content_type(nlp):
    doc = make_bound_urls()(nlp)("\ufeffNobody liked the delay.<br><br>Nobody liked it.\n\u200b")
    assert not set("".join(doc._.rst.edu_texts)) & set("\ufeff<>\u200b")
    assert all(sentence._.ndp for sentence in doc.sents)
    assert nlp("\u200b")._.rst.root is None


def test_given_units_of_mere_filler_are_kept(nlp):
    ranges = [(0, 1), (2, 15), (16, 17)]
    tree = Tree("\u200b Ships slowed. \u200b", [Edu(*extent) for extent in ranges])
    [parsed] = parse_documents(nlp, [Document(tree, tuple(Sentence(*r) for r in ranges))])
    assert [edu[:2] for edu in parsed.tree.root.edus] == [s[:2] for s in parsed.sentences] == ranges
    assert parsed.sentences[1].ndp


def test_a_lone_surrogate_fails_nothing(nlp):
    text = "Ships slowed \ud83d to save fuel."
    [parsed] = parse_documents(nlp, [Document(Tree(text))])
    assert parsed.tree.root.text == text
    assert NLP(text).text == text.replace("\ud83d", "\ufffd")


def test_words_and_blocks_are_found_once_until_the_tokens_change(nlp, monkeypatch):
    texts = []
    find = lambda text: texts.append(text) or find_blocks(text)  # noqa: E731
    for module in ("pipeline.words", "discourse.document"):
        monkeypatch.setattr(f"spacy_c2r.{module}.find_blocks", find)
    doc = nlp("# Tides\n\nShips slowed.")
    assert [block.kind for block in to_document(doc).blocks] == ["heading", "paragraph"]
    assert doc._.blocks == to_document(doc).blocks and texts == [doc.text]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert len(Words.of(doc).tokens) == 4
