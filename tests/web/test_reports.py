"""The emulator gives in a browser what it gives on Linux."""

import zipfile

from browser import ROOT

EXAMPLES = sorted(file.stem for file in (ROOT / "kernels").glob("*.cu"))


def arrays(capture):
    with zipfile.ZipFile(capture) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name.endswith(".npy")}


def test_every_example_gives_the_same_report(page, gridlens):
    assert len(EXAMPLES) > 20
    page.load()
    for name in EXAMPLES:
        assert page.follow(f"open={name}")["report"] == gridlens.report(name), name


def test_other_launches_and_devices_give_the_same_report(page, gridlens):
    page.load()
    for name, options in [
        ("blur", {"block": "7,3,2", "grid": "3,9", "device": "t4"}),
        ("reduction", {"device": "gtx480", "sms": "3", "seed": "5"}),
        ("volume", {"block": "1", "device": "rtx5090"}),
        ("scale", {"arg": "in=1100x700:random", "device": "toy"}),
    ]:
        link = "&".join(f"{key}={value}" for key, value in options.items())
        words = [word for key, value in options.items() for word in (f"--{key}", value)]
        assert page.follow(f"open={name}&{link}")["report"] == gridlens.report(name, *words), name


def test_every_lesson_plays(page, gridlens):
    page.load()
    for number, file in enumerate(sorted((ROOT / "assets/lessons").glob("*.lesson")), 1):
        last = file.read_text().count("\n## ")
        lesson = page.follow(f"lesson={number}&step={last}")["lesson"]
        assert (lesson["step"], lesson["shown"], lesson["problem"]) == (last, True, "")
        assert lesson["title"] in gridlens("lessons").stdout


def test_every_rounding_mode_gives_the_same_bits(page, gridlens, tmp_path):
    source = ROOT / "tests/web/rounding.ptx"
    page.load()
    page.drop(source)
    page.follow("open=/files/rounding.ptx&grid=32&block=256&arg=0=8192x82:u32&arg=1=8192x36:u64")
    page.menu("File", "Save capture…")
    launch = ["--grid", 32, "--block", 256, "--arg", "0=8192x82:u32", "--arg", "1=8192x36:u64"]
    gridlens("run", source, *launch, "--engine", "emulator", "--save", "linux.gridlens", status=[0])
    ours, theirs = arrays(page.downloaded("rounding.gridlens")), arrays(tmp_path / "linux.gridlens")
    written = [name for name in theirs if name.endswith("after.npy")]
    assert written
    assert [name for name in written if ours[name] != theirs[name]] == []
