"""Batched small-matrix decompositions, 16-bit codecs and fixed-point normalization.

Matrices have shape (..., 3, 3) or (..., 2, 2), and one that holds NaN or infinity gives all NaN.
`method="reproducible"` gives the same bits on every machine. These keywords are shared:

- `dtype`: precision follows the input, so float32 and float16 give float32, and all else float64.
  A GPU, the reproducible or Jacobi method, or a float32 `out` chooses float32.
- `out`: an array, or a tuple of them, for the results of a matrix function.
- `shape`: such as "2x2", if each matrix is a row of numbers, or if they lie one below another.
- `columns`: the names or numbers of the columns to read, in order. A data frame whose names
  contradict the reading by position is refused.
- `scalar_first`: quaternions are w, x, y, z. By default they are x, y, z, w. A result has w >= 0.
- `device`: "auto", "cpu", "gpu", or part of an adapter's name.

`sigmapack.sym` has functions of symmetric matrices, and `sigmapack.torch` has gradients.
`sigmapack.linalg` is a drop-in for `numpy.linalg`. The functions here have NumPy's and SciPy's
conventions, but not their `full_matrices`, `compute_uv`, `hermitian` and `rtol`.

An array is converted a piece at a time. Each function releases the GIL, and may be called from
threads and from forked workers. Bad input raises ValueError or TypeError, and a device that fails
raises RuntimeError. What a format or a precision that you named has lost gets a LossWarning.
"""

from . import _generated, linalg, sym
from ._codec import pack, unpack
from ._fixed import length, move_toward, normalize
from ._generated import *  # noqa: F403
from ._linalg import EighResult, PolarResult, SVDResult, eigh, eigvalsh, pinv, polar, svd, svdvals
from ._loss import LossWarning
from ._native import VERSION, get_num_threads, set_num_threads
from ._png import read_png, write_png
from ._points import FitResult, PlaneResult, fit, fit_plane
from ._tensors import det, inv, log_strain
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
    "FitResult",
    "LossWarning",
    "PlaneResult",
    "PolarResult",
    "SVDResult",
    "closest_quat",
    "closest_rotation",
    "decompose",
    "det",
    "eigh",
    "eigvalsh",
    "fit",
    "fit_plane",
    "get_num_threads",
    "inv",
    "length",
    "linalg",
    "log_strain",
    "move_toward",
    "normalize",
    "pack",
    "pinv",
    "polar",
    "read_png",
    "rotation_derivative",
    "set_num_threads",
    "svd",
    "svdvals",
    "sym",
    "unpack",
    "write_png",
]
__all__ += _generated.__all__
