"""The PNGs that earlier releases wrote give the values that those releases read from them."""

import numpy as np
import pytest
from test_command import ROOT

import sigmapack

STORED = sorted((ROOT / "tests/data").glob("stored*/*.png"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_png_opens_whole(path):
    right = np.load(path.with_name("values.npz"))[path.stem]
    np.testing.assert_array_equal(sigmapack.read_png(path), right, strict=True)
