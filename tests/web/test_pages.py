"""--html: one file with the viewer and a teacher's own kernel."""

import base64
import io
import json
import re
import shutil
import zipfile

from browser import GRIDLENS, ROOT
from selenium.webdriver import Keys

TRAP = "</script><script>window.escaped = 1</script><!-- &amp;"
KERNEL = f"""#include <cstdio>
#include "gain.h"
// {TRAP}
template <typename T>
__global__ void brighten(const T* in, T* out, int width, int height) {{
    int secret_column = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (secret_column + y == 0) printf("{TRAP}\\n");
    if (secret_column < width && y < height) out[y * width + secret_column] = GAIN * in[y * width + secret_column] + LIFT;
}}
"""
PROGRAM = f"""#include <cstdio>
__global__ void twice(float* secret_values, int n) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) secret_values[i] *= 2;
}}
int main() {{
    float host[100] = {{1, 2, 3}}, *device;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    twice<<<4, 32>>>(device, 100);
    twice<<<2, 64>>>(device, 100);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("%g {TRAP}\\n", host[2]);
}}
"""
PICTURE = ROOT / "tests/data/files/grey.png"


def own_kernel(folder):
    (folder / "gain.h").write_text("#define GAIN 2\n")
    (folder / "mïne 1.cu").write_text(KERNEL)
    shutil.copy(PICTURE, folder / "photo.png")
    return ["mïne 1.cu", "--kernel", "brighten<float>", "-D", "LIFT=1", "--arg", f"in={folder}/photo.png"]


def own_files(html):
    lines = re.search(r'id="own-files">([^<]*)', html.read_text())[1].split("\n")
    return {
        base64.b64decode(name).decode(): base64.b64decode(data)
        for name, data in zip(lines[:-1:2], lines[1::2], strict=True)
    }


def everything_in(html):
    contents = b""
    for name, data in own_files(html).items():
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        contents += name.encode() + data
        contents += bytes(map(int, re.findall(rb"^\.b8 (\d+)", data, re.MULTILINE)))  # Debug information.
    return contents


def in_page(report, folder):
    return json.loads(json.dumps(report).replace(str(folder), "/files"))


def test_students_change_and_step_through_the_teachers_kernel(page, gridlens, tmp_path):
    words, html = own_kernel(tmp_path), tmp_path / "page.html"
    look = ["--view", "data,warp", "--select", "block 0", "--color-by", "warp", "--title", TRAP]
    gridlens("run", *words, "--engine", "emulator", "--html", html, *look, status=[0])
    assert html.stat().st_size < 6_000_000
    assert str(tmp_path).encode() not in everything_in(html)

    state = page.load(address=html.as_uri())
    assert state["report"] == in_page(gridlens.report(*words), tmp_path)
    assert TRAP in state["report"]["printf"]
    assert page.driver.title == f"{TRAP} – gridlens"
    assert page.script("return window.escaped") is None
    link = dict(state["link"])
    assert (link["view"], link["select"], link["color-by"]) == ("data,warp", "block 0", "warp")
    page.click("Step forward")
    assert int(dict(page.click("Step forward")["link"])["line-step"]) == int(link["line-step"]) + 2

    page.click("block x")
    assert page.keys("2", Keys.ENTER)["report"] == in_page(gridlens.report(*words, "--block", "2,16"), tmp_path)
    other = ROOT / "tests/data/files/progressive.jpg"
    expected = gridlens.report(*words, "--block", "2,16", "--arg", f"in={other}")
    assert page.drop(other)["report"] == in_page(expected, other.parent)


def test_a_handout_has_no_code(page, gridlens, tmp_path):
    words, html = own_kernel(tmp_path), tmp_path / "page.html"
    gridlens("run", *words, "--html", html, "--handout", status=[0])
    assert not re.search(rb"secret_column|\.version|__global__", everything_in(html))
    state = page.load(address=html.as_uri())
    assert "status saved capture" in state["places"]
    assert state["report"]["launch"]["threads"] == gridlens.report(*words)["launch"]["threads"]

    (tmp_path / "whole.cu").write_text(PROGRAM)
    gridlens("program", "whole.cu", "--html", html, "--handout", status=[0])
    assert not re.search(rb"\*= 2|\.version|sizeof", everything_in(html))
    assert "launch 2" in page.load(address=html.as_uri())["places"]


