import json
import subprocess
import sys

import gridlens
import numpy
import pytest

SCALE = """
__global__ void scale(const float* in, float* out, int width, int height, float gain) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height - 1) out[y * width + x] = gain * in[y * width + x];
}
"""
COPY = """
template <typename T> __global__ void copy(const T* in, T* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i];
}
struct Mixed { int count; float weight; };
"""
PICTURE = numpy.arange(20 * 37, dtype="f4").reshape(20, 37)


def scaled(picture, **more):
    args = {"in": picture, "out": numpy.zeros((20, 37), "f4"), "width": 37, "height": 20, "gain": 2}
    return gridlens.run(SCALE, **{"block": (16, 8), "args": args} | more)


def copied(kind, array, n):
    return gridlens.run(COPY, kernel=f"copy<{kind}>", grid=1, block=256, args=(array, numpy.zeros_like(array), n))


def test_a_capture_has_results_writers_and_a_report():
    capture = scaled(PICTURE, device="t4")
    assert (capture.buffers["out"][:-1] == 2 * PICTURE[:-1]).all()
    assert (capture.buffers["in"] == PICTURE).all()
    y, x = numpy.indices(PICTURE.shape)
    threads = (y // 8 * 3 + x // 16) * 128 + y % 8 * 16 + x % 16
    assert (capture.writers("out") == numpy.where(y < 19, threads, -1)).all()
    assert (capture.writers("in") == -1).all()
    assert capture.report["launch"]["grid"] == [3, 3, 1]
    assert capture.sms.shape == (9 * 128,) and len(set(capture.sms)) == 9
    assert "T4 (modelled)" in repr(capture)


@pytest.mark.parametrize(
    "picture",
    [
        PICTURE.astype("f8"),
        PICTURE.astype(">i2"),
        numpy.asfortranarray(PICTURE),
        numpy.repeat(PICTURE, 2, axis=1)[:, ::2],
        PICTURE[::-1].copy()[::-1],
        numpy.ma.masked_array(PICTURE),
        PICTURE.tolist(),
    ],
)
def test_an_array_is_taken_as_it_comes(picture):
    assert (scaled(picture).buffers["out"][:-1] == 2 * PICTURE[:-1]).all()


def test_a_tensor_is_taken_as_it_comes():
    torch = pytest.importorskip("torch")
    for device in ["cpu"] + ["cuda"] * torch.cuda.is_available():
        tensor = torch.tensor(PICTURE % 64, device=device, requires_grad=True)
        for each in (tensor, tensor.bfloat16(), tensor.T.contiguous().T):
            assert (scaled(each).buffers["out"][:-1] == 2 * (PICTURE % 64)[:-1]).all()


@pytest.mark.parametrize(
    ("kind", "array", "elements"),
    [
        ("float", numpy.arange(7, dtype="f4").reshape(7, 1), (7, 1)),
        ("int", numpy.arange(120, dtype="i4").reshape(2, 3, 4, 5), (2, 3, 4, 5)),
        ("bool", numpy.arange(9) % 2 == 0, (9,)),
        ("long long", numpy.array([2**62 + 1, -5]), (2,)),
        ("float2", (numpy.arange(6) * (1 + 2j)).astype("c8").reshape(2, 3), (2, 3)),
        ("float3", numpy.arange(15, dtype="f4").reshape(5, 3), (5,)),
        ("uchar4", numpy.arange(120, dtype="u1").reshape(5, 6, 4), (5, 6)),
        ("Mixed", numpy.array([(1, 0.5), (2, 0.25)], [("count", "i4"), ("weight", "f4")]), (2,)),
    ],
)
def test_an_array_comes_back_in_its_shape(kind, array, elements):
    capture = copied(kind, array, int(numpy.prod(elements)))
    assert capture.buffers["out"].dtype == array.dtype
    assert capture.buffers["out"].tolist() == array.tolist()
    assert capture.writers("out").tolist() == numpy.arange(numpy.prod(elements)).reshape(elements).tolist()
    assert capture._repr_png_().startswith(b"\x89PNG")


def test_a_struct_takes_a_mapping():
    source = "struct M { int n; float* data; }; __global__ void fill(M m) { m.data[threadIdx.x] = m.n; }"
    capture = gridlens.run(source, block=2, args={"m": {"n": numpy.int8(7), "data": [0.0, 0.0]}})
    assert capture.buffers["m.data"].tolist() == [7, 7]


def test_a_source_is_a_path_or_an_example_and_has_its_headers(tmp_path):
    (tmp_path / "my café.cu").write_text(SCALE)
    (tmp_path / "value.h").write_text("#define VALUE (40 + MORE)")
    assert gridlens.run(tmp_path / "my café.cu").report["launch"]["kernel"] == "scale"
    assert gridlens.run("blur", args={"in": PICTURE}).buffers["out"].shape == PICTURE.shape
    text = '#include "value.h"\n#include <cstdio>\n__global__ void say() { printf("é %d", VALUE); }'
    assert gridlens.run(text, block=1, defines={"MORE": 2}).output == "é 42"


def test_bugs_are_findings():
    capture = gridlens.run("__global__ void wild(int* p) {\n p[-(1 << 30)] = 1;\n}", block=1, args={"p": [0]})
    assert not capture.ok
    assert (capture.findings[0]["kind"], capture.findings[0]["line"]) == ("out-of-bounds", 2)
    endless = gridlens.run("__global__ void spin(volatile int* p) { while (!*p); }", args=[[0]], time_limit=0.3)
    assert endless.findings[0]["kind"] == "timeout"
    assert scaled(PICTURE, expect={"out": PICTURE}).report["buffers"]["out"]["differing"] == 20 * 37 - 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"block": (64, 64)}, "1024"),
        ({"block": (16.5, 2)}, "whole numbers"),
        ({"args": {"picture": PICTURE}}, "no argument 'picture'"),
        ({"args": {"in": numpy.array(["a"])}}, "only numbers"),
        ({"args": {"in": [[1], [2, 3]]}}, "in is no array"),
        ({"args": {"in": numpy.zeros((0, 3))}}, "in is empty"),
        ({"args": {"in": object()}}, "in is a object"),
        ({"args": {"width": 2.5}}, "2.5"),
        ({"args": PICTURE}, "a dict by name"),
        ({"expect": [PICTURE]}, "expect is a list"),
        ({"options": "--seed 2 --save a.gridlens"}, "--save cannot"),
        ({"device": "voodoo"}, "voodoo"),
        ({"kernel": "other"}, "no kernel called other"),
    ],
)
def test_bad_input_names_its_cause(change, words):
    with pytest.raises(gridlens.Error, match=words):
        scaled(PICTURE, **change)


