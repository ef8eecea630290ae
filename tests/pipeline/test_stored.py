"""A tiny pipeline that release 0.1.0 trained on `tiny.corpus()`, with every optional sublayer."""

from pathlib import Path

import spacy

from spacy_c2r.pipeline.storage import to_document
from tests.tiny import corpus

FORMAT_1 = Path(__file__).parents[1] / "stored" / "format1_pipeline"


def test_a_pipeline_stored_in_format_1_still_knows_its_corpus(tiny_encoder):
    config = {"components.transformer.model.name": str(tiny_encoder)}
    nlp = spacy.load(FORMAT_1, config=config, exclude=["tokenizer"])
    # The seeded encoder's last bits, and so its signature, depend on the processor.
    signature = nlp.get_pipe("transformer").model.attrs["encoder"].signature
    for name in ("edu_segmenter", "ndp_profiler", "rst_parser"):
        nlp.get_pipe(name).cfg["encoder"] = signature
    nlp.get_pipe("rst_parser").cfg["content_encoder"] = signature
    for gold in corpus():
        parsed = to_document(nlp(gold.text))
        assert parsed.tree.edu_texts == gold.tree.edu_texts
        assert [b[:5] for b in parsed.tree.branches] == [b[:5] for b in gold.tree.branches]
        assert [s[:3] for s in parsed.sentences] == [s[:3] for s in gold.sentences]
