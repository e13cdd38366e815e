"""Compiles a Numba kernel to PTX, with no GPU."""

import linecache
import re
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import CellType, FunctionType, SimpleNamespace
from typing import Any
from unittest.mock import patch

import numba
import numpy
from llvmlite import ir
from numba import cuda
from numba.cuda.cudadrv import nvrtc
from numba.cuda.descriptor import cuda_target
from numba.np.numpy_support import as_dtype, from_dtype

from ._command import Error
from ._compiled import Compiled, Function, Parameters, bound, entry, file_name, name_files, plain, text_of
from ._values import scalar_type

ARRAY_HEAD = ("", "", "count_at", "item_at", "offset")
SHARED_SPACE = 3

# In place of the two functions of CUDA's device runtime that Numba's grid group calls.
GRID_WAIT = """
#include <cooperative_groups.h>
extern "C" __device__ unsigned long long gridlensCGGetIntrinsicHandle(int) { return 0; }
extern "C" __device__ int gridlensCGSynchronize(unsigned long long, unsigned) {
    cooperative_groups::this_grid().sync();
    return 0;
}
"""


def module_text(module: Any) -> str:
    code = getattr(module, "code", None) or getattr(module, "data", module)
    text = (code.decode("latin-1") if isinstance(code, bytes) else str(code)).rstrip("\0")
    if ".version" not in text[:1000]:
        raise Error(f"the kernel links {getattr(module, 'name', 'a file')}, which is neither CUDA C++ nor PTX")
    return text


@contextmanager
def without_a_gpu(capability: tuple[int, int]) -> Iterator[None]:
    """Numba asks the GPU for its version whenever it meets a device function, and the driver whenever it links C++."""
    device = SimpleNamespace(compute_capability=capability)
    with (
        patch("numba.cuda.dispatcher.get_current_device", lambda: device),
        patch.object(sys.modules.get("cuda.core._program", device), "driver_version", lambda: (99, 0, 0), create=True),
    ):
        yield


def with_own_helpers() -> AbstractContextManager[object]:
    """Numba keeps the helpers that it has compiled, whatever their options. Ours would not link into the user's kernel."""
    return patch.object(cuda_target.target_context, "cached_internal_func", {})


