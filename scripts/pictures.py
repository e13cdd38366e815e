"""The manual's pictures. Those of the whole window are of the page, whose links and named controls reach any state."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import GRIDLENS, ROOT, Page
from selenium.webdriver.common.keys import Keys

IMAGES = ROOT / "docs/images"

# Options of `gridlens run`.
FIGURES = {
    "playback.gif": "h200-mandelbrot --view data,timeline --color-by sm --size 900x640",
    "waves.gif": "rgb_to_grey --device gtx1080 --sms 4 --view data,timeline --color-by sm --size 900x640",
    "clusters.png": "h200-clusters --view data,sms --select 'block 4,2' --size 1100x700",
    "fragments.png": "matmul_tensor --view fragments --select 'block 0 warp 0 lane 9' --size 1000x660",
    "grids.png": "children.gridlens --view grids --size 900x520",
    "streams.png": "h100-streams --view streams --size 1000x520",
    "ladder.png": "matmul_naive --arg a=768x768:random --no-check --view compare --size 1100x660",
}

# A link, after the name of a page where it is not the whole one; then what to click, by how its name begins,
# or after = what to type.
WINDOWS = {
    "data.png": ["open=scale&select=element+41,21"],
    "narrow-blocks.png": ["open=scale&block=8,16"],
    "on-the-chip.png": ["open=scale&block=8,16&view=data,sms&select=block+4,1"],
    "mistake.png": ["mirror.html#", "standing", "finding"],
    "compare.png": ["open=scale", "Pin to compare", "block x", "=32", "block y", "=4"],
    "gpu.png": ["open=h200-grey&color-by=sm&view=data,sms&select=sm+17"],
    "threads.png": ["open=scale&view=threads&select=block+4,3"],
    "cubes.png": ["open=volume&view=3d"],
    "sms.png": ["open=h200-mandelbrot&view=sms&at=10&select=sm+20"],
    "timeline.png": ["open=h200-mandelbrot&view=data,timeline&at=40"],
    "tail.png": ["open=h200-tail&view=timeline"],
    "occupancy.png": ["open=matmul_registers&view=occupancy"],
    "schedulers.png": ["open=mandelbrot&view=schedulers"],
    "speed.png": ["open=matmul_tiled&arg=a=256x256&arg=b=256x256&view=speed"],
    "parameters.png": ["open=scale", "Parameters", "Size and contents of in"],
    "findings.png": ["open=bug_no_guard", "standing", "finding out-of-bounds"],
    "source.png": ["open=bug_bank_conflict&view=traffic"],
    "block.png": ["open=matmul_tiled&view=block&select=block+1,1&phase=2&cell=a_tile[3][5]"],
    "race.png": ["open=bug_missing_barrier", "standing", "finding race"],
    "tree.png": ["open=reduction&view=tree&phase=4"],
    "variables.png": ["open=matmul_tiled&view=variables&select=block+1,1+thread+5,3&phase=2"],
    "warp.png": ["open=bug_bank_conflict&view=warp", "Conflict"],
    "program.png": ["open=h200-vector-add&view=data,program"],
    "exercise.png": ["exercise=cover-a-picture"],
    "presenting.png": ["lesson=13&step=3&present"],
}
HEIGHTS = {"parameters.png": 1100}


def gridlens(words: str) -> None:
    done = subprocess.run([GRIDLENS, *shlex.split(words)], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)


def first_listing(file: Path, after: str = "#") -> str:
    return file.read_text().partition(after)[2].partition("```cuda\n")[2].partition("```")[0]


def make_inputs() -> None:
    Path("mirror.cu").write_text(first_listing(ROOT / "docs/tutorial.md"))
    gridlens("run mirror.cu --engine emulator --html mirror.html")
    children = shlex.quote(str(ROOT / "tests/programs/children.cu"))
    gridlens(f"program {children} --engine emulator --keep 1 --save children.gridlens")
    solution = first_listing(next(ROOT.glob("assets/exercises/*-matmul-tiled.exercise")), "## Reference")
    attempts = json.loads((ROOT / "tests/exercises/attempts.json").read_text())["matmul-tiled"]["attempts"]
    _, *changes = next(attempt for attempt in attempts if attempt[0].startswith("wrong-result"))
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        solution = solution.replace(old, new)
    Path("s1187_hw3.cu").write_text(solution)
    gridlens("grade matmul-tiled s1187_hw3.cu --feedback pages")


def show(page: Page, height: int, start: str, *steps: str) -> None:
    file, _, link = start.rpartition("#")
    page.resize(1280, height)
    page.load(link, Path(file).resolve().as_uri() if file else None)
    for step in steps:
        if step.startswith("="):
            page.keys(step[1:], Keys.ENTER)
        else:
            page.click(min((name for name in page.state()["places"] if name.startswith(step)), key=len))
    if problem := page.settle().get("problem"):
        sys.exit(f"{start}: {problem}")


def main(names: list[str]) -> None:
    make_inputs()
    page = Page(Path.cwd())
    try:
        for name in names or [*FIGURES, *WINDOWS, "feedback.png"]:
            if name in FIGURES:
                gridlens(f"run {FIGURES[name]} --{Path(name).suffix[1:]} {shlex.quote(str(IMAGES / name))}")
                continue
            if name in WINDOWS:
                show(page, HEIGHTS.get(name, 720), *WINDOWS[name])
            else:
                page.resize(1100, 760)
                page.driver.get(next(Path("pages").glob("s1187*")).resolve().as_uri())
            page.screenshot().save(IMAGES / name, optimize=True)
    finally:
        page.driver.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(sys.argv[1:])
