import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from mathviz.core.isotonic import isotonic_regression


@given(st.lists(st.floats(-1e6, 1e6) | st.sampled_from([0.0, 1.0]), min_size=1, max_size=30))
def test_it_agrees_with_scipy(values):
    y = np.array(values)
    assert isotonic_regression(y) == pytest.approx(optimize.isotonic_regression(y).x, abs=1e-8)
