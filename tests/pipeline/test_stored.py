"""Tiny pipelines that releases trained on `tiny.corpus()`."""

from pathlib import Path

import pytest
import spacy

from spacy_c2r.pipeline.storage import to_document
from tests.tiny import corpus

STORED = Path(__file__).parents[1] / "stored"


def load(name, encoder):
    config = {"components.transformer.model.name": str(encoder)}
    return spacy.load(STORED / name, config=config, exclude=["tokenizer"])


def assert_knows_its_corpus(nlp):
    for gold in corpus():
        parsed = to_document(nlp(gold.text))
        assert parsed.tree.edu_texts == gold.tree.edu_texts
        assert [b[:5] for b in parsed.tree.branches] == [b[:5] for b in gold.tree.branches]
        assert [s[:3] for s in parsed.sentences] == [s[:3] for s in gold.sentences]


def test_a_pipeline_of_0_1_0_with_every_optional_sublayer(tiny_encoder):
    nlp = load("format1_pipeline", tiny_encoder)
    # The seeded encoder's last bits, and so its signature, depend on the processor.
    signature = nlp.get_pipe("transformer").model.attrs["encoder"].signature
    for name in ("edu_segmenter", "ndp_profiler", "rst_parser"):
        nlp.get_pipe(name).cfg["encoder"] = signature
    nlp.get_pipe("rst_parser").cfg["content_encoder"] = signature
    assert_knows_its_corpus(nlp)


@pytest.mark.parametrize(("name", "encoder"), [("adapted", "encoder"), ("distilled", "absent")])
def test_a_pipeline_of_1_0_0_whose_encoder_learned(name, encoder):
    assert_knows_its_corpus(load(f"{name}_pipeline", STORED / encoder))
