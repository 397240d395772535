"""The special functions against SciPy's, far tails included."""

import numpy as np
import pytest
import scipy.special

from mathviz.core import special

SIZES = np.geomspace(1e-300, 1e300, 601)
REALS = np.r_[-np.inf, -SIZES, np.linspace(-50, 50, 4001), SIZES, np.inf]
SMALL = np.geomspace(1e-300, 0.25, 601)
PROBABILITIES = np.r_[SMALL, np.linspace(0, 1, 1001), 0.5 - SMALL, 0.5 + SMALL, 1 - SMALL]
DOMAINS = {
    "expit": np.r_[REALS, np.linspace(-1000, 1000, 401)],
    "logit": PROBABILITIES,
    "entr": PROBABILITIES,
    "ndtr": REALS,
    "erfcx": REALS,
}

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", DOMAINS)
def test_agrees_with_scipy(name):
    x = DOMAINS[name]
    ours, theirs = getattr(special, name)(x), getattr(scipy.special, name)(x)
    np.testing.assert_allclose(ours, theirs, rtol=1e-12, atol=1e-305)


@pytest.mark.parametrize("name", DOMAINS)
@pytest.mark.parametrize("x", [0, 0.3, [], [[0.1, 1]]])
def test_keeps_the_shape_of_its_argument(name, x):
    ours, theirs = getattr(special, name)(x), getattr(scipy.special, name)(x)
    np.testing.assert_allclose(ours, theirs, rtol=1e-14, strict=True)
