"""Each kernel gives on the GPU engine what its own library gives."""

import cupy
import gridlens
import numpy
import pytest
from numba import cuda
from test_cupy import mirror, shift
from test_numba import MATRIX, halves, turn

pytestmark = pytest.mark.skipif(not cuda.is_available(), reason="there is no GPU")


def measured(kernel, **launch):
    capture = gridlens.run(kernel, engine="gpu", **launch)
    assert capture.report["placement"] == "measured" and capture.ok, capture
    return capture


def test_numba():
    source, target = cuda.to_device(MATRIX), cuda.to_device(numpy.zeros((40, 24), "f4"))
    capture = measured(turn[(5, 3), (8, 8)], args=(source, target, True))
    turn[(5, 3), (8, 8)](source, target, True)
    assert (capture.buffers["target"] == target.copy_to_host()).all()


def test_numba_with_a_wait_for_the_whole_grid():
    values = numpy.random.default_rng(1).random(100 * 128).astype("f2")
    args = cuda.to_device(values), cuda.to_device(0 * values)
    capture = measured(halves[100, 128], args=args)
    halves[100, 128](*args)
    assert (capture.buffers["out"] == args[1].copy_to_host()).all()


def test_cupy_in_cuda():
    args = (cupy.arange(100, dtype="f4"), cupy.zeros(99, "f4"), cupy.float32(0.3), 99)
    capture = measured(shift, grid=2, block=64, args=args)
    shift((2,), (64,), args)
    assert (capture.buffers["y"] == args[1].get()).all()


def test_cupy_in_python():
    args = (cupy.arange(3 * 64, dtype="f4").reshape(3, 64), cupy.zeros((3, 64), "f4"), True)
    capture = measured(mirror, grid=3, block=64, args=args)
    mirror[3, 64](*args)
    assert (capture.buffers["target"] == args[1].get()).all()
