import json
import os
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser import GRIDLENS, INDEX, ROOT, Page


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    page = Page(tmp_path_factory.mktemp("downloads"), os.environ.get("GRIDLENS_BROWSER", "chromium"))
    yield page
    page.driver.quit()


@pytest.fixture
def page(browser):
    """Fails a test during which the page put anything in the console, such as an exception or a refused request."""
    browser.resize(1280, 720)
    for file in browser.downloads.iterdir():
        file.unlink()
    yield browser
    assert browser.errors() == []


@pytest.fixture
def chromium(page):
    if not page.chromium:
        pytest.skip("only Chromium lets a test make these events")
    return page


@pytest.fixture
def server():
    """Serves the page on the loopback address. `asked` lists the paths that were asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=INDEX.parent)) as served:
        threading.Thread(target=served.serve_forever, daemon=True).start()
        served.asked = asked
        served.address = f"http://127.0.0.1:{served.server_port}/index.html"
        yield served
        served.shutdown()


@pytest.fixture(params=["file", "loopback"])
def address(request):
    return INDEX.as_uri() if request.param == "file" else request.getfixturevalue("server").address


@pytest.fixture
def gridlens(tmp_path):
    """Runs the Linux program in the test's folder."""

    def run(*words, status=(0, 1), **variables):
        folders = {"XDG_CACHE_HOME": str(ROOT / "build/test-cache"), "XDG_CONFIG_HOME": str(tmp_path / "config")}
        command = [GRIDLENS, *map(str, words)]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | folders | variables, capture_output=True, text=True, check=False
        )
        assert done.returncode in status, done.stderr
        return done

    run.report = lambda *words: json.loads(run("run", *words, "--engine", "emulator", "--json").stdout)
    return run
