import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sigmapack

everywhere = pytest.mark.parametrize("device", ["cpu", "gpu"])


@everywhere
def test_f16_is_numpys(device):
    field = np.random.default_rng(0).standard_normal((30, 40, 2), dtype=np.float32) ** 5
    texels = sigmapack.pack(field, "f16", device=device)
    assert_array_equal(texels, field.astype(">f2").view(np.uint8), strict=True)
    assert_array_equal(sigmapack.unpack(texels, "f16", device=device), field.astype("f2"))


def test_formats_mix_and_rounding_is_chosen():
    texel = sigmapack.pack([54321.9, 1.0004], "u16,e4m11", rounding="truncate")
    assert sigmapack.unpack(texel.tolist(), "u16,e4m11").tolist() == [54321, 1]


@everywhere
def test_normalize_rounds_correctly(device):
    random = np.random.default_rng(0)
    vectors, speeds = random.integers(-999, 999, (7, 99, 3)), random.integers(-999, 999, 99)
    exact = vectors * speeds[:, None] / np.linalg.norm(vectors, axis=-1, keepdims=True)
    raw = sigmapack.normalize(vectors, speeds, device=device)
    assert_array_equal(raw, np.rint(exact).astype(np.int16), strict=True)
    real = sigmapack.normalize(vectors / 16, speeds / 16, frac_bits=4, device=device)
    assert_array_equal(real, (raw / 16).astype(np.float32), strict=True)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: sigmapack.pack([1, 2, 3]), ValueError, r"\(\.\.\., 2\)"),
        (lambda: sigmapack.pack([1, 2], "f17"), ValueError, "e4m11"),
        (lambda: sigmapack.unpack([0.5] * 4), TypeError, "bytes"),
        (lambda: sigmapack.unpack([256] * 4), ValueError, "0 to 255"),
        (lambda: sigmapack.normalize([[0, 0], [40000, 0]]), ValueError, r"\[1, 0\].*32767"),
        (lambda: sigmapack.normalize([np.nan, 0]), ValueError, "-512 to 511.984375"),
        (lambda: sigmapack.normalize([1, 0], 512), ValueError, "speed is 512"),
        (lambda: sigmapack.normalize([[1, 0]], [1, 2]), ValueError, "broadcast"),
        (lambda: sigmapack.normalize([1, 0], frac_bits=16), ValueError, "frac_bits"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
