"""The window in a page: what a student does with it."""

import json
import shutil

import pytest
from browser import ROOT
from PIL import Image
from selenium.webdriver import Keys

DATA = ROOT / "tests/data/files"


def setting(state, key):
    return dict(state["link"]).get(key)


def test_a_student_changes_the_block_and_picks_a_pixel(page, address):
    page.load("open=scale", address)
    before = page.screenshot()
    page.click("block x")
    state = page.keys("8", Keys.ENTER)
    assert state["report"]["launch"]["block"] == [8, 16, 1]
    assert state["report"]["launch"]["grid"] == [10, 4, 1]

    state = page.follow("open=scale&block=8,16&camera=41.5,21.5,12")
    state = page.click("data", 0.5, 0.5)
    column, row = map(int, setting(state, "select").removeprefix("element ").split(","))
    assert max(abs(column - 41), abs(row - 21)) <= 2
    after = page.screenshot()
    assert len(after.crop((*page.at("data", 0, 0), *page.at("data", 1, 1))).getcolors(1 << 20)) > 200
    assert after.tobytes() != before.tobytes()
    page.until(lambda: f"select=element+{column},{row}" in page.driver.current_url)


def test_a_lesson_takes_an_answer(page, address):
    assert page.load("lesson=3", address)["lesson"]["asking"]
    page.click("guess")
    assert page.keys("5x4", Keys.ENTER)["lesson"]["result"] == {"answer": "5 × 4", "guess": "5x4", "right": True}
    assert page.keys(Keys.PAGE_DOWN)["lesson"]["step"] == 2
    result = page.click("data", 0.3, 0.6)["lesson"]["result"]
    assert (result["answer"], result["right"]) == ("column 34, row 17", False)


def test_a_measured_capture_opens_and_a_damaged_one_loses_nothing(page, address, tmp_path):
    capture = ROOT / "tests/captures/scale-h100.gridlens"
    page.load("", address)
    state = page.drop(capture)
    assert state["report"]["placement"] == "measured"
    assert "status measured" in state["places"]

    damaged = tmp_path / "cut short.gridlens"
    damaged.write_bytes(capture.read_bytes()[:-400])
    after = page.drop(damaged)
    assert "cut short.gridlens is damaged" in after["problem"]
    assert after["report"] == state["report"]


def test_data_files_give_what_they_give_on_linux(page, gridlens, tmp_path):
    table = tmp_path / "größe 2.csv"
    table.write_bytes("\ufeff1,5;2;3\r\n4;5;6\r\n".encode())
    page.load("open=scale")
    for file in (DATA / "rgba.png", DATA / "progressive.jpg", DATA / "turned6.jpg", DATA / "half.npy", table):
        report = page.drop(file)["report"]
        expected = gridlens.report("scale", "--arg", f"in={file}")
        assert report == json.loads(json.dumps(expected).replace(str(file.parent), "/files")), file.name


@pytest.mark.parametrize("name", ["cut.png", "cut.jpg", "cut.npy", "notes.txt", "bad.ptx", "bad.lesson"])
def test_a_bad_file_is_named_and_the_picture_stays(page, tmp_path, name):
    whole = {".png": "rgba.png", ".jpg": "progressive.jpg", ".npy": "half.npy"}.get(name[-4:])
    (tmp_path / name).write_bytes((DATA / whole).read_bytes()[:60] if whole else b"> nonsense {\n")
    before = page.load("open=scale")
    state = page.drop(tmp_path / name)
    assert name in state.get("problem", "") + state.get("notice", "")
    assert state["report"] == before["report"]


def test_ptx_runs_with_estimated_registers_and_cuda_says_what_to_do(page, tmp_path):
    page.load()
    report = page.drop(ROOT / "kernels/compiled/vector_add.ptx")["report"]
    assert report["kernel"]["registers_estimated"]
    assert report["occupancy"]["blocks_per_sm"] > 0
    problem = page.drop(ROOT / "tests/cases/volume.cu")["problem"]
    assert all(word in problem for word in ("no nvcc", ".ptx", "--html"))


def test_a_lesson_finds_the_files_dropped_with_it(page, tmp_path):
    shutil.copy(ROOT / "tests/captures/scale-h100.gridlens", tmp_path / "run.gridlens")
    (tmp_path / "mine.lesson").write_text("# Mine\n## One\n> open run.gridlens\nIt has {blocks} blocks.\n")
    page.load()
    state = page.drop(tmp_path / "run.gridlens", tmp_path / "mine.lesson")
    assert (state["lesson"]["title"], state["lesson"]["shown"]) == ("Mine", True)
    assert state["report"]["placement"] == "measured"


