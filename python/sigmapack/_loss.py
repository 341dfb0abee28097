"""Telling the caller of what was lost."""

import warnings

import numpy as np


class LossWarning(UserWarning):
    """A value was clipped, a vector spoiled or a transform refused. The rest is returned."""


def warn(tally: tuple[int, int], shape: tuple[int, ...], what: str, remedy: str) -> None:
    """For a count and the first flat index in `shape`. It blames the caller's caller."""
    count, first = tally
    if count:
        index = [int(at) for at in np.unravel_index(first, shape)]
        where = f", the first at {index}" if index else ""
        warnings.warn(f"{what}: {count}{where}. {remedy}", LossWarning, stacklevel=3)
