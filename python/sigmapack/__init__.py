"""Batched small-matrix decompositions, 16-bit codecs and fixed-point normalization.

Matrices have shape (..., 3, 3) or (..., 2, 2). Results are float32, whatever the input's type.
Contiguous float32 input is used in place. A matrix that holds NaN or infinity gives all NaN.

Every function takes `device`: "auto", "cpu", "gpu", or part of an adapter's name. Each releases
the GIL, and may be called from threads and from forked workers. Bad input raises ValueError or
TypeError, and a device that fails raises RuntimeError. What is clipped or spoiled by rounding
gets a LossWarning.
"""

from ._codec import pack, unpack
from ._fixed import normalize
from ._linalg import EighResult, PolarResult, SVDResult, eigh, pinv, polar, svd, svdvals
from ._loss import LossWarning
from ._native import VERSION

__version__ = VERSION
del VERSION

__all__ = [
    "EighResult",
    "LossWarning",
    "PolarResult",
    "SVDResult",
    "eigh",
    "normalize",
    "pack",
    "pinv",
    "polar",
    "svd",
    "svdvals",
    "unpack",
]
