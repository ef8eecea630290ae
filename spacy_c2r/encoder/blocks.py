"""Running a stack's blocks in turn."""

from collections.abc import Callable, Sequence
from itertools import islice

from torch import Tensor, nn

from .windows import Group


class Runner:
    """The lowest `n_fixed` blocks do not learn, so they run once for each input."""

    def __init__(self, layers: Sequence[int], n_fixed: int = 0):
        self.layers, self.n_fixed = layers, n_fixed
        self._fixed_states: dict[bytes, dict[int, Tensor]] = {}

    def __call__(
        self,
        groups: Sequence[Group],
        embed: Callable[[], Tensor],
        blocks: nn.ModuleList,
        attention: Sequence[Tensor],
    ) -> list[Tensor]:
        """The states of `layers`. `attention` is what a block needs to attend in each group."""
        key = b"".join(g.ids.numpy(force=True).tobytes() for g in groups) if self.n_fixed else b""
        kept = {layer: states.float() for layer, states in self._fixed_states.get(key, {}).items()}
        first, states = (self.n_fixed, kept[self.n_fixed]) if kept else (0, embed())
        for layer, block in enumerate(islice(blocks, first, None), first + 1):
            states = block(states, attention)
            if layer in self.layers or layer == self.n_fixed:
                kept[layer] = states
            if layer == self.n_fixed:
                self._fixed_states[key] = {n: each.bfloat16() for n, each in kept.items()}
        return [kept[layer] for layer in self.layers]
