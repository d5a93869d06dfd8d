"""Support vector regression."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from svmlib._core.arrays import Array, as_targets
from svmlib._core.dual import Regression
from svmlib.estimators._diagnosis import explain
from svmlib.estimators._kernel import weighted_space
from svmlib.estimators._machine import KernelArgument, SingleMachine
from svmlib.estimators._parameters import SVR_RULES
from svmlib.estimators._points import checked_training
from svmlib.estimators._weights import as_sample_weight


class SVR(RegressorMixin, SingleMachine):
    r"""Support vector regression whose every fit carries a certificate.

    It minimises :math:`\tfrac12 \|w\|^2 + \sum_i C_i \max(0, |y_i - f(x_i)| -
    \varepsilon)`, where :math:`C_i` is ``C`` times the row's weight. Arguments and
    attributes mean what they do in scikit-learn, except that ``tol`` is relative.
    A fit that cannot be certified gives a ``ConvergenceWarning``.

    Parameters
    ----------
    C : float, default 1.0
        The price of a unit of error beyond the tube. It is in the units of y, so
        multiplying y, ``epsilon`` and ``C`` by one number multiplies the fit by it.
    epsilon : float, default 0.1
        The half width of the tube, within which errors are free, in the units of y.
        A wider tube keeps fewer support vectors.
    tol : float, default 1e-3
        The largest KKT violation that counts as converged, as a fraction of the
        spread of y: its median distance from its median, or ``epsilon`` if larger.
    kernel, degree, gamma, coef0, cache_size, max_iter, max_time, n_jobs, verbose
        As for `SVC`.
    shrinking
        Accepted so that code written for scikit-learn runs; it changes nothing.

    Attributes
    ----------
    certificate_ : Certificate
        How near the fit is to the optimum. Its ``unit`` is the spread of y.
    support_, support_vectors_, n_support_ : arrays
        The row numbers in X of the support vectors; those rows; and their number.
    dual_coef_ : array of shape (1, n_vectors)
        :math:`\beta_i`: positive above the tube and negative below it.
    intercept_ : array of shape (1,)
    n_iter_ : int
    kernel_, fit_status_, shape_fit_, n_features_in_, feature_names_in_
        As for `SVC`.

    Examples
    --------
    >>> model = SVR(kernel="linear", epsilon=0.5).fit([[0], [1], [2]], [0, 1, 2])
    >>> model.predict([[0], [4]]).round(6), model.dual_coef_.round(6)
    (array([0.5, 2.5]), array([[-0.25,  0.25]]))
    >>> model.certificate_.converged
    True
    """

    _rules = SVR_RULES

    def __init__(
        self,
        *,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        max_time: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.C = C
        self.epsilon = epsilon
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.max_time = max_time
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model. A row of weight k counts as k rows, and weight 0 drops it.

        If the fit raises an error or is interrupted, the model stays as it was.
        """
        with self._fitting() as settings:
            X, y = checked_training(self, X, y)
            y = as_targets(y, X.shape[0])
            weights = as_sample_weight(sample_weight, y.size)
            self._keep_kernel(X, weights)
            rows = np.flatnonzero(weights)
            dual = Regression(y[rows], self.C * weights[rows], self.epsilon)
            posed = weighted_space(X, self.kernel_, rows), dual
            fit = self._solve(X, rows, posed, settings)
        self._warn(explain("SVR", [fit], "lower C"))
        return self

    def predict(self, X: Any) -> Array:
        """Return f(x) for each row."""
        return self._scores(X)
