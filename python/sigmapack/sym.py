"""Functions of symmetric matrices, which act on their eigenvalues.

A matrix that is not symmetric beyond rounding is refused, unless `triangle` names the half to read.
With `packed`, each tensor is a row of six numbers in that order, or three in 2D, and so is each
result. A matrix for which the function is not defined gives NaN, and a LossWarning. The other
keywords are those of `sigmapack`.
"""

from ._generated import clamp, expm, inv_sqrtm, logm, sqrtm

__all__ = ["clamp", "expm", "inv_sqrtm", "logm", "sqrtm"]
