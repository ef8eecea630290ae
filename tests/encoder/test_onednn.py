import pytest
import spacy
import torch

from spacy_c2r.annotations import to_document
from spacy_c2r.kernels import onednn
from tests.tiny import TEXT


@pytest.fixture
def remove_onednn(monkeypatch):
    def missing(*arguments, **options):
        raise AttributeError("no such operator")

    def remove():
        for name in ("pack", "linear", "pack_int8", "linear_int8"):
            monkeypatch.setattr(onednn, name, missing)
        onednn._probe.cache_clear()

    yield remove
    onednn._probe.cache_clear()


def test_the_pipeline_parses_alike_without_onednn(tiny_pipeline, remove_onednn):
    expected = to_document(spacy.load(tiny_pipeline)(TEXT))
    remove_onednn()
    assert not onednn.supports(torch.float32, torch.device("cpu"))
    found = to_document(spacy.load(tiny_pipeline)(TEXT))
    assert found.tree == expected.tree
    assert [s.ndp for s in found.sentences] == [s.ndp for s in expected.sentences]
