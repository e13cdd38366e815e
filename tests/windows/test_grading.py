"""A class is graded on Windows, through the tools of toolkit.py."""

import zipfile
from pathlib import Path

from .toolkit import Toolkit

ADD = """__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
//! block: 64
"""


def test_a_zip_is_graded_with_pages(toolkit: Toolkit, folder: Path) -> None:
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        archive.writestr("a\\add.cu", ADD)
        archive.writestr("b.cu", ADD.replace("] + b", "] - b"))
        archive.writestr("c.cu", '#include "C:/teacher/right.cu"\n')
    result = toolkit.windows.gridlens(
        "grade", "vector-add", "class.zip", "--json", "--feedback", "pages", folder=folder
    )
    rows = result.report["submissions"]
    assert [row["passed"] for row in rows] == [True, False, False], rows
    assert rows[1]["reasons"][0].startswith("wrong-result at n=1")
    assert "only its own headers" in rows[2]["reasons"][0]
    assert "data:image/png" in (folder / "pages/b.html").read_text()
