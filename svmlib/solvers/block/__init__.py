"""Block SMO: the textbook's algorithm, arranged to suit a processor.

Read `_outer` (the loop), with `working_set` (who is in a block) and `smo` (the steps)
from `svmlib._compiled`, beside `svmlib.solvers.smo`. `_active` shrinks the problem and
`_merge` joins repeated rows. Kernel values come through `_cache`, `_sharing` and
`_matrix`, and `_precision` lets most of them be float32. The arrangement is that of
Wen, Shi, Li, He and Chen, "ThunderSVM: a fast SVM library on GPUs and CPUs" (2018).
"""

from svmlib.solvers.block._solve import solve_block as solve_block
