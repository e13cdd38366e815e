import json
import os
import re
import shlex
import subprocess

import pytest
from browser import GRIDLENS, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose_of(page):
    return re.sub(r"^(`{3,}).*?^\1$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links_of(page):
    return [link.partition("#") for link in re.findall(r"\]\(([^)\s]+)\)", prose_of(page))]


def printed(*words):
    return subprocess.run([GRIDLENS, *words], capture_output=True, text=True, check=True).stdout


def window_stays_open(words, **how):
    display = [] if os.environ.get("DISPLAY") else ["xvfb-run", "--auto-servernum"]
    return subprocess.run([*display, "timeout", "4", GRIDLENS, *words], check=False, **how).returncode == 124


def test_the_tutorial_goes_as_it_says(tmp_path):
    how = {"cwd": tmp_path, "env": os.environ | {"XDG_CONFIG_HOME": str(tmp_path / "config")}}
    source, statuses, output = tmp_path / "mirror.cu", [], ""
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL):
        if kind == "cuda":
            source.write_text(text)
        elif kind == "diff":
            old, new = (line[1:] for line in text.splitlines())
            source.write_text(source.read_text().replace(old, new))
        elif kind == "text":
            assert text.strip() in output
        elif (words := shlex.split(text)[1:])[:1] in (["run"], ["doctor"]):
            done = subprocess.run([GRIDLENS, *words], capture_output=True, text=True, check=False, **how)
            output = done.stdout
            statuses.append(done.returncode)
        else:
            assert window_stays_open(words, **how)
    assert statuses == [0, 1, 0]
    assert (tmp_path / "mirror.png").read_bytes().startswith(b"\x89PNG")


def test_the_course_has_each_lesson_and_exercise_once():
    weeks = [line.split("|") for line in (ROOT / "docs/course.md").read_text().splitlines() if re.match(r"\| \d", line)]
    lessons = [int(number) for week in weeks for number in re.findall(r"\d+", week[3])]
    assert sorted(lessons) == list(range(1, len(list(ROOT.glob("assets/lessons/*.lesson"))) + 1))
    exercises = [name for week in weeks for name in re.findall(r"`(.+?)`", week[4])]
    assert sorted(exercises) == sorted(each["name"] for each in json.loads(printed("exercises", "--json")))
    assert {name for week in weeks for name in re.findall(r"`(\S+?)`", week[5])} <= set(printed("examples").split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, _, anchor in links_of(page):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], target


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert {file for file, _, _ in links_of(PAGES[0])} >= {f"docs/{page.name}" for page in PAGES[1:]}
    shown = {(page.parent / file).resolve() for page in PAGES for file, _, _ in links_of(page)}
    assert set(ROOT.glob("docs/images/*")) <= shown
