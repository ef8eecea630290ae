"""BERT, RoBERTa and XLM-R, in a form that both trains and packs well."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..kernels.attention import attend
from ..kernels.dropout import Dropout
from ..kernels.packed import packed_linear
from ..kernels.rotated import RotatedLinear
from .blocks import Runner
from .windows import Group

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
# Their positions count from the one after the padding's id.
_ROBERTAS = ("camembert", "roberta", "xlm-roberta")
_SAMPLE_PIECES = 64


def is_bert(config: Mapping[str, Any]) -> bool:
    return (
        config["model_type"] in ("bert", *_ROBERTAS)
        and config["hidden_act"] == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


class BertStack(nn.Module):
    """Groups of windows to the states (n_pieces, width) of `layers`. It starts with no weights.

    Those of `model` have transformers' names. Only attention takes a group at a time, so short
    texts of all lengths share each product. The states stay in float32 at any precision.
    """

    def __init__(self, config: Mapping[str, Any], layers: Sequence[int]):
        super().__init__()
        self.layers, width = layers, config["hidden_size"]
        self.first_place = config["pad_token_id"] + 1 if config["model_type"] in _ROBERTAS else 0
        with torch.device("meta"):
            embeddings = _named(
                word_embeddings=_table(config["vocab_size"], width),
                position_embeddings=_table(config["max_position_embeddings"], width),
                token_type_embeddings=_table(config["type_vocab_size"], width),
                LayerNorm=nn.LayerNorm(width, config["layer_norm_eps"]),
                dropout=Dropout(config["hidden_dropout_prob"]),
            )
            blocks = nn.ModuleList(_Block(config) for _ in range(max(layers)))
        self.model = _named(embeddings=embeddings, encoder=_named(layer=blocks))
        self._run = Runner(layers)

    @property
    def blocks(self) -> nn.ModuleList:
        return self.model.encoder.layer

    def prepare_training(self, n_fixed: int, dropout: float) -> None:
        self._run = Runner(self.layers, n_fixed)
        if n_fixed:
            self.model.embeddings.dropout = nn.Identity()
        for block in self.blocks[n_fixed:]:
            block.dropout = Dropout(dropout)

    @torch.no_grad()
    def pack(self, dtype: torch.dtype) -> None:
        states = self._embed(self._sample_ids()) if dtype == torch.int8 else None
        block: Any
        for block in self.blocks:
            states = block.pack(dtype, states)
        # Copies, so that only the words' table still maps the checkpoint's file.
        for name, weight in self.model.named_parameters():
            if name != WORD_EMBEDDINGS:
                weight.data = weight.data.clone()

    def forward(self, groups: Sequence[Group], dtype: torch.dtype) -> list[Tensor]:
        def embed() -> Tensor:
            return torch.cat([self._embed(group.ids) for group in groups])

        return self._run(groups, embed, self.blocks, [group.mask for group in groups])

    def _embed(self, ids: Tensor) -> Tensor:
        tables = self.model.embeddings
        places = tables.position_embeddings.weight[self.first_place :][: ids.shape[1]]
        summed = tables.word_embeddings(ids) + places + tables.token_type_embeddings.weight[0]
        return tables.dropout(tables.LayerNorm(summed)).flatten(0, 1)

    def _sample_ids(self) -> Tensor:
        """A window in no language. Vocabularies list frequent pieces first, so it favours those."""
        tables = self.model.embeddings
        length = min(_SAMPLE_PIECES, len(tables.position_embeddings.weight) - self.first_place)
        shares = torch.arange(length) * (5**0.5 - 1) / 2 % 1
        return (len(tables.word_embeddings.weight) ** shares - 1).long()[None]


def _named(**children: nn.Module) -> Any:
    return nn.ModuleDict(children)


def _table(n_rows: int, width: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.empty(n_rows, width))


class _Dense(nn.Linear):
    def reset_parameters(self) -> None:
        """Its weights are loaded, and random ones on the meta device would import sympy."""


class _Projections(nn.ModuleDict):
    """Queries, keys and values side by side. Packing makes one product of them."""

    @property
    def weight(self) -> Tensor:
        return torch.cat([part.get_parameter("weight") for part in self.values()])

    @property
    def bias(self) -> Tensor:
        return torch.cat([part.get_parameter("bias") for part in self.values()])

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.cat([part(inputs) for part in self.values()], dim=-1)


class _Block(nn.Module):
    def __init__(self, config: Mapping[str, Any]):
        super().__init__()
        width, hidden = config["hidden_size"], config["intermediate_size"]
        self.n_heads = config["num_attention_heads"]
        self.scale = (width // self.n_heads) ** -0.5

        def output(in_width: int) -> Any:
            norm = nn.LayerNorm(width, config["layer_norm_eps"])
            return _named(dense=_Dense(in_width, width), LayerNorm=norm)

        qkv = _Projections({name: _Dense(width, width) for name in ("query", "key", "value")})
        self.attention = _named(self=qkv, output=output(width))
        self.intermediate = _named(dense=_Dense(width, hidden))
        self.output = output(hidden)
        self.dropout = Dropout(0.0)

    def pack(self, dtype: torch.dtype, sample: Tensor | None) -> Tensor | None:
        """Eight bits need a `sample` of the states that come in, and give those that go out."""
        names = "attention.self", "attention.output.dense", "intermediate.dense", "output.dense"
        layers: dict[str, Any] = {name: self.get_submodule(name) for name in names}
        inputs: dict[nn.Module, Tensor] = {}
        if sample is not None:
            # What GELU gives is mostly near zero already.
            for layer in list(layers.values())[:-1]:
                layer.register_forward_pre_hook(lambda m, args: inputs.update({m: args[0]}))
            sample = self(sample, [torch.ones(1, len(sample), dtype=torch.bool)])
        for name, layer in layers.items():
            packed = (
                packed_linear(layer.weight, layer.bias, dtype)
                if sample is None
                else RotatedLinear(layer.weight, layer.bias, inputs.pop(layer, None))
            )
            self.set_submodule(name, packed)
        return sample

    def forward(self, states: Tensor, masks: Sequence[Tensor]) -> Tensor:
        parts = self.attention.self(states).split([mask.numel() for mask in masks])
        first, *others = map(self._attend, parts, masks, strict=True)
        attended = torch.cat([first, *others]) if others else first
        states = self._add(self.attention.output, attended, states)
        return self._add(self.output, functional.gelu(self.intermediate.dense(states)), states)

    def _add(self, output: Any, inputs: Tensor, states: Tensor) -> Tensor:
        return output.LayerNorm(states + self.dropout(output.dense(inputs)))

    def _attend(self, projected: Tensor, mask: Tensor) -> Tensor:
        bias = projected.new_zeros(mask.shape).masked_fill_(~mask, -torch.inf)
        bias = bias[:, None, None, :].expand(-1, self.n_heads, mask.shape[1], -1)
        return attend(projected, bias, self.scale)
