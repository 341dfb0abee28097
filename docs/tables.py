"""tables.py [--check]: writes the table of ports and bounds in kernels.md, from the manifest."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().with_name("kernels.md")
COMMAND = Path(os.environ.get("CARGO_TARGET_DIR", PAGE.parents[1] / "target")) / "debug/sigmapack"
HEAD = "| operation | reads | writes | bounds, in eps |\n|---|---|---|---|\n"
Kernel = dict[str, Any]


def ports(kernels: list[Kernel], side: str) -> str:
    """In order. One that only some kernels have is in brackets."""
    lists = [[port["name"] for port in kernel[side]] for kernel in kernels]
    names = dict.fromkeys(name for names in sorted(lists, key=len, reverse=True) for name in names)
    return ", ".join(
        f"`{it}`" if all(it in names for names in lists) else f"[`{it}`]" for it in names
    )


def bounds(kernel: Kernel) -> str:
    rounded = [bound for bound in kernel["bounds"] if bound["unit"] == "eps"]
    return ", ".join(f"{bound['name']} {bound['limit']}" for bound in rounded) or "exact"


def table(operations: list[dict[str, Any]]) -> str:
    """Operations that are alike share a row. An operation's first kernel has the default method."""
    rows: dict[str, list[str]] = {}
    for operation in operations:
        if kernels := operation["kernels"]:
            cells = ports(kernels, "inputs"), ports(kernels, "outputs"), bounds(kernels[0])
            rows.setdefault(" | ".join(cells), []).append(f"`{operation['name']}`")
    return HEAD + "".join(f"| {', '.join(names)} | {cells} |\n" for cells, names in rows.items())


def main() -> None:
    manifest = json.loads(subprocess.check_output([COMMAND, "shader", "--manifest"]))
    old = PAGE.read_text("utf-8")
    before, rest = old.split(HEAD)
    new = before + table(manifest["operations"]) + rest[rest.index("\n\n") + 1 :]
    if "--check" not in sys.argv:
        PAGE.write_text(new, "utf-8")
    elif new != old:
        sys.exit(f"error: {PAGE} is out of date: run scripts/translate")


if __name__ == "__main__":
    main()
