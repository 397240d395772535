"""The descent loop, and what plugs into it."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathviz.core.descent.bowl import Bowl
from mathviz.core.descent.gradient_descent import descend, plain
from mathviz.core.descent.optimizers import adam, momentum, rmsprop
from mathviz.core.descent.stochastic import batch_gradient, shuffled_batches
from mathviz.core.descent.stopping import runaway, small_change, small_gradient
from mathviz.core.losses import mse, mse_gradient
from mathviz.data.customers import X, Y

GRADIENT = partial(mse_gradient, X, Y)
ZERO = np.zeros(3)


def test_the_customers_trace():
    path = descend(GRADIENT, ZERO, plain(5e-5), 1000)
    losses = [0.5, 0.3547087545450328, 0.2672867700044252, 0.20544005097566656, 0.1612968902764992]
    assert [mse(X, Y, w) for w in path[:1000:200]] == pytest.approx(losses, rel=1e-9)
    assert path[1] == pytest.approx([0.000425, 0.0005075, 0.0002], rel=1e-9)
    last = [0.01213000215781271, -0.007892469836699764, 0.12738587015568587]
    assert path[1000] == pytest.approx(last, rel=1e-9)


def test_a_small_change_in_loss_stops_the_customers_short_of_the_optimum():
    path = descend(GRADIENT, ZERO, plain(5e-5), 10_000, small_change(partial(mse, X, Y), 1e-7))
    assert len(path) - 1 == 6412
    assert mse(X, Y, path[-1]) == pytest.approx(0.03892016059431494, rel=1e-7)
    # The worked example updates once more before it looks at the change.
    w, best = descend(GRADIENT, path[-1], plain(5e-5), 1)[-1], np.linalg.lstsq(X, Y)[0]
    assert w == pytest.approx([-0.01115319978428737, 0.0069253424851820605, 0.23445051229788644])
    assert np.linalg.norm(w - best) / np.linalg.norm(best) == pytest.approx(0.015057787419115029)


def test_a_stop_ends_the_run_at_the_first_step_that_meets_it():
    def gradient(w):
        return 2 * w

    one = np.ones(1)
    assert descend(gradient, one, plain(0.25), 9, small_gradient(gradient, 0.3))[-1] == 0.125
    assert len(descend(gradient, one, plain(0.25), 9, small_gradient(gradient, 3))) == 1
    assert len(descend(gradient, one, plain(0.25), 2, small_gradient(gradient, 0.3))) == 3
    assert descend(gradient, one, plain(1.5), 99, runaway(5))[-1] == -8


def test_the_customers_in_batches_of_two():
    batches = shuffled_batches(4, 2, steps=100, seed=42)
    w = descend(batch_gradient(mse_gradient, X, Y, batches), ZERO, plain(1e-4), 100)[-1]
    assert w == pytest.approx([0.006528084070584191, -0.0021457364611324045, 0.035103065774942564])
    assert mse(X, Y, w) == pytest.approx(0.3536597467137409, rel=1e-7)


@given(st.integers(1, 30), st.integers(1, 40), st.integers(0, 99))
def test_an_epoch_reads_every_row_once(n, size, seed):
    steps = -(-n // size)
    batches = shuffled_batches(n, size, 2 * steps, seed)
    assert max(map(len, batches)) == min(size, n)
    for epoch in (batches[:steps], batches[steps:]):
        assert sorted(np.concatenate(epoch)) == list(range(n))


@pytest.mark.parametrize(
    ("rule", "first", "second"),
    [
        # On J = w² from w = 1, with η = 0.1, written out from the published formulas.
        (momentum, 0.8, 0.8 - 0.1 * (0.9 * 2 + 1.6)),
        (rmsprop, 1 - 0.2 / 0.4**0.5, 0.683772 - 0.1367544 / (0.36 + 0.1 * 1.367544**2) ** 0.5),
        (adam, 0.9, 0.9 - 0.1 * (0.36 / 0.19) / ((0.999 * 0.004 + 0.00324) / 0.001999) ** 0.5),
    ],
)
def test_two_steps_of_each_rule(rule, first, second):
    path = descend(lambda w: 2 * w, np.ones(1), rule(0.1), 2)
    assert path.ravel() == pytest.approx([1, first, second], rel=2e-6)


@pytest.mark.parametrize("rule", [rmsprop, adam])
def test_adaptive_rules_ignore_the_scale_of_each_slope(rule):
    start = np.array([1.0, 1.0])
    path = descend(lambda w: w * [1, 1000], start, rule(0.05), 10)
    assert path[:, 0] == pytest.approx(path[:, 1], rel=1e-6)


@pytest.mark.parametrize(("share", "diverges"), [(0.99, False), (1.01, True)])
def test_momentum_multiplies_the_limit_by_one_plus_beta(share, diverges):
    rate = share * 1.9 * Bowl.of(X, Y).limit
    w = descend(GRADIENT, ZERO, momentum(rate, 0.9), 300)[-1]
    assert (mse(X, Y, w) > 1) == diverges
