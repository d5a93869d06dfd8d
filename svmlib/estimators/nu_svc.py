"""The classifier that is steered by its share of margin errors."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from svmlib._core.dual import require_feasible_nu
from svmlib.certificate import ScaledCertificate
from svmlib.estimators._classifier import PairwiseClassifier
from svmlib.estimators._diagnosis import explain, has_vanished
from svmlib.estimators._kernel import training_set
from svmlib.estimators._machine import KernelArgument
from svmlib.estimators._parameters import NU_SVC_RULES
from svmlib.solvers.auto import PairFit, Training, fit_pairs


class NuSVC(PairwiseClassifier):
    r"""A ν-support vector classifier whose every fit carries a certificate.

    It minimises :math:`\tfrac12 \|w\|^2 - \nu l \rho + \sum_i \max(0, \rho - y_i
    f(x_i))` and then divides by :math:`\rho`, which gives the `SVC` with
    :math:`C = 1 / \rho`. Arguments and attributes mean what they do in scikit-learn,
    except that ``tol`` is in margins and that ``class_weight`` has an effect. A fit
    that cannot be certified gives a ``ConvergenceWarning``.

    Parameters
    ----------
    nu : float, default 0.5
        In each pair of classes, at most this share of the points are margin errors and
        at least this share are support vectors, counted by weight. It raises a
        ``ValueError`` if it is over twice the smaller class's share, or so small that
        :math:`w = 0`.
    class_weight : dict or "balanced", optional
        A factor on the weight of each label's rows. "balanced" allows any ``nu``.
    kernel, degree, gamma, coef0, tol, cache_size, max_iter, max_time, n_jobs, verbose
        As for `SVC`.
    decision_function_shape, shrinking, break_ties, random_state, probability
        As for `SVC`.

    Attributes
    ----------
    certificate_ : Certificate
        How near the fit is to the optimum of the problem above.
    rho_ : array of shape (n_pairs,)
        :math:`\rho` for each pair of classes.
    dual_coef_, intercept_ : arrays
        :math:`\alpha_i y_i / \rho` and :math:`b / \rho`, laid out as for `SVC`.
    classes_, class_weight_, support_, support_vectors_, n_support_, n_iter_
        As for `SVC`.
    kernel_, fit_status_, shape_fit_, n_features_in_, feature_names_in_
        As for `SVC`.

    Examples
    --------
    >>> model = NuSVC(kernel="linear", nu=0.75)
    >>> model = model.fit([[-3], [-1], [1], [3]], ["no", "no", "yes", "yes"])
    >>> model.rho_.round(6), model.coef_.round(6)
    (array([15.]), array([[0.333333]]))
    """

    _rules = NU_SVC_RULES

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
        max_time: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.nu = nu
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.max_time = max_time
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model. A row of weight k counts as k rows, and weight 0 drops it.

        If the fit raises an error or is interrupted, the model stays as it was.
        """
        with self._fitting() as settings:
            X, classes = self._labelled(X, y, sample_weight)
            self._keep_classes(X, classes)
            training = replace(training_set(X, classes, 1.0, self.kernel_), nu=self.nu)
            self._require_feasible(training)
            fits = fit_pairs(training, settings(n_points=classes.n_points))
            self._require_directions(training, fits)
            self.rho_ = np.array([_rho(fit) for fit in fits])
            self._keep_pairs(X, training, list(map(_in_margins, fits)))
        self._warn(explain("NuSVC", fits, "raise nu"))
        return self

    def _require_feasible(self, training: Training) -> None:
        """Refuse a nu that is too large for the most unequal pair of classes."""
        totals = np.bincount(training.codes + 1, training.bounds)[1:]
        pair = totals.argsort(kind="stable")[[0, -1]]
        require_feasible_nu(self.nu, totals.min(), totals[pair].sum(), self._of(*pair))

    def _require_directions(self, training: Training, fits: list[PairFit]) -> None:
        for pair, fit in zip(training.pairs(), fits, strict=True):
            if has_vanished(fit, training.kernel, training.X[fit.rows]):
                raise ValueError(
                    f"nu={self.nu:g} is too small{self._of(*pair)}: the solution is "
                    "w = 0, as far as float64 can tell, because the classes overlap in "
                    "more than that share of the points. Raise nu, scale the features "
                    "(StandardScaler), or use a more flexible kernel."
                )

    def _of(self, first: int, second: int) -> str:
        labels = self.classes_[sorted((first, second))].tolist()
        return " for the classes {!r} and {!r}".format(*labels)


def _rho(fit: PairFit) -> float:
    """Return rho, or 1 for a fit that was stopped before it had one."""
    proof = fit.certificate
    return (proof.unit if isinstance(proof, ScaledCertificate) else 0.0) or 1.0


def _in_margins(fit: PairFit) -> PairFit:
    """Return the same classifier, scaled so that its margin is at 1."""
    rho = _rho(fit)
    w = None if fit.w is None else fit.w / rho
    return fit._replace(
        beta=fit.beta / rho, b=fit.b / rho, w=w, margin=fit.margin * rho
    )
