"""The command and Python, held to the same cases. JavaScript reads those of `rules.json` too."""

import json
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from test_command import COMMAND, ROOT, in_scratch_folder  # noqa: F401

import sigmapack as sp

pytestmark = pytest.mark.filterwarnings("error")
RULES = json.loads((ROOT / "tests/data/rules.json").read_text())


def command(*words, **flags):
    """A refusal is a ValueError, as in Python. Gives what was said."""
    given = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    ran = subprocess.run([COMMAND, *words, *given], capture_output=True, text=True)
    if ran.returncode == 2:
        raise ValueError(ran.stderr)
    assert ran.returncode == 0, ran.stderr
    return ran.stderr


def hold(run, refused=None, values=None, share=0, **_):
    if refused:
        with pytest.raises(ValueError, match=refused):
            run()
    else:
        assert_allclose(np.ravel(run()), np.array(values, float).ravel(), share, share)


def cases(kind):
    return pytest.mark.parametrize("case", RULES[kind], ids=lambda case: case["id"])


def saved(array):
    np.save("in.npy", array)
    return "in.npy"


def result(*words, **flags):
    command(*words, "-o", "out.npz", **flags)
    with np.load("out.npz") as arrays:
        return arrays[arrays.files[0]]


@cases("pairs")
def test_pairs(case):
    pairs, format = np.array(case["pairs"], float), case.get("format")

    def by_command():
        command("pack", saved(pairs), "-o", "a.png", format=format)
        return result("unpack", "a.png")

    def by_png():
        sp.write_png("a.png", pairs, format)
        return sp.read_png("a.png")

    for run in [by_command, by_png, lambda: sp.unpack(sp.pack(pairs, format), format or "e4m11")]:
        hold(run, **case)


@cases("images")
def test_images(case):
    pixels, depth = np.array(case["pixels"]), case.get("depth", 8)
    kind = {1: 0, 2: 4, 3: 2, 4: 6}[pixels.shape[1]]
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", len(pixels), 1, depth, kind),
        *[b"tEXtsigmapack\0" + json.dumps(case.get("chunk")).encode()] * ("chunk" in case),
        b"IDAT" + zlib.compress(b"\0" + pixels.astype(f">u{depth // 8}").tobytes()),
        b"IEND",
    ]
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    image, ranges = case.get("image"), case.get("range")
    text = ranges and ",".join(f"{low}:{high}" for low, high in ranges)
    hold(lambda: result("unpack", "a.png", image=image, range=text), **case)
    hold(lambda: sp.read_png("a.png", image=image, range=ranges), **case)


@cases("reproducible_pinv")
def test_reproducible_pinv(case):
    keywords = {"method": "reproducible", "rcond": case.get("rcond")}
    hold(lambda: result("pinv", saved(case["a"]), **keywords), **case)
    hold(lambda: sp.pinv(case["a"], **keywords), **case)


YAW = [[0.8, -0.6, 0.0001], [0.6, 0.8, 0], [0, 0, 1]]
ROUNDED = np.float32([[1e-3, 1e-4], [1.0003e-4, 1e-3]])
FUNCTIONS = {
    "eigh": lambda a: sp.eigh(a)[0],
    "eigh --values-only": sp.eigvalsh,
    "eigh --triangle upper": lambda a: sp.eigvalsh(a, triangle="upper"),
    "sym exp": sp.sym.expm,
    "decompose": lambda a: sp.decompose(a).translation,
    "length": sp.length,
    "inv": sp.inv,
}


@pytest.mark.parametrize(
    ("words", "a", "right"),
    [
        ("eigh", [[1, 100], [0, 2.0]], "not symmetric"),
        ("eigh --values-only", [[1, 100], [0, 2.0]], "triangle"),
        ("eigh", [[1e6, 0, 0], [0, 1, 50], [0, 0, 1]], "not symmetric"),
        ("sym exp", [[1, 0.51], [0.5, 1]], "not symmetric"),
        ("eigh --triangle upper", [[2, 1], [np.nan, 2]], [1, 3]),
        ("eigh", [[2, 1.002], [0.998, 2]], [1, 3]),
        ("sym exp", ROUNDED, [[1.0010005, 1.001150e-4], [1.001150e-4, 1.0010005]]),
        ("sym exp", np.float32([[1, 1e-8], [-1e-7, 1e-5]]), [[np.e, -7.7e-8], [-7.7e-8, 1.00001]]),
        ("decompose", YAW, [0, 0, 0]),
        ("decompose", np.float32(YAW).T, [0, 0, 0]),
        ("decompose", [[0.8, -0.6, 0.01], [0.6, 0.8, 0], [0, 0, 1]], "dim"),
        ("decompose", [[1, 0, 0.0001], [0, 1, 0], [0, 0, 1]], "dim"),
    ],
)
def test_matrices(words, a, right):
    case = {"refused": right} if isinstance(right, str) else {"values": right, "share": 3e-7}
    hold(lambda: result(*words.split(), saved(a)), **case)
    hold(lambda: FUNCTIONS[words](a), **case)


