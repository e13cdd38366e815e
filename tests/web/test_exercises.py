"""Exercises that need no compiler can be solved in the page."""

from selenium.webdriver.common.keys import Keys


def test_a_launch_is_chosen_and_the_work_outlasts_the_page(page):
    places = page.load("exercise=enough-threads")["places"]
    assert {"passed n=256", "exercise wrong-result at n=300", "tile Expected"} <= set(places)

    page.click("editor", x=0.9, y=0.95)
    page.keys(*[Keys.BACKSPACE] * 2, "(n + 255) / 256")
    page.until(lambda: "standing solved" in page.state()["places"])
    assert page.settle()["link"] == [["exercise", "enough-threads"]]
    assert "standing solved" in page.load("exercise=enough-threads")["places"]


def test_one_that_needs_nvcc_says_so(page):
    assert "no nvcc" in page.load("exercise=blur")["problem"]
