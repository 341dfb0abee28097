"""Draws the charts in docs/images. It needs matplotlib, SciPy and the sigmapack package.

scripts/bench-peers --json peers.json && python docs/figures.py peers.json
"""

import json
import sys
from pathlib import Path
from typing import Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.linalg.lapack import sgesdd

import sigmapack

OURS, PEER = "#1f6fb2", "#a0a4a8"
EPS = 2.0**-23
Cases = dict[str, dict[str, float]]


def save(figure: Figure, name: str) -> None:
    figure.savefig(Path(__file__).parent / "images" / f"{name}.png", dpi=100)


def bars(name: str, label: str, values: dict[str, float]) -> None:
    figure, axes = plt.subplots(figsize=(7.5, 0.9 + 0.32 * len(values)), layout="constrained")
    names = sorted(values, key=values.__getitem__, reverse=True)
    lengths = [values[name] for name in names]
    colors = [OURS if name.startswith("sigmapack") else PEER for name in names]
    drawn = axes.barh(names, lengths, color=colors, log=True)
    axes.bar_label(drawn, [f"{x:,.0f}" if x >= 100 else f"{x:.1f}" for x in lengths], padding=3)
    axes.set(xlabel=label, xlim=(1, 4 * lengths[0]))
    axes.spines[["top", "right"]].set_visible(False)
    save(figure, name)


def peers(cases: Cases, field: str) -> dict[str, float]:
    names = {"simd": "fast-svd-3x3", "glamx": "glamx", "nalgebra": "nalgebra"}
    return {name: cases[f"cpu-svd-{case}"][field] for case, name in names.items()}


def speed(cases: Cases) -> None:
    times = {"sigmapack": 1.0} | peers(cases, "ratio")
    figure, axes = plt.subplots(figsize=(7.5, 2.2), layout="constrained")
    drawn = axes.barh(list(times), list(times.values()), color=[OURS] + [PEER] * 3)
    axes.bar_label(drawn, fmt="%.2g", padding=3)
    axes.set(xlabel="time for a 3×3 SVD on one thread, over ours")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    save(figure, "speed")


def worst_residual(a: NDArray[Any], u: NDArray[Any], s: NDArray[Any], vt: NDArray[Any]) -> float:
    error = u.astype(np.float64) * s[:, None, :] @ vt - a
    return float((np.linalg.norm(error, axis=(1, 2)) / np.linalg.norm(a, axis=(1, 2))).max() / EPS)


def accuracy(cases: Cases) -> None:
    a = np.random.default_rng(0).uniform(-1, 1, (1 << 16, 3, 3)).astype(np.float32)
    # NumPy would compute in f64, so LAPACK's f32 routine is called by name.
    u, s, vt, _ = map(np.array, zip(*map(sgesdd, a), strict=True))
    errors = peers(cases, "peer_error") | {
        "wgebra": cases["gpu-svd-wgebra"]["peer_error"],
        "LAPACK sgesdd": worst_residual(a, u, s, vt),
        "sigmapack": worst_residual(a, *sigmapack.svd(a)),
        "sigmapack, Jacobi": worst_residual(a, *sigmapack.svd(a, method="jacobi")),
    }
    bars("accuracy", "worst residual of a 3×3 SVD, in eps", errors)


def codecs() -> None:
    """The worst error in each sixteenth of an octave."""
    edges = 2.0 ** np.arange(-18, 18, 1 / 16)
    spread = 2.0 ** np.random.default_rng(0).uniform(0, 1 / 16, (len(edges), 2048, 2))
    values = (edges[:, None, None] * spread).astype(np.float32)
    figure, axes = plt.subplots(figsize=(7.5, 4.2), layout="constrained")
    highest = {"e4m11": 2047.5, "f16": 65504, "bf16": np.inf, "unorm16": 1, "u16": 65535}
    for name, limit in highest.items():
        error = np.abs(sigmapack.unpack(sigmapack.pack(values, name), name) - values) / values
        held = values.max(axis=(1, 2)) <= limit
        width = 2.5 if name == "e4m11" else 1.3
        axes.loglog(edges[held], error.max(axis=(1, 2))[held], label=name, linewidth=width)
    axes.set(xlabel="size of the value", ylabel="worst relative error", ylim=(4e-6, 0.1))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    save(figure, "codecs")


def roundings() -> None:
    """A field of 3.0 in e4m11, times 0.9999 at each step."""
    figure, panels = plt.subplots(1, 3, figsize=(9, 2.8), layout="constrained", sharey=True)
    names: list[Literal["nearest", "truncate", "stochastic"]] = [
        "nearest",
        "truncate",
        "stochastic",
    ]
    for axes, name in zip(panels, names, strict=True):
        fields = [np.full((512, 2), 3, np.float32)]
        for step in range(1000):
            seed = step if name == "stochastic" else None
            texels = sigmapack.pack(fields[-1] * 0.9999, rounding=name, seed=seed)
            fields.append(sigmapack.unpack(texels))
        steps = np.reshape(fields, (len(fields), -1))
        axes.fill_between(
            range(len(steps)), steps.min(1), steps.max(1), color=OURS, alpha=0.2, lw=0
        )
        axes.plot(steps.mean(1), color=OURS, label="stored: mean and spread")
        axes.plot(3 * 0.9999 ** np.arange(len(steps)), "k:", label="true")
        axes.set(title=name, xlabel="step")
    panels[0].legend(frameon=False, loc="lower left")
    save(figure, "rounding")


def normalization() -> None:
    """Every whole-pixel offset on a 320×224 screen, at a speed of 1."""
    x, y = np.meshgrid(np.arange(-320, 321), np.arange(-224, 225))
    offsets = np.stack([x, y], axis=-1) * 64
    exact = 64 * offsets / np.maximum(np.linalg.norm(offsets, axis=-1, keepdims=True), 1)
    figure, panels = plt.subplots(1, 3, figsize=(11, 2.9), layout="constrained", sharey=True)
    methods: list[Literal["nearest", "truncate", "sgdk"]] = ["nearest", "truncate", "sgdk"]
    for axes, method in zip(panels, methods, strict=True):
        error = np.abs(sigmapack.normalize(offsets, method=method) - exact).max(axis=-1)
        image = axes.imshow(
            error.clip(0.1), norm=LogNorm(0.1, 4000), cmap="magma", extent=(-320, 320, 224, -224)
        )
        axes.set_title(f"{method}: up to {error.max():,.1f}")
    figure.colorbar(image, ax=panels, label="error, in raw units", pad=0.02)
    save(figure, "normalization")


if __name__ == "__main__":
    measured = {row["case"]: row for row in json.loads(Path(sys.argv[1]).read_text())}
    speed(measured)
    accuracy(measured)
    codecs()
    roundings()
    normalization()
