from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERSION: str
USUAL_ORDERS: str
NOT_AFFINE: str
TURN_DEGREES: float

def narrow(
    format: str, rounding: str, values: NDArray[np.float64], narrowed: NDArray[np.float32]
) -> None: ...
def unpackable(format: str, values: NDArray[np.float32 | np.float64]) -> list[tuple[int, int]]: ...
def spoiled(
    size: int, real: NDArray[np.float64], raw: NDArray[np.int32]
) -> list[tuple[int, int]]: ...

class Kernel:
    @staticmethod
    def pack(format: str, rounding: str) -> Kernel: ...
    @staticmethod
    def unpack(format: str) -> Kernel: ...
    @staticmethod
    def normalize(size: int, bits: int, method: str, speed: int | None) -> Kernel: ...
    @staticmethod
    def length(size: int, bits: int) -> Kernel: ...
    def run(
        self,
        device: str,
        inputs: Sequence[NDArray[np.uint8]],
        outputs: Sequence[NDArray[np.uint8]],
    ) -> None: ...

class MatrixKernel:
    def __init__(
        self,
        name: str,
        item: Sequence[int],
        double: bool,
        signed: bool,
        rcond: float | None,
        packed: str | None,
    ) -> None: ...
    def reproducible(self) -> MatrixKernel: ...
    def output_shapes(self) -> list[list[int]]: ...
    def strided(self, strides: Sequence[int]) -> MatrixKernel | None: ...
    def run(
        self, device: str, inputs: Sequence[NDArray[Any]], outputs: Sequence[NDArray[Any]]
    ) -> bool: ...

class Png:
    def __init__(
        self,
        format: tuple[str, str] | None,
        image: str | None,
        range: Sequence[Sequence[float]] | None,
        step: Sequence[float],
        nodata: float | None,
    ) -> None: ...
    def write(
        self,
        path: str | PathLike[str],
        shape: Sequence[int],
        piece: Callable[[int, int], NDArray[np.float64]],
    ) -> tuple[str, tuple[int, int], str, tuple[int, int]]: ...
    def read(
        self,
        path: str | PathLike[str],
        start: Callable[[list[int], bool], None],
        take: Callable[[int, NDArray[np.float64]], None],
    ) -> list[str]: ...
