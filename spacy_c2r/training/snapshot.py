"""A run's weights and optimiser on disk, so that it continues after a kill."""

from collections import defaultdict
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch.optim import Optimizer


class Snapshot:
    """`run` identifies the settings and data, which must be the same to continue."""

    def __init__(self, path: Path, run: str, optimizer: Optimizer):
        self.path, self.run, self.optimizer = path, run, optimizer
        self.weights = [weight for group in optimizer.param_groups for weight in group["params"]]

    def save(self, step: int) -> None:
        tensors = {f"{number}:weight": w.detach() for number, w in enumerate(self.weights)}
        for number, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"{number}:{name}": value for name, value in state.items()}
        draft = self.path.with_suffix(".draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        save_file(tensors, draft, {"run": self.run, "step": str(step)})
        draft.replace(self.path)

    @torch.no_grad()
    def restore(self) -> int:
        """The number of steps that are done."""
        if not self.path.exists():
            return 0
        states: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        with safe_open(self.path, "pt") as file:
            if file.metadata()["run"] != self.run:
                raise ValueError(
                    f"{self.path} is from an unfinished run with other settings or data. Put "
                    "those back to continue it, or delete the file to start again."
                )
            for key in file.keys():  # noqa: SIM118
                number, name = key.split(":")
                if name == "weight":
                    self.weights[int(number)].copy_(file.get_tensor(key))
                else:
                    states[int(number)][name] = file.get_tensor(key).clone()
            self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": states})
            return int(file.metadata()["step"])
