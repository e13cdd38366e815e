"""The GPU engine, on the mock driver of tests/machine/driver, which runs no kernel."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from .machines import MOCKS, Windows


@pytest.fixture
def with_driver(windows: Windows, tmp_path: Path) -> Iterator[Windows]:
    library = Path(shutil.copy(MOCKS / "nvcuda.dll", windows.prefix / "drive_c/windows/system32"))
    yield windows.with_variables(MOCK_CUDA_VERSION="12040", MOCK_CUDA_FOLDER=windows.spelled(tmp_path))
    library.unlink()


def test_a_launch_goes_to_the_drivers_library(with_driver: Windows, tmp_path: Path) -> None:
    report = with_driver.gridlens("run", "scale", "--json", "--no-check").report
    assert (report["engine"], report["sms"]["available"]) == ("gpu", 40)
    journal = (tmp_path / "journal").read_text()
    assert "compiled PTX" in journal
    assert "launched 20 blocks of 256: _Z5scale" in journal
    assert "refused" not in journal


def test_an_old_driver_leaves_the_emulator(with_driver: Windows) -> None:
    done = with_driver.with_variables(MOCK_CUDA_VERSION="11080").gridlens("run", "scale")
    assert done.status == 0
    assert "running on the CPU: the NVIDIA driver supports CUDA 11.8" in done.errors


def test_a_library_beside_the_users_files_is_no_driver(windows: Windows, folder: Path) -> None:
    shutil.copy(MOCKS / "nvcuda.dll", folder)
    refused = windows.with_variables(MOCK_CUDA_VERSION="12040").gridlens(
        "run", "scale", "--engine", "gpu", folder=folder
    )
    assert refused.status == 2
    assert "no NVIDIA driver is installed" in refused.errors
