import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import zarr
from numpy.testing import assert_allclose, assert_array_equal

import sigmapack

MATRICES = np.random.default_rng(0).standard_normal((200_000, 3, 3), dtype=np.float32)


def values(device):
    return sigmapack.svdvals(MATRICES, device=device)


def test_threads_share_the_input_and_the_devices():
    devices = ["cpu", "gpu"] * 4
    with ThreadPoolExecutor(len(devices)) as pool:
        for device, result in zip(devices, pool.map(values, devices), strict=True):
            assert_array_equal(result, values(device))


def test_the_gil_is_released():
    # With no forced switches, the other thread runs only if a call lets go of the GIL.
    gate, ran = threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.release()
        assert any(values("cpu") is not None and ran for _ in range(100))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_has_its_own_threads_and_never_hangs_on_a_driver():
    expected, _ = values("cpu"), values("gpu")
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for result in pool.map_async(values, ["auto", "cpu"]).get(timeout=120):
            assert_array_equal(result, expected)
        with pytest.raises(RuntimeError, match="spawn"):
            pool.apply_async(values, ["gpu"]).get(timeout=120)


def test_dask_maps_it_over_an_array_larger_than_a_worker(tmp_path):
    source, target, chunks, size = tmp_path / "a.zarr", tmp_path / "r.zarr", 60, len(MATRICES)
    a = zarr.create_array(
        source, shape=(chunks * size, 3, 3), chunks=MATRICES.shape, dtype="f4", compressors=None
    )
    assert a.nbytes > 400_000_000
    for chunk in range(chunks):
        a[chunk * size : (chunk + 1) * size] = np.roll(MATRICES, chunk, axis=0)
    example = Path(__file__).parent.parent / "examples/dask_polar.py"
    subprocess.run([sys.executable, example, source, target], check=True, timeout=900)
    rotations, expected = zarr.open_array(target), sigmapack.polar(MATRICES, signed=True).u
    for chunk in range(chunks):
        assert_allclose(
            rotations[chunk * size : chunk * size + 99], np.roll(expected, chunk, 0)[:99]
        )
