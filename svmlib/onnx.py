"""Conversion to ONNX, by skl2onnx, which the extra ``onnx`` installs.

``skl2onnx.to_onnx(model, X[:1])`` converts a fitted `SVC`, `NuSVC`, `SVR`,
`OneClassSVM` or `LinearSVC`, alone or in a pipeline, with nothing from this module.
"""

from svmlib.estimators.linear_svc import LinearSVC
from svmlib.estimators.nu_svc import NuSVC
from svmlib.estimators.one_class import OneClassSVM
from svmlib.estimators.svc import SVC
from svmlib.estimators.svr import SVR

__all__ = ["register"]


def register() -> None:
    """Enter the estimators in skl2onnx's registry.

    Call it before converting a wrapper that looks there for what it wraps, such as
    ``CalibratedClassifierCV`` or ``OneVsRestClassifier``.
    """
    from svmlib.estimators._onnx import converter

    for kind in (LinearSVC, NuSVC, OneClassSVM, SVC, SVR):
        converter.register(kind)
