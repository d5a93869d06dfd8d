"""The linear SVM whose bias is one more weight, which is what `LinearSVC` solves.

Its dual is a box with no equality, so a step can move a single multiplier. Nothing
here is public.
"""

from svmlib.solvers.linear._problem import LinearProblem as LinearProblem
from svmlib.solvers.linear._problem import Rows as Rows
from svmlib.solvers.linear._solve import solve_linear as solve_linear
