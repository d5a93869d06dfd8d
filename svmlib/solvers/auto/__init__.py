"""The one door from the estimators to the solvers.

`fit_pairs` solves a `Training` set one against one. Small pairs go through `_batch`,
many at a time. For the others `_choice` picks a solver, and falls back on another when
that one struggles. `fit_box` makes the same choice for a machine that has no pairs.
"""

from svmlib.solvers._budget import Budget as Budget
from svmlib.solvers.auto._choice import SMALL as SMALL
from svmlib.solvers.auto._choice import SOLVER_NAMES as SOLVER_NAMES
from svmlib.solvers.auto._choice import Settings as Settings
from svmlib.solvers.auto._pairs import fit_box as fit_box
from svmlib.solvers.auto._pairs import fit_pairs as fit_pairs
from svmlib.solvers.auto._training import PairFit as PairFit
from svmlib.solvers.auto._training import Training as Training
