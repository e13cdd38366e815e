"""Times loops of launches that are not kept, under `gridlens program` and as plain nvcc builds them. It needs a GPU.

python benchmarks/launches/main.py GRIDLENS
"""

import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = str(Path(__file__).with_name("loops.cu"))


def microseconds(*command: str) -> dict[str, float]:
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return {name: float(figure) for name, figure in (line.split(",") for line in printed.splitlines())}


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["nvcc", "-arch=native", SOURCE, "-o", f"{folder}/plain"], check=True)
        plain = microseconds(f"{folder}/plain")
    ours = microseconds(program, "program", SOURCE, "--engine", "gpu")
    print(f"{'Microseconds':36}{'plain':>8}{'gridlens':>10}{'ratio':>8}")
    for name, figure in plain.items():
        print(f"{name:36}{figure:8.1f}{ours[name]:10.1f}{ours[name] / figure:8.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
