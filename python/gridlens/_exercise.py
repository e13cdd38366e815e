"""Exercises, solved in a cell."""

import html
import json
import os
import re
from typing import Any

from ._capture import Capture
from ._command import scratch
from ._run import File, output_words
from ._sources import stage_file
from ._viewer import text_html

MARKS = {"passed": "✓", "failed": "✗", "not tried": "–"}


def prose_html(prose: str) -> str:
    text = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in prose.split("\n\n"))
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", re.sub(r"`(.+?)`", r"<code>\1</code>", text))


class Verdict:
    """How a solution did. In a notebook it shows with the viewer."""

    __module__ = "gridlens"

    passed: bool
    score: float
    checks: list[dict[str, Any]]
    """Each size and budget, with its `name`, `state` and `reasons`."""
    capture: Capture | None
    """Of the smallest size that fails, or else of the largest."""

    def __init__(self, answer: dict[str, Any], capture: Capture | None) -> None:
        self.passed, self.score, self.checks = answer["passed"], answer["score"], answer["checks"]
        self.capture = capture
        self._answer = answer

    def __repr__(self) -> str:
        state = "Solved" if self.passed else "Not solved yet"
        lines = [f"{state}: {self.score:g} of {self._answer['max_score']:g} points"]
        first_failed = next((check for check in self.checks if check["state"] == "failed"), None)
        for check in self.checks:
            lines.append(
                f"{MARKS[check['state']]} {check['name']}{f': {figures}' if (figures := check.get('figures')) else ''}"
            )
            lines += [f"    {reason}" for reason in check["reasons"] if check is first_failed]
        return "\n".join(lines)

    def _repr_png_(self) -> bytes | None:
        return self.capture._repr_png_() if self.capture else None

    def _repr_html_(self) -> str:
        return self.capture._html_under(repr(self)) if self.capture else text_html(repr(self))


class Exercise:
    """A task with its starter. In a notebook it shows both, and its hints on request."""

    __module__ = "gridlens"

    title: str
    task: str
    hints: list[str]
    starter: str

    def __init__(self, name: str, answer: dict[str, Any]) -> None:
        self.title, self.starter = answer["title"], answer["starter"]
        self.task = "\n\n".join(answer["task"])
        self.hints = ["\n\n".join(hint) for hint in answer["hints"]]
        self._name = name

    def check(self, solution: File) -> Verdict:
        """Tries CUDA text or a `.cu` file at each size, on the emulator, as `gridlens grade` would.

        Raises:
            Error: If it does not compile, or is not the kernel that was asked for.
        """
        with scratch() as place:
            file = stage_file(solution, place)[0]
            answer = json.loads(place.answer(["exercise", self._name, file, "--json", *output_words(place)]))
            saved = place.take("launch.gridlens")
            return Verdict(answer, Capture(answer["report"], saved, place.take("page.html")) if saved else None)

    def __repr__(self) -> str:
        return f"{self.title}\n\n{self.task}\n\n{self.starter}"

    def _repr_html_(self) -> str:
        hints = "".join(
            f"<details><summary>Hint {number}</summary>{prose_html(hint)}</details>"
            for number, hint in enumerate(self.hints, 1)
        )
        task = prose_html(self.task)
        starter = f"<details><summary>The starter</summary>{text_html(self.starter)}</details>"
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><h3>{html.escape(self.title)}</h3>{task}{starter}{hints}</div>'
        )


def exercise(name: File) -> Exercise:
    """Opens a shipped exercise by its name, or a teacher's by its path.

    Raises:
        Error: If there is none such, or its file has a mistake.
    """
    name = os.path.abspath(name) if os.path.exists(name) else os.fspath(name)
    with scratch() as place:
        return Exercise(name, json.loads(place.answer(["exercise", name, "--json"])))
