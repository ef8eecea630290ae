import json
import runpy
from functools import cache
from pathlib import Path

import pytest
import spacy

EXAMPLES = Path(__file__).parents[1] / "examples"
ARTICLE = EXAMPLES / "harbour.txt"
TEXT = ARTICLE.read_text(encoding="utf-8")
pytestmark = pytest.mark.skipif(
    not spacy.util.is_package("en_c2rnet_fast"), reason="needs the en_c2rnet_fast pipeline"
)
load_once = cache(spacy.load)


@pytest.fixture
def run(monkeypatch, capsys):
    def run(script, *args):
        monkeypatch.setattr("spacy.load", load_once)
        monkeypatch.setattr("sys.argv", [script, *map(str, args)])
        runpy.run_path(str(EXAMPLES / script), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return run


def test_summarize(run):
    sentences = [line.partition("] ")[2] for line in run("summarize.py", ARTICLE)]
    assert all(sentence in TEXT for sentence in sentences)
    assert "to save fuel" in " ".join(sentences)
    assert len(" ".join(sentences).split()) <= 50


def test_chunk_for_retrieval(run):
    chunks = [json.loads(line)["text"] for line in run("chunk_for_retrieval.py", ARTICLE)]
    assert " ".join(chunks).split() == TEXT.split()
    assert all(len(text.split()) <= 80 and text.strip().endswith(".") for text in chunks)


def test_add_to_pipeline(run):
    assert run("add_to_pipeline.py") == ["who: Northern Ferries; why: To save fuel,"]