def test_a_measured_launch_stays_measured_until_it_is_changed(page, gridlens, tmp_path):
    """The mock of tests/machine/driver stands for the GPU."""
    html = tmp_path / "page.html"
    driver = {"LD_LIBRARY_PATH": str(GRIDLENS.parent / "mock-driver"), "MOCK_CUDA_FOLDER": str(tmp_path)}
    gridlens("run", *own_kernel(tmp_path), "--engine", "gpu", "--html", html, MOCK_CUDA_VERSION="13000", **driver)
    measured = page.load(address=html.as_uri())["report"]
    assert (measured["placement"], measured["engine"]) == ("measured", "gpu")

    page.click("block x")
    changed = page.keys("8", Keys.ENTER)["report"]
    assert (changed["placement"], changed["device"]) == ("modelled", measured["device"])
    page.click("block x")
    assert page.keys("16", Keys.ENTER)["report"]["launch"] == measured["launch"]
    assert page.click("Run again")["report"]["placement"] == "modelled"


def test_a_programs_launches_can_be_changed(page, gridlens, tmp_path):
    (tmp_path / "whole.cu").write_text(PROGRAM)
    done = gridlens("program", "whole.cu", "--engine", "emulator", "--html", "page.html", "--json", status=[0])
    assert done.stdout == f"12 {TRAP}\n"
    page.load(address=(tmp_path / "page.html").as_uri())
    second = json.loads(done.stderr)["captures"][1]
    assert page.click("launch 2")["report"] | {"number": 2} == second
    assert page.script("return window.escaped") is None

    page.click("block x")
    state = page.keys("32", Keys.ENTER)
    assert (state["report"]["launch"]["grid"], state["report"]["launch"]["block"]) == ([2, 1, 1], [32, 1, 1])
    assert "uncovered" in [finding["kind"] for finding in state["report"]["findings"]]
    (tmp_path / "more.csv").write_text(",".join(["1"] * 150))
    assert page.drop(tmp_path / "more.csv")["report"]["launch"]["grid"] == [5, 1, 1]


def test_a_lesson_brings_its_kernel_data_and_recordings(page, gridlens, tmp_path):
    (tmp_path / "week").mkdir()
    (tmp_path / "twice.cu").write_text(PROGRAM.split("int main")[0])
    (tmp_path / "week/data.csv").write_text(",".join(["1"] * 70))
    (tmp_path / "week/one.lesson").write_text(
        f"# {TRAP}\n## Own\n> open ../twice.cu\n> block 32\n> arg secret_values=data.csv\n? Blocks?\n= {{blocks}}\n"
        f"## Whole path\n> open {tmp_path}/twice.cu\n> device t4\nText.\n## Recorded\n> open h200-scale\nText.\n"
    )
    gridlens("lessons", "week/one.lesson", "--html", "page.html", status=[0])
    html = tmp_path / "page.html"
    assert str(tmp_path).encode() not in everything_in(html)
    shutil.rmtree(tmp_path / "week")
    assert page.load(address=html.as_uri())["lesson"]["title"] == TRAP
    page.click("guess")
    assert page.keys("3", Keys.ENTER)["lesson"]["result"]["right"]
    assert page.keys(Keys.PAGE_DOWN)["report"]["device"] == "T4"
    assert page.keys(Keys.PAGE_DOWN)["report"]["placement"] == "measured"


def test_the_export_dialog_makes_a_page_in_a_page(page):
    page.load("open=blur&block=4,4&view=threads,sms&select=sm+1")
    page.drop(PICTURE)
    before = page.follow("open=blur&block=4,4&arg=in=/files/grey.png&view=threads,sms&select=sm+1")
    page.menu("File", "Export a figure or a page…")
    page.click("Save a page…")
    html = page.downloaded("blur.html")
    assert html.stat().st_size < 6_000_000
    after = page.load(address=html.as_uri())
    assert (after["report"], after["link"]) == (before["report"], before["link"])


def test_without_the_viewer_the_report_stays_and_the_command_is_named(gridlens, tmp_path):
    for part in (GRIDLENS.parent / "share/gridlens").iterdir():
        if part.name != "viewer.html":
            (tmp_path / part.name).symlink_to(part)
    done = gridlens("run", "scale", "--html", "page.html", "--json", status=[2], GRIDLENS_DATA=str(tmp_path))
    assert "scripts/web" in done.stderr
    assert json.loads(done.stdout)["launch"]["kernel"] == "scale"
    assert not (tmp_path / "page.html").exists()
