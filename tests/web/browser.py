"""Drives the page as a user does, in a real browser."""

import io
import os
import shutil
import time
from pathlib import Path

from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder

ROOT = Path(__file__).resolve().parents[2]
INDEX = ROOT / "build/web/index.html"
GRIDLENS = Path(os.environ.get("GRIDLENS_LINUX", ROOT / "build/gridlens"))


def start_chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "--headless",
        "--no-sandbox",
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(flag)
    options.add_experimental_option(
        "prefs",
        {"download.default_directory": str(downloads), "profile.default_content_setting_values.automatic_downloads": 1},
    )
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def start_firefox(downloads):
    """It draws WebGL only where there is a display."""
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("webgl.force-enabled", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


class Page:
    def __init__(self, downloads, browser="chromium"):
        self.downloads = downloads
        self.chromium = browser == "chromium"
        self.driver = start_chromium(downloads) if self.chromium else start_firefox(downloads)
        self.script = self.driver.execute_script
        self.origin = (0, 0)  # Of the frame that the viewer is in.
        self.resize(1280, 720)

    def resize(self, width, height, density=1):
        if not self.chromium:
            return self.driver.set_window_size(width, height + 90)
        metrics = {"width": width, "height": height, "deviceScaleFactor": density, "mobile": False}
        return self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def load(self, link="", address=None, settle=True):
        self.driver.get("about:blank")
        self.driver.get((address or INDEX.as_uri()) + (link and f"#{link}"))
        self.until(lambda: self.script("return !!window.gridlens"))
        return self.settle() if settle else None

    def follow(self, link):
        self.script("location.hash = arguments[0]", link)
        return self.settle()

    def state(self):
        return self.script("return gridlens.state()")

    def until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, self.script("return document.getElementById('message').textContent")
            time.sleep(0.03)
        return result

    def frames(self, count=4):
        self.driver.execute_async_script(
            "let [left, done] = arguments; const next = () => left-- ? requestAnimationFrame(next) : done(); next()",
            count,
        )

    def settle(self):
        """One answer can make the window ask again, so it takes some frames in which nothing went on."""
        while True:
            self.frames()
            if not (state := self.state())["busy"]:
                return state
            self.until(lambda: not self.state()["busy"])

    def at(self, name, x=0.5, y=0.5):
        """A point of a named place, in the page's own pixels."""
        left, top, right, bottom = self.until(lambda: self.state()["places"].get(name), 10)
        density = self.script("return devicePixelRatio")
        return round((left + x * (right - left)) / density), round((top + y * (bottom - top)) / density)

    def click(self, name, x=0.5, y=0.5, settle=True):
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*map(sum, zip(self.at(name, x, y), self.origin, strict=True)))
        actions.perform()
        self.frames(2)
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.click()
        actions.perform()
        return self.settle() if settle else self.frames()

    def menu(self, *path):
        return [self.click(f"menu {name}") for name in path][-1]

    def keys(self, *keys):
        for key in keys:
            webdriver.ActionChains(self.driver).send_keys(key).perform()
            self.frames(2)
        return self.settle()

    def drop(self, *files):
        if self.chromium:
            data = {"items": [], "files": [str(file) for file in files], "dragOperationsMask": 1}
            for kind in ("dragEnter", "dragOver", "drop"):
                self.driver.execute_cdp_cmd("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 300, "data": data})
        else:
            self.script(
                """const dataTransfer = new DataTransfer();
                for (const [name, bytes] of arguments[0]) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
                dispatchEvent(new DragEvent('drop', {dataTransfer}));""",
                [(file.name, list(file.read_bytes())) for file in files],
            )
        self.frames(12)
        return self.settle()

    def downloaded(self, name):
        file = self.downloads / name
        self.until(lambda: file.exists() and file.stat().st_size > 0)
        return file

    def screenshot(self):
        return Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")

    def errors(self):
        """What has reached the console since the last call, but for the software renderer's hints on speed."""
        entries = self.driver.get_log("browser") if self.chromium else []
        return [entry["message"] for entry in entries if "Performance" not in entry["message"]]
