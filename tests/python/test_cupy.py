from pathlib import Path

import cupy
import gridlens
import numpy
import pytest
from cupyx import jit

LINES = Path(__file__).read_text().splitlines()
VALUES = numpy.arange(100, dtype="f4")


def line_of(words):
    return next(number for number, line in enumerate(LINES, 1) if words in line)


shift = cupy.RawKernel(
    r"""
extern "C" __global__ void shift(const float* x, float* y, float gain, int n) {
    int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < n) y[i] = gain * x[i + STEP];
}
""",
    "shift",
    options=("-DSTEP=1",),
)


@jit.rawkernel(device=True)
def doubled(value):
    return 2 * value


@jit.rawkernel()
def mirror(source, target, waits):
    row = jit.shared_memory(cupy.float32, 64)
    x, y = jit.threadIdx.x, jit.blockIdx.x
    row[x] = doubled(source[y, x])
    if waits:
        jit.syncthreads()
    target[y, x] = row[63 - x]


def test_a_raw_kernel_has_its_findings_on_the_lines_of_the_python():
    capture = gridlens.run(shift, grid=(2,), block=(64,), args=(VALUES, 0 * VALUES, numpy.float32(2), 100))
    assert capture.buffers["y"][:99].tolist() == (2 * VALUES[1:]).tolist()
    assert (capture.findings[0]["kind"], capture.findings[0]["line"]) == ("out-of-bounds", line_of("i + STEP"))


def test_what_cupy_would_misread_is_warned_of():
    with pytest.warns(UserWarning) as caught:
        gridlens.run(shift, args=(VALUES.astype("f8"), 0 * VALUES, 2.0, 99))
    assert [str(each.message).split(",")[0] for each in caught] == ["x is f64", "gain is a Python number"]


def test_a_module_gives_an_instance_of_a_template():
    module = cupy.RawModule(code="template <typename T> __global__ void fill(T* out) { out[threadIdx.x] = sizeof(T); }")
    capture = gridlens.run(module, kernel="fill<short>", block=2, args={"out": numpy.zeros(2, "i2")})
    assert capture.buffers["out"].tolist() == [2, 2]


def test_a_raw_kernel_finds_the_headers_of_cupy_and_of_the_toolkit():
    code = """#include <cuda_fp16.h>
    #include <cupy/complex.cuh>
    extern "C" __global__ void norms(float* out) {
        out[threadIdx.x] = norm(complex<float>(threadIdx.x, __half2float(__float2half(2))));
    }"""
    capture = gridlens.run(cupy.RawKernel(code, "norms"), block=3, args=(numpy.zeros(3, "f4"),))
    assert capture.buffers["out"].tolist() == [4, 5, 8]


def test_a_kernel_written_in_python_runs_and_races_on_its_own_lines():
    source = numpy.arange(3 * 64, dtype="f4").reshape(3, 64)
    sound, racy = (gridlens.run(mirror, grid=3, block=64, args=(source, 0 * source, waits)) for waits in (True, False))
    assert sound.ok and (sound.buffers["target"] == 2 * source[:, ::-1]).all()
    race = next(finding for finding in racy.findings if finding["kind"] == "race")
    assert {access["line"] for access in race["accesses"]} == {line_of("row[x] ="), line_of("= row[63")}


HELPER = """
__device__ float beyond(const float* values, int index) {
    return values[index + 100];
}
"""


def test_lines_are_found_in_code_that_was_formatted_and_joined():
    size = 4
    code = f"""
    extern "C" __global__ void joined(const float* x, float* y) {{
        y[threadIdx.x + {size}] = beyond(x, FIRST);
    }}"""
    kernel = cupy.RawKernel(HELPER + code, "joined")
    capture = gridlens.run(kernel, grid=1, block=1, args=(VALUES, VALUES[:size]), defines={"FIRST": 0})
    assert {finding["line"] for finding in capture.findings} == {line_of("index + 100"), line_of("= beyond(x")}


def test_a_kernel_in_python_takes_its_launch_and_complex_numbers():
    @jit.rawkernel()
    def square(values):
        values[jit.threadIdx.x] *= values[jit.threadIdx.x]

    assert gridlens.run(square[1, 1], args=([2j, 2j],)).buffers["values"].tolist() == [-4, 2j]


def test_bad_input_names_its_cause():
    with pytest.raises(gridlens.Error, match="oops"):
        gridlens.run(cupy.RawKernel('extern "C" __global__ void f() { oops; }', "f"))
    with pytest.raises(gridlens.Error, match="ElementwiseKernel"):
        gridlens.run(cupy.ElementwiseKernel("T x", "T y", "y = x"))
