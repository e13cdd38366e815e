import inspect
from types import SimpleNamespace

import gridlens
import numpy
import pytest
from gridlens._numba import without_a_gpu
from numba import cuda, float32, typeof

MATRIX = numpy.arange(24 * 40, dtype="f4").reshape(24, 40)


def line_of(kernel, words):
    lines, first = inspect.getsourcelines(kernel.py_func)
    return first + next(number for number, line in enumerate(lines) if words in line)


@cuda.jit(device=True)
def at(array, index):
    return array[index]


@cuda.jit
def turn(source, target, waits):
    tile = cuda.shared.array((8, 9), float32)
    x, y = cuda.grid(2)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    tile[ty, tx] = source[y, x]
    if waits:
        cuda.syncthreads()
    target[cuda.blockIdx.x * 8 + ty, cuda.blockIdx.y * 8 + tx] = tile[tx, ty]


@cuda.jit
def shift(values, out):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = at(values, i + 1)


@cuda.jit
def describe(array, out, pair, gain, turn=1j):
    for axis in range(array.ndim):
        out[axis] = array.shape[axis] * 1000 + array.strides[axis]
    out[-1] = array.size + pair[0] * pair[1] * gain + turn.imag


def test_a_kernel_runs_with_its_own_launch():
    capture = gridlens.run(turn[(5, 3), (8, 8)], args=(MATRIX, numpy.zeros((40, 24), "f4"), True))
    assert (capture.buffers["target"] == MATRIX.T).all()
    assert capture.ok and capture.report["launch"]["kernel"] == "turn"
    assert [argument["name"] for argument in capture.report["arguments"]] == ["source", "target", "waits"]
    assert capture.writers("target")[9, 2] == 64 + 1 * 8 + 2


def test_a_race_is_on_the_lines_of_the_python():
    args = {"source": MATRIX, "target": numpy.zeros((40, 24), "f4"), "waits": False}
    (race,) = [
        each for each in gridlens.run(turn, block=(8, 8), grid=(5, 3), args=args).findings if each["kind"] == "race"
    ]
    assert {access["line"] for access in race["accesses"]} == {line_of(turn, "= source"), line_of(turn, "= tile")}
    assert "tile[" in race["message"]


def test_an_overrun_is_on_the_line_of_its_device_function():
    capture = gridlens.run(shift, block=32, args=(numpy.arange(50), numpy.zeros(50, "i8")))
    finding = capture.findings[0]
    assert (finding["kind"], finding["line"], finding["buffer"]) == ("out-of-bounds", line_of(at, "return"), "values")
    assert capture.buffers["out"][:49].tolist() == list(range(1, 50))
    assert not at.overloads, "the user's own functions stay as they were"


@pytest.mark.parametrize(
    "array",
    [
        numpy.zeros((1, 7), "u1"),
        numpy.zeros((7, 1), "c16"),
        numpy.zeros((5, 6, 3), "f4"),
        numpy.zeros((2, 3, 1, 4, 5), "?"),
        numpy.zeros(3, numpy.dtype([("a", "i4"), ("b", "f8")], align=True)),
    ],
)
def test_a_kernel_sees_an_array_as_numpy_has_it(array):
    out = gridlens.run(describe[1, 1], args=(array, numpy.zeros(6), (2, 3), numpy.float32(0.5))).buffers["out"]
    assert out[: array.ndim].tolist() == [1000 * n + step for n, step in zip(array.shape, array.strides, strict=True)]
    assert out[-1] == array.size + 4


def test_atomics_dynamic_shared_memory_and_printing_work():
    bins = 8

    @cuda.jit
    def histogram(values, counts):
        own = cuda.shared.array(0, numpy.int32)
        if cuda.threadIdx.x < bins:
            own[cuda.threadIdx.x] = 0
        cuda.syncthreads()
        for i in range(cuda.grid(1), values.size, cuda.gridsize(1)):
            cuda.atomic.add(own, values[i] % bins, 1)
        cuda.syncthreads()
        if cuda.threadIdx.x < bins:
            cuda.atomic.add(counts, cuda.threadIdx.x, own[cuda.threadIdx.x])
        if cuda.grid(1) == 0:
            print("size", values.size)

    values = numpy.arange(1000) ** 2
    capture = gridlens.run(histogram[4, 64, 0, 32], args=(values, numpy.zeros(bins, "i4")))
    assert capture.buffers["counts"].tolist() == numpy.bincount(values % bins, minlength=bins).tolist()
    assert capture.ok and capture.output == "size 1000\n"


def test_a_launch_by_forall_and_one_without_its_shared_memory_are_as_stated():
    @cuda.jit
    def count(total):
        cuda.atomic.add(total, 0, 1)

    @cuda.jit
    def forgetful(out):
        own = cuda.shared.array(0, float32)
        own[cuda.threadIdx.x] = out[0]

    assert gridlens.run(count.forall(100, tpb=32), args=([0],)).buffers["total"][0] == 128
    assert gridlens.run(forgetful[1, 4], args=([0.0],)).findings[0]["kind"] == "out-of-bounds"


@cuda.jit
def halves(values, out):
    i = cuda.grid(1)
    values[i] = values[i] + values[i]
    cuda.cg.this_grid().sync()
    out[i] = values[values.size - 1 - i]


def test_what_numba_links_is_linked():
    values = numpy.arange(64, dtype="f2")
    capture = gridlens.run(halves[2, 32], args=(values, 0 * values))
    assert capture.ok and (capture.buffers["out"] == 2 * values[::-1]).all()


def test_numba_still_links_a_kernel_that_gridlens_has_run(monkeypatch):
    values = numpy.arange(64, dtype="f2")
    gridlens.run(halves[2, 32], args=(values, 0 * values))
    context = SimpleNamespace(device=SimpleNamespace(compute_capability=(9, 0)))
    monkeypatch.setattr("numba.cuda.cudadrv.devices.get_context", lambda *_: context)
    with without_a_gpu((9, 0)):
        kernel = cuda.dispatcher._Kernel(halves.py_func, (typeof(values),) * 2, lto=True)
        assert kernel._codelibrary.get_cubin().code.startswith(b"\x7fELF")


def test_an_exception_counts_where_numba_would_report_it():
    @cuda.jit(debug=True, opt=False)
    def positive(values):
        if values[cuda.threadIdx.x] <= 0:
            raise ValueError

    finding = gridlens.run(positive[1, 2], args=([1, 0],)).findings[0]
    assert (finding["kind"], finding["thread"]) == ("assert", [1, 0, 0])


@cuda.jit
def untyped(out):
    out[0] = out.colour


@pytest.mark.parametrize(
    ("kernel", "args", "words"),
    [
        (untyped, (MATRIX,), "colour"),
        (shift, (MATRIX,), "missing.*'out'"),
        (shift, ("76x62", MATRIX), "values is a str"),
        (at, (MATRIX, 1), "at is no kernel"),
    ],
)
def test_bad_input_names_its_cause(kernel, args, words):
    with pytest.raises(gridlens.Error, match=words):
        gridlens.run(kernel, args=args)
