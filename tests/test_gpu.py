import json

import numpy as np
import pytest
import spacy
import torch
from thinc.api import xp2torch
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

from spacy_c2r.cli import main
from spacy_c2r.formats import record
from spacy_c2r.pipeline.architectures.wrapper import Job
from spacy_c2r.pipeline.words import Words
from tests import tiny

HEADS = ["edu_segmenter", "ndp_profiler", "rst_parser"]
PAPER = {
    "pooling": {"@layers": "spacy_c2r.LSTMPooling.v1", "width": 32, "dropout": 0.1},
    "context": {"@layers": "spacy_c2r.ParagraphContext.v1", "width": 32, "dropout": 0.1},
    "splitter": {"@layers": "spacy_c2r.LSTMSplitter.v1", "split_width": 32, "dropout": 0.1},
    "length_penalty": 0.35,
    "oracle_rate": 0.65,
}
each_parser = pytest.mark.parametrize("settings", [{"subtrees": 1}, PAPER], ids=["ours", "paper"])


@pytest.fixture
def gpu():
    if not (has_cupy_gpu and has_torch_cuda_gpu):
        pytest.skip("needs a CUDA GPU, and CuPy")
    yield
    spacy.require_cpu()


@pytest.fixture
def corpus(tmp_path):
    (path := tmp_path / "corpus.jsonl").write_text("".join(map(record.dumps, tiny.corpus())))
    return str(path)


def predictions(nlp):
    docs = nlp.pipe(document.text for document in tiny.corpus())
    return [
        (doc._.rst.edu_texts, [b[:5] for b in doc._.rst.branches], [s._.ndp for s in doc.sents])
        for doc in docs
    ]


@each_parser
def test_what_trains_on_a_gpu_predicts_the_same_on_a_cpu(gpu, tiny_encoder, tmp_path, settings):
    spacy.require_gpu(0)
    nlp = tiny.untrained_pipeline(tiny_encoder, **settings)
    nlp.get_pipe("rst_parser").set_epoch(2)
    tiny.train(nlp, 80)
    assert all(w.is_cuda for name in HEADS for w in nlp.get_pipe(name).head.parameters())
    scores = nlp.evaluate(tiny.examples(nlp))
    assert [scores[name] for name in ("edu_f", "ndp_macro_f", "rst_full")] == [1, 1, 1]
    expected = predictions(nlp)
    nlp.to_disk(tmp_path)
    spacy.require_cpu()
    assert predictions(spacy.load(tmp_path)) == expected


@pytest.mark.parametrize("command", ["parse", "evaluate"])
def test_the_commands_run_on_a_gpu(gpu, tiny_pipeline, corpus, tmp_path, command):
    model, output = str(tiny_pipeline), tmp_path / "output.jsonl"
    inputs = [corpus, "--model", model] if command == "parse" else [model, corpus]
    assert main([command, *inputs, "--gpu-id", "0", "--output", str(output)]) == 0
    if command == "parse":
        assert all(json.loads(line)["nodes"] for line in output.read_text().splitlines())
    else:
        assert json.loads(output.read_text())["end_to_end"]["f1"] == 1


@pytest.mark.skipif(has_cupy_gpu or torch.mps.is_available(), reason="needs a machine with no GPU")
def test_asking_for_a_missing_gpu_says_so(tiny_pipeline, corpus, capsys):
    assert main(["evaluate", str(tiny_pipeline), corpus, "--gpu-id", "0"]) == 1
    assert "cannot use GPU 0" in capsys.readouterr().err


def test_thinc_hands_torch_the_versioned_capsules_that_cupy_exports():
    """Every weight update on a GPU takes this way. NumPy makes the same capsule on a CPU."""
    weights = np.zeros(3, dtype=np.float32)

    class CupyArray:
        def toDlpack(self):
            return weights.__dlpack__(max_version=(1, 0))

    assert "dltensor_versioned" in repr(CupyArray().toDlpack())
    tensor = xp2torch(CupyArray(), device=torch.device("cpu"))
    weights += 1
    assert tensor.tolist() == [1, 1, 1]


@each_parser
def test_the_heads_make_no_tensor_on_the_default_device(tiny_encoder, settings):
    """With `meta` as the default, a tensor that ignores its inputs' device fails as on a GPU."""
    nlp = tiny.untrained_pipeline(tiny_encoder, **settings)
    nlp.get_pipe("rst_parser").set_epoch(2)
    [example, *_] = tiny.examples(nlp, ["edus", "sentences"])
    words = Words.of(nlp.get_pipe("transformer")(example.predicted))
    for component in map(nlp.get_pipe, HEADS):
        units, target = component.training_pair(example, words)
        with torch.device("meta"):
            loss = component.head(Job([units], [target]))
            loss.backward()
            assert len(component.model.predict(Job([units], decoding=component.decoding()))) == 1
        assert loss.is_cpu and loss.isfinite()
