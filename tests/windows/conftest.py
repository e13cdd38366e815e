import os
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from .machines import BUILD, LINUX_PROGRAM, PATIENCE_S, Machine, Windows
from .toolkit import Toolkit

WORK = BUILD / "windows-tests"
COMMON = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}


@pytest.fixture(scope="session")
def display() -> Iterator[str]:
    subprocess.run([Path(__file__).with_name("packages")], check=True)
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "2560x1600x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.fixture(scope="session")
def windows(display: str) -> Iterator[Windows]:
    """A new Windows, with the zip unpacked in a folder that has spaces and letters of three scripts in its name."""
    shutil.rmtree(WORK, ignore_errors=True)
    (WORK / "home").mkdir(parents=True)
    variables = COMMON | {
        "DISPLAY": display,
        "HOME": str(WORK / "home"),
        "WINEPREFIX": str(WORK / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",  # Wine would offer to download the first two.
    }

    def quietly(*command: str) -> None:
        """Wine's services keep the streams of whoever starts them."""
        nowhere = subprocess.DEVNULL
        subprocess.run(command, env=variables, stdout=nowhere, stderr=nowhere, timeout=3 * PATIENCE_S, check=True)

    (WORK / "prefix").mkdir()
    quietly("wineserver", "--persistent")
    try:
        quietly("wine", "wineboot", "--init")
        quietly("wine", "winecfg", "/v", "win10")
        folder = WORK / "prefix/drive_c/Мои программы/größer 日本"
        with zipfile.ZipFile(max(BUILD.glob("gridlens-*-windows-x86_64.zip"), key=os.path.getmtime)) as archive:
            archive.extractall(folder)
        (program,) = folder.glob("*/gridlens.exe")
        yield Windows(program, variables)
    finally:
        quietly("wineserver", "--kill")


@pytest.fixture(scope="session")
def linux(tmp_path_factory: pytest.TempPathFactory) -> Machine:
    """With no GPU, as Wine has none."""
    return Machine(LINUX_PROGRAM, COMMON | {"HOME": str(tmp_path_factory.mktemp("home")), "CUDA_VISIBLE_DEVICES": ""})


@pytest.fixture
def folder(windows: Windows, request: pytest.FixtureRequest) -> Path:
    """An empty folder on C:, whose name neither a code page nor cmd.exe would leave alone."""
    made = windows.prefix / "drive_c" / "Übung 日本 & 100%" / f"{request.node.name}"
    made.mkdir(parents=True)
    return made


@pytest.fixture
def toolkit(windows: Windows, tmp_path: Path) -> Iterator[Toolkit]:
    with Toolkit(windows, tmp_path) as installed:
        yield installed
