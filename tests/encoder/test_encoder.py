import random
import shutil
from functools import partial

import pytest
import spacy
import torch
import transformers
from tokenizers import Tokenizer
from torch.nn.functional import rms_norm

from spacy_c2r.encoder import checkpoint
from spacy_c2r.encoder.frozen import FrozenEncoder
from spacy_c2r.encoder.learned import Settings
from spacy_c2r.encoder.passage import typeset
from spacy_c2r.encoder.windows import Group, cut_windows
from spacy_c2r.kernels import onednn
from spacy_c2r.kernels.packed import Int8Linear, SparseLinear
from spacy_c2r.pipeline import words
from tests.tiny import save_encoder

CPU = torch.device("cpu")
x86 = pytest.mark.skipif(not onednn.supports(torch.int8, CPU), reason="int8 needs an x86 processor")
int8 = partial(pytest.param, marks=x86)


def encoder(folder, layers=(1, 2), precision="float32"):
    return FrozenEncoder(Settings(str(folder), "main", layers, 32, 4, precision), CPU)


def spaced(text):
    return typeset(text.split(), [True] * len(text.split()))


FAMILIES = [{}, {"feed_forward": "relu"}, *({"family": f} for f in ("bert", "roberta", "mt5"))]


@pytest.mark.parametrize("kind", FAMILIES, ids=str)
@pytest.mark.parametrize(
    ("precision", "tolerance"), [("float32", 0.005), ("bfloat16", 0.1), int8("int8", 0.1)]
)
def test_vectors_are_the_librarys_hidden_states(tmp_path, kind, precision, tolerance):
    folder, text = save_encoder(tmp_path, **kind), "ships slowed zq"
    [vectors] = encoder(folder, (1,), precision).encode([spaced(text)])
    ids = torch.tensor([Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids])
    model = transformers.AutoModelForTextEncoding.from_pretrained(folder)
    states = model(input_ids=ids, output_hidden_states=True).hidden_states[1][0].detach()
    pieces = rms_norm(states, (32,))["t5" not in model.config.model_type : -1]
    expected = torch.stack([pieces[0], pieces[1], pieces[2:].mean(dim=0)])
    assert vectors[:, 0].numpy() == pytest.approx(expected.numpy(), abs=tolerance)


def test_far_positions_are_the_librarys(tmp_path):
    folder = save_encoder(tmp_path, feed_forward="relu")
    ids = torch.randint(4, 90, (1, 320), generator=torch.Generator().manual_seed(0))
    stack = checkpoint.load_checkpoint(str(folder), "main", [1], 320, 8).stack
    model = transformers.AutoModelForTextEncoding.from_pretrained(folder)
    expected = model(input_ids=ids, output_hidden_states=True).hidden_states[1]
    assert torch.allclose(stack([Group(ids, ids > 0)], torch.float32)[0], expected, atol=1e-4)


@pytest.mark.parametrize("family", ["t5", "bert"])
def test_a_sharded_checkpoint_is_the_same_encoder(tmp_path, family):
    whole = save_encoder(tmp_path / "whole", family)
    model = transformers.AutoModelForTextEncoding.from_pretrained(whole)
    model.save_pretrained(sharded := tmp_path / "sharded", max_shard_size="40KB")
    shutil.copy(whole / "tokenizer.json", sharded)
    assert len(list(sharded.glob("*.safetensors"))) > 1
    assert encoder(sharded).signature == encoder(whole).signature


