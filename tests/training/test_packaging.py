import re
import runpy
import sys
import tomllib

import pytest
import spacy

import spacy_c2r
from spacy_c2r.training.packaging import write_package
from tests.projects import ROOT


def packaged(nlp, tmp_path):
    write_package(nlp, tmp_path / "en_tiny", "1.0")
    return spacy.load(tmp_path / "en_tiny/en_tiny/data")


@pytest.mark.parametrize("run", ["=" * 2000, "(" * 500, "🙂!" * 400], ids=["rule", "open", "emoji"])
def test_an_unbroken_string_is_one_token(nlp, tmp_path, run):
    doc = packaged(nlp, tmp_path)(f"Ships (slowed) {run} again!!")
    assert [token.text for token in doc] == ["Ships", "(", "slowed", ")", run, "again", "!", "!"]
    assert doc._.rst.root.text == doc.text


def test_a_languages_own_whole_tokens_are_kept(nlp, tmp_path):
    nlp.tokenizer.token_match = re.compile("(?i)^well-known$").match
    assert len(packaged(nlp, tmp_path).make_doc("Well-known " + "!" * 600)) == 2


def test_only_the_start_of_a_huge_token_is_tested_for_being_an_address(nlp, tmp_path):
    texts = ["example.org/a", "x" * 3000 + ".org"]
    assert [token.like_url for token in nlp.make_doc(" ".join(texts))] == [True, True]
    doc = packaged(nlp, tmp_path).make_doc(" ".join(texts))
    assert [token.like_url for token in doc] == [True, False]


def test_only_measured_scores_are_recorded(nlp, tmp_path):
    nlp.config["training"]["score_weights"] = {"rst_full": 1.0, "rst_span": 0.0, "edu_f": None}
    nlp.meta["performance"] = {"rst_full": 0.5, "rst_span": 0.75, "edu_f": 1.0}
    assert packaged(nlp, tmp_path).meta["performance"] == {"rst_full": 0.5, "rst_span": 0.75}


def test_no_pipeline_makes_pip_look_for_our_name_on_an_index(nlp, tmp_path):
    assert packaged(nlp, tmp_path).meta["requirements"] == []
    for path in [tmp_path / "en_tiny/pyproject.toml", *ROOT.glob("pipelines/*/pyproject.toml")]:
        assert "spacy_c2r" not in str(
            tomllib.loads(path.read_text())["project"].get("dependencies")
        )


def test_a_pipeline_says_which_spacy_c2r_it_needs(nlp, tmp_path, monkeypatch):
    write_package(nlp, tmp_path / "en_tiny", "1.0")
    load = runpy.run_path(tmp_path / "en_tiny/en_tiny/__init__.py")["load"]
    assert load().pipe_names == nlp.pipe_names
    monkeypatch.setattr(spacy_c2r, "__version__", "0.3.0")
    with pytest.raises(ImportError, match=r"needs spacy_c2r .* or later"):
        load()
    monkeypatch.setitem(sys.modules, "spacy_c2r", None)
    with pytest.raises(ImportError, match="in a clone"):
        load()
