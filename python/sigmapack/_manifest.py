"""A function for any matrix operation that has none written for it."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from ._apply import Choices, Out
from ._arrays import Array, Columns
from ._call import Shape, call, call_on_several
from ._native import manifest


@cache
def function(name: str) -> Callable[..., Any]:
    """It takes the shared keywords, and those of the operation's options."""
    operations = [] if name.startswith("_") else json.loads(manifest())["operations"]
    entry = next((e for e in operations if e["name"] == name and "layout" in e["options"]), None)
    if entry is None:
        raise AttributeError(f"module 'sigmapack' has no attribute {name!r}")

    def run(
        a: ArrayLike,
        *others: ArrayLike,
        shape: Shape = None,
        columns: Columns = None,
        dtype: DTypeLike | None = None,
        device: str = "auto",
        out: Out = None,
        **options: Any,
    ) -> Array | tuple[Array, ...]:
        for keyword in options:
            if {"signed": "signs"}.get(keyword, keyword) not in entry["options"]:
                raise TypeError(f"{name}() got an unexpected keyword argument {keyword!r}")
        choices = Choices(name, device, **options)
        if others or len(entry["kernels"][0]["inputs"]) > 1:
            results = call_on_several(choices, [a, *others], dtype, out)
        else:
            results = call(choices, a, shape, columns, dtype, out)
        return results[0] if len(results) == 1 else tuple(results)

    run.__name__ = run.__qualname__ = name
    run.__doc__, run.__module__ = entry["help"] + ".", "sigmapack"
    return run
