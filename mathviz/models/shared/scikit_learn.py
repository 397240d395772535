"""scikit-learn's answer to the same problem, as a check that shares no code with ours."""

import warnings

import numpy as np

from mathviz.core.regularization.path import Regression
from mathviz.core.regularization.penalty import LASSO, lasso_alpha, ridge_alpha


def lasso_rounds(regression: Regression) -> int:
    """As many rounds of its coordinate descent as fit into a moment."""
    return int(np.clip(10**7 // len(regression.mean) ** 2, 1000, 100_000))


def library_weights(regression: Regression, lam: float, rho: float) -> np.ndarray | None:
    """The standardized weights (p,) that it finds, or None where it is not installed."""
    try:
        import sklearn
        from scipy.linalg import LinAlgWarning
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import Lasso, LinearRegression, Ridge
    except ImportError:
        return None

    if lam == 0:
        estimator = LinearRegression(fit_intercept=False)
    elif rho == LASSO:
        estimator = Lasso(
            lasso_alpha(lam),
            fit_intercept=False,
            precompute=True,
            tol=1e-10,
            max_iter=lasso_rounds(regression),
        )
    else:
        estimator = Ridge(ridge_alpha(lam, len(regression.y)), fit_intercept=False)
    # The page counts the digits that agree, which says more than these warnings.
    with warnings.catch_warnings(), sklearn.config_context(skip_parameter_validation=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", LinAlgWarning)
        return np.asarray(estimator.fit(regression.Z, regression.y).coef_)
