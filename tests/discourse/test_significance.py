import random

import pytest

from spacy_c2r.discourse.parseval import Counts
from spacy_c2r.discourse.significance import bootstrap_interval, paired_bootstrap

SYSTEM = [Counts(correct, 100, 100) for correct in range(20, 80, 2)]


def test_a_small_steady_gain_is_significant_because_the_test_is_paired():
    result = paired_bootstrap(SYSTEM, [counts + Counts(correct=1) for counts in SYSTEM], 199)
    assert result == pytest.approx((0.01, 0.01, 0.01, 1 / 200))


def test_no_difference_and_a_single_document_are_not_significant():
    assert paired_bootstrap(SYSTEM, SYSTEM, 100) == (0, 0, 0, 1)
    assert paired_bootstrap(SYSTEM[:1], SYSTEM[-1:], 100).p == 1


def test_noise_is_seldom_significant():
    rng = random.Random(0)
    noisy = [[counts + Counts(rng.randint(-9, 9)) for counts in SYSTEM] for _ in range(60)]
    assert sum(paired_bootstrap(SYSTEM, other, 200).p < 0.05 for other in noisy) <= 8


def test_the_interval_is_seeded_and_near_the_normal_approximation():
    interval = bootstrap_interval(SYSTEM)
    assert interval == bootstrap_interval(SYSTEM) != bootstrap_interval(SYSTEM, seed=1)
    assert interval == pytest.approx((0.49 - 0.062, 0.49 + 0.062), abs=0.006)


def test_the_systems_must_have_the_same_documents():
    with pytest.raises(ValueError, match="30 and 29"):
        paired_bootstrap(SYSTEM, SYSTEM[1:])
