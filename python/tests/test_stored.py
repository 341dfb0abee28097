"""The PNGs that earlier releases wrote give the values that those releases read from them."""

import numpy as np
import pytest
from test_command import ROOT

import sigmapack

STORED = ROOT / "tests/data/stored"


@pytest.mark.parametrize("name", np.load(STORED / "values.npz").files)
def test_a_stored_png_opens_whole(name):
    found, right = sigmapack.read_png(STORED / f"{name}.png"), np.load(STORED / "values.npz")[name]
    np.testing.assert_array_equal(found, right, strict=True)
