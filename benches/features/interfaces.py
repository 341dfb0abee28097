"""Times a job through each interface, in seconds on one thread. None means that it has no road."""

import importlib.util
import subprocess
import time
from collections.abc import Callable
from functools import cache, partial
from io import BytesIO
from pathlib import Path

import numpy as np
from jobs import Job
from PIL import Image

ROOT = Path(__file__).parents[2]


def least(work: Callable[[], object], turns: int = 3) -> float:
    best, calls = float("inf"), 1
    while turns:
        start = time.perf_counter()
        for _ in range(calls):
            work()
        elapsed = time.perf_counter() - start
        best = min(best, elapsed / calls)
        calls, turns = (2 * calls, turns) if elapsed < 1e-3 else (calls, turns - 1)
    return best


class Interfaces:
    def __init__(self, built: Path, scratch: Path) -> None:
        self.built, self.scratch = built, scratch
        self.saved: tuple[Job, list[str]] | None = None
        self.start = least(lambda: self.run(built / "sigmapack", "--version"), 9)

    def run(self, *command: object) -> str:
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{command}: {done.stderr}")
        return done.stdout

    def program(self, job: Job, *command: object) -> float | None:
        """One that takes a file for each port."""
        if job.ports is None:
            return None
        if self.saved is None or self.saved[0] is not job:
            count, arguments = len(job.ports[0]), []
            outputs = [np.ones((count, size), "u1") for size in job.sizes_of_outputs()]
            for at, array in enumerate(job.ports + outputs):
                stride = 0 if array.flags.c_contiguous else array.strides[0]
                whole = array.base if stride else array
                np.asarray(whole).tofile(self.scratch / str(at))
                arguments += [str(self.scratch / str(at)), str(len(array)), str(stride)]
            self.saved = job, arguments
        text = self.run(*command, job.kernel, job.parameters, *self.saved[1])
        return float(text) if text else None

    def rust(self, job: Job) -> float | None:
        return self.program(job, self.built / "time-kernel")

    def c(self, job: Job) -> float | None:
        return self.program(job, self.built / "time-kernel-in-c")

    def javascript(self, job: Job) -> float | None:
        is_plain = job.kind not in ("strided", "float64")
        return (
            self.program(job, "node", "--no-liftoff", ROOT / "js/benches/features.js")
            if is_plain
            else None
        )

    def python(self, job: Job) -> float | None:
        call = job.python
        return call and least(lambda: call(*job.given))

    def pytorch(self, job: Job) -> float | None:
        if job.torch is None or job.given[0].dtype.kind != "f" or not has_torch():
            return None
        import torch

        import sigmapack.torch as ours

        call = getattr(ours, job.torch[0], None) or getattr(ours.sym, job.torch[0], None)
        tensors, keywords = list(map(torch.from_numpy, job.given)), job.torch[1]
        return None if call is None else least(lambda: call(*tensors, **keywords))

    def command(self, job: Job) -> float | None:
        if job.command is None or job.kind == "strided":
            return None
        words, command = job.command.split(), self.built / "sigmapack"
        files = [self.scratch / f"{at}.npy" for at in range(len(job.given))]
        for file, array in zip(files, job.given, strict=True):
            np.save(file, array)
        if words[0] == "unpack":
            np.save(files[0], job.python(job.given[0]) if job.python else ())
            self.run(
                command, "pack", files[0], "--format", words.pop(), "-o", self.scratch / "a.png"
            )
            files = [self.scratch / "a.png"]
        ending = "png" if words[0] == "pack" else "npy" if words[0] == "unpack" else "npz"
        output = self.scratch / f"out.{ending}"

        def once() -> None:
            # Replacing a file would wait for the disk.
            output.unlink(missing_ok=True)
            self.run(command, *words, *files, "-o", output)

        return least(once, 2)

    def excused(self, job: Job, interface: str) -> float:
        """A copy of the job's bytes; or for the command, its start and files of that size."""
        count = len((job.ports or job.given)[0])
        size = sum(x.nbytes for x in job.given) + count * sum(job.sizes_of_outputs())
        if interface != "command":
            return copy(size)
        return self.start + through_a_file(size, self.scratch) + self.by_pillow(job)

    def by_pillow(self, job: Job) -> float:
        """The compression of the last command's PNG, or its expansion."""
        if job.kernel.startswith("unpack"):
            return least(lambda: Image.open(self.scratch / "a.png").load(), 1)
        if job.kernel.startswith("pack"):
            return least(
                partial(Image.open(self.scratch / "out.png").copy().save, BytesIO(), "png"), 1
            )
        return 0


@cache
def has_torch() -> bool:
    return importlib.util.find_spec("torch") is not None


@cache
def copy(size: int) -> float:
    return least(np.ones(size, "u1").copy)


@cache
def through_a_file(size: int, scratch: Path) -> float:
    half, file = np.ones(size // 2, "u1"), scratch / "half"

    def once() -> None:
        file.unlink(missing_ok=True)
        half.tofile(file)
        np.fromfile(file, "u1")

    return least(once)
