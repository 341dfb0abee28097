"""Times every operation through every interface, beside its kernel in Rust, worst first."""

import argparse
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

from interfaces import Interfaces, has_torch
from jobs import OPERATIONS, jobs, noise

NAMES = ["rust", "c", "python", "pytorch", "javascript", "command"]


class Row(NamedTuple):
    # The time, over 1.5 times Rust's and what is excused.
    excess: float
    ratio: float
    nanoseconds: float
    kernel: str
    kind: str
    interface: str


def measure(roads: Interfaces, count: int, options: argparse.Namespace) -> list[Row]:
    rows, in_rust = [], {}
    for operation in OPERATIONS:
        if options.only and operation["name"] not in options.only:
            continue
        for job in jobs(operation, count):
            # What a small call costs does not depend on its numbers.
            if count < max(options.sizes) and job.kind != "ordinary":
                continue
            if job.kernel not in in_rust:
                in_rust[job.kernel] = roads.rust(job) or 0
            for interface in options.interfaces:
                if seconds := getattr(roads, interface)(job):
                    base = in_rust[job.kernel]
                    excess = seconds / (1.5 * base + roads.excused(job, interface))
                    figures = excess, seconds / base, 1e9 * seconds / count
                    rows.append(Row(*figures, job.kernel, job.kind, interface))
    noise.cache_clear()
    return sorted(rows, reverse=True)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench-features", description=__doc__)
    parser.add_argument("built", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "--only", nargs="+", choices=[it["name"] for it in OPERATIONS], metavar="OPERATION"
    )
    parser.add_argument("--interfaces", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 1000, 1_000_000])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if not has_torch():
        print("PyTorch is not installed, so it has no rows.")
    with tempfile.TemporaryDirectory() as scratch:
        roads = Interfaces(options.built, Path(scratch))
        for count in sorted(options.sizes, reverse=True):
            rows = measure(roads, count, options)
            over = sum(row.excess > 1 for row in rows)
            print(f"\n{count:,} items: {over} of {len(rows)} cases are over their allowance")
            print("of allowance  of Rust  ns an item")
            for row in rows:
                print("{:12.2f} {:8.2f} {:11.1f}  {:48} {:14} {}".format(*row), flush=True)


main()
