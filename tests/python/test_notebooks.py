import os
import time
from pathlib import Path

import gridlens
import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

ROOT = Path(__file__).parents[2]
FILL = "__global__ void fill(int* out) {\n    out[threadIdx.x + 1] = 7;\n}"
VIEWER_BYTES = 2_000_000


def executed(notebook):
    return NotebookClient(notebook, timeout=300, allow_errors=True).execute()


def run_cells(*cells):
    return executed(new_notebook(cells=[new_code_cell(cell) for cell in ("import gridlens", *cells)])).cells[1:]


def text_of(*cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return "".join(
        each.get("text") or each.get("data", {}).get("text/plain") or str(each.traceback) for each in outputs
    )


@pytest.mark.parametrize(
    ("number", "phrases"),
    [
        (0, ["right: True", "by thread 1881", "idle threads: 408", "out-of-bounds on line 5", "block 1, thread 2"]),
        (1, ["naive: right: True", "tiled: right: True; 4,096 sectors", "race on line"]),
        (2, ["Not solved yet", "✗ width=4 height=3", "solved: False"]),
    ],
)
def test_a_shipped_notebook_runs(number, phrases):
    notebook = executed(nbformat.read(gridlens.copy_notebooks()[number], 4))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [each for each in outputs if each.output_type == "error" or each.get("name") == "stderr"] == []
    assert [phrase for phrase in phrases if phrase not in text_of(*notebook.cells)] == []


def test_copying_the_notebooks_keeps_work():
    gridlens.copy_notebooks("course")[0].write_text("mine")
    assert gridlens.copy_notebooks("course")[0].read_text() == "mine"


def test_twenty_cells_hold_one_viewer_and_a_picture_each():
    cells = run_cells(*[f"%gridlens scale --block {side},4" for side in range(1, 21)])
    shown = [cell.outputs[0].data for cell in cells]
    assert [len(each["text/html"]) > VIEWER_BYTES for each in shown] == [True] + 19 * [False]
    assert sum(len(each["text/html"]) for each in shown[1:]) < VIEWER_BYTES
    assert all("<img" in each["text/html"] and each["image/png"] for each in shown)


def test_the_magic_has_the_cells_lines_and_the_notebooks_variables():
    solution = (ROOT / "assets/exercises/11-blur.exercise").read_text().split("```cuda\n")[2].split("```")[0]
    cells = run_cells(
        "mine = [1, 2, 3]",
        f"%%gridlens --block 3 --arg=out=@mine --as result --save mine.gridlens\n{FILL}",
        "result.buffers['out'].tolist()",
        f"%%gridlens --block 1 --arg out={{5,5}} --expect out=@absent\n{FILL}",
        "%%gridlens\n// no main() here\n__global__ void f() { '<b>oops'; x; }",
        f"%%gridlens exercise blur\n{solution}",
        "%gridlens exercise nothing",
    )
    texts = [text_of(cell) for cell in cells]
    assert "out-of-bounds on line 3" in texts[1]
    assert gridlens.open("mine.gridlens").buffers["out"].tolist() == [1, 7, 7]
    assert texts[2] == "[1, 7, 7]"
    assert "no variable 'absent'" in texts[3]
    assert "cell.cu(3)" in texts[4] and "_command.py" not in texts[4]
    assert texts[5].startswith("Solved: 100 of 100")
    assert "nothing" in texts[6] and cells[6].outputs[0].ename == "Error"


@pytest.fixture
def kernel():
    manager, client = start_new_kernel()
    client.execute_interactive("import gridlens")
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_the_viewer_is_carried_anew_once_its_cell_has_run_again_or_gone(kernel):
    _, client = kernel

    def carries(cell, deleted=()):
        about = {"cellId": cell, "deletedCells": list(deleted)}
        client.shell_channel.send(
            client.session.msg("execute_request", {"code": "%gridlens scale", "silent": False}, metadata=about)
        )
        while (message := client.get_iopub_msg(timeout=60))["msg_type"] != "execute_result":
            pass
        return len(message["content"]["data"]["text/html"]) > VIEWER_BYTES

    assert [carries("a"), carries("b"), carries("a"), carries("b"), carries("b", "a")] == [
        True,
        False,
        True,
        False,
        True,
    ]


def descendants(parent):
    children = [
        int(pid) for file in Path(f"/proc/{parent}/task").glob("*/children") for pid in file.read_text().split()
    ]
    return children + [pid for child in children for pid in descendants(child)]


@pytest.mark.parametrize(
    ("cell", "processes"),
    [
        (
            "%%gridlens --time-limit 600 --engine emulator --arg p=1\n__global__ void f(volatile int* p) { while (!*p); }",
            1,
        ),
        ("%%gridlens\n#include <csignal>\nint main() { signal(SIGINT, SIG_IGN); for (volatile int i;;) i = 0; }", 2),
    ],
)
def test_an_interrupt_stops_the_run_and_not_the_notebook(kernel, cell, processes):
    manager, client = kernel
    client.execute(cell)
    before, started = None, []
    while len(started) != processes or started != before:
        time.sleep(1)
        before, started = started, descendants(manager.provisioner.pid)
    manager.interrupt_kernel()
    assert client.get_shell_msg(timeout=60)["content"]["ename"] == "KeyboardInterrupt"
    assert client.execute_interactive("gridlens.run('scale')", timeout=60)["content"]["status"] == "ok"
    assert [pid for pid in started if os.path.exists(f"/proc/{pid}/exe")] == []
