"""Each kind of source as a file for the program."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._command import Error, Scratch
from ._compiled import Compiled


@dataclass
class Target:
    kernel: str | None
    engine: str | None
    device: str | None


@dataclass
class Staged:
    words: list[str]
    args: dict[Any, object]
    kernel: str | None = None
    grid: object = None
    block: object = None
    shared: int | None = None
    passes_bits: bool = False


def stage_file(source: str | os.PathLike[str], place: Scratch, number: int = 0) -> list[str]:
    """Text has its quoted headers in the current folder."""
    if not isinstance(source, str) or not re.search(r"[\n{;]", source) or os.path.exists(source):
        name = os.fspath(source)
        return [os.path.abspath(name) if name.startswith("-") else name]
    if re.search(r"^\s*\.version\s+\d", source, re.MULTILINE):
        return [str(place.write("cell.ptx", source))]
    file = place.write(f"cell-{number + 1}.cu" if number else "cell.cu", source)
    return [str(file), *(["-I", os.getcwd()] if re.search(r'#\s*include\s*"', source) else [])]


def architecture_for(target: Target, place: Scratch) -> int:
    """The compute capability to compile for, as 90 for 9.0. The compilers of CUDA 13 start at 75."""
    words = [f"--{name}={value}" for name in ("engine", "device") if (value := getattr(target, name))]
    major, minor = json.loads(place.answer(["devices", "--chosen", *words]))["compute_capability"].split(".")
    return max(10 * int(major) + int(minor), 75)


def write_compiled(compiled: Compiled, place: Scratch) -> list[str]:
    place.write(f"{compiled.name}.ptx", compiled.ptx)
    place.write(f"{compiled.name}.debug.ptx", compiled.ptx_as_written)
    return [str(place.write(compiled.name, compiled.text))]


def stage(source: Any, args: dict[Any, object], target: Target, place: Scratch) -> Staged:
    if isinstance(source, str | Path | os.PathLike):
        return Staged(stage_file(source, place), args)
    library = type(source).__module__.split(".")[0]
    if library in ("numba", "numba_cuda"):
        from ._numba import compile_numba

        compiled, args = compile_numba(getattr(source, "dispatcher", source), args, architecture_for(target, place))
        grid, block, shared = (getattr(source, name, None) for name in ("griddim", "blockdim", "sharedmem"))
        return Staged(write_compiled(compiled, place), args, None, grid, block, shared or None)
    if library == "cupyx" and type(source).__name__ == "_JitRawKernel":
        from ._cupy import compile_jit

        compiled, args = compile_jit(source, args, architecture_for(target, place))
        return Staged(write_compiled(compiled, place), args)
    if library == "cupy" and hasattr(source, "code"):
        from ._cupy import compile_raw

        kernel = target.kernel or getattr(source, "name", None)
        compiled = compile_raw(source, kernel, architecture_for(target, place))
        return Staged(write_compiled(compiled, place), args, kernel, passes_bits=True)
    raise Error(
        f"the source is a {type(source).__name__}; give CUDA text, a path, an example's name, a function under "
        "@numba.cuda.jit or @cupyx.jit.rawkernel, or a cupy.RawKernel"
    )
