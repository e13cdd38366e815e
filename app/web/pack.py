"""pack.py BUILD: packs the program, its script and its files into one page.

viewer.html is what `--html` adds a teacher's files to. index.html also has the lessons, exercises and recordings.
"""

import base64
import gzip
import html
import os
import sys
from pathlib import Path
from urllib.parse import quote

HERE = Path(__file__).parent
SCRIPTS = ("files.js", "workers.js", "pointer.js", "keyboard.js", "window.js", "start.js")
UNUSED = ("kernels/compiled/", "assets/recordings/programs/", "nvcc-path")


def encoded(contents: bytes) -> str:
    return base64.b64encode(contents).decode()


def files_text(files: dict[str, bytes]) -> str:
    """In the form that files.js reads."""
    return "".join(f"{encoded(f'/share/gridlens/{name}'.encode())}\n{encoded(data)}\n" for name, data in files.items())


def data_files(folder: Path) -> dict[str, bytes]:
    paths = sorted(Path(top, name) for top, _, names in os.walk(folder, followlinks=True) for name in names)
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in named.items() if not name.startswith(UNUSED)}


def licences(folder: Path) -> str:
    """A page travels alone, so it holds the notices of what is in it."""
    texts = [path for path in sorted(folder.glob("*/**/*")) if path.is_file()]
    parts = [f"{path.relative_to(folder)}\n\n{path.read_text(errors='replace')}" for path in texts]
    return html.escape("\n\n".join([(folder / "index.txt").read_text(), *parts]), quote=False)


def main(build: Path) -> None:
    script = "\n".join(
        path.read_text() for path in (build / "gridlens.js", *(HERE / "page" / name for name in SCRIPTS))
    )
    if "</script" in script.lower() or "<!--" in script:
        sys.exit("The script holds a tag that would end it early.")
    files = data_files(build / "share/gridlens")
    parts = {
        "ICON": quote((HERE / "../../packaging/desktop/gridlens.svg").read_text()),
        "PROGRAM": encoded(gzip.compress((build / "gridlens.wasm").read_bytes(), mtime=0)),
        "SCRIPT": script,
        "LICENCES": licences(build / "share/doc/gridlens/licences"),
    }
    page = (HERE / "page/page.html").read_text()
    for name, text in parts.items():
        page = page.replace(f"@{name}@", text)
    course = {name: data for name, data in files.items() if name.endswith((".lesson", ".exercise", ".gridlens"))}
    page = page.replace("@FILES@", files_text({name: data for name, data in files.items() if name not in course}))
    (build / "viewer.html").write_text(page.replace("@OWN_FILES@", ""))
    (build / "index.html").write_text(page.replace("@OWN_FILES@", files_text(course)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
