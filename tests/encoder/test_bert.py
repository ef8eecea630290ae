import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from spacy_c2r.encoder import adapter, checkpoint
from spacy_c2r.encoder.bert import BertStack
from spacy_c2r.encoder.generic import GenericStack
from spacy_c2r.encoder.windows import Group
from spacy_c2r.kernels import onednn
from spacy_c2r.kernels.packed import Int8Linear
from spacy_c2r.kernels.rotated import RotatedLinear
from tests.tiny import save_encoder

int8 = pytest.mark.skipif(
    not onednn.supports(torch.int8, torch.device("cpu")), reason="needs oneDNN's int8"
)


def load(folder):
    return checkpoint.load_checkpoint(str(folder), "main", [1, 2], 32, 4)


def rewrite(folder, change):
    file = folder / "model.safetensors"
    weights = dict(change(name, weight.clone()) for name, weight in load_file(file).items())
    save_file(weights, file, {"format": "pt"})
    return folder


@pytest.fixture(params=["bert", "xlm-roberta"])
def folder(request, tmp_path):
    # Fresh biases are zero and fresh attention is uniform, which would hide mistakes in either.
    saved = save_encoder(tmp_path, request.param)
    return rewrite(saved, lambda name, weight: (name, weight + 0.2 * torch.randn_like(weight)))


@pytest.fixture
def groups():
    ids = torch.randint(4, 90, (3, 16), generator=torch.Generator().manual_seed(0))
    ids[1, 9:] = 0
    return [Group(ids[:2], ids[:2] > 0), Group(ids[2:, :8], ids[2:, :8] > 0)]


@pytest.mark.parametrize(
    ("dtype", "tolerance"),
    [
        (None, 1e-5),
        (torch.float32, 1e-5),
        (torch.bfloat16, 0.03),
        pytest.param(torch.int8, 0.05, marks=int8),
    ],
)
@torch.no_grad()
def test_padded_groups_get_the_librarys_states(folder, groups, dtype, tolerance):
    library = GenericStack(transformers.AutoModel.from_pretrained(folder), [1, 2])
    stack = load(folder).stack
    assert isinstance(stack, BertStack)
    if dtype:
        stack.pack(dtype)
    kept = torch.cat([group.mask.flatten() for group in groups])
    for found, expected in zip(stack(groups, dtype), library(groups, torch.float32), strict=True):
        assert (found - expected)[kept].square().mean().sqrt() < tolerance


def test_an_adapter_has_the_librarys_fingerprint_and_names(folder, monkeypatch):
    ours = load(folder)
    monkeypatch.setattr(checkpoint, "is_bert", lambda config: False)
    theirs = load(folder)
    for encoder in (ours, theirs):
        encoder.unfreeze(None, 2, 0.1)
    assert isinstance(theirs.stack, GenericStack)
    assert ours.fingerprint == theirs.fingerprint
    assert adapter.factors(ours.stack).keys() == adapter.factors(theirs.stack).keys()


def test_merging_leaves_the_checkpoint_as_it_was(folder):
    encoder, name = load(folder), "model.encoder.layer.0.output.dense"
    adapter.merge(
        encoder.stack, {f"{name}:up": torch.ones(1, 32), f"{name}:down": torch.ones(1, 64)}
    )
    assert load(folder).fingerprint == encoder.fingerprint


def test_an_old_checkpoint_with_a_task_head_is_the_same_encoder(tmp_path):
    before = load(save_encoder(tmp_path, "bert")).fingerprint

    def as_published(name, weight):
        old = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        return f"bert.{old}", weight

    assert load(rewrite(tmp_path, as_published)).fingerprint == before


@int8
def test_outlying_channels_do_not_drown_the_rest():
    torch.manual_seed(0)
    weight, bias, inputs = torch.randn(48, 64), torch.randn(48), torch.randn(200, 64)
    inputs[:, 3] += 300
    inputs[:, 40] *= 30
    weight[:, 40] /= 30
    expected = inputs[100:] @ weight.T + bias
    rotated, plain = (
        (layer(inputs[100:]) - expected).square().mean().sqrt()
        for layer in (RotatedLinear(weight, bias, inputs[:100]), Int8Linear(weight, bias, "none"))
    )
    assert rotated < plain / 5


@int8
def test_the_largest_products_do_not_overflow():
    weight = torch.tensor([[1.0, 1.0], [1.0, 0.0], [-1.0, -1.0], [1.0, -1.0]]).repeat(4, 32)
    found = Int8Linear(weight, None, "none")(torch.ones(8, 64))
    assert torch.allclose(found, weight.sum(dim=1), atol=0.01)
