"""Compiles CuPy's kernels to PTX, with NVRTC and the options that CuPy gives it."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy
from cupy._core import core
from cupy.cuda.compiler import CompileException, _NVRTCProgram
from cupyx.jit import _compile, _cuda_typerules, _cuda_types

from ._command import Error
from ._compiled import Compiled, Function, Parameters, bound, file_name, name_files, plain, text_of
from ._string_lines import with_python_lines

ARRAY_HEAD = ("offset", "count_at")
NOT_FOR_NVRTC = re.compile(r"-G|-lineinfo|-O\d|--?(gpu-)?arch.*")
JIT_HEADERS = ("complex.cuh", "carray.cuh", "atomics.cuh", "math_constants.h")


def with_own_options(options: Sequence[str]) -> tuple[str, ...]:
    """With CuPy's standard of C++, its headers and the toolkit's."""
    whole = core.assemble_cupy_compiler_options(tuple(each for each in options if not NOT_FOR_NVRTC.fullmatch(each)))
    if hasattr(core, "add_cupy_include_dirs"):  # Before 14.3 they are there already.
        whole = core.add_cupy_include_dirs(core.add_runtime_include_dirs(whole))
    return tuple(whole)


def both_forms(code: str, options: Sequence[str], instances: Sequence[str], architecture: int) -> list[str]:
    """Optimised, and as written."""
    common = (
        *with_own_options(options),
        *("-ftz=true", "--device-as-default-execution-space", f"-arch=compute_{architecture}"),
    )
    try:
        return [
            _NVRTCProgram(code, name_expressions=instances).compile((*common, form))[0].decode().rstrip("\0")
            for form in ("-lineinfo", "-G")
        ]
    except (CompileException, RuntimeError) as error:  # The second is for an NVRTC that is missing.
        raise Error(f"CuPy cannot compile the kernel:\n{error}") from error


def compile_raw(source: Any, kernel: str | None, options: Sequence[str], architecture: int) -> Compiled:
    if not source.code:
        raise Error("this kernel was loaded from a file that is compiled already; give its source")
    name = f"{plain(kernel or 'module')}.py"
    text, code = with_python_lines(source.code, name)
    instances = [kernel] if kernel and "<" in kernel else list(getattr(source, "name_expressions", None) or ())
    texts = both_forms(code, (*source.options, *options), instances, architecture)
    return Compiled(name, text, *(name_files(ptx, name, {name: name}) for ptx in texts))


@contextmanager
def marking_lines(names: dict[str, str]) -> Iterator[None]:
    """Has CuPy's translator say which line of Python each statement is from. `names` gets the files."""
    translate, whole, statement = _compile._transpile_func_obj, _compile._transpile_function, _compile._transpile_stmt
    functions: list[Function] = []

    def mark(node: ast.stmt) -> str:
        code = functions[-1].__code__
        name = names.setdefault(code.co_filename, file_name(functions[-1]))
        return f'#line {code.co_firstlineno - 1 + getattr(node, "lineno", 1)} "{name}"'

    def entering(function: Function, *rest: Any) -> Any:
        functions.append(function)
        mark(ast.Pass())
        try:
            return translate(function, *rest)
        finally:
            functions.pop()

    def marked_whole(node: ast.stmt, *rest: Any, **named: Any) -> Any:
        code, environment = whole(node, *rest, **named)
        return f"{mark(node)}\n{code}", environment

    def marked_statement(node: ast.stmt, *rest: Any) -> Any:
        return [mark(node), *statement(node, *rest)]

    with patch.multiple(
        _compile, _transpile_func_obj=entering, _transpile_function=marked_whole, _transpile_stmt=marked_statement
    ):
        yield


def compile_jit(kernel: Any, args: Mapping[Any, object], architecture: int) -> tuple[Compiled, dict[Any, object]]:
    """With the arguments by name."""
    function = kernel._func
    values = bound(function, args)
    parameters = Parameters()
    types = []
    names: dict[str, str] = {}
    try:
        for name, value in values.items():
            if isinstance(value, numpy.ndarray):
                types.append(_cuda_types.CArray(value.dtype, value.ndim, True, True))
                parameters.add_array(name, value.dtype, value.shape, ARRAY_HEAD)
            else:
                types.append(_cuda_typerules.get_ctype_from_scalar(kernel._mode, value))
                dtype = numpy.dtype("f4") if types[-1].dtype == "f2" else types[-1].dtype
                parameters.add_scalar(name, dtype, dtype.itemsize)
        with marking_lines(names):
            result = _compile.transpile(function, ['extern "C"', "__global__"], kernel._mode, types, _cuda_types.void)
    except Exception as error:  # CuPy raises Python's own kinds.
        raise Error(f"CuPy cannot compile {function.__name__}: {error}") from error
    own = file_name(function)
    headers = "".join(f"#include <cupy/{header}>\n" for header in JIT_HEADERS)
    texts = both_forms(headers + result.code, result.options, (), architecture)
    marked = [parameters.declare(name_files(ptx, own, {name: name for name in names.values()}), {}) for ptx in texts]
    return Compiled(own, text_of(function), *marked), values
