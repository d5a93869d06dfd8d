"""The linear support vector classifier, one class against the rest."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from tqdm import tqdm

from svmlib._core.arrays import Array, Matrix, as_matrix, dense
from svmlib._core.strings import expecting_numbers
from svmlib._core.threads import blas
from svmlib.certificate import Certificate
from svmlib.estimators._diagnosis import shortcoming
from svmlib.estimators._layout import worst_of
from svmlib.estimators._onnx import Convertible
from svmlib.estimators._parameters import LINEAR_RULES, check_parameters
from svmlib.estimators._stored import Stored, all_or_nothing
from svmlib.estimators._weights import Classes, weigh_classes
from svmlib.solvers.linear import LinearProblem, Rows, solve_linear


class LinearSVC(Stored, Convertible, ClassifierMixin, BaseEstimator):
    r"""A linear SVM for many features or many classes, with a certificate.

    For each class against the rest, it minimises
    :math:`\tfrac12 \|w\|^2 + \tfrac12 (b / c)^2 + \sum_i C_i \xi_i^2`, where
    :math:`\xi_i = \max(0, 1 - y_i f(x_i))` and :math:`c` is ``intercept_scaling``.
    Unlike ``SVC(kernel="linear")`` it penalises the bias, so moving the origin changes
    the fit. Arguments and attributes mean what they do in scikit-learn. A fit that
    cannot be certified gives a ``ConvergenceWarning``.

    Parameters
    ----------
    penalty : {"l2"}, default "l2"
        "l1" is not offered.
    loss : {"squared_hinge", "hinge"}, default "squared_hinge"
        "hinge" sums :math:`\xi_i` in place of :math:`\xi_i^2`.
    tol : float, default 1e-4
        The largest KKT violation that counts as converged.
    C : float, default 1.0
        The penalty on slack, which must be finite. Search over powers of ten.
    multi_class : {"ovr"}, default "ovr"
        "crammer_singer" is not offered.
    fit_intercept : bool, default True
        If False, the bias is 0.
    intercept_scaling : float, default 1
        The constant feature whose weight gives the bias. The larger it is, the less the
        bias is penalised.
    class_weight : dict or "balanced", optional
        A factor on ``C`` for each label. With more than two classes it applies to a
        class in its own problem, and not where it is among the rest.
    verbose : int, default 0
        Show a progress bar over the classes.
    max_iter : int, default 1000
        The limit, for each class, on passes over the data and Newton steps together.
    dual, random_state
        Accepted so that code written for scikit-learn runs; they change nothing.

    Attributes
    ----------
    certificate_ : Certificate
        How near the fit is to the optimum. With more than two classes it is the worst
        class's, and its ``pairs`` holds one for each class.
    coef_ : array of shape (n_classes, d), or (1, d) for two classes
    intercept_ : array of shape (n_classes,), or (1,) for two classes
    classes_ : array of shape (n_classes,)
        The sorted labels that have any weight.
    n_iter_ : int
        The most iterations that a class took.
    n_features_in_, feature_names_in_
        The number and the names of the training data's columns.

    Examples
    --------
    >>> model = LinearSVC(loss="hinge").fit([[0], [2]], ["no", "yes"])
    >>> model.coef_.round(6), model.intercept_.round(6)
    (array([[0.8]]), array([-0.6]))
    >>> round(model.certificate_.primal, 6), model.certificate_.converged
    (0.9, True)
    """

    def __init__(
        self,
        penalty: str = "l2",
        loss: str = "squared_hinge",
        *,
        dual: bool | str = "auto",
        tol: float = 1e-4,
        C: float = 1.0,
        multi_class: str = "ovr",
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: dict[Any, float] | str | None = None,
        verbose: int = 0,
        random_state: Any = None,
        max_iter: int = 1000,
    ) -> None:
        self.penalty = penalty
        self.loss = loss
        self.dual = dual
        self.tol = tol
        self.C = C
        self.multi_class = multi_class
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.verbose = verbose
        self.random_state = random_state
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model. A row of weight k counts as k rows, and weight 0 drops it.

        If the fit raises an error or is interrupted, the model stays as it was.
        """
        check_parameters(self, LINEAR_RULES)
        # The products are mostly too small to gain from BLAS's threads.
        with all_or_nothing(self), blas.limited_to(1):
            with expecting_numbers(X):
                X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
            check_classification_targets(y)
            classes = weigh_classes(y, self.class_weight, sample_weight)
            count = 1 if classes.labels.size == 2 else classes.labels.size
            self.classes_ = classes.labels
            self.coef_: Matrix = np.zeros((count, X.shape[1]))
            self.intercept_, self.n_iter_ = np.zeros(count), 0
            problems = problems_of(self, as_matrix(X), classes)
            if self.verbose:
                problems = tqdm(problems, "LinearSVC", count, unit=" classes")
            certificates, self._multipliers = [], []
            for k, problem in enumerate(problems):
                fit = solve_linear(problem, self.tol, int(self.max_iter), count)
                self.coef_[k, problem.rows.columns] = fit.w[:-1]
                self.intercept_[k] = fit.w[-1] * problem.rows.constant
                self.n_iter_ = max(self.n_iter_, fit.n_iter)
                certificates.append(fit.certificate)
                support = np.flatnonzero(fit.alpha).astype(np.uint32)
                self._multipliers.append((support, fit.alpha[support]))
            self.certificate_ = worst_class(certificates)
        if not self.certificate_.converged:
            warnings.warn(self._explanation(), ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: Any) -> Array:
        """Return f(x), positive for ``classes_[1]``; or with more classes, one each."""
        check_is_fitted(self)
        with expecting_numbers(X):
            X = validate_data(self, X, accept_sparse="csr", reset=False)
        coef = self.coef_
        if sparse.issparse(X) and X.nnz < X.shape[1]:
            # The product copies the weights, of which these rows need only a few.
            used = np.unique(X.indices)
            X, coef = X[:, used], coef[:, used]
        scores = dense(X @ coef.T) + self.intercept_
        return np.asarray(scores[:, 0] if self.classes_.size == 2 else scores)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the label with the highest score."""
        scores = self.decision_function(X)
        codes = scores > 0 if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[codes.astype(np.intp)]

    def sparsify(self) -> Self:
        """Store ``coef_`` as a sparse matrix, which suits hashed features."""
        check_is_fitted(self)
        self.coef_ = sparse.csr_matrix(self.coef_)
        return self

    def densify(self) -> Self:
        """Store ``coef_`` as an array again."""
        check_is_fitted(self)
        self.coef_ = dense(self.coef_)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _explanation(self) -> str:
        proof = self.certificate_
        failed = sum(not each.converged for each in proof.pairs)
        scope = f" for {failed} of {len(proof.pairs)} classes" if failed else ""
        cause, last = (
            "The precision of float64 does not suffice for this problem",
            "tol",
        )
        if self.n_iter_ >= self.max_iter and proof.rounding < proof.tol:
            cause, last = f"It stopped at max_iter={self.max_iter}", "max_iter"
        return (
            f"LinearSVC did not converge{scope}: {shortcoming(proof)}. {cause}. Scale "
            f"the features (StandardScaler), lower C, or raise {last}."
        )


@dataclass(frozen=True, repr=False)
class RestCertificate(Certificate):
    """The worst class's certificate, with every class's in `pairs`."""

    def _title(self) -> str:
        return super()._title().replace("pairs", "classes")


def worst_class(certificates: list[Certificate]) -> Certificate:
    worst = worst_of(certificates)
    return RestCertificate(**vars(worst)) if worst.pairs else worst


def problems_of(model: Any, X: Matrix, classes: Classes) -> Iterator[LinearProblem]:
    """Yield the problem of each row of ``coef_``, on the rows that have any weight."""
    used, n_classes = classes.codes >= 0, classes.labels.size
    constant = model.intercept_scaling if model.fit_intercept else 0
    rows, codes = Rows(X if used.all() else X[used], constant), classes.codes[used]
    with np.errstate(over="ignore"):
        weighted = classes.bounds(model.C)[used]
        plain = weighted if n_classes == 2 else model.C * classes.sample_weight[used]
    for code in [1] if n_classes == 2 else range(n_classes):
        own = codes == code
        C = np.where(own, weighted, plain)
        yield LinearProblem(rows, 2.0 * own - 1, C, model.loss == "squared_hinge")
