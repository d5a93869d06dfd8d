"""The experiment cycle: fit on training data, choose by validation, test once."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.metrics import get_scorer
from sklearn.model_selection import (
    StratifiedKFold,
    StratifiedShuffleSplit,
    check_cv,
    train_test_split,
)
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_X_y
from sklearn.utils.multiclass import check_classification_targets

from svmlib._core.arrays import Array, Indices
from svmlib.estimators.svc import SVC
from svmlib.selection._grid import score_grid
from svmlib.selection._progress import progress_bar


@dataclass(frozen=True, repr=False, eq=False)
class Selection:
    """What `select_model` chose, how it chose, and how the choice did on the test.

    Attributes
    ----------
    model : sklearn.pipeline.Pipeline
        The steps ``"scale"`` and ``"svc"``, refitted with the chosen setting on
        every row outside the test set. It takes unscaled rows.
    C, sigma : float
        The chosen setting. ``sigma`` is in the units of the scaled features.
    scoring : str
        The name of the score; greater is better.
    validation_score : float
        The chosen setting's mean over the validation sets. As the best of many
        noisy scores it tends to flatter.
    test_score : float
        The score of ``model`` on the test rows: the one to report.
    table : pandas.DataFrame
        One row a setting, the chosen one first: ``C``, ``sigma``, the mean scores
        ``training`` and ``validation``, and ``spread``, the standard deviation of
        the validation scores over the splits.
    train_rows, test_rows : ndarray of int
        Positions in ``X`` of the rows that were searched on, and of those held back.
    """

    model: Pipeline
    C: float
    sigma: float
    scoring: str
    validation_score: float
    test_score: float
    table: pd.DataFrame
    train_rows: Indices
    test_rows: Indices

    @property
    def on_edge(self) -> bool:
        """Whether the choice is at an end of a range, so a wider grid may do better."""
        ranges = ((self.C, self.table["C"]), (self.sigma, self.table["sigma"]))
        return any(
            tried.nunique() > 1 and chosen in (tried.min(), tried.max())
            for chosen, tried in ranges
        )

    def __repr__(self) -> str:
        edge = ", on the edge of the grid" if self.on_edge else ""
        return (
            f"C = {self.C:.4g}, sigma = {self.sigma:.4g} "
            f"(best of {len(self.table)}{edge})\n"
            f"validation {self.scoring}: {self.validation_score:.3f}\n"
            f"test {self.scoring}: {self.test_score:.3f} on {len(self.test_rows)} rows"
        )


def select_model(
    X: Any,
    y: ArrayLike,
    *,
    C: ArrayLike = (0.1, 1.0, 10.0, 100.0, 1000.0),
    sigma: ArrayLike | None = None,
    cv: Any = 5,
    test_size: float = 0.25,
    scoring: str = "accuracy",
    class_weight: dict[Any, float] | str | None = None,
    scale: bool = True,
    n_jobs: int | None = None,
    progress: bool = True,
    random_state: int | None = 0,
) -> Selection:
    """Choose C and sigma for a Gaussian SVM by validation, then test the choice once.

    The test rows are set aside first. Every pair (C, sigma) is fitted on the
    training part of each split of the other rows, scaler included, and scored on
    the validation part. The best pair is refitted on all those rows and scored on
    the test rows. Ties go to the smoother model: the smaller C, then the wider sigma.

    Parameters
    ----------
    X : array-like, DataFrame or sparse matrix of shape (l, d)
        The points, unscaled. The test rows are drawn at random within each class,
        which presumes independent rows: not a time series, nor several a patient.
    y : array-like of shape (l,)
        Their labels, of two classes or more.
    C : float or sequence of float, default=(0.1, 1, 10, 100, 1000)
        The penalties on slack to try.
    sigma : float or sequence of float, optional
        The widths to try in ``exp(-||x - z||^2 / (2 sigma^2))``. By default 1/8,
        1/4, ..., 8 times the root mean squared distance of the scaled non-test
        rows from their mean, which is ``sqrt(d)`` for d standardised columns.
    cv : int, float or scikit-learn splitter, default=5
        An integer is a number of shuffled, stratified folds. A fraction is the
        share of the non-test rows that forms a single validation set.
    test_size : float or int, default=0.25
        The share, or the number, of rows held back for the test.
    scoring : str, default="accuracy"
        The name of a scikit-learn score, such as ``"balanced_accuracy"``.
    class_weight : dict or "balanced", optional
        As in `svmlib.SVC`.
    scale : bool, default=True
        Whether to standardise the columns. Sparse columns are not centred, which
        makes no difference to this kernel.
    n_jobs : int, optional
        How many fits run at once, on the active joblib backend; -1 is all it has.
    progress : bool, default=True
        Whether to show a progress bar.
    random_state : int or None, default=0
        Seeds the splits. It is fixed by default, so that a second call holds back
        the same test rows.

    Returns
    -------
    Selection

    Examples
    --------
    >>> from sklearn.datasets import make_circles
    >>> X, y = make_circles(80, noise=0.05, factor=0.3, random_state=0)
    >>> select_model(X, y, C=[1], sigma=[0.01, 1, 100], progress=False)
    C = 1, sigma = 1 (best of 3)
    validation accuracy: 1.000
    test accuracy: 1.000 on 20 rows
    """
    Cs = _as_grid("C", C)
    if not isinstance(scoring, str):
        raise TypeError("scoring must be the name of a score, such as 'accuracy'.")
    scorer = get_scorer(scoring)
    points, labels = check_X_y(X, y, accept_sparse="csr")
    check_classification_targets(labels)
    _require_rows_of_each_class(labels, 3, "a training, a validation and a test set")
    train_rows, test_rows = train_test_split(
        np.arange(len(labels)),
        test_size=test_size,
        stratify=labels,
        random_state=random_state,
    )
    # A DataFrame stays one, so that the model knows the names of its columns.
    rows = X.iloc if isinstance(X, pd.DataFrame) else points
    X_train, y_train = rows[train_rows], labels[train_rows]
    _require_class_in_test(labels, labels[test_rows])

    sigmas = _default_sigmas(X_train, scale) if sigma is None else sigma
    sigmas = _as_grid("sigma", sigmas)
    scaler = StandardScaler(with_mean=not sparse.issparse(X))
    model = Pipeline(
        [
            ("scale", scaler if scale else "passthrough"),
            ("svc", SVC(kernel="rbf", class_weight=class_weight)),
        ]
    )
    splits = list(_splitter(cv, y_train, random_state).split(X_train, y_train))
    title = f"Validating {Cs.size * sigmas.size} settings"
    with progress_bar(
        title, Cs.size * sigmas.size * len(splits), shown=progress
    ) as bar:
        scores = score_grid(
            model, points[train_rows], y_train, splits, Cs, sigmas, scorer, n_jobs, bar
        )

    table = _best_first(Cs, sigmas, scores)
    best_C, best_sigma = float(table["C"][0]), float(table["sigma"][0])
    model.set_params(svc__C=best_C, svc__gamma=0.5 / best_sigma**2)
    model.fit(X_train, y_train)
    return Selection(
        model=model,
        C=best_C,
        sigma=best_sigma,
        scoring=scoring,
        validation_score=float(table["validation"][0]),
        test_score=float(scorer(model, rows[test_rows], labels[test_rows])),
        table=table,
        train_rows=train_rows,
        test_rows=test_rows,
    )


def _best_first(Cs: Array, sigmas: Array, scores: Array) -> pd.DataFrame:
    """Tabulate the settings in order of score, then of smoothness."""
    training, validation = scores.reshape(2, Cs.size * sigmas.size, -1)
    table = pd.DataFrame(
        {
            "C": Cs.repeat(sigmas.size),
            "sigma": np.tile(sigmas, Cs.size),
            "training": training.mean(axis=1),
            "validation": validation.mean(axis=1),
            "spread": validation.std(axis=1),
        }
    )
    if table["validation"].isna().all():
        raise ValueError(
            "The score is undefined on some validation set for every setting. "
            "Use splits that keep every class in each set, or another score."
        )
    # Equal scores must tie whatever the order in which the folds were added up.
    order = np.lexsort((-table["sigma"], table["C"], -table["validation"].round(12)))
    return table.iloc[order].reset_index(drop=True)


def _as_grid(name: str, values: ArrayLike) -> Array:
    grid = np.unique(np.asarray(values, dtype=np.float64))
    if grid.size == 0 or not (np.isfinite(grid) & (grid > 0)).all():
        raise ValueError(
            f"{name} must list one or more positive, finite values to try, but it "
            f"is {values!r}."
        )
    return grid


def _default_sigmas(X: Any, scale: bool) -> Array:
    columns = StandardScaler(with_mean=False).fit(X)
    variances = columns.var_ / columns.scale_**2 if scale else columns.var_
    # Rounded, so that the table holds numbers that a reader can type again.
    spread = float(f"{np.sqrt(variances.sum()):.2g}") or 1.0
    return spread * 2.0 ** np.arange(-3, 4)


def _splitter(cv: Any, y: Any, random_state: int | None) -> Any:
    if isinstance(cv, Integral):
        _require_rows_of_each_class(y, int(cv), f"{cv} folds after the test split")
        return StratifiedKFold(cv, shuffle=True, random_state=random_state)
    if isinstance(cv, Real):
        if not 0 < float(cv) < 1:
            raise ValueError(
                "cv must be a whole number of folds, a fraction between 0 and 1, or "
                f"a splitter, but it is {cv}."
            )
        return StratifiedShuffleSplit(1, test_size=cv, random_state=random_state)
    return check_cv(cv, y, classifier=True)


def _require_rows_of_each_class(y: Any, needed: int, purpose: str) -> None:
    classes, counts = np.unique(y, return_counts=True)
    if len(classes) < 2:
        raise ValueError("y holds one class only; a classifier needs at least two.")
    if counts.min() < needed:
        raise ValueError(
            f"Class {classes.tolist()[counts.argmin()]!r} has {counts.min()} row(s), "
            f"too few for {purpose}: {needed} are needed."
        )


def _require_class_in_test(y: Any, y_test: Any) -> None:
    missing = np.setdiff1d(y, y_test).tolist()
    if missing:
        raise ValueError(
            f"No row of class {missing[0]!r} falls in the test set, so the test "
            "would say nothing about it. Raise test_size."
        )
