"""Our components in the company of others, and on any text."""

import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import transformers
from spacy.tokens import Doc
from thinc.api import use_ops

from spacy_c2r.networks import segmenter
from spacy_c2r.pipeline.parsing import find_refusal
from spacy_c2r.pipeline.storage import to_document
from tests import tiny
from tests.pipeline.hosts import other_components

OURS = ["transformer", "edu_segmenter", "ndp_profiler", "rst_parser"]
FRAGMENTS = [
    *["ships slowed", "To save fuel,", ".", " ", "  ", "\n", "\r\n\r\n", "\t", "\f", "\xa0", "- "],
    *[
        "👩‍👩‍👧",
        "e\u0301\u0301",
        "\u200b",
        "\x00",
        "\x1b[0m",
        "\x85",
        "\ufeff",
        "港口关闭了",
        "שלום",
        "''",
    ],
    *["</s>", "<pad>", "<extra_id_0>", "[SEP]", "x" * 3000, "word " * 150, "<b>&amp;", '"'],
]


def shown(text):
    return re.sub(r"[\s\u200b\ufeff]", "", text)


@pytest.mark.parametrize("ours_first", [True, False])
def test_beside_a_tagger_parser_and_ner(nlp, ours_first):
    host = spacy.blank("en")
    other_components(host, ["tagger", "parser", "ner"])
    for name in OURS:
        host.add_pipe(name, source=nlp, **({"before": "tagger"} if ours_first else {}))
    doc = host(tiny.TEXT)
    assert doc[0].tag_ and doc._.rst.root.text == tiny.TEXT
    assert all(sentence._.ndp for sentence in doc.sents if sentence.text.strip())
    if ours_first:
        assert doc._.rst == nlp(tiny.TEXT)._.rst


@pytest.mark.parametrize("ours_first", [True, False])
def test_beside_another_transformer(nlp, tmp_path, ours_first):
    folder = tiny.save_encoder(tmp_path, "bert")
    file = str(folder / "tokenizer.json")
    transformers.PreTrainedTokenizerFast(
        tokenizer_file=file, pad_token="<pad>", model_max_length=512
    ).save_pretrained(folder)
    host = spacy.blank("en")
    theirs = host.add_pipe("transformer", "theirs", config={"model": {"name": str(folder)}})
    theirs.initialize(list)
    expected = host(tiny.TEXT)._.trf_data.model_output.last_hidden_state
    for name in OURS:
        host.add_pipe(name, source=nlp, **({"before": "theirs"} if ours_first else {}))
    doc = host(tiny.TEXT)
    assert doc._.rst == nlp(tiny.TEXT)._.rst
    assert (doc._.trf_data.model_output.last_hidden_state == expected).all()


def test_retokenising_after_the_transformer_is_noticed(nlp):
    doc = nlp.get_pipe("transformer")(nlp.make_doc(tiny.TEXT))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    with pytest.raises(ValueError, match="tokens changed"):
        nlp.get_pipe("edu_segmenter")(doc)


def test_threads_share_one_pipeline(nlp):
    texts = [document.text for document in tiny.corpus(24)]
    with ThreadPoolExecutor(4) as threads:
        found = [to_document(doc).tree.branches for doc in threads.map(nlp, texts)]
    assert found == [to_document(nlp(text)).tree.branches for text in texts]


def test_a_pipeline_stays_on_its_device_when_thincs_changes(nlp):
    expected = nlp(tiny.TEXT)._.rst
    with use_ops("mps"):
        assert nlp(tiny.TEXT)._.rst == expected


def test_tokens_may_have_white_space_at_their_edges(nlp):
    words = ["\nTo", " save", " fuel", ",", " ships", " slowed", ".\n"]
    doc = nlp(Doc(nlp.vocab, words, [False] * len(words)))
    assert to_document(doc).tree.edu_texts == ("To save fuel,", "ships slowed.")
    assert [(edu.start, edu._.ndp) for edu in doc._.edus] == [(0, "main_event"), (4, "main_event")]


def test_a_memory_zone_leaves_no_strings_behind(nlp):
    nlp(tiny.TEXT)
    before = len(nlp.vocab.strings)
    with nlp.memory_zone():
        trees = [
            to_document(doc).tree for doc in nlp.pipe(f"Ship n{i}x slowed." for i in range(50))
        ]
    assert len(nlp.vocab.strings) == before and trees[7].root.text == "Ship n7x slowed."


@pytest.mark.parametrize("seed", range(4))
def test_any_legible_text_gives_a_tree_over_the_unchanged_text(nlp, seed):
    rng = random.Random(seed)
    texts = ["".join(rng.choices(FRAGMENTS, k=rng.randint(1, 12))) for _ in range(20)]
    texts = [text for text in texts if not find_refusal(nlp, text)]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        tree = doc._.rst
        assert doc.text == tree.text == text and len(tree.roots) == bool(doc._.blocks)
        assert shown("".join(edu.text for edu in doc._.edus)) == shown(text)
        assert all(0 <= node.confidence <= 1 for node in tree.walk())
        assert all(edu._.ndp for edu in doc._.edus)


def test_segmenting_in_blocks_changes_nothing(nlp, monkeypatch):
    doc = nlp.get_pipe("transformer")(nlp.make_doc(" ".join(d.text for d in tiny.corpus(40))))
    [whole] = nlp.get_pipe("edu_segmenter").predict([doc])
    monkeypatch.setattr(segmenter, "BLOCK", segmenter.BLOCK // 40)
    [in_blocks] = nlp.get_pipe("edu_segmenter").predict([doc])
    assert len(whole) > 4 * segmenter.BLOCK and in_blocks.allclose(whole, atol=1e-6)
