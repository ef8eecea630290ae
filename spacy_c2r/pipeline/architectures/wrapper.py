"""A network in thinc's PyTorchWrapper, built once the data has given its dimensions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3
from thinc.util import get_torch_default_device
from torch import nn

from ...kernels import weights
from ...networks.units import Units

FORMAT = 1


@dataclass
class Job:
    """With targets, the model returns its loss; without, its predictions."""

    documents: Sequence[Units]
    targets: Sequence[Any] | None = None
    decoding: dict[str, Any] = field(default_factory=dict)


class Head(nn.Module):
    """`settings` come from the config, and `dimensions` from the encoder and the corpus."""

    def __init__(self, network_class: Callable[..., nn.Module], settings: dict[str, Any]):
        super().__init__()
        self.network_class, self.settings = network_class, settings
        self.dimensions: dict[str, Any] = {}
        self.network: Any = None

    def build(self, dimensions: dict[str, Any]) -> None:
        self.dimensions = dimensions
        network = self.network_class(**self.settings, **dimensions)
        self.network = network.to(get_torch_default_device()).eval()

    def train(self, mode: bool = True) -> Head:
        # thinc switches to training mode after each prediction, even while another thread predicts.
        return self

    def forward(self, job: Job) -> Any:
        if job.targets is None:
            with torch.inference_mode():
                return self.network.decode(job.documents, **job.decoding)
        self.network.train()
        try:
            return self.network.loss(job.documents, job.targets)
        finally:
            self.network.eval()

    def to_bytes(self, compact: bool = False) -> bytes:
        state = self.network.state_dict() if self.network else {}
        return weights.dumps(state, {"format": FORMAT, "dimensions": self.dimensions}, compact)

    def from_bytes(self, content: bytes, device: Any = None) -> Head:
        state, header = weights.loads(content, FORMAT)
        if state:
            with weights.Uninitialised():
                self.build(header["dimensions"])
            self.network.load_state_dict(state)
        return self


def wrap(network_class: Callable[..., nn.Module], **settings: Any) -> Model[Job, Any]:
    return PyTorchWrapper_v3(
        Head(network_class, settings),
        convert_inputs=_convert_inputs,
        convert_outputs=_convert_outputs,
        serialize_model=Head.to_bytes,
        deserialize_model=Head.from_bytes,
    )


def _convert_inputs(model: Model, job: Job, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    return ArgsKwargs((job,), {}), lambda gradients: None


def _convert_outputs(model: Model, pair: tuple[Job, Any], is_train: bool) -> tuple[Any, Callable]:
    job, output = pair

    def backward_arguments(scale: float) -> ArgsKwargs:
        return ArgsKwargs((output,), {"grad_tensors": torch.full_like(output, scale)})

    return output if job.targets is None else output.item(), backward_arguments
