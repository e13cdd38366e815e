"""Names, line ends and folders as Windows has them."""

import shutil
import zipfile
from pathlib import Path

from .machines import ROOT, Machine, Windows


def test_data_goes_out_and_comes_back_under_any_name(windows: Windows, linux: Machine, folder: Path) -> None:
    for ending, parts in (("png", ":grey"), ("npy", ""), ("csv", "")):
        there, here = folder / f"Bild é 図.{ending}", folder / f"linux.{ending}"
        assert windows.gridlens("run", "scale", "--dump", f"out={windows.spelled(there)}").status == 0
        assert linux.gridlens("run", "scale", "--dump", f"out={here}").status == 0
        again = "run", "blur", "--dump", "out=blurred.npy", "--arg"
        assert windows.gridlens(*again, f"in={windows.spelled(there)}{parts}", folder=folder).status == 0
        blurred = (folder / "blurred.npy").read_bytes()
        (folder / "blurred.npy").unlink()
        assert linux.gridlens(*again, f"in={here}{parts}", folder=folder).status == 0
        assert blurred == (folder / "blurred.npy").read_bytes()


def test_a_jpeg_is_read_and_a_broken_one_refused(windows: Windows, linux: Machine, folder: Path) -> None:
    photo = folder / "фото.jpg"
    assert linux.execute("convert", "rose:", photo).status == 0
    there, here = (
        machine.gridlens("run", "rgb_to_grey", "--arg", "0=фото.jpg:rgb", "--dump", f"1={name}.npy", folder=folder)
        for machine, name in ((windows, "there"), (linux, "here"))
    )
    assert (there.status, there.output) == (0, here.output)
    assert (folder / "there.npy").read_bytes() == (folder / "here.npy").read_bytes()
    photo.write_bytes(photo.read_bytes()[:900])
    refused = windows.gridlens("run", "rgb_to_grey", "--arg", f"0={windows.spelled(photo)}:rgb")
    assert refused.status == 2
    assert f"{windows.spelled(photo)} is a JPEG that cannot be read" in refused.errors


def test_a_capture_replaces_the_old_one_and_opens_on_both_systems(
    windows: Windows, linux: Machine, folder: Path
) -> None:
    capture = folder / "запуск 1.gridlens"
    capture.write_text("an older file")
    saved = windows.gridlens("run", "bug_lost_update", "--json", "--save", capture)
    assert list(folder.iterdir()) == [capture]
    there, here = (machine.gridlens("run", capture, "--json") for machine in (windows, linux))
    assert there.report == here.report
    assert there.report["findings"] == saved.report["findings"] != []


def test_a_handout_names_no_folder(windows: Windows, folder: Path) -> None:
    data, handout = folder / "numbers.csv", folder / "handout.gridlens"
    data.write_bytes(b"1,2\r\n3,4\r\n")
    made = windows.gridlens("run", "scale", "--arg", f"in={windows.spelled(data)}", "--handout", "--save", handout)
    assert made.status == 0
    assert windows.gridlens("run", handout, "--json").report["arguments"][0]["value"].startswith("numbers.csv")
    with zipfile.ZipFile(handout) as archive:
        assert not any(folder.name.encode() in archive.read(name) for name in archive.namelist())


def test_ptx_and_a_lesson_may_have_windows_line_ends(windows: Windows, linux: Machine, folder: Path) -> None:
    without_nvcc = linux.with_variables(GRIDLENS_NVCC=str(folder / "absent"))
    for source, command in (
        (ROOT / "kernels/compiled/reduction.debug.ptx", "run"),
        (min((ROOT / "assets/lessons").glob("*.lesson")), "lessons"),
    ):
        copy = folder / source.name
        copy.write_text(source.read_text(), newline="\r\n")
        there, here = windows.gridlens(command, copy), without_nvcc.gridlens(command, source)
        assert here.output
        assert (there.status, there.output) == (here.status, here.output)


def test_files_may_be_on_a_network_share(windows: Windows, folder: Path) -> None:
    server = windows.prefix / "dosdevices/unc/lab"
    server.mkdir(parents=True)
    (server / "home").symlink_to(folder)
    shutil.copy(ROOT / "kernels/compiled/scale.debug.ptx", folder / "scale.ptx")
    (folder / "threads.csv").write_text("an older file")
    done = windows.gridlens("run", r"\\lab\home\scale.ptx", "--threads", r"\\lab\home\threads.csv")
    assert done.status == 0, done
    assert len((folder / "threads.csv").read_text().splitlines()) > 1000


def test_a_missing_file_is_named_in_its_own_letters(windows: Windows, folder: Path) -> None:
    refused = windows.gridlens("run", folder / "нет.ptx")
    assert refused.status == 2
    assert refused.errors.startswith(f"gridlens: cannot read {windows.spelled(folder)}\\нет.ptx: ")


def test_pictures_need_no_window_and_look_as_on_linux(windows: Windows, linux: Machine, folder: Path) -> None:
    there, here, film = folder / "絵.png", folder / "linux.png", folder / "絵.gif"
    assert windows.gridlens("run", "scale", "--size", "640x400", "--png", there, "--gif", film).status == 0
    assert linux.gridlens("run", "scale", "--size", "640x400", "--png", here).status == 0
    unlike = linux.execute("compare", "-metric", "AE", "-fuzz", "10%", there, here, "null:")
    assert float(unlike.errors) < 0.01 * 640 * 400
    assert len(linux.execute("identify", film).output.splitlines()) > 10
