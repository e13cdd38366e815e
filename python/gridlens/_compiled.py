"""What Numba's and CuPy's kernels share: their source, and the declarations that app/ptx/declarations.hpp reads."""

import inspect
import json
import linecache
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

from ._command import Error
from ._values import on_host, scalar_name, scalar_type

Function = Callable[..., Any]
WORD = 8


@dataclass
class Compiled:
    name: str
    text: str
    ptx: str
    ptx_as_written: str


def plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", name)


def file_name(function: Function) -> str:
    """A cell has no name, so it takes that of the function."""
    has_file = "__file__" in function.__globals__
    return f"{plain(Path(function.__code__.co_filename).stem if has_file else function.__name__)}.py"


def text_of(function: Function) -> str:
    """Its whole file or cell, so that lines keep their numbers."""
    return "".join(linecache.getlines(function.__code__.co_filename, function.__globals__))


def bound(function: Function, args: Mapping[Any, object]) -> dict[Any, Any]:
    """All of its arguments, by name and on the host. None can be guessed, since the code depends on their types."""
    signature = inspect.signature(function)
    in_order = [args[key] for key in sorted(key for key in args if isinstance(key, int))]
    try:
        call = signature.bind(*in_order, **{key: value for key, value in args.items() if isinstance(key, str)})
    except TypeError as error:
        raise Error(f"args does not fit {function.__name__}{signature}: {error}") from error
    call.apply_defaults()
    values = {name: on_host(name, value) for name, value in call.arguments.items()}
    for name, value in values.items():
        for part in value if isinstance(value, tuple) else [value]:
            if not isinstance(part, numpy.generic | int | float | complex) and not isinstance(value, numpy.ndarray):
                raise Error(f"{name} is a {type(value).__name__}; give an array, a number or a tuple of numbers")
    return values


def entry(name: str, dtype: numpy.dtype[Any], shape: Sequence[int] = ()) -> dict[str, Any]:
    axes = f"[{', '.join(':' * len(shape))}]" if shape else ""
    return {
        "name": name,
        "type": f"{dtype.name}{axes}",
        "scalar": scalar_name(dtype),
        "channels": dtype.itemsize // scalar_type(dtype).itemsize,
        "shape": list(shape),
    }


class Parameters:
    """Lays a kernel's parameters out, one after another."""

    def __init__(self) -> None:
        self.entries: list[dict[str, Any]] = []
        self.end = 0

    def take(self, size: int, alignment: int) -> int:
        start = -(-self.end // alignment) * alignment
        self.end = start + size
        return start

    def add_scalar(self, name: str, dtype: numpy.dtype[Any], alignment: int) -> None:
        self.entries.append(entry(name, dtype) | {"offset": self.take(dtype.itemsize, alignment)})

    def add_array(self, name: str, dtype: numpy.dtype[Any], shape: Sequence[int], head: Sequence[str]) -> None:
        """`head` names the doublewords before the sizes and strides of its axes."""
        start = self.take(WORD * (len(head) + 2 * len(shape)), WORD)
        places = {field: start + WORD * number for number, field in enumerate([*head, "shape_at"]) if field}
        self.entries.append(entry(name, dtype, shape) | places)

    def declare(self, ptx: str, shared: Mapping[str, object]) -> str:
        return f"// gridlens: {json.dumps({'parameters': self.entries, 'shared': shared})}\n{ptx}"


def name_files(ptx: str, source: str, names: Mapping[str, str]) -> str:
    """No folder stays in the PTX. The user's files beside the source are marked as headers, which keeps their lines."""

    def renamed(match: re.Match[str]) -> str:
        path = match[2]
        own = next((name for file, name in names.items() if path.endswith(file.removeprefix("./"))), None)
        return f'{match[1]}"{Path(path).name if own is None else own if own == source else f"./{own}"}"'

    return re.sub(r'^(\s*\.file\s+\d+\s+)"(.*?)"', renamed, ptx, flags=re.MULTILINE)
