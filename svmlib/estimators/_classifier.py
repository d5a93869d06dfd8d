"""What the one-against-one classifiers share: labels in, votes out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from svmlib._core.arrays import Array, Matrix
from svmlib.estimators import _layout
from svmlib.estimators._decision import pair_scores
from svmlib.estimators._machine import KernelMachine
from svmlib.estimators._points import checked_training, scoring_input
from svmlib.estimators._voting import one_against_rest
from svmlib.estimators._weights import Classes, weigh_classes
from svmlib.solvers.auto import PairFit, Training

#: One against one makes two million problems of this many.
MAX_CLASSES = 2000


class PairwiseClassifier(ClassifierMixin, KernelMachine):
    """A machine for each pair of classes, stored in LIBSVM's layout."""

    class_weight: dict[Any, float] | str | None
    decision_function_shape: str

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

    def _require_two_classes(self, name: str) -> None:
        check_is_fitted(self)
        if self.classes_.size != 2:
            raise AttributeError(f"{name} exists only for a fit with two classes.")

    def _labelled(self, X: Any, y: Any, sample_weight: Any) -> tuple[Matrix, Classes]:
        X, y = checked_training(self, X, y)
        check_classification_targets(y)
        classes = weigh_classes(y, self.class_weight, sample_weight)
        if classes.labels.size > MAX_CLASSES:
            raise ValueError(
                f"y has {classes.labels.size:,} classes, and {type(self).__name__} "
                f"takes at most {MAX_CLASSES:,}, because it fits every pair of them. "
                "If y is a quantity or an identifier, it is no label to classify by."
            )
        return X, classes

    def _keep_classes(self, X: Matrix, classes: Classes) -> None:
        self._keep_kernel(X, classes.sample_weight)
        self.classes_, self.class_weight_ = classes.labels, classes.class_weight

    def _keep_pairs(self, X: Matrix, training: Training, fits: list[PairFit]) -> None:
        support, self.dual_coef_ = _layout.pack(training, fits)
        self._keep_support(X, support, fits)
        sign = _layout.orientation(training.n_classes)
        counts = np.bincount(training.codes[support], minlength=training.n_classes)
        self.n_support_ = counts.astype("i4")
        self.intercept_ = sign * np.array([fit.b for fit in fits])
        self.n_iter_ = np.array([fit.n_iter for fit in fits])
        self._weights: Matrix | None = _layout.pack_weights(training, fits)
        self._margins = np.array([fit.margin for fit in fits])
