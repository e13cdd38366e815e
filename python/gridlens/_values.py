"""Python's values as the command line's, and arrays back as they were given."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

from ._command import Error

Array = NDArray[Any]


def on_host(name: str, value: object) -> Any:
    """Any library's array, and a list, as a NumPy array; one with no axes as a scalar. The rest stays as it is."""
    held: Any = value
    if hasattr(held, "resolve_conj"):  # PyTorch
        held = held.detach().cpu().to_dense().resolve_conj().resolve_neg()
        if held.is_floating_point() and str(held.dtype) not in ("torch.float16", "torch.float64"):
            held = held.float()  # NumPy has no bfloat16.
    elif hasattr(held, "copy_to_host"):  # Numba
        held = held.copy_to_host()
    elif hasattr(held, "__cuda_array_interface__") and hasattr(held, "get"):  # CuPy
        held = held.get()
    if not (isinstance(held, list | range) or hasattr(held, "__array__") or hasattr(held, "__array_interface__")):
        return held
    try:
        array = numpy.asarray(held)
    except (ValueError, TypeError) as error:
        raise Error(f"{name} is no array of numbers: {error}") from error
    if array.dtype.kind not in "biufcV" or array.dtype.hasobject:
        raise Error(f"{name} holds {array.dtype}, and a kernel takes only numbers")
    if array.size == 0:
        raise Error(f"{name} is empty, with the shape {array.shape}; None gives a null pointer")
    return array[()] if array.ndim == 0 else array


def scalar_type(dtype: numpy.dtype[Any]) -> numpy.dtype[Any]:
    """What the program takes an item to be made of. A struct of mixed types is bytes."""
    if dtype.kind == "c":
        return numpy.dtype(f"f{dtype.itemsize // 2}")
    if dtype.kind not in "bV":
        return dtype.newbyteorder("=")
    fields = [field[0] for field in (dtype.fields or {}).values()]
    kinds = {scalar_type(field.base) for field in fields}
    is_plain = len(kinds) == 1 and sum(field.itemsize for field in fields) == dtype.itemsize
    return kinds.pop() if is_plain else numpy.dtype("u1")


def scalar_name(dtype: numpy.dtype[Any]) -> str:
    """As on the command line: f32, u8."""
    return f"{scalar_type(dtype).kind}{8 * scalar_type(dtype).itemsize}"


@dataclass(frozen=True)
class Form:
    """The shape and type that an array came in."""

    shape: tuple[int, ...]
    dtype: numpy.dtype[Any]

    def restore(self, array: Array) -> Array:
        """Numbers keep the kernel's own type; booleans, complex numbers and structs are put together again."""
        count = int(numpy.prod(self.shape))
        if self.dtype.kind in "bcV" and array.dtype == scalar_type(self.dtype):
            return array.reshape(-1).view(self.dtype).reshape(self.shape)
        return array.reshape(self.shape if array.size == count else (*self.shape, -1))


def is_picture(array: Array) -> bool:
    channels = (3, 4) if array.dtype == "u1" else (3,)
    return array.ndim == 3 and array.shape[2] in channels and min(array.shape[:2]) > 4 and array.dtype.kind in "iuf"


def number_text(name: str, value: object) -> str:
    if isinstance(value, bool | numpy.bool_):
        return str(bool(value)).lower()
    if isinstance(value, int | numpy.integer):
        return str(int(value))
    if isinstance(value, float | numpy.floating):
        return repr(float(value))
    if isinstance(value, complex | numpy.complexfloating):
        return number_text(name, (value.real, value.imag))
    if isinstance(value, numpy.void):
        return number_text(name, value.item())
    if isinstance(value, tuple):
        return ",".join(number_text(name, part) for part in value)
    raise Error(f"{name} is a {type(value).__name__}; give a number, an array, a path, or text as on the command line")


class Values:
    """Writes arrays into a folder, and remembers how they came."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.forms: dict[str, Form] = {}  # By file.

    def file_of(self, name: str, array: Array) -> str:
        array = numpy.ascontiguousarray(array, array.dtype.newbyteorder("="))
        file = self.folder / f"{name if name.isascii() and name.isidentifier() else 'array'}.npy"
        if file.exists():
            file = file.with_stem(f"{file.stem}-{len(self.forms)}")
        numpy.save(file, array.view(scalar_type(array.dtype)))
        self.forms[str(file)] = Form(array.shape, array.dtype)
        return str(file)

    def text_of(self, name: str, value: object) -> str:
        value = on_host(name, value)
        if isinstance(value, numpy.ndarray):
            return self.file_of(name, value) + (f":{'rgba'[: value.shape[2]]}" if is_picture(value) else "")
        if isinstance(value, str | os.PathLike):
            return str(os.fspath(value))
        return "null" if value is None else number_text(name, value)

    def arguments(self, values: Mapping[Any, object], prefix: str = "") -> list[str]:
        """A mapping within stands for a struct."""
        words = []
        for key, value in values.items():
            name = f"{prefix}{key}"
            if isinstance(value, Mapping):
                words += self.arguments(value, f"{name}.")
            else:
                words.append(f"--arg={name}={self.text_of(name, value)}")
        return words

    def references(self, values: Mapping[str, object]) -> list[str]:
        hosted = {name: on_host(name, value) for name, value in values.items()}
        return [
            f"--expect={name}={self.file_of(f'expected_{name}', value) if isinstance(value, numpy.ndarray) else value}"
            for name, value in hosted.items()
        ]

    def forms_in(self, report: Mapping[str, Any]) -> dict[str, Form]:
        """By the kernel's own names, since an argument may have been given by position."""
        return {
            argument["name"]: form
            for argument in report["arguments"]
            for file, form in self.forms.items()
            if argument["value"].startswith(file)
        }
