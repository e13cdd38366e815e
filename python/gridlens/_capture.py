"""What a run gives back."""

import io
import json
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy

from ._command import Error, scratch
from ._picture import draw_writers
from ._values import Array, Form
from ._viewer import cell_html, own_part, whole_page

Finding = dict[str, Any]
"""As in the JSON report: `kind`, `severity`, `line`, `message` and more."""


def finding_text(finding: Finding) -> str:
    where = f" in {finding['file']}" if finding.get("file") else ""
    line = f" on line {finding['line']}{where}" if finding.get("line") else ""
    return f"{finding['severity']}: {finding['kind']}{line}: {finding['message']}"


def summary(head: str, findings: list[Finding]) -> str:
    return "\n".join([head, *(finding_text(finding) for finding in findings if finding["severity"] != "note")])


def has_error(findings: list[Finding]) -> bool:
    return any(finding["severity"] == "error" for finding in findings)


class Recorded:
    """A .gridlens file with its report."""

    report: dict[str, Any]
    """The JSON report."""

    def __init__(self, report: dict[str, Any], file: bytes | None, page: bytes | None) -> None:
        self.report = report
        self._file = file
        self._page = page and own_part(page)

    def _contents(self) -> bytes:
        if self._file is None:
            raise Error("no launch was captured, so there is nothing to save or show")
        return self._file

    def _own_part(self) -> bytes:
        if not self._page:
            with scratch() as place:
                self.save(file := place.folder / "saved.gridlens")
                place.answer(["run", file, "--json", "--html", place.folder / "page.html"])
                self._page = own_part(place.take("page.html") or b"")
        return self._page

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.gridlens` file, which the desktop program opens too, or a `.html` page for any browser."""
        path = Path(path)
        if path.suffix.lower() not in (".gridlens", ".html"):
            raise Error(f"cannot write {path}: the name must end in .gridlens or .html")
        path.write_bytes(whole_page(self._own_part()) if path.suffix.lower() == ".html" else self._contents())

    def _repr_png_(self) -> bytes | None:
        return None

    def _html_under(self, words: str) -> str:
        return cell_html(self._own_part() if self._file else None, self._repr_png_(), words)

    def _repr_html_(self) -> str:
        return self._html_under(repr(self))


class Capture(Recorded):
    """One launch: its results, who wrote them, and what was found. In a notebook it shows as the viewer."""

    __module__ = "gridlens"

    def __init__(
        self, report: dict[str, Any], file: bytes, page: bytes | None = None, forms: Mapping[str, Form] | None = None
    ) -> None:
        super().__init__(report, file, page)
        self._forms = dict(forms or {})
        self._entries = numpy.load(io.BytesIO(file))
        self._manifest = json.loads(self._entries["manifest.json"])

    @property
    def findings(self) -> list[Finding]:
        """Errors, warnings and notes."""
        return list(self.report["findings"])

    @property
    def ok(self) -> bool:
        """Whether no finding is an error."""
        return not has_error(self.findings)

    @property
    def output(self) -> str:
        """What the kernel printed, in block order."""
        return str(self.report["printf"])

    @cached_property
    def buffers(self) -> dict[str, Array]:
        """Each buffer after the launch, in the shape that it was given. The arrays that were given stay unchanged."""
        forms = self._forms
        return {
            name: forms[name].restore(self._after(name)) if name in forms else self._after(name)
            for name in self.report["buffers"]
        }

    def writers(self, name: str) -> Array:
        """For each element of a buffer, the global number of a thread that wrote it, or -1.

        That is the linear block times the threads of a block, plus the linear thread. An element is a whole pixel,
        vector or struct.
        """
        if name not in self.report["buffers"]:
            raise Error(f"there is no buffer '{name}'; the launch has {', '.join(self.report['buffers']) or 'none'}")
        shape = self.buffers[name].shape
        numbers = self._writers(name)
        fitting = [each for each in (shape, shape[:-1], shape[1:]) if numpy.prod(each) == numbers.size]
        return numbers.reshape(fitting[0] if fitting else (*shape[:-1], -1))

    @cached_property
    def sms(self) -> Array:
        """The SM of each thread, by its global number. `report["placement"]` says whether it is measured or modelled."""
        return numpy.asarray(self._entries["threads"][:, 3] >> 16)

    def _after(self, name: str) -> Array:
        array: Array = self._entries[f"{name}/after" if f"{name}/after" in self._entries else f"{name}/before"]
        return (array.astype("u4") << 16).view("f4") if self.report["buffers"][name]["type"] == "bf16" else array

    def _writers(self, name: str) -> Array:
        if f"{name}/writers" not in self._entries:
            return numpy.full(self.report["buffers"][name]["elements"], -1)
        return numpy.asarray(self._entries[f"{name}/writers"].reshape(-1) & (2**27 - 1), "i8") - 1

    @cached_property
    def _picture(self) -> bytes:
        launch, buffers = self.report["launch"], self.report["buffers"]
        if not buffers:
            return draw_writers(numpy.arange(launch["threads"]), None, [launch["threads"], 1, 1], launch)
        name = self._manifest["kernel"].get("shown") or max(buffers, key=lambda each: buffers[each]["written"])
        values = (
            self._after(name)
            .ravel()
            .reshape(buffers[name]["elements"], -1, order="F" if buffers[name]["planar"] else "C")
        )
        return draw_writers(self._writers(name), values, buffers[name]["size"], launch)

    def _repr_png_(self) -> bytes:
        return self._picture

    def __repr__(self) -> str:
        launch = self.report["launch"]
        grid, block = (tuple(launch[sides]) for sides in ("grid", "block"))
        head = f"{launch['kernel']}<<<{grid}, {block}>>> on {self.report['device']} ({self.report['placement']})"
        return summary(f"{head}: {self.report['verdict']}", self.findings)


class Program(Recorded):
    """A whole program's run. In a notebook it shows as the viewer, with all its calls."""

    __module__ = "gridlens"

    output: str
    """What it printed."""
    captures: list[Capture]
    """The launches that were kept."""

    def __init__(
        self, report: dict[str, Any], file: bytes | None, page: bytes | None, output: str, captures: list[Capture]
    ) -> None:
        super().__init__(report, file, page)
        self.output = output
        self.captures = captures

    @property
    def findings(self) -> list[Finding]:
        """Those of the host's code, then those of each kept launch."""
        return [*self.report["findings"], *(finding for each in self.captures for finding in each.findings)]

    @property
    def ok(self) -> bool:
        """Whether it ended with status 0, and no finding is an error."""
        return self.report["status"] == 0 and not has_error(self.findings)

    def _repr_png_(self) -> bytes | None:
        return self.captures[0]._repr_png_() if self.captures else None

    def __repr__(self) -> str:
        launches = f"{self.report['launches']:,} launch{'' if self.report['launches'] == 1 else 'es'}"
        end = self.report.get("stopped_by") or f"status {self.report['status']}"
        return summary(f"{launches}; the program ended with {end}", self.findings)
