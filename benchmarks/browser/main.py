"""main.py [start] [emulator]: the page in headless Chromium, beside the desktop program. It needs a display."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests/web"))
from browser import GRIDLENS, INDEX, Page

STARTS, RUNS = 7, 5
WORKLOADS = {
    "scale": ["in=1920x1080"],
    "blur": ["in=1920x1080"],
    "mandelbrot": ["out=1920x1080"],
    "transpose_tiled": ["in=1920x1080"],
    "matmul_tiled": ["a=256x256", "b=256x256"],
}

# The page marks the frame that it has issued. Reading a pixel waits until that is drawn, as the desktop's glFinish does.
TIME_FIRST_PICTURE = """performance.mark = () => {
    const gl = document.getElementById('canvas').getContext('webgl2');
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    window.firstPictureMs = performance.now();
}"""


@contextmanager
def new_browser() -> Iterator[Page]:
    """With a new profile, so with no compiled code or shaders in its caches."""
    with tempfile.TemporaryDirectory() as downloads:
        page = Page(Path(downloads))
        try:
            time.sleep(2)  # Its own start is over.
            yield page
        finally:
            page.driver.quit()


def first_picture_ms(page: Page) -> float:
    page.driver.get("about:blank")
    page.driver.get(INDEX.as_uri())
    time.sleep(2)  # Asking would take the processor from it.
    return float(page.until(lambda: page.script("return window.firstPictureMs")))


def compare_starts() -> None:
    command = [str(GRIDLENS.with_name("window_benchmark")), "start"]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    desktop = {caches: float(ms) for caches, ms in re.findall(r"gridlens, (\w+) caches +(\d+)", table)}
    browser: dict[str, list[float]] = {"empty": [], "warm": []}
    for _ in range(STARTS):
        with new_browser() as page:
            page.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": TIME_FIRST_PICTURE})
            for times in browser.values():
                times.append(first_picture_ms(page))
    print(f"{f'ms to the first picture, least of {STARTS}':<40}{'browser':>9}{'desktop':>9}{'ratio':>7}")
    for caches, times in browser.items():
        print(f"{caches + ' caches':<40}{min(times):9.0f}{desktop[caches]:9.0f}{min(times) / desktop[caches]:7.2f}")


def native_ms(*words: str, simd: str = "on") -> float:
    """On one core."""
    command = ["taskset", "-c", str(min(os.sched_getaffinity(0))), str(GRIDLENS), "run", *words, "--device", "h200"]
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, env=os.environ | {"GRIDLENS_SIMD": simd}, check=True)
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def worker_ms(page: Page, link: str) -> tuple[float, float]:
    """The launch, and the launch with its checks. Each seed makes a launch of its own."""
    times = []
    for seed in range(RUNS):
        page.script("performance.clearMeasures(); location.hash = arguments[0]", f"{link}&device=h200&seed={seed}")
        errands = page.driver.execute_async_script(
            """const done = arguments[0];
            new PerformanceObserver(() => {
                const all = performance.getEntriesByName('errand');
                if (all.length === 2) done(all.map(errand => errand.duration));
            }).observe({type: 'measure', buffered: true});"""
        )
        times.append((errands[0], sum(errands)))
    launch, checked = zip(*times, strict=True)
    return median(launch), median(checked)


def compare_emulators() -> None:
    print(
        f"{f'ms on one core, median of {RUNS}':<30}{'browser':>9}{'native':>9}{'ratio':>7}  with all checks, and no AVX2"
    )
    process_ms = native_ms("scale", "--arg", "in=1x1", "--no-check")  # A worker has already started.
    with new_browser() as page:
        page.load()
        page.resize(200, 150)  # Drawing with no GPU would take the cores.
        for example, arguments in WORKLOADS.items():
            words = [example, *(word for argument in arguments for word in ("--arg", argument))]
            native = native_ms(*words, "--no-check") - process_ms, native_ms(*words) - process_ms
            browser = worker_ms(page, "&arg=".join([f"open={example}", *arguments]))
            cells = [f"{there:9.0f}{here:9.0f}{there / here:7.2f}" for there, here in zip(browser, native, strict=True)]
            narrow = native_ms(*words, "--no-check", simd="off") - process_ms
            print(f"{example:<30}{''.join(cells)}{narrow:9.0f}{browser[0] / narrow:7.2f}", flush=True)


if __name__ == "__main__":
    parts = {"start": compare_starts, "emulator": compare_emulators}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    for part in sys.argv[1:] or parts:
        parts[part]()
