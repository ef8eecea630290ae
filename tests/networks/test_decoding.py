import math
import random
from collections import Counter
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pytest
import torch

from spacy_c2r.networks import decoding, oracle
from spacy_c2r.networks.context import ParagraphContext
from spacy_c2r.networks.decoding import decode
from spacy_c2r.networks.oracle import GoldNode
from spacy_c2r.networks.parser import Objective, Parser, PartlyParsed
from spacy_c2r.networks.pooling import LSTMPooling
from spacy_c2r.networks.spans import Spans
from spacy_c2r.networks.splitters import LSTMSplitter, TableSplitter
from spacy_c2r.networks.units import Batch
from tests.trees import random_tree

ROLES = [(0, 1), (2, 0), (0, 3), (4, 4)]


class RandomModel:
    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.splits = cache(lambda start, end: rng.dirichlet(np.ones(end - start - 1)))
        self.labels = cache(lambda start, split, end: rng.dirichlet(np.ones(len(ROLES))))

    def logits(self, spans):
        return np.log(np.concatenate([self.splits(*span) for span in spans.tolist()]))

    def probabilities(self, edges):
        return np.array([self.labels(*edge) for edge in edges.tolist()])

    def decode(self, roots, threshold, role_weight):
        return decode(roots, self.logits, self.probabilities, ROLES, threshold, role_weight)


def all_trees(start, end):
    if end - start == 1:
        return [[]]
    return [
        [(start, split, end), *left, *right]
        for split in range(start + 1, end)
        for left in all_trees(start, split)
        for right in all_trees(split, end)
    ]


def brute_force(model, n_leaves, role_weight):
    """The nodes of the tree with the most expected gain, each with its marginal probability."""
    trees, marginals, in_role = all_trees(0, n_leaves), Counter(), Counter()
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
    return [
        (i, k, j, label, pytest.approx(marginals[i, j, label], 1e-4)) for i, k, j, label in best
    ]


@pytest.mark.parametrize("role_weight", [0, 0.2, 3])
@pytest.mark.parametrize("seed", range(25))
def test_minimum_risk_agrees_with_brute_force(seed, role_weight):
    model, n_edus = RandomModel(seed), 2 + seed % 6
    assert model.decode([(0, n_edus)], 0, role_weight) == [brute_force(model, n_edus, role_weight)]


def random_parser(splitter):
    return Parser(
        n_layers=1,
        in_width=8,
        n_labels=len(ROLES),
        profiler=None,
        pooling=partial(LSTMPooling, width=8, dropout=0.0),
        content=None,
        context=partial(ParagraphContext, width=8, paragraph_width=4, dropout=0.0),
        splitter=partial(splitter, split_width=8, label_width=8, dropout=0.0),
        objective=Objective(None, 0.0, 0, 0.0, 0.0, 0),
        members=2,
        threshold=0.0,
        temperature=0.1,
        role_weight=0.2,
    ).eval()


class BetweenLeaves:
    """A parser's probabilities for one document, one span at a time, where only `cuts` split."""

    def __init__(self, parser, units, cuts):
        self.parser, self.cuts, self.batch = parser, cuts, Batch([units])
        self.members = list(zip(parser.splitters, parser(self.batch), strict=True))
        self.splits, self.labels = cache(self._splits), cache(self._labels)

    def _spans(self, start, end):
        return Spans(self.batch, torch.tensor([self.cuts[start]]), torch.tensor([self.cuts[end]]))

    def _splits(self, start, end):
        spans = self._spans(start, end)
        logits = sum(s.split_logits(s.read(states, spans), spans) for s, states in self.members) / 2
        allowed = [cut - self.cuts[start] - 1 for cut in self.cuts[start + 1 : end]]
        return (logits[allowed] / self.parser.temperature).softmax(0).tolist()

    def _labels(self, start, split, end):
        spans, at = self._spans(start, end), torch.tensor([self.cuts[split]])
        logits = sum(s.label_logits(s.read(states, spans), spans, at) for s, states in self.members)
        return (logits[0] / 2).softmax(0).tolist()


@pytest.mark.parametrize("splitter", [TableSplitter, LSTMSplitter])
@torch.no_grad()
def test_completing_given_subtrees_agrees_with_brute_force(splitter):
    torch.manual_seed(0)
    rng, parser = random.Random(0), random_parser(splitter)
    documents, expected = [], []
    for size in [1, 2, 3, 5, 6, *[9] * 7]:
        cuts = [0, *sorted(rng.sample(range(1, size), rng.randint(0, min(5, size - 1)))), size]
        edus = torch.arange(size)
        arrays = torch.randn(size, 1, 8), edus, edus + 1, torch.randint(3, (size,))
        documents.append(PartlyParsed(*arrays, subtrees=list(pairwise(cuts))))
        best = brute_force(BetweenLeaves(parser, documents[-1], cuts), len(cuts) - 1, 0.2)
        expected.append([(cuts[i], cuts[k], cuts[j], *rest) for i, k, j, *rest in best])
    assert parser.decode(documents, ROLES) == expected
    assert [] in expected and max(map(len, expected)) == 5


@pytest.mark.parametrize("seed", range(5))
def test_a_threshold_of_one_is_greedy(seed):
    model = RandomModel(seed)
    trees = model.decode([(0, 9), (9, 10), (10, 30)], threshold=1, role_weight=0)
    assert list(map(len, trees)) == [8, 0, 19]
    for start, split, end, label, _ in trees[0] + trees[2]:
        assert split == start + 1 + model.splits(start, end).argmax()
        assert label == model.labels(start, split, end).argmax()


@pytest.mark.parametrize("threshold", [0.01, 0.1])
def test_pruned_search_gives_whole_trees_whatever_the_batch(threshold):
    model, roots = RandomModel(0), [(0, 1), (1, 3), (3, 40), (40, 41), (41, 60)]
    trees = model.decode(roots, threshold, 0.2)
    assert trees == [model.decode([root], threshold, 0.2)[0] for root in roots]
    for (start, end), tree in zip(roots, trees, strict=True):
        assert sorted(decision.split for decision in tree) == list(range(start + 1, end))


def test_a_long_span_splits_away_from_its_ends(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_SEARCHED", 10)
    [tree] = RandomModel(0).decode([(0, 300)], 0.02, 0.2)
    assert len(tree) == 299
    for start, split, end, *_ in tree:
        assert end - start <= 10 or min(split - start, end - split) >= (end - start) / 8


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
