"""Programs as users of release 18c86a9 wrote them. They change only by an upgrade step.

Exact functions are pinned to the bit, and matrix results to their bounds.
"""

import zlib

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sigmapack

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

EPS = 2.0**-23
WORDS = (np.arange(1, 9001, dtype=np.uint64) ** 3 * 2654435761 >> 7).astype(np.uint32)
ENTRIES = WORDS.view(np.int32) / 2**31


def worst(difference, size):
    norms = [np.linalg.norm(m, axis=(-2, -1)) for m in (difference, size)]
    return (norms[0] / norms[1]).max() / EPS


@pytest.mark.parametrize("device", ["auto", "cpu", "gpu"])
@pytest.mark.parametrize("size", [2, 3])
def test_matrix_functions(size, device):
    a = ENTRIES.astype(np.float32).reshape(10, -1, size, size).astype(np.float64)
    exact = np.linalg.svd(a, compute_uv=False)

    svd = sigmapack.svd(a, method="direct", dtype="f4", device=device)
    assert isinstance(svd, sigmapack.SVDResult) and svd.U.dtype == np.float32
    assert worst(svd.U.astype(float) * svd.S[..., None, :] @ svd.Vh - a, a) <= 20
    signed = sigmapack.svdvals(a, signed=True, device=device)
    assert (abs(abs(signed) - exact) <= 16 * EPS * exact[..., :1]).all()
    assert (signed[..., -1] * np.linalg.det(a) > -1e-6).all()

    polar = sigmapack.polar(a, signed=True, device=device)
    assert isinstance(polar, sigmapack.PolarResult) and (np.linalg.det(polar.u) > 0).all()
    assert worst(polar.u.astype(float) @ polar.p - a, a) <= 16

    for triangle in "LU":
        eigen = sigmapack.eigh(a, triangle, device=device)
        assert isinstance(eigen, sigmapack.EighResult) and eigen.eigenvectors.shape == a.shape
        assert_allclose(eigen.eigenvalues, np.linalg.eigvalsh(a, UPLO=triangle), atol=72 * EPS)

    steady = a + 4 * np.eye(size)
    assert_allclose(sigmapack.pinv(steady, device=device), np.linalg.inv(steady), atol=1e-5)


def test_options_and_errors():
    assert_allclose(sigmapack.pinv([[0, 2], [4, 0]], 0.6), [[0, 0.25], [0, 0]], atol=1e-6)
    assert_allclose(sigmapack.svd(np.diag([1, 3, 2]), method="jacobi").S, [3, 2, 1], atol=1e-5)
    assert np.isnan(sigmapack.svd([[np.nan, 0], [0, 1]], signed=True).Vh).all()
    assert isinstance(sigmapack.__version__, str)
    with pytest.raises(ValueError):
        sigmapack.svd(np.eye(4))
    with pytest.raises(TypeError):
        sigmapack.svd(np.eye(3) * 1j)


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_exact_functions(device):
    pairs, parts = (ENTRIES**9 * 3000).astype(np.float32).reshape(-1, 2), []
    for format in ["e4m11", "f16", "bf16", "unorm16", "u16,e4m11"]:
        for rounding in ["nearest", "truncate"]:
            texels = sigmapack.pack(pairs, format, rounding=rounding, device=device)
            parts += [texels, sigmapack.unpack(texels, format=format, device=device)]
    raw = WORDS.view(np.int16)
    for method in ["nearest", "truncate", "sgdk"]:
        parts.append(sigmapack.normalize(raw.reshape(-1, 2), raw[:9000], method=method))
    rounded = np.rint(ENTRIES.reshape(-1, 3) * 256) / 256
    parts.append(sigmapack.normalize(rounded, speed=2.5, frac_bits=8, device=device))
    assert [part.dtype for part in parts[-6:-3]] == [np.uint8, np.float32, np.int16]
    assert zlib.crc32(b"".join(part.tobytes() for part in parts)) == 4159280807