@x86
def test_int8_survives_extreme_rows():
    torch.manual_seed(0)
    weight, rows = torch.randn(24, 64), torch.randn(4, 64)
    # All at the top of the range, where AVX2's 16-bit sums would overflow.
    weight[0] = rows[0] = 1.0
    rows[1] *= 1e5
    rows[2] = 0.0
    expected = rows @ weight.T
    errors = (Int8Linear(weight, None, "none")(rows) - expected).norm(dim=1)
    assert (errors <= 0.03 * expected.norm(dim=1)).all()


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.int8, 0.01)])
@pytest.mark.parametrize("silent", [[], [0], [2], [0, 1, 2]])
def test_the_sparse_product_is_the_dense_one_after_relu(dtype, tolerance, silent):
    torch.manual_seed(0)
    weight, windows = torch.randn(24, 64), torch.randn(3, 5, 64) - 1.5
    windows[silent] = -1.0
    windows[1, 2] *= 1e5
    expected = windows.relu() @ weight.T
    errors = (SparseLinear(weight, dtype)(windows) - expected).norm(dim=2)
    assert (errors <= tolerance * expected.norm(dim=2)).all()


@x86
@pytest.mark.parametrize(
    ("family", "features", "dtype"),
    [
        ("t5", {"avx2": True, "avx512_bf16": True}, torch.bfloat16),
        ("t5", {"avx2": True}, torch.int8),
        ("roberta", {"avx2": True}, torch.int8),
        ("mt5", {"avx2": True}, torch.float32),
        ("t5", {}, torch.float32),
    ],
)
def test_auto_precision_follows_the_processor(tmp_path, monkeypatch, family, features, dtype):
    folder = save_encoder(tmp_path, family)
    monkeypatch.setattr(
        torch.cpu, "get_capabilities", lambda: {"architecture": "x86_64"} | features
    )
    assert encoder(folder, precision="auto").dtype == dtype


def test_int8_is_refused_on_other_processors(tiny_encoder, monkeypatch):
    monkeypatch.setattr(onednn, "_probe", lambda dtype: False)
    with pytest.raises(ValueError, match="only on an x86"):
        encoder(tiny_encoder, precision="int8")


@pytest.mark.parametrize("seed", range(30))
def test_windows_keep_every_piece_once(seed):
    rng = random.Random(seed)
    n_pieces, context = rng.randint(1, 500), rng.randint(0, 12)
    windows = cut_windows(n_pieces, size := 2 * context + rng.randint(1, 60), context)
    assert [i for w in windows for i in range(w.keep_start, w.keep_end)] == list(range(n_pieces))
    assert all(w.start <= w.keep_start and w.keep_end <= w.end <= w.start + size for w in windows)


def test_every_word_gets_a_vector(tiny_encoder):
    passage = spaced("ships " + "9e3779b97f4a7c15" * 5 + " \u200b </s> 🙂 " + "crew " * 90)
    [vectors] = encoder(tiny_encoder).encode([passage])
    assert vectors.shape == (95, 2, 32)
    assert vectors.isfinite().all() and (vectors.abs().sum(dim=2) > 1).all()


@pytest.mark.parametrize("precision", ["float32", "auto", int8("int8")])
@pytest.mark.parametrize("feed_forward", ["gated-gelu", "relu"])
def test_vectors_do_not_depend_on_the_batch(tmp_path, precision, feed_forward):
    passages = [spaced("the tide turned " * n) for n in (1, 2, 0, 30, 2, 31)]
    model = encoder(save_encoder(tmp_path, feed_forward=feed_forward), precision=precision)
    for passage, vectors in zip(passages, model.encode(passages), strict=True):
        assert torch.allclose(vectors, model.encode([passage])[0], atol=2e-3)


def test_a_word_across_two_windows_is_rounded_alike_in_any_batch(tiny_encoder, monkeypatch):
    passages, frozen = [spaced("ships 9e3779b97f4a7c15 " * 20)], encoder(tiny_encoder)
    [together] = frozen.encode(passages)
    monkeypatch.setattr("spacy_c2r.encoder.model._BATCH_PIECES", {"cpu": 1})
    assert torch.equal(frozen.encode(passages)[0], together)


