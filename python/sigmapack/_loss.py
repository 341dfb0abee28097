"""Telling the caller of what a choice of theirs has lost."""

import sys
import warnings
from collections.abc import Iterable


class LossWarning(UserWarning):
    """A named format or precision lost a value, or a transform has no parts."""


def warn(sentences: Iterable[str]) -> None:
    """Blames the nearest caller outside this package."""
    for sentence in sentences:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(sentence, LossWarning, stacklevel=level)
