"""The notebooks that ship with gridlens."""

import os
import shutil
from pathlib import Path


def copy_notebooks(folder: str | os.PathLike[str] = ".") -> list[Path]:
    """Puts three notebooks into a folder: a first kernel, tiling, and an exercise. One that is there already is kept."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    copies = {Path(folder, each.name): each for each in sorted(Path(__file__).with_name("notebooks").glob("*.ipynb"))}
    for copy, shipped in copies.items():
        if not copy.exists():
            shutil.copyfile(shipped, copy)
    return list(copies)