def test_saving_is_a_download(page, gridlens):
    report = page.load("open=bug_lost_update")["report"]
    page.menu("File", "Save capture…")
    saved = json.loads(gridlens("run", page.downloaded("bug_lost_update.gridlens"), "--json").stdout)
    assert saved == report

    page.menu("File", "Export a figure or a page…")
    page.click("Save a picture…")
    picture = Image.open(page.downloaded("bug_lost_update.png"))
    assert picture.size == (1920, 1080)
    assert len(picture.getcolors(1 << 22)) > 100


def test_every_view_draws(page):
    page.load("open=matmul_tiled&select=block+1,1+thread+2,3")
    for place, tabs in {
        "Grid": ("Threads", "3D", "Findings"),
        "Block": ("Tree", "Variables", "Warp"),
        "GPU": ("Timeline", "Occupancy", "Schedulers"),
        "Speed": ("Fetches", "Compare", "Sweep"),
    }.items():
        for name in (f"place {place}", *(f"tab {tab}" for tab in tabs)):
            state = page.click(name)
            assert "panel error" not in state["places"], state.get("notice")
    assert "shape 16x16" in page.click("Sweep block shapes")["places"]
    for colouring in ("thread", "warp", "lane", "sm", "time", "writes", "reads", "value"):
        state = page.follow(f"open=matmul_tiled&view=data&color-by={colouring}&at=50")
        assert (setting(state, "color-by"), state.get("notice")) == (colouring, None)


def test_a_long_run_shows_progress_and_stops(page):
    before = page.load("open=mandelbrot")["report"]
    page.script("location.hash = 'open=mandelbrot&arg=out=4096x4096&arg=max_steps=1000000'")
    page.until(
        lambda: (state := page.state()).get("progress", {}).get("stage") == "Running" and "Stop" in state["places"]
    )
    state = page.click("Stop")
    assert "stopped" in state["problem"]
    assert state["report"] == before
    assert page.follow("open=blur")["report"]["launch"]["kernel"] == "blur"


def test_it_follows_size_and_density(chromium):
    page = chromium
    page.load()
    _, top, _, bottom = page.state()["places"]["example"]
    page.resize(1000, 600, 2)
    state = page.settle()
    assert page.script("return [canvas.width, canvas.height]") == [2000, 1200]
    assert state["places"]["example"][3] - state["places"]["example"][1] == pytest.approx(2 * (bottom - top), abs=2)


def test_the_page_outlives_a_frame_with_no_room(chromium):
    page = chromium
    page.load("open=bug_missing_barrier")
    for size in [(64, 64), (20, 600), (900, 20), (1, 1), (1280, 720)]:
        page.resize(*size)
        page.settle()
    assert page.script("return [canvas.width, canvas.height]") == [1280, 720]
    assert "example" in page.state()["places"]


def camera(page):
    return [float(part) for part in setting(page.settle(), "camera").split(",")]


def test_a_trackpad_pans_and_pinches_and_a_wheel_zooms(chromium):
    page = chromium
    page.load("open=scale&camera=38,31,8")
    x, y = page.at("data")

    def wheel(**event):
        page.script("canvas.dispatchEvent(new WheelEvent('wheel', arguments[0]))", {"clientX": x, "clientY": y} | event)
        return camera(page)

    assert wheel(deltaY=-100, wheelDeltaY=120)[2] == pytest.approx(10)
    column, row, _ = camera(page)
    assert wheel(deltaX=30, deltaY=-20) == pytest.approx([column + 3, row - 2, 10], abs=0.11)
    assert wheel(deltaY=-69.3, wheelDeltaY=207, ctrlKey=True)[2] == pytest.approx(20, abs=0.1)


def touch(page, *moves):
    """Each of `moves` has the place of every finger."""
    for number, places in enumerate([*moves, []]):
        kind = "touchStart" if number == 0 else "touchMove" if places else "touchEnd"
        points = [{"x": x, "y": y} for x, y in places]
        page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.frames(3)
    return page.settle()


def test_fingers_tap_drag_pinch_and_scroll(chromium):
    page = chromium
    page.load("open=scale&camera=38,31,8")
    x, y = page.at("data")
    state = touch(page, [(x - 40, y), (x + 40, y)], [(x - 60, y), (x + 60, y)], [(x - 80, y), (x + 80, y)])
    assert camera(page)[2] == pytest.approx(16, abs=0.2)
    assert setting(state, "select") is None
    column = camera(page)[0]
    touch(page, [(x, y)], [(x - 20, y)], [(x - 80, y)])
    assert camera(page)[0] == pytest.approx(column + 5, abs=0.3)
    assert setting(touch(page, [(x, y)]), "select").startswith("element")

    touch(page, [page.at("example")])
    x, y = page.at("Blur")
    state = touch(page, [(x, y)], [(x, y - 20)], [(x, y - 60)])
    assert page.at("Blur")[1] == pytest.approx(y - 60, abs=2)
    assert setting(state, "open") == "scale"
