import pickle
import shutil
from random import Random

import pytest
import spacy
import torch
from spacy.util import load_config

from spacy_c2r.formats import record
from spacy_c2r.training import joint
from spacy_c2r.training.damage import damaged
from spacy_c2r.training.evaluation import evaluate
from tests import tiny
from tests.projects import ROOT


@pytest.fixture
def config(tmp_path):
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("".join(map(record.dumps, tiny.corpus())))
    overrides = {
        "components.transformer.model.name": str(tiny.save_encoder(tmp_path / "encoder")),
        "components.transformer.model.layers": [1, 2],
        "components.rst_parser.model.members": 1,
        "joint.damage": 0.0,
        "joint.batch_size": 2,
        "joint.head_rate": 0.005,
        "joint.phases": [{"steps": 40, "mix": {"trees": 1}}],
        **dict.fromkeys(["paths.train", "paths.dev"], str(corpus)),
        **dict.fromkeys(["paths.news_train", "paths.news_dev", "paths.labelled"]),
    }
    return load_config(ROOT / "configs" / "fast.cfg", overrides)


def test_a_killed_run_continues_and_needs_no_other_encoder(config, tmp_path, monkeypatch):
    update, steps = joint.Learner.update, []

    def dying(learner, *arguments):
        steps.append(learner.optimizer.state and next(iter(learner.optimizer.state.values())))
        if len(steps) == 21:
            raise KeyboardInterrupt
        return update(learner, *arguments)

    monkeypatch.setattr(joint.Learner, "update", dying)
    monkeypatch.setattr(joint, "_SECONDS_BETWEEN_SNAPSHOTS", -1)
    with pytest.raises(KeyboardInterrupt):
        joint.train_jointly(config, tmp_path / "run")
    other = config.copy()
    other["joint"]["head_rate"] = 1.0
    with pytest.raises(ValueError, match="unfinished run with other settings"):
        joint.train_jointly(other, tmp_path / "run")
    monkeypatch.setattr(joint, "_SECONDS_BETWEEN_SNAPSHOTS", 999)
    joint.train_jointly(config, tmp_path / "run")
    assert len(steps) == 41 and steps[-1]["step"] == torch.tensor(40)
    assert [path.name for path in (tmp_path / "run").iterdir()] == ["model-last"]

    shutil.rmtree(tmp_path / "encoder")
    nlp = pickle.loads(pickle.dumps(spacy.load(tmp_path / "run" / "model-last")))
    report = evaluate(nlp, tiny.corpus())
    assert report["end_to_end"]["f1"] > 0.9 and report["content_types"]["f1"] > 0.9


def test_a_phase_needs_its_corpus(config, tmp_path):
    config["joint"]["phases"] = [{"steps": 1, "mix": {"labelled": 1}}]
    with pytest.raises(ValueError, match="'labelled', which has no documents"):
        joint.train_jointly(config, tmp_path / "run")


def test_damage_changes_the_text_and_keeps_the_annotation():
    texts = set()
    for seed, document in enumerate(tiny.corpus(100)):
        found = damaged(document, Random(seed))
        texts.add(found.text)
        assert found.tree.branches == document.tree.branches
        assert [s.ndp for s in found.sentences] == [s.ndp for s in document.sentences]
        assert {s.start for s in found.sentences} <= {edu.start for edu in found.tree.edus}
        for own, retyped in zip(document.tree.edu_texts, found.tree.edu_texts, strict=True):
            assert own.split()[1].strip(",.").lower() in retyped.lower()
    assert len(texts) > 50


def test_trees_without_relations_teach_nuclearity(config, tmp_path):
    """The labels come from `trees`, and all the learning from trees that lack them."""
    bare = tmp_path / "bare.jsonl"
    bare.write_text("".join(map(record.dumps, map(tiny.without_relations, tiny.corpus()))))
    config["joint"]["gold"]["bare"] = str(bare)
    config["joint"]["phases"] = [{"steps": 40, "mix": {"bare": 1}}]
    joint.train_jointly(config, tmp_path / "run")
    nlp = spacy.load(tmp_path / "run" / "model-last")
    assert not any("unknown" in label for label in nlp.get_pipe("rst_parser").labels)
    assert evaluate(nlp, tiny.corpus())["gold_edus"]["fine"]["original_nuclearity"] > 0.9


def test_with_no_layers_the_heads_learn_over_cached_vectors(config, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    config["joint"]["n_layers"] = 0
    joint.train_jointly(config, tmp_path / "run")
    [folder] = (tmp_path / "cache" / "spacy_c2r" / "vectors").iterdir()
    assert len([*folder.iterdir()]) == len({document.text for document in tiny.corpus()})
    nlp = spacy.load(tmp_path / "run" / "model-last")
    assert not nlp.get_pipe("transformer").model.attrs["encoder"].learned
    assert evaluate(nlp, tiny.corpus())["end_to_end"]["f1"] > 0.9
