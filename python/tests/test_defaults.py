"""A default gives the right answer, or refuses and names the choice to make."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal

import sigmapack as sp

pytestmark = pytest.mark.filterwarnings("error")

SHIFT = [[1, 0, 1920], [0, 1, 1080], [0, 0, 1]]
MASKED = np.ma.array([3.0, -9999], mask=[0, 1])
anywhere = pytest.mark.parametrize("how", [{}, {"dtype": "f4"}, {"device": "gpu"}])


class Metres(np.ndarray):
    def __array_function__(self, function, types, arguments, keywords):
        return NotImplemented


def write(values, *arguments, **keywords):
    sp.write_png(file := io.BytesIO(), values, *arguments, **keywords)
    return sp.read_png(io.BytesIO(file.getvalue()))


def test_precision_follows_the_input_unless_float32_is_chosen():
    assert sp.svdvals(np.diag([1 + 1e-9, 1])).tolist() == [1 + 1e-9, 1]
    assert sp.svdvals([[16777217, 0], [0, 1]]).tolist() == [16777217, 1]
    for kind in ["f2", "f4"]:
        assert sp.svdvals(np.eye(2, dtype=kind), dtype=None).dtype == np.float32
    for chosen in [{"device": "gpu"}, {"method": "jacobi"}, {"method": "reproducible"}]:
        assert sp.svd(np.eye(3), **chosen).S.dtype == np.float32
    for kind in ["f4", "f8"]:
        a = np.diag([2.0, 4]).astype(kind)
        assert sp.svdvals(np.eye(2), out=np.empty(2, kind)).tolist() == [1, 1]
        assert sp.pinv(a, out=a) is a and a.tolist() == [[0.5, 0], [0, 0.25]]


@anywhere
def test_a_matrix_with_an_inverse_gets_it(how):
    for a in [SHIFT, np.diag([1e4, 1, 1e-4])]:
        assert_allclose(sp.pinv(a, **how), np.linalg.inv(a), rtol=1e-6)
    assert_allclose(sp.pinv([[1, 2], [2, 4]], **how), [[0.04, 0.08], [0.08, 0.16]], rtol=1e-6)
    assert sp.pinv(np.diag([1e4, 1e-4]), 1e-6, **how)[1, 1] == 0


def test_a_map_projection_is_inverted_in_float64():
    a = [[1e-3, 0, 5e5], [0, -1e-3, 4e6], [0, 0, 1]]
    assert_allclose(sp.inv(a), np.linalg.inv(a), rtol=1e-14)


@anywhere
def test_small_values_are_accurate_beside_themselves(how):
    a = np.array([[3e8, 1e8, 2e8], [1, 4, 2], [2, -1, 3]])
    for rows in [a, a.T, a[[1, 2, 0]]]:
        for s in [sp.svd(rows, signed=True, **how).S, sp.svdvals(rows, signed=True, **how)]:
            assert_allclose(s, [374165738.7, 3.830332, 1.744374], rtol=1e-6)
    assert_allclose(sp.svdvals(np.diag([1e20, 1, 0.5]), **how), [1e20, 1, 0.5], rtol=1e-6)


def test_vectors_have_the_same_signs_on_every_device():
    a = [[2, 1, 0], [1, 2, 1], [0, 1, 2]]
    assert_allclose(sp.eigh(a)[1], sp.eigh(a, device="gpu")[1], atol=1e-6)
    assert_allclose(sp.svd(a).U, sp.svd(a, device="gpu").U, atol=1e-6)


def test_a_real_vector_keeps_its_exact_direction():
    for scale in [1e-300, 0.001, 0.01, 1e3]:
        assert sp.normalize([scale, 2 * scale]).tolist() == [0.453125, 0.890625]
    assert sp.normalize([0.1, 0.2], 100).tolist() == [44.71875, 89.4375]
    assert sp.length([1.007] * 3) == 1.75


def test_shapes_and_dimensions_can_be_named():
    assert sp.svdvals(np.eye(4), shape=(2, 2)).shape == (4, 2)
    parts = sp.decompose([[0, -2, 10], [3, 0, 20], [0, 0, 1]], dim=2)
    assert_allclose(np.hstack(parts), [10, 20, np.pi / 2, 3, 2, 0], atol=1e-14)
    assert_allclose(np.hstack(sp.decompose([[-4, 0, 10], [0, 3, 20]])), [10, 20, 0, -4, 3, 0])
    assert sp.decompose([[0, -1, 0], [1, 0, 0], [0, 0, 1]]).rotation.shape == (4,)
    assert sp.eigvalsh([[2, 1], [0, 2]], "L").tolist() == [2, 2]


def test_columns_are_chosen_by_name():
    frame = pd.DataFrame({"name": ["a"], "y": [4.0], "x": [3.0]})
    for table in [frame, frame.to_records()]:
        assert sp.normalize(table, 5, columns=["x", "y"]).tolist() == [[3, 4]]
    assert sp.length([[9.0, 3, 4]], columns=[1, 2]) == sp.length(frame[["x", "y"]]) == 5
    entries = pd.DataFrame([[1, 2, 0, 1]], columns=["m00", "m01", "m10", "m11"])
    assert sp.pinv(entries).tolist() == [[[1, -2], [0, 1]]]


def test_gaps_are_kept_or_filled():
    for values in [[MASKED], ([MASKED.tolist(np.nan)])]:
        assert_array_equal(write(values, range="auto"), [[3, np.nan]])
    assert write([MASKED], image="terrarium", fill=0).tolist() == [[3, 0]]
    assert_array_equal(write([1.5, 2.5, 9.96921e36], nodata=9.96921e36), [1.5, 2.5, np.nan])


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: sp.pinv(SHIFT, method="reproducible"), "rcond="),
        (lambda: sp.svd(np.full((2, 2), 3e38, "f4")), "dtype=np.float64"),
        (lambda: sp.pack([[1, 1], [1, 3000]]), r'pairs\[1, 1\].*format="f16"'),
        (lambda: sp.pack([np.inf, 1], rounding="truncate"), "format="),
        (lambda: sp.pack([np.nan, 1]), "format="),
        (lambda: sp.pack([1e-6, 2e-6]), "format="),
        (lambda: write([3000, 1]), 'range="auto"'),
        (lambda: write(MASKED), 'range="auto"'),
        (lambda: write([[1, np.nan]], image="terrain-rgb"), "fill="),
        (lambda: write([1.5, 2.5, 9.96921e36], range="auto"), "nodata=9.96921e36"),
        (lambda: write([1.5, 2.5, 9.96921e36], nodata=9.97e36), "nodata=9.96921e36"),
        (lambda: sp.normalize([3.0, 4], 0.005), "frac_bits="),
        (lambda: sp.normalize([[3.0, 4]], [5]), "speeds as floats"),
        (lambda: sp.polar(np.eye(9)), 'shape="3x3"'),
        (lambda: sp.decompose([np.eye(3), SHIFT]), r"a\[1\].*dim=2"),
        (lambda: sp.normalize(pd.DataFrame({"time": [10.0], "x": [3.0], "y": [4.0]})), "columns="),
    ],
)
def test_a_choice_that_is_the_users_is_named(call, remedy):
    with pytest.raises(ValueError, match=remedy):
        call()


def test_units_and_masks_are_never_dropped():
    metres = np.ones(2).view(Metres)
    for vectors, speed in [(metres, 1), ([metres], 1), (np.eye(2), metres), ([[MASKED]], 1)]:
        with pytest.raises(TypeError, match=r"units|masked"):
            sp.normalize(vectors, speed)


def test_a_refusal_leaves_out_alone():
    a, out = np.tile(np.eye(2), (40_000, 1, 1)), np.zeros((40_000, 2), "f4")
    a[-1] = 1e39
    with pytest.raises(ValueError, match="cannot hold"):
        sp.svdvals(a, out=out)
    assert not out.any()


def test_polar_has_scipys_sides():
    a = np.random.default_rng(0).standard_normal((3, 3))
    assert_allclose(sp.polar(a, side="left"), scipy.linalg.polar(a, side="left"), atol=1e-13)


@pytest.mark.parametrize(
    ("call", "kind"), [(sp.normalize, "f4"), (sp.length, "f4"), (sp.pack, "i4")]
)
def test_vectors_are_converted_a_piece_at_a_time(call, kind):
    given = np.ones((2_000_000, 2), kind)
    tracemalloc.start()
    result = call(given)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < result.nbytes + given.nbytes / 4
