"""Each kind of source as a file for the program."""

import inspect
import json
import os
import re
from dataclasses import dataclass
from typing import Any

from ._command import Error, Scratch
from ._compiled import Compiled, plain

FORALL_THREADS = 256


@dataclass
class Target:
    kernel: str | None
    engine: str | None
    device: str | None
    options: list[str]  # For the compiler.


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


def stage_numba(source: Any, args: dict[Any, object], target: Target, place: Scratch) -> Staged:
    """The source may have its launch, by [grid, block] or by forall."""
    from ._numba import compile_numba

    kernel = getattr(source, "dispatcher", source)
    compiled, args = compile_numba(kernel, args, architecture_for(target, place))
    grid, block = getattr(source, "griddim", None), getattr(source, "blockdim", None)
    if hasattr(source, "ntasks"):
        block = source.thread_per_block or FORALL_THREADS
        grid = -(-source.ntasks // block)
    name = plain(kernel.py_func.__name__)
    return Staged(write_compiled(compiled, place), args, name, grid, block, getattr(source, "sharedmem", 0))


def stage_jit(source: Any, args: dict[Any, object], target: Target, place: Scratch) -> Staged:
    """With its [grid, block], such a kernel is a closure."""
    from ._cupy import compile_jit

    held = inspect.getclosurevars(source).nonlocals if inspect.isfunction(source) else {"self": source}
    compiled, args = compile_jit(held["self"], args, architecture_for(target, place))
    name = held["self"]._func.__name__
    return Staged(write_compiled(compiled, place), args, name, held.get("grid"), held.get("block"), 0)


def stage(source: Any, args: dict[Any, object], target: Target, place: Scratch) -> Staged:
    if isinstance(source, str | os.PathLike):
        return Staged([*stage_file(source, place), *target.options], args)
    library = (source if inspect.isfunction(source) else type(source)).__module__.split(".")[0]
    if library == "cupy" and hasattr(source, "code"):
        from ._cupy import compile_raw

        kernel = target.kernel or getattr(source, "name", None)
        compiled = compile_raw(source, kernel, target.options, architecture_for(target, place))
        return Staged(write_compiled(compiled, place), args, kernel, shared=0, passes_bits=True)
    if library not in ("numba", "numba_cuda", "cupyx"):
        raise Error(
            f"the source is a {type(source).__name__}; give CUDA text, a path, an example's name, a function under "
            "@numba.cuda.jit or @cupyx.jit.rawkernel, or a cupy.RawKernel"
        )
    if target.options:
        raise Error("defines and include are for CUDA C++, and this kernel is written in Python")
    return (stage_jit if library == "cupyx" else stage_numba)(source, args, target, place)
