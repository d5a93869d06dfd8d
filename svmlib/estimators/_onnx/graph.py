"""Writing ONNX nodes as nested calls."""

from typing import Any

import numpy as np
from onnx.helper import np_dtype_to_tensor_dtype

from svmlib._core.arrays import Matrix, dense

# An ONNX file is one protocol buffer, which holds at most 2 GB.
_MOST_NUMBERS = 250_000_000


class Graph:
    """Adds nodes to skl2onnx's container. A value is known by its name."""

    def __init__(self, scope: Any, container: Any) -> None:
        self._scope, self._container, self._numbers = scope, container, 0

    def __call__(
        self, operation: str, *inputs: Any, out: str = "", **options: Any
    ) -> str:
        """Return the output of a new node. An input that is no name is a constant."""
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        out = out or self._scope.get_unique_variable_name(operation.lower())
        name = self._scope.get_unique_operator_name(operation)
        self._container.add_node(operation, names, out, name=name, **options)
        return out

    def cast(self, value: str, dtype: Any, out: str = "") -> str:
        return self(
            "Cast", value, out=out, to=np_dtype_to_tensor_dtype(np.dtype(dtype))
        )

    def total(self, value: str, axis: int, keep: bool = False) -> str:
        return self("ReduceSum", value, [axis], keepdims=int(keep))

    def _constant(self, value: Matrix) -> str:
        self._numbers += int(np.prod(np.shape(value)))
        if self._numbers > _MOST_NUMBERS:
            raise ValueError(
                f"In ONNX this model would hold over {_MOST_NUMBERS:,} numbers, which "
                "no file can. Sparse support vectors are stored with all their zeros."
            )
        array, name = dense(value), self._scope.get_unique_variable_name("constant")
        kind = np_dtype_to_tensor_dtype(array.dtype)
        self._container.add_initializer(name, kind, array.shape, array.ravel())
        return name
