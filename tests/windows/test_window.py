"""The window, started as a double click starts it."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pytest
from PIL import Image, ImageGrab

from .machines import MOCKS, PATIENCE_S, ROOT, Machine, Windows


def double_click(windows: Windows, *words: str) -> list[str]:
    return windows.command(
        MOCKS / "double_click.exe", subprocess.list2cmdline([windows.spelled(windows.program), *words])
    )


class Window:
    def __init__(self, windows: Windows, *words: str) -> None:
        self._display = windows.variables["DISPLAY"]
        self._process = subprocess.Popen(
            double_click(windows, *words),
            env=windows.variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        assert self._process.stdout
        kind, *numbers = self._process.stdout.readline().split()
        assert kind == "window", numbers
        self.x, self.y, self.width, self.height, self.has_console = map(int, numbers)

    def pixels(self) -> list[bytes]:
        """The window's inside, brought to a size that does not depend on the screen's density."""
        area = self.x, self.y, self.x + self.width, self.y + self.height
        data = ImageGrab.grab(area, xdisplay=self._display).resize((160, 100), Image.Resampling.BOX).tobytes()
        return [data[at : at + 3] for at in range(0, len(data), 3)]

    def settled(self, wanted: Callable[[list[bytes]], bool]) -> list[bytes]:
        deadline, before = time.monotonic() + PATIENCE_S / 2, None
        while not (wanted(now := self.pixels()) and now == before):
            assert time.monotonic() < deadline, "the window did not come to show that"
            before = now
            time.sleep(0.5)
        return now

    def close(self) -> str:
        """Returns its title."""
        output, _ = self._process.communicate(timeout=PATIENCE_S)
        assert self._process.returncode == 0
        return output.removeprefix("title ").strip()


def shows_blocks(pixels: list[bytes]) -> bool:
    """The window's own colours are nearly grey."""
    return sum(max(pixel) - min(pixel) > 50 for pixel in pixels) > 0.04 * len(pixels)


@pytest.fixture
def settings(windows: Windows) -> Path:
    folder = windows.profile / "AppData/Roaming/gridlens"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder / "settings.json"


def test_it_looks_the_same_at_twice_the_density(windows: Windows, settings: Path) -> None:
    pictures, sizes = [], []
    settings.write_text(json.dumps({"format": 1, "width": 1200, "height": 720}))
    for dpi in (96, 192):
        assert windows.gridlens("--version").status == 0
        with windows.setting(r"HKCU\Control Panel\Desktop", "LogPixels", dpi):
            window = Window(windows, "scale")
            pictures.append(window.settled(shows_blocks))
            window.close()
        assert not window.has_console
        saved = json.loads(settings.read_text())
        sizes.append((window.width, window.height))
        assert (saved["width"], saved["height"]) == (1200, 720)
    assert sizes[1] == (2 * sizes[0][0], 2 * sizes[0][1])
    alike = [max(abs(a - b) for a, b in zip(*pair, strict=True)) < 40 for pair in zip(*pictures, strict=True)]
    assert sum(alike) > 0.9 * len(alike)


def test_a_dropped_file_opens_and_is_remembered(windows: Windows, settings: Path, folder: Path) -> None:
    capture = Path(shutil.copy(ROOT / "assets/recordings/h200-scale.gridlens", folder / "запись 1.gridlens"))
    window = Window(windows, windows.spelled(capture))
    window.settled(shows_blocks)
    assert "запись 1.gridlens" in window.close()
    assert json.loads(settings.read_text())["recent"] == [windows.spelled(capture)]


def test_without_opengl_a_message_box_says_so(windows: Windows) -> None:
    old = windows.with_variables(MESA_GL_VERSION_OVERRIDE="2.1")
    seen = Machine(Path(), old.variables).execute(*double_click(old))
    assert seen.status == 2
    assert seen.output.startswith("message gridlens: cannot open a window with OpenGL 3.3")
    assert "install the graphics driver" in seen.output