def test_typeset_text_is_the_same_however_it_was_typed():
    forms = ["He", "said", ",", "“", "do", "n’t", "(", "please", ")", ".", "”", "Fine", "."]
    assert typeset(forms, [True] * len(forms)).text == 'He said, "don\'t (please)." Fine.'


@pytest.mark.parametrize(
    ("tokenised", "typed"),
    [
        ("I 'm sure that we ’ve won .", "I'm sure that we've won."),
        ('It shuts ( " for now " ) .', 'It shuts ("for now").'),
        ("“ One . “ Two . ” She left .", '"One. "Two." She left.'),
        ("`` One . `` Two . '' She left .", '"One. "Two." She left.'),
        ("over . ” She left .", 'over." She left.'),
        ("Er sagte „ nein “ und ging .", 'Er sagte "nein" und ging.'),
        ("He said ``no'' to 'most' others", "He said \"no\" to 'most' others"),
    ],
)
def test_tokenised_text_is_read_as_it_was_typed(tokenised, typed):
    assert words.passage(spacy.blank("en")(tokenised)).text == typed


def test_the_cache_is_reused_and_mends_itself(tiny_encoder, tmp_path):
    passage = spaced("the tide turned")
    [expected] = encoder(tiny_encoder).encode([passage])

    def cached():
        model = encoder(tiny_encoder)
        model.use_cache(tmp_path)
        return model.encode([passage])[0].clone()

    cached()
    [file] = tmp_path.glob("*/*")
    inode, content = file.stat().st_ino, file.read_bytes()
    assert torch.equal(cached(), expected) and file.stat().st_ino == inode
    for damaged in (content[:50], b"", bytes(len(content))):
        file.write_bytes(damaged)
        assert torch.equal(cached(), expected) and file.read_bytes() == content


def test_other_settings_have_another_cache(tiny_encoder, tmp_path):
    other = save_encoder(tmp_path / "other", seed=1)
    for model in (encoder(tiny_encoder), encoder(tiny_encoder, (2,)), encoder(other)):
        model.use_cache(tmp_path / "cache")
        model.encode([spaced("ships slowed")])
    assert len(list(tmp_path.glob("cache/*/*"))) == 3


def test_a_missing_encoder_says_what_to_do(tmp_path):
    with pytest.raises(OSError, match=r"Cannot get the encoder.*--encoder FOLDER"):
        encoder(tmp_path / "absent").encode([spaced("ships")])


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_truncated_file_says_what_to_do(tmp_path, name):
    file = save_encoder(tmp_path) / name
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(OSError, match="incomplete or damaged"):
        encoder(tmp_path).encode([spaced("ships")])


@pytest.mark.parametrize("content", [b"{}", b"\xff"])
@pytest.mark.parametrize("name", ["config.json", "tokenizer.json"])
def test_a_file_that_is_something_else_says_what_to_do(tmp_path, name, content):
    (save_encoder(tmp_path) / name).write_bytes(content)
    with pytest.raises(OSError, match=r"incomplete or damaged.*needs whole copies"):
        encoder(tmp_path).encode([spaced("ships")])


def test_a_damaged_download_gives_the_command_that_replaces_it(tmp_path, monkeypatch):
    folder = save_encoder(tmp_path / "abc123")
    (folder / "model.safetensors").write_bytes(b"")
    monkeypatch.setattr(checkpoint, "locate", lambda name, revision: folder)
    with pytest.raises(OSError, match=r"hf download org/name .* --revision abc123 --force"):
        encoder("org/name").encode([spaced("ships")])


def test_a_layer_that_is_not_there_is_refused(tiny_encoder):
    with pytest.raises(ValueError, match="has layers 1 to 2"):
        encoder(tiny_encoder, (3,)).encode([spaced("ships")])


def test_one_changed_bit_changes_the_signature(tmp_path):
    file = save_encoder(tmp_path) / "model.safetensors"
    before, content = encoder(tmp_path).signature, bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    assert encoder(tmp_path).signature != before
