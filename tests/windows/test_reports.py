"""Windows gives the results that Linux gives."""

import math
import random
import struct
from pathlib import Path

import pytest

from .machines import ROOT, Machine, Windows

EXAMPLES = sorted(path.stem for path in (ROOT / "kernels").glob("*.cu"))
MODES = ("rn", "rz", "rm", "rp")


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_has_the_same_report_and_status(windows: Windows, linux: Machine, example: str) -> None:
    there, here = (machine.gridlens("run", example, "--json") for machine in (windows, linux))
    assert there.report == here.report
    assert there == here


@pytest.mark.parametrize(
    "command", ["run bug_no_guard --engine emulator", "run h200-grey", "run h200-vector-add", "occupancy --block 96"]
)
def test_text_is_the_same_byte_for_byte(windows: Windows, linux: Machine, command: str) -> None:
    there, here = (machine.gridlens(*command.split()) for machine in (windows, linux))
    assert here.output
    assert there == here


def rounding_kernel(bits: int) -> tuple[str, int]:
    """PTX in which a thread takes three numbers through each operation in each mode, and the number of operations."""
    real, size = f"f{bits}", bits // 8
    operations = [f"{name}.{{0}}.{real} %x, %a, %b" for name in ("add", "sub", "mul", "div")]
    operations += [f"fma.{{0}}.{real} %x, %a, %b, %c", f"sqrt.{{0}}.{real} %x, %a", f"rcp.{{0}}.{real} %x, %a"]
    operations += [f"cvt.{{0}}i.{real}.{real} %x, %a", f"cvt.{{0}}.{real}.s64 %x, %whole"]
    narrower = "f16" if bits == 32 else "f32"
    operations += [f"cvt.{{0}}.{narrower}.{real} %narrow, %a; cvt.{real}.{narrower} %x, %narrow"]
    steps = [operation.format(mode) for operation in operations for mode in MODES]
    body = "\n".join(f"{step}; st.global.{real} [%out+{i * size}], %x;" for i, step in enumerate(steps))
    return (
        f""".version 8.0
.target sm_75
.address_size 64
.visible .entry rounding(.param .u64 numbers, .param .u64 results) {{
.reg .{real} %a, %b, %c, %x;
.reg .{narrower} %narrow;
.reg .b64 %in, %out, %whole;
.reg .b32 %thread;
ld.param.u64 %in, [numbers];
ld.param.u64 %out, [results];
mov.u32 %thread, %tid.x;
mad.wide.u32 %in, %thread, {3 * size}, %in;
mad.wide.u32 %out, %thread, {len(steps) * size}, %out;
ld.global.{real} %a, [%in];
ld.global.{real} %b, [%in+{size}];
ld.global.{real} %c, [%in+{2 * size}];
cvt.u64.u32 %whole, %thread;
mul.lo.s64 %whole, %whole, 0x9e3779b97f4a7c15;
{body}
ret;
}}
""",
        len(operations),
    )


@pytest.mark.parametrize("vectors", ["on", "off"])
@pytest.mark.parametrize("bits", [32, 64])
def test_every_rounding_mode_gives_the_same_bits(
    windows: Windows, linux: Machine, tmp_path: Path, bits: int, vectors: str
) -> None:
    threads = 1024
    text, operations = rounding_kernel(bits)
    (tmp_path / "rounding.ptx").write_text(text)
    dice = random.Random(bits)
    widest = 126 if bits == 32 else 1022
    numbers = [math.ldexp(dice.uniform(-1, 1), dice.randint(-span, span)) for span in (3, widest) for _ in range(1536)]
    (tmp_path / "numbers.csv").write_text("\n".join(map(repr, numbers)))

    count, results = threads * operations * len(MODES), []
    for machine in (windows, linux):
        done = machine.with_variables(GRIDLENS_SIMD=vectors).gridlens(
            *f"run rounding.ptx --grid 1 --block {threads} --arg 0=numbers.csv:f{bits}".split(),
            *f"--arg 1={count}:f{bits} --dump 1=results.npy".split(),
            folder=tmp_path,
        )
        assert done.status == 0, done
        words = struct.unpack(
            f"{count}{'I' if bits == 32 else 'Q'}", (tmp_path / "results.npy").read_bytes()[-count * bits // 8 :]
        )
        (tmp_path / "results.npy").unlink()
        results.append([words[start :: operations * len(MODES)] for start in range(operations * len(MODES))])
    for operation in range(operations):
        there, here = (result[operation * len(MODES) :][: len(MODES)] for result in results)
        assert len(set(here)) >= 3, f"the modes of operation {operation} do not differ"
        assert there == here, f"operation {operation}"
