"""A drop-in for `numpy.linalg`: import `linalg` from sigmapack in place of NumPy.

`svd`, `svdvals`, `eigh`, `eigvalsh`, `pinv`, `inv`, `det` and `cond` have NumPy's signatures,
results and errors. Plain arrays of real 2x2 and 3x3 matrices run on sigmapack's kernels, in float64
as in NumPy. All other input, and every other name, is NumPy's. Only the signs of vectors, and the
vectors of equal values, may differ.
"""

from typing import TYPE_CHECKING

from numpy.linalg import *  # noqa: F403

# A type checker sees NumPy's own functions, whose signatures these have.
if not TYPE_CHECKING:
    from numpy.linalg import __all__  # noqa: F401

    from ._drop_in import cond, det, eigh, eigvalsh, inv, pinv, svd, svdvals  # noqa: F401
