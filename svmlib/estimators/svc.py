"""The support vector classifier."""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from svmlib._core.arrays import Array, Matrix
from svmlib.estimators import _layout
from svmlib.estimators._classifier import PairwiseClassifier
from svmlib.estimators._diagnosis import explain_svc
from svmlib.estimators._kernel import training_set
from svmlib.estimators._machine import KernelArgument
from svmlib.estimators._parameters import SVC_RULES
from svmlib.estimators._weights import Classes
from svmlib.solvers.auto import fit_pairs


class SVC(PairwiseClassifier):
    r"""A support vector classifier whose every fit carries a certificate.

    It minimises :math:`\tfrac12 \|w\|^2 + \sum_i C_i \max(0, 1 - y_i f(x_i))`, where
    :math:`C_i` is ``C`` times the row's class weight and sample weight. A multiclass
    problem is handled one against one. Arguments and attributes mean what they do in
    scikit-learn. A fit that cannot be certified gives a ``ConvergenceWarning``.
    It takes at most 2,000 classes.

    Parameters
    ----------
    C : float, default 1.0
        The penalty on slack. A larger ``C`` narrows the margin to fit the training
        points more closely, at the risk of overfitting, and slows the fit. A smaller
        one widens the margin, allows more errors and usually keeps more support
        vectors. Search over powers of ten. ``float("inf")`` is the hard margin, which
        raises `NotSeparableError` if there is none.
    kernel : str, Kernel or callable, default "rbf"
        "linear", "poly", "rbf", "sigmoid", "precomputed", an object from
        `svmlib.kernels`, or a function from two matrices to their Gram matrix. With
        `~svmlib.kernels.Spectrum` or `~svmlib.kernels.WeightedDegree`, X is a list of
        strings.
    degree : int, default 3
        The degree of "poly", :math:`(\gamma\, x \cdot z + \text{coef0})^\text{degree}`.
        A higher degree allows a more intricate boundary, and needs more data.
    gamma : "scale", "auto" or float, default "scale"
        The coefficient of "poly", "sigmoid" and "rbf", for which it is
        :math:`1 / (2 \sigma^2)`. "auto" is 1 / d, and "scale" divides that by the
        variance of the entries of X. With "rbf", a larger ``gamma`` shortens each
        point's reach, so the boundary bends more and in the end overfits; a smaller one
        straightens it. Scale the features first, and search together with ``C``.
    coef0 : float, default 0.0
        The offset of "poly" and "sigmoid". At 0, "poly" has no terms of lower degree.
    tol : float, default 1e-3
        The largest KKT violation that counts as converged. A smaller ``tol`` takes
        longer and closes the duality gap further, but seldom changes a prediction.
    class_weight : dict or "balanced", optional
        A factor on ``C`` for each label. "balanced" gives all classes the same total.
        With imbalanced classes, a larger factor finds more of its class, and makes more
        false alarms.
    cache_size : float, default 200
        Megabytes for kernel values.
    solver : {"auto", "primal", "dual", "smo"}, default "auto"
        "auto" picks among the fast solvers. The others are the lectures' solvers and
        take at most 5,000 points a pair of classes; "primal" needs the linear kernel.
    max_iter : int, default -1
        The limit on the solver's iterations for each pair; -1 leaves it its own.
    max_time : float, optional
        The limit on the whole fit, in seconds.
    n_jobs : int, optional
        Threads. By default all cores, or one inside a parallel search.
    warm_start : bool, default False
        Start from the previous fit's multipliers, as when stepping along ``C``.
        Only "auto" can.
    verbose : bool, default False
        Show a progress bar.
    decision_function_shape : {"ovr", "ovo"}, default "ovr"
        With several classes, whether to score each class or each pair.
    shrinking, break_ties, random_state
        Accepted so that code written for scikit-learn runs; they change nothing.
    probability : bool, default False
        Must be False: use ``CalibratedClassifierCV(SVC(), ensemble=False)``.

    Attributes
    ----------
    certificate_ : Certificate
        How near the fit is to the optimum.
    classes_, class_weight_ : arrays of shape (n_classes,)
        The sorted labels that have any weight, and their factors on ``C``.
    support_, support_vectors_, n_support_ : arrays
        The row numbers in X of the support vectors, grouped by class; those rows;
        and how many each class has.
    dual_coef_ : array of shape (n_classes - 1, n_vectors)
        :math:`\alpha_i y_i` for each support vector.
    intercept_ : array of shape (n_pairs,)
    kernel_ : Kernel or None
        The kernel with its numbers filled in; None if it was precomputed.
    n_iter_ : array of shape (n_pairs,)
    fit_status_ : int
        0 if the certificate says converged and 1 if not.
    shape_fit_, n_features_in_, feature_names_in_
        The shape and the column names of the training data.

    Examples
    --------
    >>> model = SVC(kernel="linear", C=float("inf"))
    >>> model = model.fit([[0, 0], [2, 0], [0, 1]], ["no", "yes", "yes"])
    >>> model.coef_.round(6), model.intercept_.round(6)
    (array([[1., 2.]]), array([-1.]))
    >>> model.predict([[3, 3]]).tolist(), model.certificate_.converged
    (['yes'], True)
    """

    _rules = SVC_RULES

    def __init__(
        self,
        C: float = 1.0,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        class_weight: dict[Any, float] | str | None = None,
        cache_size: float = 200,
        solver: str = "auto",
        *,
        max_iter: int = -1,
        max_time: float | None = None,
        n_jobs: int | None = None,
        warm_start: bool = False,
        verbose: bool = False,
        decision_function_shape: str = "ovr",
        shrinking: bool = True,
        break_ties: bool = False,
        random_state: Any = None,
        probability: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.class_weight = class_weight
        self.cache_size = cache_size
        self.solver = solver
        self.max_iter = max_iter
        self.max_time = max_time
        self.n_jobs = n_jobs
        self.warm_start = warm_start
        self.verbose = verbose
        self.decision_function_shape = decision_function_shape
        self.shrinking = shrinking
        self.break_ties = break_ties
        self.random_state = random_state
        self.probability = probability

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model. A row of weight k counts as k rows, and weight 0 drops it.

        If the fit raises an error or is interrupted, the model stays as it was.
        """
        with self._fitting(self.solver) as settings:
            X, classes = self._labelled(X, y, sample_weight)
            earlier = self._earlier_alpha(X, classes)
            self._keep_classes(X, classes)
            training = training_set(X, classes, self.C, self.kernel_)
            fits = fit_pairs(training, settings(n_points=classes.n_points), earlier)
            self._keep_pairs(X, training, fits)
            self._fitted_C: float = self.C
        if self.fit_status_:
            self._warn(explain_svc(fits, training))
        return self

    def _earlier_alpha(
        self, X: Matrix, classes: Classes
    ) -> Callable[[int, int], Array] | None:
        """Return the last fit's multipliers by pair, if they can start this one."""
        if not (self.warm_start and getattr(self, "shape_fit_", None) == X.shape):
            return None
        if not np.array_equal(self.classes_, classes.labels):
            return None
        if self.solver != "auto":
            warnings.warn(
                f"warm_start has no effect with solver={self.solver!r}, which always "
                'starts afresh. Use solver="auto".',
                stacklevel=3,
            )
            return None
        # Scaling keeps at their bound the multipliers that were there.
        ratio = self.C / self._fitted_C if np.isfinite(self.C + self._fitted_C) else 1
        return lambda i, j: ratio * np.abs(_layout.unpack(self, self.support_, i, j))
