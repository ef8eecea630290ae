import shutil

import pytest
import torch

from spacy_c2r.encoder import learned
from spacy_c2r.encoder.frozen import FrozenEncoder
from spacy_c2r.encoder.passage import typeset
from tests.tiny import save_encoder

PASSAGE = typeset(["the", "tide", "turned", "zq"] * 12, [True] * 48)


def settings(folder):
    return learned.Settings(str(folder), "main", (1, 2), 32, 4, "float32")


def trained(folder, n_layers=None, rank=None):
    torch.manual_seed(0)
    encoder = learned.load_encoder(settings(folder))
    encoder.unfreeze(n_layers, rank, 0.0)
    optimizer = torch.optim.Adam([w for w in encoder.parameters() if w.requires_grad], 0.05)
    for _ in range(12):
        optimizer.zero_grad()
        encoder([PASSAGE])[0][..., 0].sum().backward()
        optimizer.step()
    return encoder


def frozen_vectors(folder, content=b""):
    encoder = FrozenEncoder(settings(folder), torch.device("cpu"), content)
    return encoder.encode([PASSAGE])[0].float()


@pytest.mark.parametrize("family", ["t5", "bert", "mt5"])
@pytest.mark.parametrize("rank", [None, 4])
def test_what_was_learned_is_stored_and_merged(tmp_path, family, rank):
    folder = save_encoder(tmp_path / "encoder", family)
    before, encoder = frozen_vectors(folder), trained(folder, rank=rank)
    if rank is None:
        shutil.rmtree(folder)
    expected = encoder([PASSAGE])[0]
    assert (expected - before).abs().max() > 0.5
    assert torch.allclose(frozen_vectors(folder, learned.dumps(encoder)), expected, atol=0.05)


def test_lower_layers_stay_as_they_were_and_run_once(tiny_encoder):
    encoder, calls = trained(tiny_encoder, n_layers=1, rank=4), []
    encoder.stack.blocks[0].register_forward_hook(lambda *_: calls.append(1))
    changes = (encoder([PASSAGE])[0] - frozen_vectors(tiny_encoder)).abs().amax(dim=(0, 2))
    assert changes[0] < 0.03 < changes[1] and not calls


def test_an_adapter_refuses_another_encoder(tiny_encoder, tmp_path):
    adapter = learned.dumps(trained(tiny_encoder, rank=4))
    with pytest.raises(ValueError, match="adapter was trained on another encoder"):
        frozen_vectors(save_encoder(tmp_path, seed=1), adapter)
