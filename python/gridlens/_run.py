"""Running kernels and programs, and opening what was saved."""

import json
import os
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

from ._capture import Capture, Program
from ._command import Error, Scratch, scratch
from ._shell import notebook_shell
from ._sources import Target, stage, stage_file
from ._values import Values
from ._warnings import warn_of_aliases, warn_of_conversions

Sides = int | Sequence[int]
Engine = Literal["auto", "gpu", "emulator"]
File = str | os.PathLike[str]


def sides_text(name: str, sides: object) -> str | None:
    if sides is None or isinstance(sides, str):
        return sides
    each = tuple(sides) if isinstance(sides, Sequence) else (sides,)
    if not all(isinstance(side, Integral) for side in each):
        raise Error(f"the {name} is {sides!r}; it takes one to three whole numbers")
    return ",".join(str(side) for side in each)


def words_of(**settings: object) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items() if value is not None]


def compiler_words(defines: Mapping[str, object] | None, include: Sequence[File]) -> list[str]:
    folders = [include] if isinstance(include, str | os.PathLike) else include
    return [
        *(f"-D{name}={value}" for name, value in by_name("defines", defines).items()),
        *(f"-I{os.path.abspath(folder)}" for folder in folders),
    ]


def by_name(what: str, values: object) -> Mapping[str, object]:
    if values is not None and not isinstance(values, Mapping):
        raise Error(f"{what} is a {type(values).__name__}; give a dict by name")
    return values or {}


def option_words(options: Sequence[str]) -> list[str]:
    words = shlex.split(options) if isinstance(options, str) else [str(word) for word in options]
    for word in words:
        if word.partition("=")[0] in ("--save", "--html", "--record", "--report", "--help", "-h"):
            raise Error(
                f"{word} cannot be given here; the result has save() and report, and `gridlens --help` is a command"
            )
    return words


def output_words(place: Scratch) -> list[str]:
    """A page that is made with the launch can run it again, changed; one made later only shows it."""
    page = place.folder / "page.html" if notebook_shell() else None
    return words_of(save=place.folder / "launch.gridlens", html=page)