@pytest.mark.parametrize(
    ("source", "words"),
    [("__global__ void f() {\n oops;\n}", r"cell.cu.2.*oops"), ("absent.cu", "absent.cu"), (len, "give CUDA text")],
)
def test_a_bad_source_names_its_cause(source, words):
    with pytest.raises(gridlens.Error, match=words):
        gridlens.run(source)


def test_one_array_given_twice_is_warned_of():
    with pytest.warns(UserWarning, match="in and out are one array"):
        gridlens.run(SCALE, args={"in": PICTURE, "out": PICTURE})


def test_what_is_saved_opens_again(tmp_path):
    capture = scaled(PICTURE)
    capture.save("a.gridlens")
    again = gridlens.open(tmp_path / "a.gridlens")
    assert (again.writers("out") == capture.writers("out")).all()
    assert again.findings == capture.findings
    again.save("a.html")
    assert (tmp_path / "a.html").read_text().startswith("<!DOCTYPE html>")
    assert gridlens.run("h200-scale").report["placement"] == "measured"
    (tmp_path / "a.gridlens").write_text("no zip")
    for name in ("a.gridlens", "blur", "a.cu"):
        with pytest.raises(gridlens.Error, match=name):
            gridlens.open(name)


def test_a_program_prints_and_its_crash_is_its_own(capsys):
    source = """#include <cstdio>
    __global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x; }
    int main(int, char** words) {
        int* out;
        cudaMalloc(&out, 12);
        for (int n : {2, 3}) fill<<<1, n>>>(out);
        puts(words[1]);
        fflush(stdout);
        return *(volatile int*)nullptr;
    }"""
    program = gridlens.program(source, args=["--hello"])
    assert capsys.readouterr().out == program.output == "--hello\n"
    assert program.report["status"] == 139 and not program.ok
    assert [capture.writers("out").tolist() for capture in program.captures] == [[0, 1, -1], [0, 1, 2]]
    assert "0 launches" in gridlens.program("int main() {}")._repr_html_()
    with pytest.raises(gridlens.Error, match="oops"):
        gridlens.program("int main() { oops; }")


def test_the_command_is_there_too():
    done = subprocess.run([sys.executable, "-m", "gridlens", "run", "scale", "--json"], capture_output=True, check=True)
    assert json.loads(done.stdout)["threads"]["working"] == 4712
