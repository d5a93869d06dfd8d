"""The one-class machine, for finding novel points."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import OutlierMixin

from svmlib._core.arrays import Array
from svmlib._core.dual import OneClass
from svmlib.estimators._diagnosis import explain, has_vanished
from svmlib.estimators._kernel import weighted_space
from svmlib.estimators._machine import KernelArgument, SingleMachine
from svmlib.estimators._parameters import ONE_CLASS_RULES
from svmlib.estimators._points import checked_training
from svmlib.estimators._weights import as_sample_weight


class OneClassSVM(OutlierMixin, SingleMachine):
    r"""A detector of novel points whose every fit carries a certificate.

    It minimises :math:`\tfrac12 \|w\|^2 - \nu l \rho + \sum_i \max(0, \rho - w \cdot
    \phi(x_i))`, and accepts the points with :math:`w \cdot \phi(x) \ge \rho`. Arguments
    and attributes mean what they do in scikit-learn, except that ``tol`` is relative.
    A fit that cannot be certified gives a ``ConvergenceWarning``.

    Parameters
    ----------
    nu : float, default 0.5
        Above 0 and at most 1. At most this share of the training points is rejected,
        and at least this share are support vectors. New points may be rejected far
        more often. A ``nu`` so small that :math:`w = 0` raises a ``ValueError``.
    tol : float, default 1e-3
        The largest KKT violation that counts as converged, as a fraction of
        :math:`\rho`, or of the spread of the scores if that is smaller.
    kernel, degree, gamma, coef0, cache_size, max_iter, max_time, n_jobs, verbose
        As for `SVC`.
    shrinking
        Accepted so that code written for scikit-learn runs; it changes nothing.

    Attributes
    ----------
    certificate_ : Certificate
        How near the fit is to the optimum.
    support_, support_vectors_, n_support_ : arrays
        The row numbers in X of the support vectors; those rows; and their number.
    dual_coef_ : array of shape (1, n_vectors)
        The multipliers, each at most its row's weight. They sum to :math:`\nu l`.
    offset_, intercept_ : arrays of shape (1,)
        :math:`\rho` and :math:`-\rho`.
    n_iter_ : int
    kernel_, fit_status_, shape_fit_, n_features_in_, feature_names_in_
        As for `SVC`.

    Examples
    --------
    >>> X = [[1], [2], [3], [4]]
    >>> model = OneClassSVM(kernel="linear", nu=3 / 8).fit(X)
    >>> model.predict(X).tolist(), model.offset_.round(6)
    ([-1, 1, 1, 1], array([4.]))
    """

    _rules = ONE_CLASS_RULES

    def __init__(
        self,
        *,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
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
        self.nu = nu
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.max_time = max_time
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit the model; y is ignored. A row of weight k counts as k rows.

        If the fit raises an error or is interrupted, the model stays as it was.
        """
        with self._fitting() as settings:
            X, _ = checked_training(self, X, None)
            weights = as_sample_weight(sample_weight, X.shape[0])
            self._keep_kernel(X, weights)
            rows = np.flatnonzero(weights)
            space = weighted_space(X, self.kernel_, rows, movable=False)
            dual = OneClass(weights[rows], self.nu, space.variance())
            fit = self._solve(X, rows, (space, dual), settings)
            if has_vanished(fit, space.kernel, space.X[rows.searchsorted(fit.rows)]):
                raise ValueError(
                    f"With nu={self.nu:g} the solution is w = 0, as far as float64 can "
                    "tell, which accepts every point. The points surround the origin "
                    "of feature space, as centred data do under a linear kernel, so no "
                    'hyperplane parts them from it. Use kernel="rbf", or raise nu.'
                )
            self.offset_ = -self.intercept_
        self._warn(explain("OneClassSVM", [fit], "raise nu"))
        return self

    def decision_function(self, X: Any) -> Array:
        """Return the score less `offset_`, which is negative for a novel point."""
        return self._scores(X)

    def score_samples(self, X: Any) -> Array:
        r"""Return :math:`w \cdot \phi(x)`; the lower, the more novel."""
        return np.asarray(self._scores(X) + self.offset_)

    def predict(self, X: Any) -> NDArray[np.intp]:
        """Return -1 for a novel point, and +1 for one within or on the boundary."""
        return np.where(self._scores(X) >= 0, 1, -1)
