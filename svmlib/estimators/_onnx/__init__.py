"""Conversion to ONNX. Importing this package imports neither onnx nor skl2onnx."""

from collections.abc import Callable
from typing import Any


class Convertible:
    """The methods by which skl2onnx finds a converter that nobody has registered."""

    def onnx_parser(self) -> None:
        """Called by skl2onnx, which is to name the outputs as it usually does."""
        from svmlib.estimators._onnx.converter import register

        # Pipelines and searches look their steps up in its registry.
        register(type(self))

    def onnx_shape_calculator(self) -> Callable[[Any], None]:
        """Called by skl2onnx, for the function that gives the outputs' types."""
        from svmlib.estimators._onnx.converter import declare_outputs

        return declare_outputs

    def onnx_converter(self) -> Callable[[Any, Any, Any], None]:
        """Called by skl2onnx, for the function that writes the model's nodes."""
        from svmlib.estimators._onnx.converter import convert

        return convert
