"""Holds the time model against launches that were measured on a GPU.

    python benchmarks/model/errors.py GRIDLENS LAUNCHES.json [--device PRESET] [--measure]

With --measure, which needs a GPU and Nsight Compute, it first measures the launches and writes the times into the file.
"""

import argparse
import csv
import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

Launch = dict[str, Any]


def command_for(program: str, folder: Path, launch: Launch) -> list[str]:
    command = [program, "run", str(folder / launch["file"]), "--kernel", launch["kernel"], "--no-check", "--json"]
    command += ["--grid", launch["grid"], "--block", launch["block"]]
    for name, value in launch["arguments"].items():
        command += ["--arg", f"{name}={value}"]
    return command


def output_of(command: list[str]) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def measure(command: list[str], kernel: str) -> dict[str, int]:
    """gridlens's last launches of a kernel are those without probes."""
    command = [*command, "--engine", "gpu"]
    profiler = ["ncu", "--clock-control", "none", "--csv", "--page", "raw", "--print-units", "base"]
    profiler += ["--kernel-name", kernel, "--metrics", "gpu__time_duration.sum,smsp__inst_executed.sum"]
    rows = list(csv.DictReader(line for line in output_of(profiler + command).splitlines() if line.startswith('"')))

    def median(metric: str) -> int:
        return round(statistics.median(float(row[metric].replace(",", "")) for row in rows[-5:]))

    return {
        "ns": median("gpu__time_duration.sum"),
        "warp_instructions": median("smsp__inst_executed.sum"),
        "plain_ns": json.loads(output_of(command))["launch"]["plain_ns"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("launches", type=Path)
    parser.add_argument("--device", default="h200")
    parser.add_argument("--measure", action="store_true")
    args = parser.parse_args()
    launches: list[Launch] = json.loads(args.launches.read_text())
    errors = []
    print(f"{'kernel':22}{'measured µs':>12}{'modelled µs':>12}{'ratio':>7}{'instructions':>14}  bound")
    for launch in launches:
        command = command_for(args.program, args.launches.parent, launch)
        if args.measure:
            launch["measured"] = measure(command, launch["kernel"])
            args.launches.write_text(json.dumps(launches, indent=1) + "\n")
        cost, real = json.loads(output_of([*command, "--device", args.device]))["cost"], launch["measured"]
        ratio = cost["modelled_ns"] / real["ns"]
        errors.append(max(ratio, 1 / ratio))
        print(
            f"{launch['kernel']:22}{real['ns'] / 1000:12.1f}{cost['modelled_ns'] / 1000:12.1f}{ratio:7.2f}"
            f"{cost['warp_instructions'] / real['warp_instructions']:14.2f}  {cost['bound']}"
        )
    print(f"off by a factor of {statistics.median(errors):.2f} in the median, and {max(errors):.2f} at worst")


if __name__ == "__main__":
    main()
