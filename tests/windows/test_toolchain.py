"""Own kernels, through the tools of toolkit.py."""

import subprocess
import time
from pathlib import Path

from .machines import PATIENCE_S, Machine, Windows
from .toolkit import COMPILER, Toolkit

KERNEL = """\ufeff#include "local.h"
#include <library.h>
// Größe: 日本
__global__ void fill(int* out) {
    out[threadIdx.x] = LOCAL + \\
        LIBRARY + GIVEN;
    if (threadIdx.x == 0) printf("%d\\n", out[0]);
}
"""
LAUNCH = "--json", "--grid", "1", "--block", "32", "--arg", "out=32", "-D", "GIVEN=(3 % 2 & 1)"


def write_project(folder: Path, name: str) -> tuple[Path, Path]:
    """A source with Windows's line ends, and its folder of headers. It prints 111."""
    files = {
        f"src/{name}": KERNEL,
        "src/local.h": '#pragma once\n#include "../common/value.h"\n',
        "common/value.h": "#define LOCAL 100\n",
        "more headers/library.h": "#include <cstdio>\n#define LIBRARY 10\n",
    }
    for file, text in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text, newline="\r\n")
    return folder / "src" / name, folder / "more headers"


def check_project(toolkit: Toolkit, linux: Machine, folder: Path, name: str) -> None:
    source, headers = write_project(folder, name)
    command = "run", source, "-I", headers, *LAUNCH
    report = toolkit.windows.gridlens(*command).report
    assert report["printf"] == "111\n"
    assert report == linux.gridlens(*command).report
    assert toolkit.calls_of("ptxas")
    assert not any(call.console_shown for call in toolkit.calls)

    assert toolkit.windows.gridlens(*command).report == report
    assert len(toolkit.calls_of("nvcc")) == 2, "the second run should come from the cache"
    (folder / "common/value.h").write_text("#define LOCAL 200\n")
    assert toolkit.windows.gridlens(*command).report["printf"] == "211\n"
    assert not any(toolkit.windows.located(call.temporary_folder).exists() for call in toolkit.calls_of("nvcc"))


def test_a_kernel_in_a_plain_folder_is_compiled_in_place(toolkit: Toolkit, linux: Machine) -> None:
    check_project(toolkit, linux, toolkit.windows.prefix / "drive_c/My Kernels (2)", "fill.cu")
    assert "-IC:/My Kernels (2)/src" in toolkit.calls_of("nvcc")[0].arguments


def test_no_odd_name_reaches_nvcc(toolkit: Toolkit, linux: Machine, folder: Path) -> None:
    windows, temporary = toolkit.windows, folder / "temporär"
    temporary.mkdir()
    # The Linux tools know Wine's short names only as links.
    short = windows.located(windows.execute("winepath", "--short", temporary).output.strip())
    for _ in range(3):
        temporary.with_name(short.name).symlink_to(temporary)
        temporary, short = temporary.parent, short.parent
    with windows.setting(r"HKCU\Environment", "TMP", windows.spelled(folder / "temporär")):
        check_project(toolkit, linux, folder, "ядро 1.cu")
    assert "~" in toolkit.calls_of("nvcc")[0].temporary_folder


def test_errors_name_the_users_files(toolkit: Toolkit, folder: Path) -> None:
    (folder / "broken.h").write_text("\nint value = missing;\n")
    (folder / "ядро.cu").write_text('#include "broken.h"\n\n__global__ void k() { absent(); }\n')
    refused = toolkit.windows.gridlens("run", folder / "ядро.cu")
    assert refused.status == 2
    assert f"\n{toolkit.windows.spelled(folder)}\\broken.h(2): error" in refused.errors
    assert "\nядро.cu(3): error" in refused.errors
    assert "\r" not in refused.errors


def test_long_has_four_bytes_in_printf(toolkit: Toolkit, folder: Path) -> None:
    # The Linux nvcc passes an int as the Windows one passes a long.
    (folder / "print.cu").write_text(
        '#include <cstdio>\n__global__ void k() { printf("%ld %lu %lld %zu %.2e %g %p", '
        "-1, 2, -3LL << 40, sizeof(int), 1e5, 0.0 / 0, (void*)0x1234); }"
    )
    report = toolkit.windows.gridlens("run", folder / "print.cu", "--json", "--grid", "1", "--block", "1").report
    assert report["printf"].replace("-nan", "nan") == f"-1 2 {-3 << 40} 4 1.00e+05 nan 0x1234"


def nvcc_line(windows: Windows) -> str:
    return next(line for line in windows.gridlens("doctor").output.splitlines() if line[5:].startswith("nvcc"))


def test_the_doctor_finds_nvcc_and_visual_studio_or_says_how_to_get_them(toolkit: Toolkit) -> None:
    windows = toolkit.windows
    assert nvcc_line(windows).startswith(f"yes  nvcc      {windows.spelled(toolkit.home)}\\bin\\nvcc.exe, CUDA 1")
    assert COMPILER in toolkit.calls_of("nvcc")[0].arguments
    assert "cannot work with this Visual Studio" in nvcc_line(windows.with_variables(NVCC_CCBIN=r"C:\newer\cl.exe"))
    toolkit.finder.unlink()
    on_path = windows.with_variables(CUDA_PATH="", WINEPATH=windows.spelled(toolkit.home / "bin"))
    assert "install Visual Studio" in nvcc_line(on_path)


def stops_growing(file: Path) -> bool:
    for _ in range(20):
        size = file.stat().st_size
        time.sleep(0.5)
        if file.stat().st_size == size:
            return True
    return False


def test_what_nvcc_leaves_running_is_ended_and_not_waited_for(toolkit: Toolkit) -> None:
    assert nvcc_line(toolkit.windows.with_variables(MOCK_TOOL_LINGERS="yes")).startswith("yes")
    assert stops_growing(toolkit.spool / "alive")


def test_the_tools_end_with_the_command(toolkit: Toolkit, folder: Path) -> None:
    (folder / "k.cu").write_text("__global__ void k() {}")
    toolkit.answering = False
    windows = toolkit.windows.with_variables(MOCK_TOOL_LINGERS="yes")
    command = windows.command(windows.program.with_suffix(".com"), "run", folder / "k.cu")
    with subprocess.Popen(command, env=windows.variables, stdin=subprocess.DEVNULL) as starter:
        deadline = time.monotonic() + PATIENCE_S
        while not any(toolkit.spool.glob("*.request")) and time.monotonic() < deadline:
            time.sleep(0.05)
        starter.kill()
    assert stops_growing(toolkit.spool / "alive")
