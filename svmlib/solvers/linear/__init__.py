"""The linear SVM whose bias is one more weight, which is what `LinearSVC` solves.

Its dual is a box with no equality, so a step can move a single multiplier.
"""

from svmlib.solvers.linear._problem import LinearProblem, Rows
from svmlib.solvers.linear._solve import LinearFit, solve_linear

__all__ = ["LinearFit", "LinearProblem", "Rows", "solve_linear"]
