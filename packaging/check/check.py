"""Uses an installed wheel as a student would."""

import subprocess
import sys
from pathlib import Path

import gridlens
import numpy


def expect(what: str, holds: bool) -> None:
    print(f"{'ok' if holds else 'FAILED':8}{what}")
    if not holds:
        sys.exit(1)


own = Path(__file__).with_name("own.cu")
doctor = subprocess.run([Path(sys.executable).with_name("gridlens"), "doctor"], capture_output=True, check=False)
expect("the nvcc of its extra", b"site-packages/nvidia" in doctor.stdout)
capture = gridlens.run(own.read_text(), args={"out": numpy.zeros((10, 10), "i4"), "n": 100}, grid=1, block=128)
expect("a kernel from Python", capture.buffers["out"][9, 9] == 9801 and capture.writers("out")[9, 9] == 99)
expect("a cell's viewer", "showCell" in capture._repr_html_())
expect("a program from Python", gridlens.program(own).ok)
expect("the notebooks", len(gridlens.copy_notebooks()) == 3)
