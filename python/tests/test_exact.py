import math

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


@everywhere
def test_32_bits_are_rounded_as_pythons_integers_say(device):
    random = np.random.default_rng(0)
    vectors, speeds = random.integers(-(2**31), 2**31, (999, 3)), random.integers(0, 2**31, 999)
    steps = sigmapack.normalize(vectors, speeds, bits=32, device=device)
    lengths = sigmapack.length(vectors, bits=32, device=device)
    assert (steps.dtype, lengths.dtype) == (np.int32, np.uint32)
    for at, (vector, speed) in enumerate(zip(vectors.tolist(), speeds.tolist(), strict=True)):
        square = sum(c * c for c in vector)
        sizes = [(math.isqrt(4 * (c * speed) ** 2 // square) + 1) // 2 for c in vector]
        assert steps[at].tolist() == (np.sign(vector) * sizes).tolist()
        assert lengths[at] == (math.isqrt(4 * square) + 1) // 2
    real = sigmapack.length(vectors / 65536, bits=32, device=device)
    assert_array_equal(real, lengths / 65536, strict=True)
    assert_array_equal(sigmapack.length([[3.0, 4.0]], device=device), np.float32([5]), strict=True)


@pytest.mark.filterwarnings("ignore:.*overflows? f32")
@pytest.mark.parametrize(
    "name", ["svd", "polar", "eigh", "pinv", "closest_rotation", "closest_quat"]
)
def test_the_reproducible_method_has_one_answer(name):
    a = np.random.default_rng(0).integers(0, 2**32, (5000, 3, 3), np.uint32).view(np.float32)
    a[::2] = np.random.default_rng(0).standard_normal((2500, 3, 3))

    def bits(**keywords):
        named = {"pinv": [1e-6], "eigh": ["L"]}.get(name, [])
        results = getattr(sigmapack, name)(a, *named, dtype="f4", **keywords)
        return b"".join(part.tobytes() for part in results)

    on_cpu = bits(method="reproducible", device="cpu")
    assert on_cpu == bits(method="reproducible", device="gpu")
    assert on_cpu != bits(device="cpu")


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: sigmapack.pack([1, 2, 3]), ValueError, r"\(\.\.\., 2\)"),
        (lambda: sigmapack.pack([1, 2], "f17"), ValueError, "e4m11"),
        (lambda: sigmapack.unpack([0.5] * 4), TypeError, "bytes"),
        (lambda: sigmapack.unpack([256] * 4), ValueError, "0 to 255"),
        (lambda: sigmapack.normalize([[0, 0], [40000, 0]]), ValueError, r"vectors\[1\].*32767"),
        (lambda: sigmapack.normalize([np.nan, 0]), ValueError, "holds NaN"),
        (lambda: sigmapack.normalize([1, 0], 512), ValueError, "`speed=`: 512"),
        (lambda: sigmapack.normalize([[1, 0]], [1, 2]), ValueError, "broadcast"),
        (lambda: sigmapack.normalize([1, 0], frac_bits=16), ValueError, "frac_bits"),
        (lambda: sigmapack.normalize([1, 0], bits=32, method="sgdk"), ValueError, "16 bits"),
        (lambda: sigmapack.length([2**31, 0], bits=32), ValueError, "fit 32 bits"),
        (lambda: sigmapack.length([1, 0], bits=24), ValueError, "16 or 32"),
        (lambda: sigmapack.polar(np.eye(2), method="jacobi"), ValueError, "reproducible"),
        (lambda: sigmapack.svd(np.eye(2), method="reproducible", dtype="f8"), ValueError, "f32"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
