"""Times `gridlens grade` on a class's attempts at matmul-tiled, beside nvcc alone on the same files and cores.

    python benchmarks/grade/main.py GRIDLENS [COUNT]

The attempts are those of the tests, made unlike each other, with one in a hundred that never ends. Caches start empty.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXERCISE = "matmul-tiled"
ENDLESS = ["timeout", "start += side", "start += k / 1000"]


def write_class(folder: Path, count: int) -> list[Path]:
    exercise = next((ROOT / "assets/exercises").glob(f"*-{EXERCISE}.exercise")).read_text()
    solution = exercise.split("## Reference\n```cuda\n")[1].split("```")[0]
    attempts = json.loads((ROOT / "tests/exercises/attempts.json").read_text())[EXERCISE]["attempts"]
    files = []
    for number in range(count):
        _, *changes = ENDLESS if number % 100 == 50 else [""] if number % 2 else attempts[number // 2 % len(attempts)]
        text = solution
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            text = text.replace(old, new)
        files.append(folder / f"student{number:03}.cu")
        files[-1].write_text(text.replace("sum", f"sum{number}"))
    return files


def time_nvcc(files: list[Path], *options: str) -> float:
    def compile_one(file: Path) -> None:
        subprocess.run(["nvcc", "-arch=sm_90", *options, file, "-o", f"{file}.out"], capture_output=True, check=False)

    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_one, files))
    return time.perf_counter() - start


def main(program: str, count: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "class")
        folder.mkdir()
        files = write_class(folder, count)
        command = [program, "grade", EXERCISE, str(folder), "--json", "--feedback", f"{temporary}/pages"]
        start = time.perf_counter()
        graded = subprocess.run(
            command, stdout=subprocess.PIPE, env=os.environ | {"XDG_CACHE_HOME": temporary}, check=False
        )
        seconds = time.perf_counter() - start
        rows = json.loads(graded.stdout)["submissions"]
        kinds = Counter(row["reasons"][0].split()[0].strip(",:") if row["reasons"] else "passed" for row in rows)
        print(", ".join(f"{number} {kind}" for kind, number in kinds.most_common()))
        print(f"{'gridlens grade, with pages':34}{seconds:7.1f} s")
        optimised = time_nvcc(files, "-ptx", "-lineinfo")
        peers = {
            "nvcc, both forms of PTX": optimised + time_nvcc(files, "-ptx", "-G"),
            "nvcc, the optimised PTX alone": optimised,
            "nvcc -c": time_nvcc(files, "-c"),
        }
        for name, peer in peers.items():
            print(f"{name:34}{peer:7.1f} s  gridlens takes {seconds / peer:.2f} times that")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 200)
