"""Labelling sentences as a Markov chain, so that each one's label informs its neighbours'."""

import torch
from torch import Tensor


def affinities(counts: Tensor) -> Tensor:
    """How much more often than by chance each label (row) is followed by each other (column)."""
    pairs = counts.double() + 1
    return pairs * pairs.sum() / (pairs.sum(dim=1, keepdim=True) * pairs.sum(dim=0))


def marginals(probabilities: Tensor, potentials: Tensor) -> Tensor:
    """Each sentence's label probabilities given all the others', by forward and backward passes."""
    before = _messages(probabilities, potentials)
    after = _messages(probabilities.flip(0), potentials.T).flip(0)
    joint = before * probabilities * after
    return joint / joint.sum(dim=1, keepdim=True)


def _messages(probabilities: Tensor, potentials: Tensor) -> Tensor:
    messages = [potentials.new_ones(len(potentials))]
    for row in probabilities[:-1]:
        message = (messages[-1] * row) @ potentials
        messages.append(message / message.sum())
    return torch.stack(messages)
