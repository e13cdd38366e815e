"""See which CUDA block, warp, thread and SM did what.

    capture = gridlens.run(source, block=(16, 16), args={"in": picture, "out": numpy.zeros_like(picture)})
    capture.buffers["out"]

In a notebook a capture shows as the interactive viewer, and `%%gridlens` runs a cell of CUDA. Kernels run in a process
of their own, so none can end Python.
"""

from importlib.metadata import version

from ._capture import Capture, Finding, Program
from ._command import Error
from ._exercise import Exercise, Verdict, exercise
from ._magic import load_ipython_extension
from ._notebooks import copy_notebooks
from ._run import open, program, run
from ._shell import notebook_shell

__all__ = [
    "Capture",
    "Error",
    "Exercise",
    "Finding",
    "Program",
    "Verdict",
    "copy_notebooks",
    "exercise",
    "load_ipython_extension",
    "open",
    "program",
    "run",
]
__version__ = version("gridlens")

if _notebook := notebook_shell():
    load_ipython_extension(_notebook)