class Build:
    """One compile. It works on copies of the device functions, so the user's keep what Numba has made of them."""

    def __init__(self, kernel: Any, optimised: bool) -> None:
        self.kernel = kernel
        self.optimised = optimised
        self.copies: dict[int, Any] = {}
        self.functions: list[Function] = []
        self.shared: dict[str, dict[str, Any]] = {}  # By Numba's symbol.

    def copy_of(self, function: Function) -> FunctionType:
        self.functions.append(function)
        names = dict(function.__globals__)
        cells = tuple(CellType(self.with_lines(cell.cell_contents)) for cell in function.__closure__ or ())
        copy = FunctionType(function.__code__, names, function.__name__, function.__defaults__, cells)
        names.update({name: self.with_lines(names[name]) for name in function.__code__.co_names if name in names})
        return copy

    def with_lines(self, value: Any) -> Any:
        if type(value) is not type(self.kernel):
            return value
        if id(value) not in self.copies:
            self.copies[id(value)] = value  # For a recursion.
            fastmath = value.targetoptions.get("fastmath", False)
            jit = cuda.jit(device=True, lineinfo=True, opt=self.optimised, fastmath=fastmath)
            self.copies[id(value)] = jit(self.copy_of(value.py_func))
        return self.copies[id(value)]

    def name_on(self, line: int) -> str:
        texts = (linecache.getline(function.__code__.co_filename, line) for function in self.functions)
        found = (re.search(r"(\w+)\s*(:[^=]*)?=.*\barray\(", text) for text in texts)
        return next((match[1] for match in found if match), "shared")

    @contextmanager
    def noting_shared_arrays(self) -> Iterator[None]:
        """The PTX has only their sizes in bytes."""
        from numba.cuda import cudaimpl

        make = cudaimpl._generic_array

        def noting(context: Any, builder: Any, **array: Any) -> Any:
            if array["addrspace"] == SHARED_SPACE:
                line = dict(builder.debug_metadata.operands)["line"] if builder.debug_metadata else 0
                self.shared[array["symbol_name"]] = entry(self.name_on(line), as_dtype(array["dtype"]), array["shape"])
            return make(context, builder, **array)

        with patch.object(cudaimpl, "_generic_array", noting):
            yield

    def trapping_exceptions(self) -> AbstractContextManager[object]:
        """With debug=True Numba reports an assert or a raise; otherwise it only ends the thread."""
        if not self.kernel.targetoptions.get("debug"):
            return nullcontext()
        kind = (sys.modules.get("numba.cuda.core.callconv") or numba.core.callconv).MinimalCallConv
        leave = kind.return_user_exc

        def trapping(convention: Any, builder: Any, *rest: Any, **named: Any) -> Any:
            builder.asm(ir.FunctionType(ir.VoidType(), ()), "trap;", "", (), side_effect=True)
            return leave(convention, builder, *rest, **named)

        return patch.object(kind, "return_user_exc", trapping)

    def compile(self, types: tuple[Any, ...], architecture: int) -> str:
        capability = divmod(architecture, 10)
        options = {"lineinfo": True, "opt": self.optimised, "cc": capability, "device": False, "abi": "numba"}
        options |= {
            name: value for name in ("fastmath", "launch_bounds") if (value := self.kernel.targetoptions.get(name))
        }
        with (
            without_a_gpu(capability),
            with_own_helpers(),
            self.trapping_exceptions(),
            self.noting_shared_arrays(),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("default" if self.optimised else "ignore")
            function = self.copy_of(self.kernel.py_func)
            if hasattr(cuda, "compile_all"):
                texts = [module_text(each) for each in cuda.compile_all(function, types, output="ptx", **options)[0]]
            else:  # Older versions cannot say what they would link.
                texts = [str(cuda.compile_ptx(function, types, **options)[0])]
                if re.search(r"^\.extern \.func.* (cudaCG|__numba_wrapper)", texts[0], re.MULTILINE):
                    raise Error("grid groups and float16's functions need a newer Numba: pip install -U numba-cuda")
            if "cudaCGSynchronize" in texts[0]:
                texts[0] = texts[0].replace("cudaCG", "gridlensCG")
                texts.append(module_text(nvrtc.compile(GRID_WAIT, "grid.cu", capability)[0]))
        return "\f".join(texts)

    def in_users_names(self, ptx: str, parameters: Parameters) -> str:
        """Numba's symbols differ from one compile to the next."""
        function = self.kernel.py_func
        mangled = f"{len(plain(function.__name__))}{plain(function.__name__)}"
        for symbol in re.findall(r"\.entry\s+([\w$]+)", ptx):
            ptx = ptx.replace(symbol, f"_Z{mangled}v")
        ptx = re.sub(r"^\.common \.global .* _ZN08NumbaEnv\S*;$", "", ptx, flags=re.MULTILINE)
        shared = {}
        for number, (symbol, array) in enumerate(self.shared.items()):
            own = f"_ZZ{mangled}vE{len(plain(array['name']))}{plain(array['name'])}${number}"
            ptx = re.sub(rf"\b{symbol}\b", own, ptx)
            shared[own] = array
        names = {each.__code__.co_filename: file_name(each) for each in reversed(self.functions)}
        return parameters.declare(name_files(ptx, file_name(function), names), shared)


def types_of(kernel: Any, values: Mapping[str, Any]) -> tuple[Any, ...]:
    """Those that its decorator states, or else those of the values."""
    if kernel.signatures and not kernel._can_compile:
        return tuple(kernel.signatures[0])
    return tuple(
        numba.types.Array(from_dtype(value.dtype.newbyteorder("=")), value.ndim, "C")
        if isinstance(value, numpy.ndarray)
        else numba.typeof(value)
        for value in values.values()
    )


def add_parameter(parameters: Parameters, name: str, kind: Any, value: Any) -> None:
    if isinstance(kind, numba.types.Array):
        if numpy.ndim(value) != kind.ndim:
            raise Error(f"{name} has {numpy.ndim(value)} axes, and the kernel takes {kind}")
        parameters.add_array(name, as_dtype(kind.dtype), value.shape, ARRAY_HEAD)
    elif isinstance(kind, numba.types.BaseTuple):
        for number, part in enumerate(kind):
            add_parameter(parameters, f"{name}.{number}", part, value[number])
    else:
        parameters.add_scalar(name, as_dtype(kind), scalar_type(as_dtype(kind)).itemsize)


def compile_numba(kernel: Any, args: Mapping[Any, object], architecture: int) -> tuple[Compiled, dict[Any, object]]:
    """With the arguments by name."""
    if "simulator" in type(kernel).__module__:
        raise Error("Numba's simulator is on, and compiles nothing: unset NUMBA_ENABLE_CUDASIM. gridlens needs no GPU")
    if type(kernel).__name__ != "CUDADispatcher" or kernel.targetoptions.get("device"):
        raise Error(f"{getattr(kernel, '__name__', kernel)} is no kernel; put @cuda.jit on it, without device=True")
    function = kernel.py_func
    values = bound(function, args)
    parameters = Parameters()
    texts = []
    try:
        types = types_of(kernel, values)
        for (name, value), kind in zip(values.items(), types, strict=True):
            add_parameter(parameters, name, kind, value)
        for optimised in (True, False):
            build = Build(kernel, optimised)
            texts.append(build.in_users_names(build.compile(types, architecture), parameters))
    except Error:
        raise
    except Exception as error:  # Numba's own have no common base.
        raise Error(f"Numba cannot compile {function.__name__}: {error}") from error
    return Compiled(file_name(function), text_of(function), *texts), values
