"""Batched small-matrix decompositions, 16-bit codecs and fixed-point normalization.

Matrices have shape (..., 3, 3) or (..., 2, 2). They are computed in float32, whatever the input's
type, unless `dtype=np.float64`, which runs on the CPU. Results go to `out=`, an array or a tuple of
them, if it is given. No input is copied whole. A matrix that holds NaN or infinity gives all NaN.
`method="reproducible"` gives the same bits on every machine, at under half the speed.
`sigmapack.linalg` is a drop-in for `numpy.linalg`.

Every function but those for PNGs takes `device`: "auto", "cpu", "gpu", or part of an adapter's
name. Each releases the GIL, and may be called from threads and from forked workers. Bad input
raises ValueError or TypeError, and a device that fails raises RuntimeError. What is clipped,
guessed or spoiled by rounding gets a LossWarning.
"""

from . import linalg
from ._codec import pack, unpack
from ._fixed import length, normalize
from ._linalg import EighResult, PolarResult, SVDResult, eigh, eigvalsh, pinv, polar, svd, svdvals
from ._loss import LossWarning
from ._native import VERSION
from ._png import read_png, write_png
from ._transforms import (
    DecomposeResult,
    closest_quat,
    closest_rotation,
    decompose,
    rotation_derivative,
)

__version__ = VERSION
del VERSION

__all__ = [
    "DecomposeResult",
    "EighResult",
    "LossWarning",
    "PolarResult",
    "SVDResult",
    "closest_quat",
    "closest_rotation",
    "decompose",
    "eigh",
    "eigvalsh",
    "length",
    "linalg",
    "normalize",
    "pack",
    "pinv",
    "polar",
    "read_png",
    "rotation_derivative",
    "svd",
    "svdvals",
    "unpack",
    "write_png",
]