def run(
    source: object,
    *,
    kernel: str | None = None,
    grid: Sides | None = None,
    block: Sides | None = None,
    args: Mapping[Any, object] | Sequence[object] = (),
    shared: int | None = None,
    cluster: Sides | None = None,
    engine: Engine | None = None,
    device: str | None = None,
    seed: int | None = None,
    expect: Mapping[str, object] | None = None,
    defines: Mapping[str, object] | None = None,
    include: Sequence[File] = (),
    time_limit: float | None = None,
    check: bool = True,
    show: str | None = None,
    view: str | None = None,
    color_by: str | None = None,
    options: Sequence[str] = (),
) -> Capture:
    """Runs one kernel, on the GPU if there is one and else on the emulator.

    Args:
        source: CUDA or PTX text, a path, an example's name, a Numba kernel with or without its `[grid, block]`, or
            CuPy's `RawKernel`, `RawModule` or `cupyx.jit.rawkernel`.
        kernel: Which of several, such as `"reduce<float>"`.
        grid: In blocks, with x first. By default it covers the largest buffer, with x along its last axis.
        block: In threads, with x first.
        args: By name, or in order. Each is a number, a NumPy, PyTorch, CuPy or Numba array, a list, a path, None, a
            tuple or a mapping for a struct, or text as on the command line, such as `"76x62:iota"`. Arrays are copied
            and converted to the parameter's type. For CUDA C++, what is left out is guessed.
        shared: Bytes of dynamic shared memory.
        cluster: In blocks.
        engine: `"gpu"` or `"emulator"`, to insist on one.
        device: The GPU that the emulator models, such as `"t4"`.
        seed: For modelled placement and random fills.
        expect: The right contents of buffers. A difference is a finding.
        defines: Macros for the compiler.
        include: Folders of headers.
        time_limit: Seconds after which the kernel counts as stuck.
        check: False skips the search for races and the like; accesses out of bounds are still found.
        show: The buffer that is drawn.
        view: What the viewer opens on, such as `"data,sms"` or `"block"`.
        color_by: Such as `"warp"` or `"sm"`.
        options: Further words for `gridlens run`.

    Raises:
        Error: For bad input, a compile error or an impossible launch. A kernel's bugs are in `Capture.findings`.
    """
    if not isinstance(args, Mapping | tuple | list):
        raise Error(f"args is a {type(args).__name__}; give a dict by name, or a tuple in order")
    given = dict(args) if isinstance(args, Mapping) else dict(enumerate(args))
    with scratch() as place:
        staged = stage(source, given, Target(kernel, engine, device, compiler_words(defines, include)), place)
        values = Values(place.folder)
        settings = words_of(
            kernel=staged.kernel or kernel,
            grid=sides_text("grid", staged.grid if grid is None else grid),
            block=sides_text("block", staged.block if block is None else block),
            cluster=sides_text("cluster", cluster),
            shared=staged.shared if shared is None else shared,
            engine=engine,
            device=device,
            seed=seed,
            time_limit=time_limit,
            show=show,
            view=view,
            color_by=color_by,
        )
        settings += [] if check else ["--no-check"]
        settings += values.arguments(staged.args) + values.references(by_name("expect", expect)) + option_words(options)
        report = json.loads(place.answer(["run", *staged.words, "--json", *settings, *output_words(place)]))
        if (file := place.take("launch.gridlens")) is None:
            raise Error(report["findings"][0]["message"])
        warn_of_aliases(given, report)
        if staged.passes_bits:
            warn_of_conversions(given, report)
        return Capture(report, file, place.take("page.html"), values.forms_in(report))


def program(
    *sources: File,
    args: Sequence[object] = (),
    engine: Engine | None = None,
    device: str | None = None,
    defines: Mapping[str, object] | None = None,
    include: Sequence[File] = (),
    total_time: float | None = None,
    options: Sequence[str] = (),
) -> Program:
    """Builds and runs a whole program, and prints what it printed. Its host code runs with your rights.

    Args:
        sources: CUDA text with a `main`, or the paths of its files.
        args: For its command line.
        total_time: Seconds after which it is stopped, and reported on so far.
        options: Further words for `gridlens program`.

    The others are as for `run`.

    Raises:
        Error: If it cannot be built.
    """
    with scratch() as place:
        files = [word for number, each in enumerate(sources) for word in stage_file(each, place, number)]
        outputs = words_of(report=place.folder / "report.json", record=place.folder / "program.gridlens")
        settings = words_of(engine=engine, device=device, total_time=total_time) + compiler_words(defines, include)
        ended = place.call(
            [
                "program",
                *files,
                *settings,
                *option_words(options),
                *outputs,
                *output_words(place),
                "--",
                *map(str, args),
            ]
        )
        if (text := place.take("report.json")) is None:
            raise ended.error()
        sys.stdout.write(ended.output)
        report = json.loads(text)
        saved = sorted(place.folder.glob("launch*.gridlens"), key=lambda file: int(re.sub(r"\D", "", file.stem) or 0))
        captures = [Capture(each, file.read_bytes()) for each, file in zip(report["captures"], saved, strict=False)]
        return Program(report, place.take("program.gridlens"), place.take("page.html"), ended.output, captures)


def open(path: File) -> Capture:
    """Opens a `.gridlens` file. Nothing runs.

    Of a recorded program this is the first launch, and the viewer has them all.

    Raises:
        Error: If it is missing, damaged or from a later version.
    """
    name = os.fspath(path)
    if not name.lower().endswith(".gridlens"):
        raise Error(f"{name} is no .gridlens file; gridlens.run takes a source, an example or a recording")
    return run(Path(name))
