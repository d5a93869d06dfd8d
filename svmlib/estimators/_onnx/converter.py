"""The estimators' outputs, in the forms that skl2onnx gives scikit-learn's."""

from typing import Any

import numpy as np
from skl2onnx import update_registered_converter
from skl2onnx.common import data_types
from sklearn.base import is_classifier, is_regressor
from sklearn.utils.validation import check_is_fitted

from svmlib.estimators._onnx.graph import Graph
from svmlib.estimators._onnx.scores import one_against_rest, raw_scores, require_formula

_ALIAS = "SvmlibEstimator"
# From here on, ReduceSum takes its axes as an input and Tanh takes float64.
_LEAST_OPSET = 13
# Pipelines and wrappers pass these on. The scores are always raw, and a plain tensor.
_OPTIONS = {"zipmap": [True, False], "raw_scores": [True, False], "nocl": [False]}


def register(kind: type) -> None:
    update_registered_converter(
        kind, _ALIAS, declare_outputs, convert, parser=_parse, options=_OPTIONS
    )


def _parse(scope: Any, model: Any, inputs: Any, custom_parsers: Any = None) -> Any:
    """Name the outputs as skl2onnx does for a model that it has no parser for."""
    names = ["label", "probabilities" if is_classifier(model) else "scores"]
    operator = scope.declare_local_operator(_ALIAS, model)
    operator.inputs = inputs
    for name in ["variable"] if is_regressor(model) else names:
        kind = data_types.Int64TensorType() if name == "label" else _real(inputs[0])()
        operator.outputs.append(scope.declare_local_variable(name, kind))
    return operator.outputs


def _real(given: Any) -> Any:
    double = isinstance(given.type, data_types.DoubleTensorType)
    return data_types.DoubleTensorType if double else data_types.FloatTensorType


def declare_outputs(operator: Any) -> None:
    model, given = operator.raw_operator, operator.inputs[0]
    check_is_fitted(model)
    if hasattr(model, "kernel_"):
        require_formula(model.kernel_)
    widths = [each.type.shape[1:] for each in operator.inputs]
    if widths not in ([[model.n_features_in_]], [[None]]):
        raise ValueError(
            f"{type(model).__name__} needs one input of {model.n_features_in_} "
            f"columns, but gets {[each.type.shape for each in operator.inputs]}. "
            "Give skl2onnx an array as its example, not a DataFrame."
        )
    n_rows, n_scores = given.get_first_dimension(), 1
    if is_classifier(model):
        n_scores = model.intercept_.size if _by_pair(model) else model.classes_.size
    operator.outputs[-1].type = _real(given)([n_rows, n_scores])
    if is_classifier(model):
        whole = _labels(model).dtype == np.int64
        label = data_types.Int64TensorType if whole else data_types.StringTensorType
        operator.outputs[0].type = label([n_rows])
    elif not is_regressor(model):
        operator.outputs[0].type = data_types.Int64TensorType([n_rows, 1])


def convert(scope: Any, operator: Any, container: Any) -> None:
    if container.target_opset < _LEAST_OPSET:
        raise ValueError(f"svmlib's models need target_opset={_LEAST_OPSET} or later.")
    model, g = operator.raw_operator, Graph(scope, container)
    first, last = operator.outputs[0], operator.outputs[-1]
    scores = raw_scores(g, model, g.cast(operator.inputs[0].full_name, np.float64))
    if is_classifier(model):
        by_class, n_classes = scores, model.classes_.size
        if n_classes == 2:
            by_class = g("Mul", scores, [-1.0, 1.0])
        elif hasattr(model, "kernel_"):
            by_class = one_against_rest(g, scores, n_classes)
        best = g("ArgMax", by_class, axis=1, keepdims=0)
        g("Gather", _labels(model), best, out=first.full_name)
        scores = scores if _by_pair(model) else by_class
    elif not is_regressor(model):
        inside = g.cast(g("GreaterOrEqual", scores, 0.0), np.int64)
        g("Gather", [-1, 1], inside, out=first.full_name)
    g.cast(scores, data_types.guess_numpy_type(last.type), last.full_name)


def _by_pair(model: Any) -> bool:
    shape = getattr(model, "decision_function_shape", "ovr")
    return bool(shape == "ovo" and model.classes_.size > 2)


def _labels(model: Any) -> Any:
    labels = model.classes_
    if isinstance(labels[0], str):
        return np.array([label.encode() for label in labels], object)
    return labels.astype(np.int64)
