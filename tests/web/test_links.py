"""The address holds what is on show, and is not to be trusted."""

import shutil

import pytest
from browser import INDEX

LOOK = "open=blur&block=8,4&device=t4&show=out&view=threads,timeline&color-by=sm&select=block+2,1+thread+5,3&at=40"


def test_an_address_brings_back_the_launch_the_view_and_the_selection(page):
    state = page.load(LOOK)
    assert (state["report"]["launch"]["block"], state["report"]["device"]) == ([8, 4, 1], "T4")
    assert "&".join(f"{key}={value}" for key, value in state["link"]) == LOOK.replace("+", " ")

    changed = page.keys("c")
    page.until(lambda: "color-by=time" in page.driver.current_url)
    assert page.load(page.driver.current_url.split("#")[1])["link"] == changed["link"]


def test_a_page_embeds_it(page, tmp_path):
    shutil.copy(INDEX, tmp_path / "gridlens.html")
    course = tmp_path / "course.html"
    frame = '<iframe frameborder="0" sandbox="allow-scripts" width="1000" height="600" src="gridlens.html#open=volume&view=3d">'
    course.write_text(f"<!DOCTYPE html><body style=margin:0>{frame}</iframe><p>Week 2")
    page.driver.get(course.as_uri())
    page.driver.switch_to.frame(0)
    try:
        page.until(lambda: page.script("return !!window.gridlens"))
        assert page.settle()["link"][:2] == [["open", "volume"], ["view", "3d"]]
        assert ["view", "data"] in page.click("tab Data")["link"]
        page.menu("View", "Launch", "Copy link")
        assert page.script("return location.hash") == "#open=volume&view=data"
    finally:
        page.driver.switch_to.default_content()


BAD = {
    "open=nothing": "'nothing' is neither an example",
    "block=0x": "the link's 'block'",
    "block=99999": "99999 threads",
    "grid=2147483647,65535,65535": "threads",
    "arg=in=99999x99999": "elements",
    "sms=4000000000": "SMs",
    "select=block+900": "no block (900, 0, 0)",
    "camera=nan,0,1": "the link's 'camera'",
    "work=4000000000": "the link's 'work'",
    "lesson=99": "no lesson 99",
    "lesson=/dev/tty": "/dev/tty",
    "engine=gpu": "no such setting",
    "%3Cscript%3E=%ff%00": "no such setting",
    "title=" + "x" * 100_000: "too long",
    "open=ADDRESS/other.gridlens": "cannot read",
    "arg=in=ADDRESS/other.png": "cannot read",
    "device=ADDRESS/other.json": "cannot read",
}


def test_a_bad_link_names_its_fault_and_fetches_nothing(page, server):
    page.load("", server.address)
    for link, words in BAD.items():
        state = page.follow(link.replace("ADDRESS", server.address.rsplit("/", 1)[0]))
        assert words in state.get("notice", "") + state.get("problem", ""), link[:40]
    assert server.asked == ["/index.html"]


@pytest.mark.parametrize("link", ["colour=blue", "lesson=missing.lesson"])
def test_a_page_that_opens_on_a_bad_link_still_shows_a_picture(page, link):
    state = page.load(link)
    assert link.split("=")[link.startswith("lesson")] in state["notice"]
    assert state["report"]["launch"]["kernel"] == "scale"
