"""The command, on files that NumPy and Pillow really write and read."""

import os
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import sigmapack

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "debug/sigmapack"
WHOLE = np.arange(2 * 5 * 9).reshape(2, 5, 3, 3) ** 2 % 101


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments):
    subprocess.run([COMMAND, *arguments.split()], check=True)


def test_numpy_rebuilds_the_input_from_the_npz():
    a = np.load(ROOT / "examples/data/deformation.npy")
    np.save("a.npy", a)
    run("svd a.npy -o svd.npz")
    assert zipfile.ZipFile("svd.npz").testzip() is None
    with np.load("svd.npz") as svd:
        assert_allclose(svd["u"] * svd["s"][:, None] @ svd["vt"], a, atol=2e-6)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "dtype", ["<f4", ">f4", "<f8", ">f8", "f2", ">f2", "i1", ">i2", "u4", "i8"]
)
def test_every_type_and_order_is_read(dtype, order):
    np.save("a.npy", WHOLE.astype(dtype, order=order))
    run("pinv a.npy -o out.npy")
    assert_array_equal(np.load("out.npy"), sigmapack.pinv(WHOLE.astype(dtype)), strict=True)


def test_archives_tables_and_later_header_versions_are_read():
    rows = WHOLE.reshape(-1, 9) / 7
    np.savez("one.npz", rows)
    np.savez_compressed("two.npz", other=[1], a=rows)
    np.savetxt("plain.txt", rows)
    np.savetxt("headed.csv", rows, delimiter=",", header="a,b,c,d,e,f,g,h,i", footer="end")
    with open("v3.npy", "wb") as file:
        np.lib.format.write_array(file, rows, version=(3, 0))
    expected = sigmapack.pinv(rows.reshape(-1, 3, 3)).reshape(-1, 9)
    for name in ["one.npz", "two.npz:a", "plain.txt", "headed.csv", "v3.npy"]:
        run(f"pinv {name} -o out.csv")
        assert_array_equal(np.loadtxt("out.csv", delimiter=",", skiprows=1), expected)


def test_a_png_rewritten_by_an_optimizer_gives_the_same_values():
    # Few colours, and every alpha byte 255, so that an optimizer has something to remove.
    field = np.stack([WHOLE[0, :, :, 0], WHOLE[1, :, :, 0] * 256 + 255], axis=-1)
    np.save("field.npy", field)
    run("pack field.npy -o field.png --format u16")
    assert_array_equal(Image.open("field.png"), sigmapack.pack(field, "u16"))
    for flags, mode in [("-i1", "P"), ("-i0", "P"), ("-i1 -np -nx", "RGBA")]:
        optimize = f"optipng -quiet -force -clobber {flags} -out small.png field.png"
        subprocess.run(optimize.split(), check=True)
        with Image.open("small.png") as small:
            assert small.mode in (mode, "RGB")
        run("unpack small.png -o back.npy")
        assert_array_equal(np.load("back.npy"), field)


def complaint(arguments):
    ran = subprocess.run([COMMAND, *arguments.split()], capture_output=True, text=True)
    assert ran.returncode == 2
    return ran.stderr


def test_an_arrays_name_may_hold_a_colon():
    np.savez("c:d.npz", **{"a:b": np.diag([4, 2]), "b": 0})
    run("pinv c:d.npz:a:b -o out.npy")
    assert_allclose(np.load("out.npy"), np.diag([0.25, 0.5]), atol=1e-6)


@pytest.mark.parametrize("dtype", ["f4,f4,f4", [("x", "f4")], [("v", "f4", 3)]])
def test_a_structured_array_is_called_that(dtype):
    np.save("s.npy", np.zeros(1, dtype))
    assert "structured array" in complaint("normalize s.npy -o -")


def test_nothing_from_a_file_reaches_the_terminal_raw():
    np.savez("e.npz", **{"\x1b[31m\nerror: forged": 1, "b": 1})
    Path("e.npy").write_bytes(b"\x93NUMPY\1\0\6\0\33[31m\n")
    for name in ["e.npz", "e.npy"]:
        message = complaint(f"svd {name} -o -")
        assert "\x1b" not in message and message.count("\n") == 1
