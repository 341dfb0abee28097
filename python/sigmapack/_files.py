"""Paths and file objects, as the plain files that the native half reads and writes."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO

File = str | PathLike[str] | BinaryIO


def extension(file: File) -> str:
    """In lower case. A file object may have none."""
    name = file if isinstance(file, str | PathLike) else str(getattr(file, "name", ""))
    return Path(name).suffix[1:].lower()


@contextmanager
def readable(source: File) -> Iterator[Path]:
    """A file that can be read twice."""
    if isinstance(source, str | PathLike):
        with _naming(source):
            if os.path.isfile(source):
                yield Path(source)
                return
            with open(source, "rb") as stream, readable(stream) as copy:
                yield copy
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input").write_bytes(source.read())
        yield Path(folder, "input")


@contextmanager
def replacing(target: File) -> Iterator[Path]:
    """A scratch file, which takes the target's place if all goes well. A stream gets its bytes."""
    if not isinstance(target, str | PathLike):
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "output")
            with Path(folder, "output").open("rb") as scratch:
                shutil.copyfileobj(scratch, target)
        return
    with _naming(target):
        if os.path.exists(target) and not os.path.isfile(target):
            with open(target, "ab") as stream, replacing(stream) as copy:
                yield copy
            return
        path = Path(target).resolve()
        if extension(target) not in ("png", "webp"):
            raise ValueError(
                f"cannot write {os.fspath(target)}: its name must end in .png or .webp"
            )
        # A rename would not ask.
        if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "it is read-only")
        with tempfile.TemporaryDirectory(prefix=".sigmapack-", dir=path.parent) as folder:
            yield Path(folder, "output")
            if path.exists():
                shutil.copymode(path, Path(folder, "output"))
            Path(folder, "output").replace(path)


@contextmanager
def _naming(path: str | PathLike[str]) -> Iterator[None]:
    """The system's errors name the caller's path, and not a scratch file."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, os.strerror(error.errno), os.fspath(path)) from None
