"""The two machines that are compared: this one, and a Windows that Wine stands in for."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
MOCKS = BUILD / "cross/windows/mocks"
LINUX_PROGRAM = Path(os.environ.get("GRIDLENS_LINUX", BUILD / "gridlens"))
PATIENCE_S = 120

Word = str | Path


@dataclass(frozen=True)
class Result:
    status: int
    output: str
    errors: str

    @property
    def report(self) -> Any:
        assert self.status in (0, 1), self.errors
        return json.loads(self.output)


@dataclass(frozen=True)
class Machine:
    program: Path
    variables: Mapping[str, str] = field(default_factory=dict)

    def with_variables(self, **more: str) -> Self:
        return replace(self, variables={**self.variables, **more})

    def command(self, *words: Word) -> list[str]:
        return [str(word) for word in words]

    def execute(self, *words: Word, folder: Path | None = None) -> Result:
        """Runs any program. Its streams are read as they are, with no change to the ends of lines."""
        done = subprocess.run(
            self.command(*words),
            env=self.variables,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE_S,
            check=False,
        )
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    def gridlens(self, *words: Word, folder: Path | None = None) -> Result:
        return self.execute(self.program, *words, folder=folder)


class Windows(Machine):
    """A word that is a Path reaches a program as Windows spells it."""

    @property
    def prefix(self) -> Path:
        return Path(self.variables["WINEPREFIX"])

    @property
    def profile(self) -> Path:
        (user,) = (folder for folder in (self.prefix / "drive_c/users").iterdir() if folder.name != "Public")
        return user

    def spelled(self, path: Path) -> str:
        drive_c = self.prefix / "drive_c"
        name = f"C:/{path.relative_to(drive_c)}" if path.is_relative_to(drive_c) else f"Z:{path}"
        return name.replace("/", "\\")

    def located(self, name: str) -> Path:
        drive, rest = name[0].lower(), name[3:].replace("\\", "/")
        return {"c": self.prefix / "drive_c", "z": Path("/")}[drive] / rest

    def command(self, *words: Word) -> list[str]:
        return ["wine", *(self.spelled(word) if isinstance(word, Path) else word for word in words)]

    @contextmanager
    def setting(self, key: str, name: str, value: int | str) -> Iterator[None]:
        """Has a value in the registry for a while."""
        kind = "REG_DWORD" if isinstance(value, int) else "REG_SZ"
        assert self.execute("reg", "add", key, "/v", name, "/t", kind, "/d", str(value), "/f").status == 0
        try:
            yield
        finally:
            self.execute("reg", "delete", key, "/v", name, "/f")
