"""The points that a kernel machine is given: rows of numbers, or strings."""

from copy import copy
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from svmlib._core.arrays import Matrix, as_matrix, row_numbers
from svmlib._core.strings import as_strings, expecting_numbers
from svmlib.estimators._kernel import require_kernel_rows, takes_strings

# New points of these types become float64 a few rows at a time; others all at once.
_UNCOPIED = [np.dtype(code) for code in "dfebBhHiIlLqQ?"]


def checked_training(model: Any, X: Any, y: Any, **options: Any) -> tuple[Matrix, Any]:
    """Return X and y as `validate_data` would, or X as strings if the kernel asks."""
    strings = as_strings(X) if takes_strings(model.kernel) else None
    X = X if strings is None else row_numbers(0, strings.size)
    with expecting_numbers(X):
        found = validate_data(
            model, X, y, accept_sparse="csr", dtype=np.float64, **options
        )
    X, y = (found, None) if y is None else found
    if strings is None:
        return as_matrix(X), y
    del model.n_features_in_
    return strings, y


def audited_training(model: Any, X: Any, y: Any) -> tuple[Matrix, Any]:
    """Return the same for a fitted model, which is left as it is."""
    if takes_strings(getattr(model, "kernel_", None)):
        X = as_strings(X)
        return X, check_X_y(row_numbers(0, X.size), y)[1]
    X, y = check_X_y(X, y, accept_sparse="csr", dtype=np.float64)
    return as_matrix(X), y


def scoring_input(model: Any, X: Any) -> tuple[Any, Matrix]:
    """Check new points, and return them and the model as `pair_scores` takes them."""
    check_is_fitted(model)
    if takes_strings(model.kernel_):
        vectors, view = model.support_vectors_, copy(model)
        strings = np.concatenate([vectors, as_strings(X)])
        view.kernel_ = model.kernel_._numbered(strings)
        view.support_vectors_ = row_numbers(0, vectors.size)
        return view, row_numbers(vectors.size, strings.size)
    if model.kernel_ is None:
        require_kernel_rows(X, model.shape_fit_[0])
    # scikit-learn's checks take longer than scoring a row, and would find nothing
    # in such an array that the scorer does not.
    plain = type(X) is np.ndarray and X.dtype == np.float64 and X.size > 0
    named = hasattr(model, "feature_names_in_")
    if plain and not named and X.shape[1:] == model.shape_fit_[1:]:
        return model, X
    with expecting_numbers(X):
        X = validate_data(model, X, accept_sparse="csr", dtype=_UNCOPIED, reset=False)
    return model, X
