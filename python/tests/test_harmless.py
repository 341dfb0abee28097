"""Each guard, on batches as users really compute them. None may be refused, or warned of."""

import io

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy.spatial.transform import Rotation

import sigmapack as sp

pytestmark = pytest.mark.filterwarnings("error")
COUNT = 2000
rng = np.random.default_rng(0)


def tensors():
    """In float32, each a little asymmetric."""
    r = Rotation.random(COUNT, rng=1).as_matrix().astype("f4")
    g = rng.standard_normal((COUNT, 3, 3)).astype("f4")
    eye, c = np.eye(3, dtype="f4"), g @ g.mT
    yield r.mT @ (r @ (eye + np.float32(1e-3) * (g + g.mT))) - eye
    stress = r @ (c - 100 * eye) @ r.mT
    yield stress - np.trace(stress, axis1=1, axis2=2)[:, None, None] / 3 * eye
    yield (eye - c @ np.linalg.inv(c + eye)) @ c
    yield r.mT @ (r @ (np.exp(g) * eye) @ r.mT) @ r


@pytest.mark.parametrize("a", tensors(), ids=["strain", "deviator", "kalman", "frame"])
def test_a_rounded_tensor_gives_the_function_of_its_symmetric_part(a):
    assert (a != a.mT).any()
    part, size = (a + a.mT).astype("f8") / 2, np.abs(a).max((1, 2))[:, None]
    assert_allclose(sp.eigvalsh(a) / size, np.linalg.eigvalsh(part) / size, atol=3e-6)
    assert_allclose(sp.sym.expm(a / 32), scipy.linalg.expm(part / 32), atol=3e-6)


@pytest.mark.parametrize("digits", [3, 4, 5, 6])
def test_a_printed_yaw_with_a_slight_tilt_is_a_rotation(digits):
    angles = np.c_[rng.uniform(0.1, 1.4, COUNT), rng.standard_normal((COUNT, 2)) / 10**digits]
    printed = Rotation.from_euler("zyx", angles).as_matrix().round(digits)
    for a in [printed, printed.astype("f4")]:
        assert_allclose(sp.decompose(a).scale, 1, atol=10.0**-digits)


def test_ordinary_fields_are_packed_by_default():
    t = np.linspace(0, np.pi, 50)
    fields = [
        rng.standard_normal((COUNT, 2)),
        rng.standard_normal((COUNT, 2)) * [100, 0.01],
        rng.random((COUNT, 2), "f4"),
        rng.exponential(1, (COUNT, 2)),
        np.c_[np.cos(t), np.sin(t)],
        np.c_[t, 0 * t],
        rng.integers(0, 100, (COUNT, 2)),
    ]
    for field in fields:
        assert_allclose(sp.unpack(sp.pack(field)), field, 2.5e-4, 1.6e-5)


@pytest.mark.parametrize("count", [3, 5, 16])
def test_each_of_up_to_sixteen_components_is_judged_by_itself(count):
    values = rng.standard_normal((30_000, count))
    sp.write_png(io.BytesIO(), values)
    values[:, -1] *= 1e-6
    with pytest.raises(ValueError, match=rf"values\[0, {count - 1}\].*bf16"):
        sp.write_png(io.BytesIO(), values)
    with pytest.warns(sp.LossWarning, match="30000 values became zero"):
        sp.write_png(io.BytesIO(), values, "e4m11")


def packed(values, **keywords):
    sp.write_png(file := io.BytesIO(), values, **keywords)
    return sp.read_png(io.BytesIO(file.getvalue())), Image.open(io.BytesIO(file.getvalue()))


@pytest.mark.parametrize("marker", [9999, 999.9, -999, 2345.6])
def test_a_far_value_never_flattens_a_wind_map(marker):
    wind = rng.uniform(-25, 25, (20, 30, 2))
    wind[3, 4] = 70
    assert_allclose(packed(wind, image="rg8")[0], wind, atol=0.19)
    wind[5, 6] = marker
    for values in [wind, [[[1, 2], [3, 4]], [[5, 6], [marker, marker]]]]:
        with pytest.raises(ValueError, match=f"nodata={marker}"):
            packed(values, image="rg8")


@pytest.mark.parametrize("shape", [(48, 64), (5, 3), (1, 7, 9), (7, 9, 1)])
@pytest.mark.parametrize("keywords", [{"range": "auto"}, {"range": (0, 900)}, {"step": 0.1}])
def test_a_fitted_grid_has_a_pixel_for_each_cell(shape, keywords):
    heights = rng.uniform(0, 900, shape)
    found, image = packed(heights, **keywords)
    assert image.size[::-1] == heights.squeeze().shape
    assert_allclose(found, heights, atol=0.0501)


@pytest.mark.parametrize("image", [None, "gray16", "rgb24"])
@pytest.mark.parametrize(("low", "high", "top"), [(-20, 1000, 1000), (0, 65535, 65534)])
def test_tiles_of_one_range_agree_with_gaps_or_without(image, low, high, top):
    whole = rng.uniform(low, top, (9, 9))
    whole[0, :2] = low, top
    holed = np.where(np.arange(9) == 8, np.nan, whole)
    first, second = (packed(it, range=(low, high), image=image)[0] for it in (whole, holed))
    assert_array_equal(first[:, :8], second[:, :8])
    assert np.isnan(second[:, 8]).all()
    assert_allclose(first, whole, atol=0.505 * (high - low) / 65534)


def test_a_range_of_round_steps_keeps_them():
    image = packed([[0, 1], [-2, 100]], range=(-256, 255.9921875), image="gray16")[1]
    assert np.asarray(image).ravel().tolist() == [32768, 32896, 32512, 45568]
    with pytest.raises(ValueError, match="both gaps and the top code"):
        packed([[np.nan, 65535, 0]], range=(0, 65535))
