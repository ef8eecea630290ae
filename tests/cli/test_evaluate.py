import pytest

from spacy_c2r.cli import main
from spacy_c2r.formats import record
from tests import tiny


@pytest.mark.parametrize("corpus", ["gold.jsonl", "."])
def test_the_scores_never_overwrite_the_corpus(tmp_path, tiny_pipeline, capsys, corpus):
    file, content = tmp_path / "gold.jsonl", "".join(map(record.dumps, tiny.corpus(2)))
    file.write_text(content)
    assert main(["evaluate", str(tiny_pipeline), str(tmp_path / corpus), "-o", str(file)]) == 1
    assert "never overwritten" in capsys.readouterr().err and file.read_text() == content


def test_earlier_scores_are_kept(tmp_path, capsys):
    (corpus := tmp_path / "gold.jsonl").write_text("".join(map(record.dumps, tiny.corpus(2))))
    (scores := tmp_path / "scores.json").write_text("earlier")
    assert main(["evaluate", "absent", str(corpus), "-o", str(scores)]) == 1
    assert "give --overwrite" in capsys.readouterr().err
    assert main(["evaluate", "absent", str(corpus), "-o", str(scores), "--overwrite"]) == 1
    assert scores.read_text() == "earlier"
