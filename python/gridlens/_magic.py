"""`%%gridlens` and `%gridlens`."""

import inspect
import os
import re
import shlex
import sys
from collections.abc import Mapping
from typing import Any, cast

from ._capture import Capture, Program, Recorded
from ._command import Error
from ._exercise import Exercise, Verdict, exercise
from ._run import program, run
from ._viewer import forget_lost_carrier

COMMENTS_AND_STRINGS = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
FILLS = ("zeros", "ones", "iota", "shuffled", "random", "picture", "null", "true", "false")
OWN_OPTIONS = ("--arg=", "--expect=", "--as=", "--save=", "--html=")


def take_option(words: list[str], name: str) -> list[str]:
    """Removes each `name VALUE`, and gives the values."""
    values = []
    while name in words[:-1]:
        at = words.index(name)
        values.append(words.pop(at + 1))
        del words[at]
    return values


def take_variables(words: list[str], option: str, namespace: Mapping[str, object]) -> dict[str, object]:
    """The settings of an option by name, with `@x` as the notebook's variable x."""
    settings: dict[str, object] = {}
    for setting in take_option(words, option):
        name, equals, value = setting.partition("=")
        if not equals:
            raise Error(f"{option} {setting}: write it as NAME=VALUE")
        if value.startswith("@") and value[1:] not in namespace:
            raise Error(f"{option} {setting}: the notebook has no variable '{value[1:]}'")
        if value in namespace and value not in FILLS and not os.path.exists(value):
            raise Error(f"{option} {setting}: for the notebook's variable, write {name}=@{value}")
        settings[name] = namespace[value[1:]] if value.startswith("@") else value
    return settings


def carry_out(words: list[str], code: str | None, shell: Any) -> Capture | Program | Exercise | Verdict:
    has_main = re.search(r"\bmain\s*\(", COMMENTS_AND_STRINGS.sub("", code or ""))
    command = words.pop(0) if words[:1] in (["run"], ["program"], ["exercise"]) else "program" if has_main else "run"
    if code is None and (not words or words[0].startswith("-")):
        raise Error("name an example or a file first, or put %%gridlens above a cell of CUDA")
    if command == "exercise":
        if len(words) != 1:
            raise Error("write %%gridlens exercise NAME; `!gridlens exercises` lists them")
        task = exercise(words[0])
        if code is not None:
            return task.check(code)
        shell.set_next_input(f"%%gridlens exercise {shlex.quote(words[0])}\n{task.starter}")
        return task
    source = words.pop(0) if code is None else code
    if command == "program":
        end = words.index("--") if "--" in words else len(words)
        return program(source, options=words[:end], args=words[end + 1 :])
    args, expect = (take_variables(words, option, shell.user_ns) for option in ("--arg", "--expect"))
    capture = run(source, args=args, expect=expect, options=words)
    sys.stdout.write(capture.output)
    return capture


def load_ipython_extension(shell: Any) -> None:
    """Adds `%%gridlens` to IPython. Importing gridlens in a notebook does so too."""

    def gridlens(line: str, cell: str | None = None) -> object:
        """Runs a cell of CUDA, and shows the viewer.

        %%gridlens [OPTIONS]            A kernel, or a whole program if it has a main; `run` or `program` insists.
        %%gridlens exercise NAME        Checks a solution.
        %gridlens SOURCE [OPTIONS]      An example or a file.
        %gridlens exercise NAME         Shows the task, and puts its starter in a new cell.

        The options are those of `gridlens run` or `gridlens program`. In `--arg in=@photo` and `--expect out=@right`
        the value is a variable of the notebook, and `--as NAME` keeps the result in one.
        """
        try:
            words = shlex.split(line)
        except ValueError as error:
            raise Error(f"cannot read the options: {error}") from error
        if {"--help", "-h"} & set(words):
            print(inspect.getdoc(gridlens))
            return None
        words = [part for word in words for part in word.split("=", word.startswith(OWN_OPTIONS))]
        names = take_option(words, "--as")
        files = take_option(words, "--save") + take_option(words, "--html") if words[:1] != ["exercise"] else []
        result = carry_out(words, cell and f"// %%gridlens\n{cell}", shell)  # So that lines have the cell's numbers.
        shell.user_ns.update(dict.fromkeys(names, result))
        for file in files:
            cast(Recorded, result).save(file)
        return result

    vars(gridlens)["_ipython_magic_no_var_expand"] = True  # Braces are lists of numbers here.
    shell.register_magic_function(gridlens, "line_cell")
    if forget_lost_carrier not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", forget_lost_carrier)
