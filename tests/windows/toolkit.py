"""The CUDA Toolkit and Visual Studio for Wine.

mocks/tool.cpp hands each call to this file, which refuses what the Windows tools would not take, has the Linux tools do
the work, and gives their results the look of Windows: backslashes, \\r\\n, and cl.exe's messages.
"""

import re
import shutil
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from .machines import LINUX_PROGRAM, MOCKS, Windows

COMPILER = r"C:\Program Files\Microsoft Visual Studio\2022\Community\VC\Tools\MSVC\14.44.35207\bin\Hostx64\x64\cl.exe"
PLAIN_OPTION = re.compile(r"-ptx|-G|-lineinfo|-MMD|-x|cu|-arch=sm_\d+|-o|-MF|--pre-include|--keep|--keep-dir")
WINDOWS_PATH = re.compile(r"(-I)?([A-Za-z]:[\\/].*)")


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: list[str]
    temporary_folder: str
    console_shown: bool


class Toolkit:
    def __init__(self, windows: Windows, folder: Path) -> None:
        self.calls: list[Call] = []
        self.spool = folder / "spool"
        self.home = windows.prefix / "drive_c/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v13.0"
        self.finder = windows.prefix / "drive_c/Program Files (x86)/Microsoft Visual Studio/Installer/vswhere.exe"
        self.windows = windows.with_variables(
            CUDA_PATH=windows.spelled(self.home), MOCK_TOOL_FOLDER=windows.spelled(self.spool)
        )
        self.answering = True
        self._real = Path((LINUX_PROGRAM.parent / "share/gridlens/nvcc-path").read_text().strip()).parent
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self) -> Self:
        self.spool.mkdir()
        for tool in (self.home / "bin/nvcc.exe", self.home / "bin/ptxas.exe", self.finder):
            tool.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(MOCKS / "tool.exe", tool)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        shutil.rmtree(self.home)
        self.finder.unlink(missing_ok=True)

    def calls_of(self, tool: str) -> list[Call]:
        return [call for call in self.calls if call.tool == tool]

    def _serve(self) -> None:
        while not self._done.is_set():
            time.sleep(0.01)
            for request in self.spool.glob("*.request") if self.answering else ():
                shown, temporary, program, *arguments = request.read_text("latin-1").removesuffix("\n").split("\n")
                request.unlink()
                call = Call(self.windows.located(program).stem, arguments, temporary, shown != "0")
                self.calls.append(call)
                try:
                    status, output = {"nvcc": self._nvcc, "ptxas": self._ptxas, "vswhere": self._vswhere}[call.tool](
                        call
                    )
                except (ValueError, OSError) as error:
                    status, output = 1, f"{call.tool} fatal   : {error}\n"
                part = request.with_suffix(".writing")
                part.write_bytes(bytes([status]) + output.replace("\n", "\r\n").encode())
                part.rename(request.with_suffix(".reply"))

    def _vswhere(self, call: Call) -> tuple[int, str]:
        return 0, COMPILER + "\n" if call.arguments[-2:] == ["-find", r"VC\Tools\MSVC\*\bin\Hostx64\x64\cl.exe"] else ""

    def _ptxas(self, call: Call) -> tuple[int, str]:
        return self._run("ptxas", [self._for_linux(word) for word in call.arguments])

    def _nvcc(self, call: Call) -> tuple[int, str]:
        self._for_linux(call.temporary_folder)
        words, compiler, given = [], "", iter(call.arguments)
        for word in given:
            if word == "-ccbin":
                compiler = next(given)
            elif word == "-Xcompiler":
                if (option := next(given)) != "/utf-8":
                    raise ValueError(f"cl.exe has no option {option}")
            elif PLAIN_OPTION.fullmatch(word) or WINDOWS_PATH.fullmatch(word):
                words.append(self._for_linux(word))
            else:
                raise ValueError(f"Unknown option '{word}'")
        if not compiler:
            raise ValueError("Cannot find compiler 'cl.exe' in PATH")
        if compiler != COMPILER:
            return (
                2,
                "host_config.h(164): fatal error C1189: #error:  -- unsupported Microsoft Visual Studio version!\n",
            )

        status, output = self._run("nvcc", [f"-ccbin={self._real / 'x86_64-conda-linux-gnu-g++'}", *words])
        if status == 0:
            ptx = Path(words[words.index("-o") + 1])
            text = re.sub(r'(\t\.file\t\d+ ")(?:.*/)?', r"\1C:\\\\Temp\\\\", ptx.read_text())
            ptx.write_text(text, newline="\r\n")
        if status == 0 and "-MF" in words:
            rule = Path(words[words.index("-MF") + 1])
            rule.write_text(self._with_drives(rule.read_text()), newline="\r\n")
        output = re.sub(r":(\d+):\d+: fatal error:", r"(\1): fatal error C1083:", output)
        return status, self._with_drives(output).replace("/", "\\")

    def _for_linux(self, word: str) -> str:
        if not word.isascii() or set(word) & set('%&^!"?,') or word.endswith("\\"):
            raise ValueError(f"{word!a} would not get through cmd.exe and the code page")
        path = WINDOWS_PATH.fullmatch(word)
        return (path[1] or "") + str(self.windows.located(path[2])) if path else word

    def _with_drives(self, text: str) -> str:
        return re.sub(r"(?<!\S)/", "Z:/", text.replace(f"{self.windows.prefix}/drive_c", "C:"))

    def _run(self, tool: str, words: list[str]) -> tuple[int, str]:
        done = subprocess.run([self._real / tool, *words], capture_output=True, text=True, check=False)
        return done.returncode, done.stdout + done.stderr
