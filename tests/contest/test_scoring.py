import math
import sys

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import brier_score_loss

from generator.contest.scoring import brier_skill, d_prime, spearman

COUNTS = st.integers(0, 10_000)


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 1)), min_size=1))
def test_brier_skill_agrees_with_scikit_learn(pairs):
    probabilities, outcomes = zip(*pairs, strict=True)
    loss, coin = (brier_score_loss(outcomes, p, pos_label=1) for p in (probabilities, [0.5] * len(pairs)))
    assert brier_skill(probabilities, outcomes) == pytest.approx(1 - loss / coin, abs=1e-9)


@given(COUNTS, COUNTS, COUNTS, COUNTS)
def test_d_prime_agrees_with_scipy(hits, misses, alarms, rejections):
    z = stats.norm.ppf([(hits + 0.5) / (hits + misses + 1), (alarms + 0.5) / (alarms + rejections + 1)])
    assert d_prime(hits, misses, alarms, rejections) == pytest.approx(z[0] - z[1], abs=1e-9)


@given(st.lists(st.tuples(st.integers(0, 4), st.floats(-9, 9).map(lambda x: round(x, 1))), min_size=2))
def test_spearman_agrees_with_scipy_through_ties(pairs):
    a, b = zip(*pairs, strict=True)
    assume(len(set(a)) > 1 and len(set(b)) > 1)
    assert spearman(a, b) == pytest.approx(stats.spearmanr(a, b).statistic, abs=1e-9)


def test_the_degenerate_cases_are_zero():
    assert brier_skill([], []) == brier_skill([0.5, 0.5], [True, True]) == 0
    assert d_prime(0, 0, 0, 0) == d_prime(1.5, 1.5, 0, 0) == 0
    assert spearman([], []) == spearman([1], [2]) == spearman([3, 3, 3], [1, 2, 3]) == 0


def test_the_extremes_are_exact_and_finite():
    assert (brier_skill([1, 0], [1, 0]), brier_skill([1, 0], [0, 1])) == (1, -3)
    assert spearman([2**63, 2**63 + 1, 2**63 + 2], [3, 2, 1]) == -1
    assert math.isfinite(d_prime(1e18, 0, 0, 1e18))
    assert math.isfinite(d_prime(*[sys.float_info.max] * 3, 0))


def test_numpy_arrays_and_scalars_give_plain_floats():
    results = (
        brier_skill(np.array([0.75, 0.25], dtype=np.float32), np.array([True, False])),
        d_prime(*np.array([2, 2, 5, 5])),
        spearman(np.arange(4), np.array([1.0, 2.0, 4.0, 3.0])),
    )
    assert results == (0.75, 0, 0.8)
    assert {type(result) for result in results} == {float}


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (brier_skill, ([0.5], [1, 0]), "differ in length: 1 and 2"),
        (brier_skill, ([1.2], [1]), "from 0 to 1, not 1.2"),
        (brier_skill, ([0.5], [2]), "0 or 1, not 2"),
        (brier_skill, ([math.nan], [1]), "finite numbers"),
        (brier_skill, (["0.5"], [1]), "finite numbers"),
        (brier_skill, (np.array([[0.5]]), [1]), "flat sequence"),
        (brier_skill, (0.5, 1), "flat sequence"),
        (d_prime, (1, -1, 0, 0), "must not be negative"),
        (d_prime, (math.inf, 0, 0, 0), "finite numbers"),
        (d_prime, (None, 0, 0, 0), "finite numbers"),
        (spearman, ([1, 2], [1]), "differ in length"),
        (spearman, ([1, math.nan], [1, 2]), "finite numbers"),
    ],
)
def test_bad_input_is_a_value_error(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
