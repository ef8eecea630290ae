import multiprocessing
import os
import signal
import time
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

import pytest

from spacy_c2r.collection.batches import BatchParser
from spacy_c2r.collection.workers import parse_in_workers
from spacy_c2r.discourse import Document, Tree

from .runs import collection, parse, records


@dataclass
class Fragile(BatchParser):
    """Loads nothing. Dies on the text "always", and on "once" if the file `model` is missing."""

    def __call__(self, batch):
        texts = {document.text for document in batch}
        if "once" in texts and not Path(self.model).exists():
            Path(self.model).touch()
            texts.add("always")
        if "always" in texts or self.fingerprint == "too large":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.fingerprint == "missing":
            raise OSError("no encoder")
        return [replace(document, extra={"shares": self.shares}) for document in batch]


def batch(*texts):
    return [Document(Tree(text), id=text) for text in texts]


def test_workers_give_the_same_records_in_the_same_order(tiny_pipeline, tmp_path):
    source = collection(tmp_path / "in.jsonl", 30)
    for n in (1, 2):
        options = ["--workers", n, "--batch-words", 25]
        assert parse(tiny_pipeline, source, "-o", tmp_path / f"{n}.jsonl", *options) == 1
    assert records(tmp_path / "1.jsonl") == records(tmp_path / "2.jsonl")
    assert not multiprocessing.active_children()


def test_only_a_document_that_always_kills_its_worker_is_given_up(tmp_path):
    given = [batch("a", "once"), batch("b", "always", "c"), batch("d")]
    parsed = parse_in_workers(Fragile(str(tmp_path / "died"), ""), given, 2)
    items = {item.id: item for items in parsed for item in items}
    assert list(items) == ["a", "once", "b", "always", "c", "d"]
    assert "the worker died" in items.pop("always").error
    assert all(item.extra == {"shares": 2} for item in items.values())


@pytest.mark.parametrize(
    ("fault", "message"), [("too large", "died while loading"), ("missing", "no encoder")]
)
def test_a_model_that_cannot_load_stops_the_run(fault, message):
    with pytest.raises(OSError, match=message):
        list(parse_in_workers(Fragile("", fault), [batch("a"), batch("b")], 2))
    assert not multiprocessing.active_children()


def test_input_is_read_only_a_little_ahead():
    numbers = count()
    parsed = parse_in_workers(Fragile("", ""), (batch(str(n)) for n in numbers), 2)
    assert next(parsed)[0].id == "0"
    parsed.close()
    assert next(numbers) <= 8 and not multiprocessing.active_children()


def test_results_come_while_the_input_is_paused():
    given = chain([batch("a")], iter(lambda: time.sleep(0.01) or [], None))
    with closing(parse_in_workers(Fragile("", ""), given, 2)) as parsed:
        assert next(parsed)[0].id == "a"
