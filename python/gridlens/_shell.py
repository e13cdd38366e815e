"""The notebook that this runs in, if any. IPython is never imported for it."""

import sys
from typing import Any


def notebook_shell() -> Any:
    """IPython's shell where it serves a notebook; else None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def running_cell() -> tuple[str, list[str]]:
    """What tells the running cell from others, and the same of those deleted since the last one ran."""
    request = shell.get_parent() if (shell := notebook_shell()) else {}
    about = request.get("metadata", {})
    own = about.get("cellId") or about.get("colab", {}).get("cell_id") or request.get("content", {}).get("code", "")
    return own, about.get("deletedCells", [])
