"""The viewer in a cell.

A page from `--html` is the viewer plus a part of its own. Each cell's output holds only that part, and one cell of the
notebook, the carrier, holds the viewer for all. cell.js puts the two together.
"""

import base64
import gzip
import hashlib
import html
import json
import uuid
from functools import cache
from pathlib import Path

from ._command import PROGRAM
from ._shell import running_cell

OWN_MARK = b'<script type="text/plain" id="own-files">'
MOST_OWN_BYTES = 16 * 2**20

_carrier: str | None = None


@cache
def viewer() -> bytes:
    return (PROGRAM.parents[1] / "share/gridlens/viewer.html").read_bytes()


def own_part(page: bytes) -> bytes:
    """Compressed."""
    return gzip.compress(page.partition(OWN_MARK)[2].partition(b"</script>")[0], 6, mtime=0)


def whole_page(own: bytes) -> bytes:
    return viewer().replace(OWN_MARK, OWN_MARK + gzip.decompress(own))


def as_text(contents: bytes) -> str:
    return base64.b64encode(contents).decode()


@cache
def packed_viewer() -> tuple[str, str]:
    """Its name, which differs between versions, and its text."""
    return hashlib.sha256(viewer()).hexdigest()[:16], as_text(gzip.compress(viewer(), 6, mtime=0))


def forget_lost_carrier(*_: object) -> None:
    """A cell that runs again, or has been deleted, has lost its output."""
    global _carrier
    own, deleted = running_cell()
    if _carrier in (own, *deleted):
        _carrier = None


def script_for(place: str, own: bytes) -> str:
    global _carrier
    name, text = packed_viewer()
    parts = {"place": place, "own": as_text(own), "name": name, "viewer": text if _carrier is None else ""}
    if _carrier is None:
        _carrier = running_cell()[0]
    code = Path(__file__).with_name("cell.js").read_text(encoding="utf-8")
    return f"<script>{{\n{code}\nshowCell({json.dumps(parts)});\n}}</script>"


def text_html(text: str) -> str:
    """Formulas are not sought in it, since a dollar sign is common in code."""
    return f'<pre class="tex2jax_ignore mathjax_ignore" style="white-space: pre-wrap; word-break: normal">{html.escape(text)}</pre>'


def cell_html(own: bytes | None, picture: bytes | None, words: str) -> str:
    if own is None or picture is None:
        return text_html(words)
    place = f"gridlens-{uuid.uuid4().hex}"
    fits = len(own) <= MOST_OWN_BYTES
    why = (
        "The viewer takes its place where scripts may run: trust the notebook, or run the cell again."
        if fits
        else "The data is too large for a viewer in a notebook; save('launch.html') writes a page of it."
    )
    still = (
        f'<img alt="Which block wrote each element" src="data:image/png;base64,{as_text(picture)}">'
        f"<br><small>Each colour is a block, and grey was not written. {why}</small>"
    )
    return f'{text_html(words)}<div class="{place}"><div>{still}</div></div>{script_for(place, own) if fits else ""}'
