"""The inside of a block, in a page."""

from selenium.webdriver import Keys


def starting(state, words):
    return next((name for name in state["places"] if name.startswith(words)), "")


def test_a_value_is_followed_and_the_link_keeps_the_moment(page):
    page.load("open=matmul_tiled&select=block+1,1+thread+5,3")
    page.click("place Block")
    state = page.click("array a_tile", 5.5 / 16, 3.5 / 16)
    assert "from a[row 19, column 5]. 16 threads read it into sum" in starting(state, "a_tile[3][5] = ")
    state = page.click("Step forward")
    assert starting(state, "line 15: sum = ")
    assert {"view": "block", "phase": "2", "cell": "a_tile[3][5]"}.items() <= dict(state["link"]).items()

    page.until(lambda: "phase=2" in page.driver.current_url)
    again = page.load(page.driver.current_url.split("#")[1])
    assert starting(again, "line 15: sum = ") == starting(state, "line 15: sum = ")


def test_a_reduction_has_its_tree(page):
    assert "tree row 4: 32 threads in 1 warp" in page.load("open=reduction&view=tree")["places"]


def test_a_missing_barrier_is_found_and_mended_without_a_compiler(page):
    page.load("open=bug_missing_barrier")
    state = page.click(starting(page.click("standing 1 error"), "finding race"))
    assert "No barrier between them: __syncthreads() belongs before line 6" in state["places"]
    page.click("barrier missing before line 6", 0.002, 0.5)
    page.keys("__syncthreads();", Keys.ENTER)
    page.until(lambda: "standing no errors" in page.state()["places"])
    assert {"array out", "editor"} <= page.settle()["places"].keys()


def test_a_figure_is_saved_as_svg(page):
    page.load("open=scan&view=tree")
    page.menu("File", "Export a figure or a page…")
    page.click("Save as SVG…")
    assert ">phase 3</text>" in page.downloaded("scan.svg").read_text()
