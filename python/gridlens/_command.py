"""Starts the program that is packed with this module."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path(__file__).with_name("program") / "bin/gridlens"
BAD_INPUT = 2


class Error(Exception):
    """Bad input, a compile error or an impossible launch. A kernel's own bugs are findings instead."""

    __module__ = "gridlens"

    def _render_traceback_(self) -> list[str]:
        return f"gridlens.Error: {self}".splitlines()


def environment() -> dict[str, str]:
    """The user's, with the nvcc of NVIDIA's wheels last on the path."""
    wheels = [str(nvcc.parent) for folder in sys.path for nvcc in Path(folder).glob("nvidia/cu*/bin/nvcc")]
    return os.environ | {"PATH": os.pathsep.join([*os.get_exec_path(), *wheels])}


@dataclass
class Ended:
    status: int
    output: str
    errors: str

    def error(self) -> Error:
        if self.status < 0:
            return Error(f"the run was ended by {signal.Signals(-self.status).name}; it may have run out of memory")
        return Error(re.sub(r"^gridlens: ", "", self.errors.strip(), flags=re.MULTILINE))


class Scratch:
    """A folder for what goes to the program and comes back."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def take(self, name: str) -> bytes | None:
        file = self.folder / name
        return file.read_bytes() if file.exists() else None

    def call(self, words: Sequence[str | Path]) -> Ended:
        """An interrupt ends the program too, which first gets a moment to end what it has started."""
        with subprocess.Popen(
            [PROGRAM, *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment() | {"TMPDIR": str(self.folder)},
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                output, errors = process.communicate()
            except BaseException:
                try:
                    process.send_signal(signal.SIGINT)
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.5)
                finally:
                    process.kill()
                    process.wait()
                raise
        return Ended(process.returncode, output, errors.replace(f"{self.folder}/", ""))

    def answer(self, words: Sequence[str | Path]) -> str:
        """What a command prints, whether or not it has found a bug."""
        ended = self.call(words)
        if not 0 <= ended.status < BAD_INPUT:
            raise ended.error()
        return ended.output


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="gridlens-", ignore_cleanup_errors=True) as folder:
        yield Scratch(Path(folder))
