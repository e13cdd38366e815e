"""What is in the zip, and how it behaves in a shell."""

import re
import struct
from pathlib import Path

from .machines import Machine, Windows

GUI, CONSOLE = 2, 3


def subsystem(program: Path) -> int:
    image = program.read_bytes()
    (header,) = struct.unpack_from("<I", image, 0x3C)
    return int(struct.unpack_from("<H", image, header + 92)[0])


def test_only_the_starter_asks_for_a_console(windows: Windows) -> None:
    assert subsystem(windows.program) == GUI
    assert subsystem(windows.program.with_suffix(".com")) == CONSOLE


def test_the_zip_has_the_manual_and_the_licences_and_nothing_of_the_build(windows: Windows) -> None:
    top = windows.program.parent
    assert {path.name for path in top.iterdir()} == {"gridlens.exe", "gridlens.com", "README.txt", "share"}
    assert (top / "share/doc/gridlens/docs/windows.md").is_file()
    assert not (top / "share/gridlens/nvcc-path").exists()
    licensed = {file.parent.name for file in top.glob("share/doc/gridlens/licences/*/*") if file.stat().st_size > 500}
    assert licensed >= {
        "cli11",
        "fmt",
        "giflib",
        "glad",
        "glfw3",
        "imgui",
        "libjpeg-turbo",
        "libpng1.6",
        "libzip",
        "zlib",
    }


def test_cmd_waits_for_a_command_and_gets_its_output_and_status(windows: Windows, linux: Machine, folder: Path) -> None:
    (folder / "grade.bat").write_text(
        '@gridlens run bug_no_guard --json --save "a b.gridlens" > report.json\n@echo %errorlevel%\n', newline="\r\n"
    )
    on_path = windows.with_variables(WINEPATH=windows.spelled(windows.program.parent))
    assert on_path.execute("cmd", "/c", "grade.bat", folder=folder).output.strip() == "1"
    assert (folder / "report.json").read_bytes().decode() == linux.gridlens("run", "bug_no_guard", "--json").output
    assert (folder / "a b.gridlens").is_file()


def test_the_starter_passes_everything_on(windows: Windows) -> None:
    words = "run", 'é "日本" \\'
    through_starter = windows.execute(windows.program.with_suffix(".com"), *words)
    assert through_starter == windows.gridlens(*words)
    assert through_starter.status == 2
    assert words[1] in through_starter.errors


def test_the_doctor_gives_advice_for_windows(windows: Windows) -> None:
    output = windows.gridlens("doctor").output
    lines = {
        name: (verdict, text) for verdict, name, text in re.findall(r"^(yes|no) +(\w+) +(.*)", output, re.MULTILINE)
    }
    assert {name for name, (verdict, _) in lines.items() if verdict == "no"} == {"GPU", "Interop", "nvcc", "Programs"}
    assert "nvcuda.dll" in lines["GPU"][1]
    assert "CUDA_PATH" in lines["nvcc"][1]
    assert "only on Linux" in lines["Programs"][1]
    assert lines["Settings"][1] == windows.spelled(windows.profile / "AppData/Roaming/gridlens")
    assert lines["Cache"][1] == windows.spelled(windows.profile / "AppData/Local/gridlens")
    assert not re.search(r"apt-get|XDG_|TMPDIR|DISPLAY|g\+\+", output)


def test_a_whole_program_is_refused_with_a_way_on(windows: Windows, folder: Path) -> None:
    (folder / "main.cu").write_text("int main() {}")
    refused = windows.gridlens("program", folder / "main.cu")
    assert refused.status == 2
    assert "whole programs run only on Linux" in refused.errors
