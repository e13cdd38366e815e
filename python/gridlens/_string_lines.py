"""Finds where a string of CUDA stands in the user's Python. It may since have been formatted, dedented or joined."""

import inspect
import linecache
import re

FIELD = re.compile(r"\$?\{[^{}\s;][^{};]*\}|%(?:\(\w+\))?[sdf]\b|\$\w+")
LEAST_LETTERS = 4


def could_give(python: str, code: str) -> bool:
    """Whether a line of the code may have come from a line of Python."""
    python, code = python.strip(), code.strip()
    if python == code or (len(code) >= 4 * LEAST_LETTERS and code in python):
        return True
    parts = [
        part.replace("\0", "{").replace("\1", "}")
        for part in FIELD.split(python.replace("{{", "\0").replace("}}", "\1"))
    ]
    return len("".join(parts)) >= LEAST_LETTERS and bool(re.fullmatch(".*".join(map(re.escape, parts)), code))


def places_in(python: list[str], code: list[str]) -> dict[int, int]:
    """The number of the line in Python for each line of the code that is found, by the longest runs."""

    def run_from(line: int, at: int) -> int:
        pairs = zip(python[line:], code[at:], strict=False)
        return next(
            (n for n, pair in enumerate(pairs) if not could_give(*pair)), min(len(python) - line, len(code) - at)
        )

    places: dict[int, int] = {}
    for at, text in enumerate(code):
        if at in places or len(text.strip()) < LEAST_LETTERS:
            continue
        runs = [(run_from(line, at), line) for line, each in enumerate(python) if could_give(each, text)]
        length, line = max(runs, default=(0, 0))
        places |= {at + step: line + step + 1 for step in range(length)}
    return places


def with_python_lines(code: str, name: str) -> tuple[str, str]:
    """The Python that holds most of the code, or else the code itself; and the code with marks of its lines there."""
    lines = code.split("\n")
    callers = [frame.filename for frame in inspect.stack(0)]
    sources = (linecache.getlines(file) for file in dict.fromkeys([*callers, *reversed(list(linecache.cache))]))
    found = [(places_in(source, lines), source) for source in sources if any("__global__" in line for line in source)]
    places, source = max(found, key=lambda each: len(each[0]), default=({}, []))
    if 2 * len(places) < sum(len(line.strip()) >= LEAST_LETTERS for line in lines) or not places:
        return code, f'#line 1 "{name}"\n{code}'
    places.setdefault(0, max(places[min(places)] - min(places), 1))
    marked = [
        f'#line {places[at]} "{name}"\n{line}' if at in places and not (at and lines[at - 1].endswith("\\")) else line
        for at, line in enumerate(lines)
    ]
    return "".join(source), "\n".join(marked)
