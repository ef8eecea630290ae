from itertools import islice, repeat

import pytest

from spacy_c2r.collection.batches import BatchParser, batches
from spacy_c2r.discourse import Document, Tree
from spacy_c2r.formats import Failure
from spacy_c2r.pipeline.loading import fingerprint


def test_batches_are_cut_by_words():
    lengths = [4, 4, 4, 50, 1, 1]
    cut = batches((Document(Tree("words " * n)) for n in lengths), max_words=10)
    assert [[len(d.text.split()) for d in batch] for batch in cut] == [[4, 4], [4], [50], [1, 1]]


def test_items_without_words_do_not_pile_up():
    assert len(next(islice(batches(repeat(Failure(1, "bad")), 10), 1))) <= 256


def test_the_vocabulary_does_not_grow(tiny_pipeline, monkeypatch):
    monkeypatch.setattr("spacy_c2r.collection.batches._REMEMBERED_CHARACTERS", 400)
    parser = BatchParser(str(tiny_pipeline), fingerprint(str(tiny_pipeline)))
    sizes = set()
    for batch in range(3):
        [parsed] = parser([Document(Tree(" ".join(f"w{batch}x{n}" for n in range(50))))])
        assert parsed.tree.edus
        sizes.add(len(parser._nlp.vocab.strings))
    assert len(sizes) == 1


def test_a_worker_refuses_another_model_of_the_same_name(tiny_pipeline):
    with pytest.raises(ValueError, match="not the one that this run started with"):
        BatchParser(str(tiny_pipeline), "earlier")([Document(Tree("Ships slowed."))])
