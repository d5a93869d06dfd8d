"""What the kernel machines share: their kernel, their limits and what a fit keeps."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from svmlib._core.arrays import Array, Indices, Matrix, dense
from svmlib._core.dual import BoxDual
from svmlib._core.threads import blas, thread_count
from svmlib.estimators import _layout
from svmlib.estimators._decision import pair_scores
from svmlib.estimators._kernel import (
    kernel_params,
    make_kernel,
    resolve_gamma,
    takes_strings,
    with_param,
)
from svmlib.estimators._onnx import Convertible
from svmlib.estimators._parameters import Rules, check_parameters
from svmlib.estimators._points import scoring_input
from svmlib.estimators._stored import Stored, all_or_nothing
from svmlib.kernels import Kernel, Linear
from svmlib.kernels._space import FeatureSpace
from svmlib.solvers.auto import Budget, PairFit, Settings, fit_box

KernelArgument = str | Kernel | Callable[[Any, Any], Any]


class KernelMachine(Stored, Convertible, BaseEstimator):
    """The base of the estimators that solve a `BoxDual`."""

    _rules: ClassVar[Rules]

    kernel: KernelArgument
    degree: int
    gamma: float | str
    coef0: float
    tol: float
    cache_size: float
    max_iter: int
    max_time: float | None
    n_jobs: int | None
    verbose: bool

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
        """A copy of the weights w, one row an intercept. Linear kernel only."""
        check_is_fitted(self)
        if not isinstance(self.kernel_, Linear):
            raise AttributeError("coef_ exists only for the linear kernel.")
        weights = _layout.weights_of(self)
        return dense(weights) if sparse.issparse(weights) else np.array(weights)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = takes_strings(self.kernel)
        tags.input_tags.sparse = not tags.input_tags.string
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    @contextmanager
    def _fitting(self, solver: str = "auto") -> Iterator[Callable[..., Settings]]:
        """Check the arguments, start the clock, and yield settings that lack n_points.

        If the block raises an error or is interrupted, the model stays as it was.
        """
        check_parameters(self, self._rules)
        clock, n_threads = Budget(None, self.max_time), thread_count(self.n_jobs)
        with (
            all_or_nothing(self),
            blas.limited_to(n_threads),
            _progress_bar(type(self).__name__, self.verbose) as progress,
        ):
            yield partial(
                Settings,
                solver=solver,
                tol=self.tol,
                max_iter=None if self.max_iter == -1 else int(self.max_iter),
                clock=clock,
                cache_size=self.cache_size,
                n_threads=n_threads,
                progress=progress,
            )

    def _keep_kernel(self, X: Matrix, sample_weight: Array) -> None:
        gamma = 1.0
        if self.kernel in ("rbf", "poly", "sigmoid"):
            gamma = resolve_gamma(self.gamma, X, sample_weight)
        self.kernel_ = make_kernel(self.kernel, self.degree, gamma, self.coef0)
        self.shape_fit_ = X.shape

    def _keep_support(self, X: Matrix, support: Indices, fits: list[PairFit]) -> None:
        self.support_ = support.astype("i4")
        self.support_vectors_ = np.empty((0, 0)) if self.kernel_ is None else X[support]
        self.certificate_ = _layout.worst_of([fit.certificate for fit in fits])
        self.fit_status_ = int(not self.certificate_.converged)

    @staticmethod
    def _warn(message: str | None) -> None:
        if message:
            warnings.warn(message, ConvergenceWarning, stacklevel=3)


class SingleMachine(KernelMachine):
    """A machine with one dual and so one score, whose rows of weight 0 take no part."""

    def _solve(
        self,
        X: Matrix,
        rows: Indices,
        posed: tuple[FeatureSpace, BoxDual],
        settings: Callable[..., Settings],
    ) -> PairFit:
        """Solve the dual of the given rows of X, and keep the result."""
        fit = fit_box(rows, *posed, settings(n_points=rows.size))
        self._keep_support(X, fit.rows, [fit])
        self.n_support_ = np.array([fit.rows.size], "i4")
        self.dual_coef_, self.intercept_ = fit.beta[None], np.array([fit.b])
        self.n_iter_ = fit.n_iter
        self._weights = None if fit.w is None else fit.w[None]
        return fit

    def _scores(self, X: Any) -> Array:
        model, X = scoring_input(self, X)
        out = np.empty(X.shape[0])
        for rows, scores in pair_scores(model, X):
            out[rows] = scores[:, 0]
        return out


@contextmanager
def _progress_bar(
    name: str, shown: bool
) -> Iterator[Callable[[int, float], None] | None]:
    if not shown:
        yield None
        return
    with tqdm(desc=name, unit=" rounds") as bar:

        def advance(iterations: int, error: float) -> None:
            bar.set_postfix_str(f"{iterations} iterations, error {error:.1e}", False)
            bar.update()

        yield advance
