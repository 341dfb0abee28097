"""For each operation of the manifest: its inputs, and how each interface calls it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import sigmapack
from sigmapack._native import manifest

Array = NDArray[Any]
Json = dict[str, Any]
OPERATIONS: list[Json] = json.loads(manifest())["operations"]
KERNELS = {kernel["id"]: kernel for it in OPERATIONS for kernel in it["kernels"]}
REAL = np.load(Path(__file__).parents[2] / "examples/data/deformation.npy").reshape(-1, 3, 3)
SET_LENGTH = 8
FLAGS = {
    "singular_values": "--values-only",
    "eigvalsh": "--values-only",
    "closest_quat": "--quat",
    "log_strain_of_displacement": "--displacement",
}


@dataclass(frozen=True)
class Job:
    kernel: str
    kind: str
    # As Python's callers and the command's have them.
    given: list[Array]
    # As the kernel has them, if it can take this kind.
    ports: list[Array] | None
    python: Callable[..., Any] | None
    command: str | None
    parameters: str = ""
    # The name in `sigmapack.torch`, and the keywords.
    torch: tuple[str, dict[str, Any]] | None = None
    output_bytes: list[int] = field(default_factory=list)

    def sizes_of_outputs(self) -> list[int]:
        return self.output_bytes or [port["bytes"] for port in KERNELS[self.kernel]["outputs"]]


@cache
def noise(count: int, *shape: int) -> Array:
    return np.random.default_rng(len(shape)).standard_normal((count, *shape), np.float32)


def spoilt(a: Array, value: Array | float) -> Array:
    """With one item in a hundred replaced."""
    return np.where((noise(len(a)) > 2.326).reshape(-1, *[1] * (a.ndim - 1)), value, a)


def strided(a: Array) -> Array:
    """As a field of a longer record."""
    records = np.zeros((len(a), (a[0].nbytes // 8 + 2) * 8 // a.itemsize), a.dtype)
    records[:, : a[0].size] = a.reshape(len(a), -1)
    return records[:, : a[0].size].reshape(a.shape)


def of_matrices(operation: Json, count: int) -> Iterator[Job]:
    name = operation["name"]
    # Python's convention, where there is a choice.
    fitting = [k for k in operation["kernels"] if "/mat3-rows" in k["id"]]
    kernel = next((k for k in fitting if "non-negative" in k["id"]), fitting[0])
    keywords: dict[str, Any] = {"min": 0.9, "max": 1.1} if name.startswith("clamp") else {}
    if name == "decompose":
        keywords = {"dim": 3}
    flags = [FLAGS.get(name, ""), *(f"--{key} {value}" for key, value in keywords.items())]

    def inputs(a: Array) -> list[Array]:
        known = {"a": a @ a.swapaxes(1, 2) if operation["symmetric"] else a}
        names = [port["name"] for port in kernel["inputs"]]
        if "u" in names:
            known |= zip(("u", "s", "vt"), sigmapack.svd(a, signed=True), strict=True)
        if "w" in names:
            known |= zip("wv", sigmapack.eigh(a, "L"), strict=True)
        return [known.get(p["name"], np.abs(noise(count, *p["shape"]))) for p in kernel["inputs"]]

    def job(kind: str, given: list[Array], type: str = "f4") -> Job:
        return Job(
            kernel["id"].replace("/mat3", "/mat3" if type == "f4" else "/dmat3"),
            kind,
            given,
            given if given[0].dtype == type and kind != "Fortran order" else None,
            partial(getattr(sigmapack, name), **keywords),
            operation["command"] and " ".join([operation["command"], *flags]),
            "0.9 1.1" if "min" in keywords else "",
            (name.replace("singular_values", "svdvals", name == "singular_values"), keywords),
        )

    a = np.eye(3, dtype="f4") + np.float32(0.2) * noise(count, 3, 3)
    first, *rest = usual = inputs(a)
    yield job("ordinary", usual)
    yield job("real", inputs(np.resize(REAL, a.shape).astype("f4")))
    yield job("1% NaN", [spoilt(first, np.nan), *rest])
    yield job("1% singular", inputs(spoilt(a, a * np.array([1, 1, 0], "f4"))))
    yield job("strided", [strided(first), *rest])
    yield job("Fortran order", [np.asfortranarray(first), *rest])
    yield job("float16", [x.astype("f2") for x in usual])
    yield job("float64", [x.astype("f8") for x in usual], "f8")
    yield job("int32", [(20 * x).astype("i4") for x in usual], "f8")


def with_other_kinds(job: Job, takes_nan: bool, others: str) -> Iterator[Job]:
    """`others` are number types that Python and the command convert."""
    first, *rest = job.given
    are_ports = job.ports is job.given
    yield job
    changed = {"1% NaN": spoilt(first, np.nan)} if takes_nan else {}
    for kind, array in (changed | {"strided": strided(first)}).items():
        given = [array, *rest]
        yield replace(job, kind=kind, given=given, ports=given if are_ports else None)
    for type in others.split():
        yield replace(job, kind=type, given=[x.astype(type) for x in job.given], ports=None)


def of_codecs(operation: Json, count: int) -> Iterator[Job]:
    name = operation["name"]
    if name.endswith("fitted"):
        packs = name == "pack_fitted"
        given = [noise(count, 2) if packs else sigmapack.pack(noise(count, 2), "f16")]
        id, command = name.replace("_", "-"), "pack --range=-9:9" if packs else None
        yield Job(id, "ordinary", given, given, None, command, "-9 9 -9 9", None, [8 - 4 * packs])
    for format in dict.fromkeys(k["id"].split("/")[1] for k in operation["kernels"]):
        id = next(k["id"] for k in operation["kernels"] if k["id"].split("/")[1] == format)
        values = noise(count, {"oct": 3, "qua": 4}.get(format[:3], 2))
        values = np.abs(values) / 8 if format[0] in "us" else values
        call: Callable[..., Any]
        if name.startswith("pack"):
            given, call = [values], partial(sigmapack.pack, format=format)
            job = Job(id, "ordinary", given, given, call, f"pack --format {format}")
            yield from with_other_kinds(job, name == "pack", "float16 float64")
        else:
            given, call = [sigmapack.pack(values, format)], partial(sigmapack.unpack, format=format)
            job = Job(id, "ordinary", given, given, call, f"unpack {format}")
            yield from with_other_kinds(job, False, "")


def of_vectors(operation: Json, count: int) -> Iterator[Job]:
    name = operation["name"]
    for bits in (16, 32):
        start = name.replace("_", "-") + ("32" if bits == 32 else "") + "/vec3"
        id = next(k["id"] for k in operation["kernels"] if k["id"].startswith(start))
        ports = [
            (50 * noise(count, *p["shape"])).astype(f"i{bits // 8}") for p in KERNELS[id]["inputs"]
        ]
        ports[0] = ports[0][::-1].copy()
        given, speed = (ports, {}) if name == "length" else (ports[:-1], {"speed": 1.0})
        call = partial(getattr(sigmapack, name), bits=bits, **speed)
        command = f"{name.replace('_', '-')} --bits {bits}" + " --speed 1" * len(speed)
        job = Job(id, "ordinary", given, ports, call, command)
        yield from with_other_kinds(job, False, "float32 float64 int64")


def of_points(operation: Json, count: int) -> Iterator[Job]:
    """An item is a point."""
    name, sets = operation["name"], max(count // SET_LENGTH, 1)
    points = noise(sets, SET_LENGTH, 3)
    ranges = np.stack([SET_LENGTH * np.arange(sets), np.full(sets, SET_LENGTH)], 1).astype("u4")
    for kind, first in {
        "ordinary": points,
        "1% NaN": spoilt(points, np.nan),
        "1% singular": spoilt(points, points * np.array([1, 0, 0], "f4")),
        "strided": strided(points.reshape(-1, 3)).reshape(points.shape),
        "float64": points.astype("f8"),
    }.items():
        given = [first, (points[..., ::-1] + 1).astype(first.dtype)][: 1 + (name == "fit")]
        command, ports = name.replace("_", "-"), [ranges, *(x.reshape(-1, 3) for x in given)]
        id = command + ("/dvec3" if kind == "float64" else "/vec3")
        yield Job(id, kind, given, ports, getattr(sigmapack, name), command, "", (name, {}))


def jobs(operation: Json, count: int) -> Iterator[Job]:
    """Each kernel's first is on packed, ordinary input. An unknown operation is an error."""
    if "settings" in operation:
        return of_matrices(operation, count)
    known = {"pack": of_codecs, "unpack": of_codecs, "fit": of_points}
    known |= dict.fromkeys(["normalize", "length", "move"], of_vectors)
    return known[operation["name"].split("_")[0]](operation, count)
