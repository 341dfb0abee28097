from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

VERSION: str

_Array: TypeAlias = NDArray[Any]
_Bytes: TypeAlias = NDArray[np.uint8]
_Doubles: TypeAlias = NDArray[np.float64]
_Names: TypeAlias = tuple[Sequence[str], bool] | None

def find_columns(
    name: str, chosen: Sequence[str], names: Sequence[str] | None, width: int
) -> list[int]: ...
def check_same_order(name: str, first: _Names, second: _Names) -> None: ...
def check_vectors(name: str, shape: Sequence[int], names: _Names) -> None: ...
def gather(source: _Bytes, stride: int, places: Sequence[int], size: int, copy: _Bytes) -> None: ...
def widen_halves(halves: NDArray[np.uint16], singles: NDArray[np.float32]) -> None: ...
def get_num_threads() -> int: ...
def set_num_threads(n: int) -> None: ...
def set_own_threads(count: int | None) -> None: ...
def manifest() -> str: ...
def number_settings(name: str) -> list[str]: ...
def reads_values(name: str) -> bool: ...
def tensor_order(packed: str) -> list[int]: ...
def direction(format: str, scalar_first: bool) -> list[int] | None: ...
def make_continuous(rotations: _Array, leading: Sequence[int], numbers: int) -> None: ...
def pack_directions(
    device: str,
    format: str,
    scalar_first: bool,
    whole: tuple[Sequence[int], _Names, int],
    values: _Array,
    codes: _Bytes,
) -> None: ...
def unpack(
    device: str,
    format: str,
    byte_order: str,
    scalar_first: bool,
    texels: _Bytes,
    values: NDArray[np.float32],
) -> None: ...

class Packer:
    def __init__(
        self,
        format: str | None,
        rounding: str,
        seed: int | None,
        byte_order: str,
        shape: Sequence[int],
    ) -> None: ...
    def pack(self, device: str, values: _Array, texels: _Bytes) -> None: ...
    def finish(self) -> list[str]: ...

class VectorPlan:
    def __init__(
        self,
        shape: Sequence[int],
        names: _Names,
        are_raw: bool,
        units: tuple[int, int | None],
        method: str | None = None,
        targets_are_raw: bool | None = None,
        speed: tuple[float | None, bool] = ...,
    ) -> None: ...
    def run(
        self,
        device: str,
        first: int,
        vectors: _Array,
        targets: _Array | None,
        speeds: _Doubles | None,
        results: _Bytes,
    ) -> None: ...
    def run_raw(self, device: str, inputs: Sequence[_Bytes], output: _Bytes) -> None: ...

class Findings: ...

class MatrixPlan:
    leading: list[int]
    item: list[int]
    is_double: bool
    may_refuse: bool
    is_plain: bool
    reads_one_half: bool
    def __init__(
        self, choices: object, shape: Sequence[int], names: _Names, is_single: bool
    ) -> None: ...
    def input_shapes(self) -> list[list[int]]: ...
    def symmetrize(self, items: _Array) -> None: ...
    def run_blindly(self, inputs: Sequence[_Array], outputs: Sequence[_Array]) -> None: ...
    def output_shapes(self) -> list[list[int]]: ...
    def check(self, first: int, items: _Array) -> bool: ...
    def run(
        self, inputs: Sequence[_Array], outputs: Sequence[_Array], findings: Findings | None
    ) -> bool: ...
    def run_strided(
        self, strides: Sequence[int], input: _Array, outputs: Sequence[_Array]
    ) -> bool | None: ...
    def run_whole(self, a: _Array) -> list[_Array] | None: ...
    def warnings(self, findings: Findings) -> list[str]: ...

def fit_fields(is_plane: bool, size: int) -> list[tuple[str, list[int], int]]: ...
def fit_moments(sources: _Array, targets: _Array) -> _Array: ...
def map_points(points: _Array, maps: _Array, out: _Array) -> None: ...

class PointsPlan:
    def __init__(
        self,
        lists: Sequence[_Array | None],
        chosen: tuple[_Array | None, _Array | None, int | None],
        scale: bool,
        precision: tuple[bool | None, bool],
        device: str,
    ) -> None: ...
    @property
    def leading(self) -> list[int]: ...
    @property
    def is_double(self) -> bool: ...
    def run(self, lists: Sequence[_Array | None], guides: _Array | None) -> _Array: ...

class Png:
    def __init__(
        self,
        format: str | None,
        rounding: tuple[str | None, int | None],
        image: str | None,
        range: Sequence[Sequence[float]] | None,
        step: Sequence[float],
        nodata: float | None,
        fill: float | None,
        scalar_first: bool,
    ) -> None: ...
    def write(
        self,
        path: str | PathLike[str],
        extension: str,
        shape: Sequence[int],
        names: _Names,
        piece: Callable[[int, int], _Doubles],
    ) -> tuple[str, list[str]]: ...
    def read(
        self,
        path: str | PathLike[str],
        start: Callable[[list[int], bool], None],
        take: Callable[[int, _Doubles], None],
    ) -> list[str]: ...
