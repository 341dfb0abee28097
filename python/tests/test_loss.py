"""What is lost is said, and what need not be lost is not."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sigmapack
from sigmapack import LossWarning

pytestmark = pytest.mark.filterwarnings("error")


def warned(call):
    with pytest.warns(LossWarning) as caught:
        call()
    assert all(warning.filename == __file__ for warning in caught)
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_pack_tells_of_clipping_and_nan_once(dtype):
    field = np.ones((3, 4, 2), dtype)
    field[1, 2, 1] = field[2, 0, 0] = 3000
    field[2, 3, 1] = np.nan
    clipped, nan = warned(lambda: sigmapack.pack(field, "e4m11"))
    assert "2 values were clipped, the first at pairs[1, 2, 1]" in clipped
    assert "1 value is NaN, at pairs[2, 3, 1]" in nan
    assert "became zero" in warned(lambda: sigmapack.pack([1e-6, 2e-6], "e4m11"))[0]
    assert issubclass(LossWarning, UserWarning)
    sigmapack.pack([np.inf, 65535], "f16,u16")


def test_a_transposed_transform_is_named_even_in_place():
    a = np.float32([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [5, 6, 7, 1]])
    assert "transposed" in warned(lambda: sigmapack.decompose(a, out=(a[0, :3], *[None] * 3)))[0]


@pytest.mark.parametrize("frac_bits", [np.int8(7), np.uint8(8), np.int16(15)])
def test_frac_bits_may_be_a_small_numpy_integer(frac_bits):
    got, right = (
        sigmapack.normalize([0.3, 0.4], 0.5, frac_bits=f) for f in (frac_bits, int(frac_bits))
    )
    assert_array_equal(got, right)
    assert abs(got - [0.3, 0.4]).max() < 0.01


def codes(values, format, rounding="nearest"):
    pairs = np.stack([values, values], axis=-1)
    return sigmapack.pack(pairs, format, rounding=rounding).view(">u2")[..., 1]


@pytest.mark.parametrize("format", ["e4m11", "f16", "bf16", "u16"])
def test_doubles_beside_every_boundary_are_rounded_once(format):
    every = np.arange(
        0x8001 if format == "e4m11" else 1, 0x10000 if format in ("e4m11", "u16") else 0x7C00
    )
    texels = np.stack([every, every], axis=-1).astype(">u2").view(np.uint8)
    values = sigmapack.unpack(texels, format)[:, 0].astype(float)
    middles = (values[:-1] + values[1:]) / 2
    assert_array_equal(codes(np.nextafter(middles, 0), format), every[:-1])
    assert_array_equal(codes(np.nextafter(middles, np.inf), format), every[1:])
    assert_array_equal(codes(np.nextafter(values[1:], 0), format, "truncate"), every[:-1])


def test_doubles_are_rounded_once_to_unorm16():
    middles = (np.arange(65535) + 0.5) / 65535
    for values in [np.nextafter(middles, 0), middles, np.nextafter(middles, 1)]:
        assert codes(values, "unorm16").tolist() == [round(Fraction(x) * 65535) for x in values]
    every = np.arange(65536)
    for values in [every / 65535, (every / 65535).astype("f4").astype(float)]:
        assert_array_equal(codes(values, "unorm16", "truncate"), every)
    assert_array_equal(codes(middles * 0.99999999, "unorm16", "truncate"), every[:-1])


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_eigh_reads_nothing_of_the_other_triangle(dtype):
    for other in [np.nan, np.inf, np.finfo(dtype).max]:
        a = np.array([[1, other], [0, 2]], dtype)
        assert sigmapack.eigh(a, "L").eigenvalues.tolist() == [1, 2]
        assert sigmapack.eigh(a.T, "U").eigenvalues.tolist() == [1, 2]
    with pytest.raises(ValueError, match="cannot hold"):
        sigmapack.eigh([[1e-50, 1], [0, 2e-50]], "L", dtype="f4")


def test_an_empty_device_name_is_refused():
    with pytest.raises(ValueError, match="empty"):
        sigmapack.svd(np.eye(3), device="")