VECTORS = """x,y,height x,y,elevation x,y,depth utm_x,utm_y,h //X,Y,Z Easting,Northing,Elevation
    vx,vy,vz u,v,w t_x,t_y,t_z band1,band2,band3 sample_x,sample_y,sample_h x(m),y(m),z(ft)"""
NO_VECTORS = """time,x,y x,y,t id,x,y pointID,east,north x,y,Time(s) z,y,x y,x,height height,x,y
    x,z,y v,u,w c2,c1,c3 pos.y,pos.x,pos.z"""
ENTRIES = """dudx,dudy,dvdx,dvdy r1c1,r1c2,r2c1,r2c2 F[1;1],F[1;2],F[2;1],F[2;2] m00,m01,m10,m11
    F(1;1),F(1;2),F(2;1),F(2;2) xx,xy,yx,yy m_1_1,m_1_2,m_2_1,m_2_2"""
NO_ENTRIES = """F(1;1),F(2;1),F(1;2),F(2;2) dudx,dvdx,dudy,dvdy r1c1,r2c1,r1c2,r2c2 F11,F21,F12,F22
    xx,yx,xy,yy"""
QUATERNIONS = "x,y,z,w qx,qy,qz,qw wrist_x,wrist_y,wrist_z,wrist_w qi,qj,qk,qw q0,q1,q2,q3 a,b,c,d"
NO_QUATERNIONS = """w,x,y,z wrist_w,wrist_x,wrist_y,wrist_z qw[],qx[],qy[],qz[] z,y,x,w time,x,y,z
    q_RS_w[],q_RS_x[],q_RS_y[],q_RS_z[] scalar,x,y,z w,i,j,k"""


def frame(header, *rows):
    table = pd.DataFrame(rows, columns=[name.replace(";", ",") for name in header.split(",")])
    table.to_csv("in.csv", index=False)
    return table.astype(float)


def headers(taken, refused):
    return pytest.mark.parametrize(
        ("header", "refused"),
        [(it, None) for it in taken.split()] + [(it, "columns") for it in refused.split()],
    )


@headers(VECTORS, NO_VECTORS)
def test_headers_of_vectors(header, refused):
    table = frame(header, [3, 4, 12])
    hold(lambda: result("length", "in.csv"), refused, 13)
    hold(lambda: sp.length(table), refused, 13)


@headers(ENTRIES, NO_ENTRIES)
def test_headers_of_matrices(header, refused):
    table = frame(header, [1, 2, 0, 1])
    hold(lambda: result("inv", "in.csv"), refused, [1, -2, 0, 1])
    hold(lambda: sp.inv(table), refused, [1, -2, 0, 1])


@headers(QUATERNIONS, NO_QUATERNIONS)
def test_headers_of_quaternions(header, refused):
    def by_command():
        command("pack", "in.csv", "-o", "q.png", format="quat16")
        return result("unpack", "q.png")

    table = frame(header, [0, 0, 0, 1])
    hold(by_command, refused, [0, 0, 0, 1], 1e-4)
    hold(lambda: sp.unpack(sp.pack(table, "quat16"), "quat16"), refused, [0, 0, 0, 1], 1e-4)


@pytest.mark.parametrize(
    ("header", "refused"),
    [
        ("r11,r12,r13,tx,r21,r22,r23,ty,r31,r32,r33,tz", None),
        ("r11,r12,r13,r21,r22,r23,r31,r32,r33,tx,ty,tz", "columns"),
        ("r0,r1,r2,r3,r4,r5,r6,r7,r8,t0,t1,t2", "columns"),
    ],
)
def test_headers_of_poses(header, refused):
    table = frame(header, [1, 0, 0, 5, 0, 1, 0, 6, 0, 0, 1, 7])
    hold(lambda: result("decompose", "in.csv"), refused, [5, 6, 7])
    hold(lambda: sp.decompose(table, shape="3x4").translation, refused, [5, 6, 7])


def test_two_tables_have_their_names_in_one_order():
    source = frame("east,north", [0, 0], [2, 0], [0, 1])
    source.to_csv("source.csv", index=False)
    target = frame("North,East", [0, 0], [0, 2], [1, 0])
    for columns, refused in [(None, "another order"), ("east,north", None)]:
        hold(
            lambda c=columns: result("fit", "source.csv", "in.csv", columns=c),
            refused,
            np.eye(2),
            1e-14,
        )
        hold(
            lambda c=columns: sp.fit(source, target, columns=c).rotation, refused, np.eye(2), 1e-14
        )


@pytest.mark.parametrize("displacement", [False, True])
def test_an_element_that_is_inside_out_is_counted_with_the_flat_ones(displacement):
    f = np.array([np.eye(3), np.diag([1, 1, -2]), np.diag([1, 1, 0]), np.diag([-1, -1, 1])])
    f -= displacement * np.eye(3)
    said = command("log-strain", saved(f), "-o", "out.npy", *["--displacement"] * displacement)
    assert "2 matrices are flat or inside out, the first at row 1" in said
    for given in [f[:2], np.pad(f[:2], [(0, 0), (0, 1), (0, 1)])[:, :3, :3], np.float32(f[1])]:
        with pytest.warns(sp.LossWarning, match="1 matrix is flat or inside out"):
            sp.log_strain(given, displacement=displacement)
