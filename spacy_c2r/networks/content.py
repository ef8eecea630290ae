"""What the parser takes from the profiler. Each sublayer owns a copy of its first member."""

from typing import Any

from torch import Tensor, nn
from torch.nn import functional

from .profiler import Profiler
from .units import Batch


class ContentInput(nn.Module):
    width: int

    def __init__(self, profiler: dict[str, Any]):
        super().__init__()
        profiler = profiler | {"members": 1}
        self.profiler = Profiler(**profiler).requires_grad_(False)

    def copy_weights(self, trained: Profiler) -> None:
        weights = trained.state_dict()
        self.profiler.load_state_dict({name: weights[name] for name in self.profiler.state_dict()})

    def set_epoch(self, epoch: int) -> None:
        pass

    @staticmethod
    def vectors(batch: Batch) -> list[Tensor]:
        return [
            units.vectors if units.content_vectors is None else units.content_vectors
            for units in batch.documents
        ]


class ContentEmbeddings(ContentInput):
    """The branch's mixed embedding of each EDU. It learns once `frozen_epochs` have passed."""

    def __init__(self, profiler: dict[str, Any], *, frozen_epochs: int):
        super().__init__(profiler)
        self.width, self.frozen_epochs = self.profiler.width, frozen_epochs
        del self.profiler.classifiers

    def set_epoch(self, epoch: int) -> None:
        self.profiler.requires_grad_(epoch >= self.frozen_epochs)
        if epoch < self.frozen_epochs:
            # The optimiser's momentum would go on moving any weight that has a gradient.
            self.zero_grad(set_to_none=True)

    def forward(self, batch: Batch) -> Tensor:
        return self.profiler.embed(self.vectors(batch), batch)[0]


class ContentLabels(ContentInput):
    """The predicted content type of each EDU, one-hot. No gradient passes, so it never learns."""

    def __init__(self, profiler: dict[str, Any]):
        super().__init__(profiler)
        self.width = self.profiler.n_labels

    def train(self, mode: bool = True) -> ContentLabels:
        return super().train(False)

    def forward(self, batch: Batch) -> Tensor:
        [logits] = self.profiler(self.vectors(batch), batch)
        return functional.one_hot(logits.argmax(dim=1), self.width).float()
