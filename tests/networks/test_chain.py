from itertools import pairwise, product
from math import prod

import pytest
import torch

from spacy_c2r.networks.chain import affinities, marginals


@pytest.mark.parametrize("seed", range(20))
def test_marginals_agree_with_every_labelling_summed(seed):
    torch.manual_seed(seed)
    n_sentences = 1 + seed % 5
    probabilities = torch.randn(n_sentences, 3, dtype=torch.float64).softmax(dim=1)
    potentials = torch.randn(3, 3, dtype=torch.float64).exp()
    expected = torch.zeros_like(probabilities)
    for labels in product(range(3), repeat=n_sentences):
        cells = range(n_sentences), labels
        expected[cells] += probabilities[cells].prod() * prod(
            potentials[pair] for pair in pairwise(labels)
        )
    torch.testing.assert_close(marginals(probabilities, potentials), expected / expected[0].sum())


def test_a_long_chain_does_not_underflow():
    probabilities = torch.full((5000, 4), 0.25, dtype=torch.float64)
    torch.testing.assert_close(marginals(probabilities, torch.eye(4).double() + 1), probabilities)


def test_affinities_compare_pairs_with_chance():
    independent = torch.outer(torch.tensor([1, 3]), torch.tensor([2, 5])) - 1
    torch.testing.assert_close(affinities(independent), torch.ones(2, 2).double())
    assert affinities(torch.tensor([[0, 2], [2, 0]])).tolist() == [[0.5, 1.5], [1.5, 0.5]]
