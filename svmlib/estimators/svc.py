"""The support vector classifier."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from svmlib._core.arrays import Array, Matrix, dense
from svmlib._core.threads import blas, thread_count
from svmlib.estimators import _layout
from svmlib.estimators._decision import pair_scores
from svmlib.estimators._diagnosis import explain
from svmlib.estimators._kernel import (
    kernel_params,
    make_kernel,
    resolve_gamma,
    takes_strings,
    training_set,
    with_param,
)
from svmlib.estimators._parameters import check_parameters
from svmlib.estimators._points import checked_training, scoring_input
from svmlib.estimators._stored import Stored, all_or_nothing
from svmlib.estimators._voting import one_against_rest
from svmlib.estimators._weights import Classes, weigh_classes
from svmlib.kernels import Kernel, Linear
from svmlib.solvers.auto import Budget, PairFit, Settings, Training, fit_pairs

#: One against one makes two million problems of this many.
MAX_CLASSES = 2000


class SVC(Stored, ClassifierMixin, BaseEstimator):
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

    def __init__(
        self,
        C: float = 1.0,
        kernel: str | Kernel | Callable[[Any, Any], Any] = "rbf",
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
        check_parameters(self)
        clock = Budget(None, self.max_time)
        n_threads = thread_count(self.n_jobs)
        with (
            all_or_nothing(self),
            blas.limited_to(n_threads),
            _progress_bar(self.verbose) as progress,
        ):
            X, y = checked_training(self, X, y)
            check_classification_targets(y)
            classes = weigh_classes(y, self.class_weight, sample_weight)
            if classes.labels.size > MAX_CLASSES:
                raise ValueError(
                    f"y has {classes.labels.size:,} classes, and SVC takes at most "
                    f"{MAX_CLASSES:,}, because it fits every pair of them. If y is a "
                    "quantity or an identifier, it is no label to classify by."
                )
            kernel = self._make_kernel(X, classes)
            training = training_set(X, classes, self.C, kernel)
            settings = Settings(
                solver=self.solver,
                tol=self.tol,
                max_iter=None if self.max_iter == -1 else int(self.max_iter),
                clock=clock,
                cache_size=self.cache_size,
                n_threads=n_threads,
                n_points=int((classes.codes >= 0).sum()),
                progress=progress,
            )
            fits = fit_pairs(training, settings, self._earlier_alpha(X, classes))
            self.kernel_, self.shape_fit_ = kernel, X.shape
            self.classes_, self.class_weight_ = classes.labels, classes.class_weight
            self._keep(X, training, fits)
        if self.fit_status_ and (message := explain(fits, training)):
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: Any) -> Array:
        """Return f(x), positive for ``classes_[1]``; or a score a class, or a pair."""
        (model, X), n_classes = scoring_input(self, X), self.classes_.size
        by_pair = n_classes == 2 or self.decision_function_shape == "ovo"
        out = np.empty((X.shape[0], self.intercept_.size if by_pair else n_classes))
        for rows, scores in pair_scores(model, X):
            out[rows] = scores if by_pair else one_against_rest(scores, n_classes)
        return out[:, 0] if n_classes == 2 else out

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the label that wins most pairs, with ties settled by the scores."""
        (model, X), labels = scoring_input(self, X), self.classes_
        out = np.empty(X.shape[0], labels.dtype)
        for rows, scores in pair_scores(model, X):
            if labels.size == 2:
                out[rows] = labels[(scores[:, 0] > 0).astype(np.intp)]
            else:
                out[rows] = labels[one_against_rest(scores, labels.size).argmax(axis=1)]
        return out

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the arguments and, if ``deep``, those of a kernel object."""
        params: dict[str, Any] = super().get_params(deep)
        return params | kernel_params(self.kernel, "kernel") if deep else params

    def set_params(self, **params: Any) -> Self:
        """Set arguments. ``kernel__sigma`` and the like replace the kernel object."""
        kernel = params.get("kernel", self.kernel)
        if isinstance(kernel, Kernel):
            nested = [name for name in params if name.startswith("kernel__")]
            for name in sorted(nested, key=len):
                kernel = with_param(kernel, name.split("__")[1:], params.pop(name))
            params["kernel"] = kernel
        super().set_params(**params)
        return self

    @property
    def coef_(self) -> Array:
        """A copy of the weights w, one row a pair of classes. Linear kernel only."""
        check_is_fitted(self)
        if not isinstance(self.kernel_, Linear):
            raise AttributeError("coef_ exists only for the linear kernel.")
        weights = _layout.weights_of(self)
        return dense(weights) if sparse.issparse(weights) else np.array(weights)

    @property
    def alpha_(self) -> Array:
        """The multiplier of every training row, in order. Two classes only."""
        self._require_two_classes("alpha_")
        return np.abs(_layout.unpack(self, self.support_, 0, 1))

    @property
    def margin_(self) -> float:
        """The half width of the margin, 1 / ‖w‖ in feature space. Two classes only."""
        self._require_two_classes("margin_")
        return float(self._margins[0])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = takes_strings(self.kernel)
        tags.input_tags.sparse = not tags.input_tags.string
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def _require_two_classes(self, name: str) -> None:
        check_is_fitted(self)
        if self.classes_.size != 2:
            raise AttributeError(f"{name} exists only for a fit with two classes.")

    def _make_kernel(self, X: Matrix, classes: Classes) -> Kernel | None:
        gamma = 1.0
        if self.kernel in ("rbf", "poly", "sigmoid"):
            gamma = resolve_gamma(self.gamma, X, classes.sample_weight)
        return make_kernel(self.kernel, self.degree, gamma, self.coef0)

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

    def _keep(self, X: Matrix, training: Training, fits: list[PairFit]) -> None:
        support, self.dual_coef_ = _layout.pack(training, fits)
        sign = _layout.orientation(training.n_classes)
        counts = np.bincount(training.codes[support], minlength=training.n_classes)
        self.support_, self.n_support_ = support.astype("i4"), counts.astype("i4")
        precomputed = self.kernel_ is None
        self.support_vectors_ = np.empty((0, 0)) if precomputed else X[support]
        self.intercept_ = sign * np.array([fit.b for fit in fits])
        self.n_iter_ = np.array([fit.n_iter for fit in fits])
        self.certificate_ = _layout.worst_of([fit.certificate for fit in fits])
        self.fit_status_ = int(not self.certificate_.converged)
        self._weights: Matrix | None = _layout.pack_weights(training, fits)
        self._margins = np.array([fit.margin for fit in fits])
        self._fitted_C: float = self.C


@contextmanager
def _progress_bar(shown: bool) -> Iterator[Callable[[int, float], None] | None]:
    if not shown:
        yield None
        return
    with tqdm(desc="SVC", unit=" rounds") as bar:

        def advance(iterations: int, error: float) -> None:
            bar.set_postfix_str(f"{iterations} iterations, error {error:.1e}", False)
            bar.update()

        yield advance
