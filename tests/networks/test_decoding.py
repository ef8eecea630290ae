import math
import random
from collections import Counter
from functools import cache

import numpy as np
import pytest
import torch

from spacy_c2r.networks import oracle
from spacy_c2r.networks.decoding import decode
from spacy_c2r.networks.oracle import GoldNode
from tests.trees import random_tree

ROLES = [(0, 1), (2, 0), (0, 3), (4, 4)]


class RandomModel:
    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.splits = cache(lambda start, end: rng.dirichlet(np.ones(end - start - 1)))
        self.labels = cache(lambda start, split, end: rng.dirichlet(np.ones(len(ROLES))))

    def options(self, spans):
        ranked = (enumerate(self.splits(*span), span[0] + 1) for span in spans)
        return [sorted(options, key=lambda option: -option[1]) for options in ranked]

    def probabilities(self, edges):
        return torch.from_numpy(np.array([self.labels(*edge) for edge in edges]))

    def decode(self, roots, threshold, role_weight):
        return decode(roots, self.options, self.probabilities, ROLES, threshold, role_weight)


def all_trees(start, end):
    if end - start == 1:
        return [[]]
    return [
        [(start, split, end), *left, *right]
        for split in range(start + 1, end)
        for left in all_trees(start, split)
        for right in all_trees(split, end)
    ]


@pytest.mark.parametrize("role_weight", [0, 0.2, 3])
@pytest.mark.parametrize("seed", range(25))
def test_minimum_risk_agrees_with_brute_force(seed, role_weight):
    model, n_edus = RandomModel(seed), 2 + seed % 6
    trees, marginals, in_role = all_trees(0, n_edus), Counter(), Counter()
    for tree in trees:
        probability = math.prod(model.splits(i, j)[k - i - 1] for i, k, j in tree)
        for i, k, j in tree:
            for label, chance in enumerate(model.labels(i, k, j)):
                marginals[i, j, label] += probability * chance
                in_role[i, k, ROLES[label][0]] += probability * chance
                in_role[k, j, ROLES[label][1]] += probability * chance

    def gain(i, k, j, label):
        left, right = ROLES[label]
        return marginals[i, j, label] + role_weight * (in_role[i, k, left] + in_role[k, j, right])

    def labelled(edge):
        return *edge, max(range(len(ROLES)), key=lambda label: gain(*edge, label))

    candidates = [list(map(labelled, tree)) for tree in trees]
    best = max(candidates, key=lambda tree: sum(gain(*node) for node in tree))
    [found] = model.decode([(0, n_edus)], 0, role_weight)
    assert [decision[:4] for decision in found] == best
    for start, _, end, label, probability in found:
        assert probability == pytest.approx(marginals[start, end, label])


@pytest.mark.parametrize("seed", range(5))
def test_a_threshold_of_one_is_greedy(seed):
    model = RandomModel(seed)
    trees = model.decode([(0, 9), (9, 10), (10, 30)], threshold=1, role_weight=0)
    assert list(map(len, trees)) == [8, 0, 19]
    for start, split, end, label, _ in trees[0] + trees[2]:
        assert split == start + 1 + model.splits(start, end).argmax()
        assert label == model.labels(start, split, end).argmax()


@pytest.mark.parametrize("seed", range(15))
def test_the_oracle_aims_for_the_highest_gold_boundary(seed):
    rng = random.Random(seed)
    tree = random_tree(rng, rng.randint(2, 25))
    nodes = [GoldNode(b.start, b.splits[0], b.end, i) for i, b in enumerate(tree.branches)]
    assert sorted(oracle.explore(nodes, None, rate=0)) == sorted(nodes)

    def stray(spans):
        return [rng.randint(start + 1, end - 1) for start, end in spans]

    targets = oracle.explore(nodes, stray, rate=1)
    assert len(targets) == len(nodes)
    for start, split, end, label in targets:
        inside = [node for node in nodes if start < node.split < end]
        highest = max(inside, key=lambda node: node.end - node.start)
        assert (split, label) == (highest.split, highest.label)
