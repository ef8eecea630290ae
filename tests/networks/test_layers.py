import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

from spacy_c2r.kernels import weights
from spacy_c2r.kernels.dropout import Dropout
from spacy_c2r.kernels.onednn import padded_size
from spacy_c2r.networks.layers import BiLSTM, LayerMix, Packing
from spacy_c2r.networks.linear import Linear
from spacy_c2r.networks.ragged import Runs


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def assert_same_with_gradients(found, expected, inputs):
    assert_close(found, expected, atol=1e-4, rtol=1e-4)
    gradients = [torch.autograd.grad(output.square().sum(), inputs) for output in (found, expected)]
    assert_close(*gradients, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("width", [1, 7])
def test_linear_is_torchs(width):
    layer, rows = Linear(12, width), torch.randn(21, 12, requires_grad=True)
    expected = functional.linear(rows, layer.weight, layer.bias)
    assert_same_with_gradients(layer(rows), expected, [rows, *layer.parameters()])


def test_layer_mix_is_a_weighted_mean_of_standardised_layers():
    documents = [(3 * torch.randn(n, 2, 6) + 1).half() for n in (70, 5)]
    mix = LayerMix(2, 6)
    mix.fit(documents)
    standard = (torch.cat(documents).float() - mix.mean) * mix.scale
    assert_close(standard.std(dim=0), torch.ones(2, 6), atol=0.02, rtol=0)
    expected = (standard * (4 * mix.logits).softmax(dim=0)[:, None]).sum(dim=1)
    assert_same_with_gradients(mix(documents), expected, [mix.logits])


def test_bilstm_reads_each_sequence_alone():
    lengths = [3, 40, 1, 17, 39, 3, 2, 3]
    lstm, rows = BiLSTM(5, 8), torch.randn(sum(lengths), 5)
    onward, backward = lstm.directions
    expected = [
        torch.cat([onward(s)[0], backward(s.flip(0))[0].flip(0)], 1) for s in rows.split(lengths)
    ]
    found = lstm(rows, Packing(torch.tensor(lengths)))
    assert_same_with_gradients(found, torch.cat(expected), list(lstm.parameters()))


def test_runs_reduce_each_run_alone():
    runs, scores = Runs.consecutive(torch.tensor([2, 1, 4])), torch.randn(7)
    parts = scores.split([2, 1, 4])
    assert_close(runs.log_softmax(scores), torch.cat([part.log_softmax(0) for part in parts]))
    assert runs.argmax(scores).tolist() == [part.argmax() for part in parts]


def test_dropout_drops_its_share_and_keeps_the_mean():
    values = Dropout(0.3)(torch.ones(301, 99))
    assert (values == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert values.mean() == pytest.approx(1, abs=0.02)


def test_compact_weights_are_small_and_close():
    state = {"large": torch.randn(128, 128), "small": torch.randn(5)}
    content = weights.dumps(state, {"format": 1}, compact=True)
    restored, header = weights.loads(content, 1)
    assert header == {"format": 1} and len(content) < 0.3 * len(weights.dumps(state, {}))
    assert_close(restored, state, atol=0.02, rtol=0)


def test_a_compact_table_has_the_rows_of_the_whole_matrix():
    content = weights.dumps(
        {"a": torch.randn(99, 99), "b": torch.randn(99, 99)}, {"format": 1}, True
    )
    table, rows = weights.loads(content, 1, table="b")[0]["b"], torch.tensor([98, 0, 98, 7])
    assert table.levels.dtype == torch.int8
    assert torch.equal(table[rows], weights.loads(content, 1)[0]["b"][rows])


def test_uninitialised_layers_draw_no_random_numbers():
    before = torch.get_rng_state()
    with weights.Uninitialised():
        BiLSTM(5, 8), torch.nn.Linear(3, 4), torch.nn.Embedding(3, 4)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("per_octave", [1, 2, 4])
def test_padded_sizes_are_few_and_near(per_octave):
    padded = {size: padded_size(size, per_octave) for size in range(1, 1025)}
    assert all(size <= found < size + size / per_octave for size, found in padded.items())
    assert len({found for found in padded.values() if found > 512}) == per_octave
