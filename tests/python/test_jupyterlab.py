"""A saved notebook, opened in JupyterLab by a browser that has never seen it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import gridlens
import nbformat
import pytest
from browser import Page
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Gives the address of a notebook by its name."""
    folder = tmp_path_factory.mktemp("lab")
    homes = {f"JUPYTER_{kind}_DIR": str(folder / f".{kind}") for kind in ("CONFIG", "DATA", "RUNTIME")}
    jupyter = [sys.executable, "-m", "jupyter"]
    notebook = NotebookClient(nbformat.read(gridlens.copy_notebooks(folder)[0], 4)).execute()
    for name in ("trusted", "foreign"):
        notebook.metadata["title"] = name  # Trust goes by the contents.
        nbformat.write(notebook, folder / f"{name}.ipynb")
    subprocess.run([*jupyter, "trust", folder / "trusted.ipynb"], env=os.environ | homes, check=True)
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [*jupyter, "lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", *offline]
    with subprocess.Popen(command, cwd=folder, env=os.environ | homes) as server:
        while not (found := [file for file in folder.glob(".RUNTIME/jpserver-*.json") if file.stat().st_size]):
            assert server.poll() is None
            time.sleep(0.2)
        time.sleep(1)
        about = json.loads(found[0].read_text())
        yield lambda name: f"{about['url']}doc/tree/{name}.ipynb?token={about['token']}"
        server.terminate()


@pytest.fixture
def page(tmp_path):
    page = Page(tmp_path)
    page.resize(1280, 1000)
    yield page
    page.driver.quit()


def until(page, script, *arguments):
    deadline = time.monotonic() + 120
    while not (result := page.script(script, *arguments)):
        assert time.monotonic() < deadline, script
        time.sleep(0.1)
    return result


def enter_viewer(page, number):
    page.driver.switch_to.default_content()
    place = until(page, "return document.querySelectorAll('div[class^=gridlens-]')[arguments[0]]", number)
    frame = until(
        page, "arguments[0].scrollIntoView({block: 'center'}); return arguments[0].querySelector('iframe')", place
    )
    page.script("arguments[0].scrollIntoView({block: 'center'})", frame)
    corner = page.script("const box = arguments[0].getBoundingClientRect(); return [box.left, box.top]", frame)
    page.origin = [round(each) for each in corner]
    page.driver.switch_to.frame(frame)
    until(page, "return !!window.gridlens")
    return page.settle()


def test_a_pixel_is_picked_in_a_reopened_notebook(lab, page):
    page.driver.get(lab("trusted"))
    assert enter_viewer(page, 0)["report"]["threads"]["idle"] == 408
    assert not page.script("return document.hasFocus()"), "the keys stay with the notebook"
    picked = page.click("data")
    page.screenshot().save(ROOT / "build/jupyterlab.png")
    assert dict(picked["link"])["select"].startswith("element ")

    second = enter_viewer(page, 1)  # Its own output has no copy of the viewer.
    assert second["report"]["findings"][0]["kind"] == "out-of-bounds"


def test_a_picture_stands_in_where_scripts_may_not_run(lab, page):
    page.driver.get(lab("foreign"))
    picture = until(page, "return document.querySelector('img[alt^=\"Which block\"]')")
    assert until(page, "arguments[0].scrollIntoView(); return arguments[0].naturalWidth", picture) == 76 * 6
    assert page.script("return document.querySelectorAll('iframe[title=gridlens]').length") == 0
    page.screenshot().save(ROOT / "build/jupyterlab-untrusted.png")
