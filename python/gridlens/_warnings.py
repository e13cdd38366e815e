"""Where a run here would differ from the same call in Numba or CuPy."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy

from ._values import scalar_name


def described(given: Mapping[Any, object], report: Mapping[str, Any]) -> Iterator[tuple[Mapping[str, Any], Any]]:
    """Each of the report's arguments with what was given for it."""
    parameters = list(dict.fromkeys(argument["name"].split(".")[0] for argument in report["arguments"]))
    for argument in report["arguments"]:
        for key, value in given.items():
            if argument["name"] == (parameters[key] if isinstance(key, int) and key < len(parameters) else key):
                yield argument, value


def warn_of_aliases(given: Mapping[Any, object], report: Mapping[str, Any]) -> None:
    names = defaultdict(list)
    for argument, value in described(given, report):
        if hasattr(value, "shape") and argument["name"] in report["buffers"]:
            names[id(value)].append(argument["name"])
    for same in names.values():
        if len(same) > 1 and any(report["buffers"][name]["written"] for name in same):
            warnings.warn(
                f"{' and '.join(same)} are one array, but each got a copy of its own, so neither saw the other's writes",
                stacklevel=3,
            )


def warn_of_conversions(given: Mapping[Any, object], report: Mapping[str, Any]) -> None:
    """CuPy hands a RawKernel the bits as they are."""
    if missing := [
        argument["name"] for argument in report["arguments"] if argument["guessed"] and not argument["variable"]
    ]:
        warnings.warn(f"gridlens guessed {', '.join(missing)}, and CuPy would not", stacklevel=3)
    for argument, value in described(given, report):
        name = argument["name"]
        if name in report["buffers"] and isinstance(getattr(value, "dtype", None), numpy.dtype):
            own, wanted = scalar_name(value.dtype), report["buffers"][name]["type"]
            differs = own.replace("u", "i") != wanted.replace("u", "i")
        else:
            own = "a Python number"
            kind = argument["type"].removeprefix("const ")
            differs = type(value) in (int, float) and (kind == "float" or (kind == "double" and type(value) is int))
        if differs:
            warnings.warn(
                f"{name} is {own}, and the kernel takes {argument['type']}. gridlens converted it, but CuPy would not, "
                "and the kernel would read nonsense",
                stacklevel=3,
            )
