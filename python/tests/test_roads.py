"""The fast roads give what the plain ones do."""

import os
import subprocess
import sys
import threading
import warnings

import dask.array as da
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

import sigmapack

RANDOM = np.random.default_rng(0)
A = RANDOM.standard_normal((20_001, 3, 3), dtype=np.float32)


@pytest.fixture(params=[1, 3])
def threads(request):
    before = sigmapack.get_num_threads()
    sigmapack.set_num_threads(request.param)
    yield
    sigmapack.set_num_threads(before)


@pytest.mark.parametrize("size", [2, 3])
def test_a_small_call_has_the_bits_of_a_large_one(size, threads):
    a = A[:, :size, :size].copy()
    for function, given in [
        (sigmapack.svd, a),
        (sigmapack.polar, a),
        (sigmapack.eigh, a + a.swapaxes(1, 2)),
        (lambda x: sigmapack.eigh(x, "U"), a),
        (lambda x: sigmapack.decompose(x, dim=3), np.pad(A, ((0, 0), (0, 0), (0, 1)), "edge")),
    ]:
        for count in (1, 6, 100):
            for few, many in zip(function(given[-count:]), function(given), strict=True):
                assert_array_equal(few, many[-count:])


def test_warnings_and_refusals_name_their_place_in_any_block(threads):
    a = A @ A.swapaxes(1, 2) + np.eye(3, dtype="f4")
    a[5], a[[9000, 9001, 20_000]] = np.nan, -np.eye(3)
    for function in (sigmapack.sym.logm, sigmapack.log_strain):
        with pytest.warns(sigmapack.LossWarning, match=r"3 matrices.*a\[9000\]"):
            function(a)
    a[[12_345, 19_000], 0, 1] += 5
    with pytest.raises(ValueError, match=r"a\[12345\].*not symmetric"):
        sigmapack.eigh(a)


@pytest.mark.parametrize("type", ["f4", "f8"])
def test_one_entry_that_is_not_mirrored_is_seen_wherever_it_lies(type):
    a = (A[:70] + A[:70].swapaxes(1, 2)).astype(type)
    for item in (0, 15, 16, 31, 32, 69):
        for row, column in zip(*np.nonzero(1 - np.eye(3)), strict=True):
            b = a.copy()
            b[item, row, column] += 1
            with pytest.raises(ValueError, match=rf"a\[{item}\]"):
                sigmapack.eigvalsh(b)


@pytest.mark.parametrize("type", ["f2", "f4", ">f4", "f8", "i2"])
def test_any_strides_give_the_results_of_a_copy(type):
    whole = (30 * RANDOM.standard_normal((4, 1500, 5, 4))).astype(type)
    for a in [
        whole[..., 1:4, :3],
        whole[1, ::2, :3, 1:].swapaxes(1, 2),
        whole[:, :900, :2, :2],
        whole[0, ::-1, :3, :3],
        np.asfortranarray(whole[0, :, :3, :3]),
        np.broadcast_to(whole[0, 0, :3, :3], (2000, 3, 3)),
    ]:
        plain = np.array(a, "f4" if type in ("f2", "f4", ">f4") else "f8", order="C")
        assert_array_equal(sigmapack.svdvals(a), sigmapack.svdvals(plain))
        assert_array_equal(sigmapack.pack(a[..., :2], "f16"), sigmapack.pack(plain[..., :2], "f16"))


def test_losses_are_counted_in_each_half_and_piece(threads):
    pairs = np.full((10_000, 2), 0.5)
    pairs[[5000, 9999], 1], pairs[[4097, 8000], 0] = 7, np.nan
    for format, expected in [("unorm16", 2), ("f16,unorm16", 1), ("unorm16,f16", 1), ("f16", 0)]:
        with warnings.catch_warnings(record=True) as found:
            warnings.simplefilter("always")
            sigmapack.pack(pairs, format)
        texts = [str(warning.message) for warning in found]
        assert len(texts) == expected, texts
        for text in texts:
            assert "2 values" in text and ("[4097, 0]" if "NaN" in text else "[5000, 1]") in text


def test_a_lazy_array_is_refused_and_never_computed(tmp_path):
    def fail(block):
        raise AssertionError("it was computed")

    lazy = da.ones((8, 3, 3), chunks=(4, 3, 3)).map_blocks(fail, meta=np.empty((0, 3, 3)))
    xr.Dataset({"a": (list("nij"), A[:8])}).to_netcdf(tmp_path / "a.nc", engine="scipy")
    with xr.open_dataset(tmp_path / "a.nc", engine="scipy") as stored:
        for given in (lazy, xr.DataArray(lazy), [lazy], stored["a"]):
            for function in (sigmapack.svdvals, sigmapack.length, sigmapack.fit_plane):
                with pytest.raises(TypeError, match=r"lazy.*\.compute\(\)"):
                    function(given)
        assert_array_equal(sigmapack.svdvals(stored["a"].compute()), sigmapack.svdvals(A[:8]))


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_the_environment_sets_the_threads_and_one_starts_none():
    program = """if True:
        import os, numpy as np, sigmapack
        before = len(os.listdir("/proc/self/task"))
        sigmapack.svd(np.ones((50_000, 3, 3))), sigmapack.pack(np.ones((50_000, 2)))
        print(sigmapack.get_num_threads(), len(os.listdir("/proc/self/task")) - before)"""
    usual = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    for names, expected in [
        ({"OMP_NUM_THREADS": "1"}, b"1 0\n"),
        ({"OMP_NUM_THREADS": "3,1"}, b"3 3\n"),
        ({"OMP_NUM_THREADS": "1", "RAYON_NUM_THREADS": "5"}, b"5 5\n"),
    ]:
        assert (
            subprocess.check_output([sys.executable, "-c", program], env=usual | names) == expected
        )


def test_the_number_of_threads_is_shared_and_must_be_positive(threads):
    seen = []
    other = threading.Thread(target=lambda: seen.append(sigmapack.get_num_threads()))
    other.start(), other.join()
    assert seen == [sigmapack.get_num_threads()]
    with pytest.raises(ValueError, match="from 1"):
        sigmapack.set_num_threads(0)
