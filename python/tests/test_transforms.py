import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import sigmapack

RANDOM = np.random.default_rng(0)

everywhere = pytest.mark.parametrize("device", ["cpu", "gpu"])


@everywhere
@pytest.mark.parametrize("shape", [(4, 4), (3, 4), (3, 3)])
def test_decompose_finds_what_was_composed(device, shape):
    turns, scales = Rotation.random(500, RANDOM), RANDOM.uniform(0.1, 9, (500, 3)) * [-1, 1, 1]
    m = np.tile(np.eye(4), (500, 1, 1))
    m[:, :3, :3], m[:, :3, 3] = turns.as_matrix() * scales[:, None], [1, 2, 3]
    parts = sigmapack.decompose(m.astype("f4")[:, : shape[0], : shape[1]], device=device)
    assert_allclose(parts.rotation, turns.as_quat(canonical=True), atol=1e-6)
    assert_allclose(parts.scale, scales, rtol=1e-6)
    assert (parts.translation == np.multiply([1, 2, 3], shape[1] == 4)).all()
    assert parts.shear.shape == (500,) and parts.shear.max() < 1e-6
    assert_allclose(
        sigmapack.closest_quat(turns.as_matrix() * 2, device=device), parts.rotation, atol=1e-6
    )


def test_a_transposed_transform_is_named():
    m = np.tile(np.eye(4), (2, 3, 1, 1))
    m[1, 1, 3, :3] = 5
    with pytest.warns(
        sigmapack.LossWarning, match=r"1 matrix is projective or transposed, at a\[1, 1\]"
    ):
        assert np.isnan(sigmapack.decompose(m).shear).sum() == 1
    with pytest.raises(ValueError, match="transposed"):
        sigmapack.decompose(m[..., :3])


@everywhere
def test_packed_tensors_need_their_order(device):
    six = [[6, 5, 9, 1, 2, 3]]
    full = [[[6, 1, 2], [1, 5, 3], [2, 3, 9]]]
    w, v = sigmapack.eigh(six, packed="xx,yy,zz,xy,xz,yz", device=device)
    assert_allclose(v * w[:, None] @ v.swapaxes(-1, -2), full, atol=1e-5)
    assert_allclose(
        sigmapack.eigvalsh([3, 1, 3], packed="xx,xy,yy", device=device), [2, 4], atol=1e-6
    )
    with pytest.raises(ValueError, match=r"(?s)packed=.*dipy.*Voigt"):
        sigmapack.eigvalsh(six)
    with pytest.raises(ValueError, match="needs rows of 3"):
        sigmapack.eigh(six, packed="xx,xy,yy")


@pytest.mark.parametrize("size", [2, 3])
def test_the_derivative_is_the_limit_of_differences_and_its_own_adjoint(size):
    a = np.eye(size) + 0.2 * RANDOM.uniform(-1, 1, (100, size, size))
    d, g = RANDOM.standard_normal((2, size, size))
    ahead, behind = (sigmapack.closest_rotation(a + h * d, dtype="f8") for h in (1e-6, -1e-6))
    for options in [{"dtype": "f8"}, {"device": "gpu"}]:
        forward, backward = (sigmapack.rotation_derivative(a, x, **options) for x in (d, g))
        assert_allclose(forward, (ahead - behind) / 2e-6, atol=3e-6)
        assert_allclose((forward * g).sum(axis=(1, 2)), (backward * d).sum(axis=(1, 2)), atol=1e-5)
