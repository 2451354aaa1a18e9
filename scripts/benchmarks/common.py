"""Measuring commands in turn, and printing tables."""
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(ROOT / "build" / "tdmacheck")


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure_once(command, statuses):
    # GNU time forks from a small process; a child of Python would start with Python's own peak memory.
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = subprocess.run(["time", "-q", "-f", "%M", "-o", peak.name, *command], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode not in statuses:
            sys.exit(f"{' '.join(command)} ended with status {done.returncode}\n{done.stdout}{done.stderr}")
        return Measurement(seconds, int(peak.read()) * 1024 / 1e6, done.stdout)


def measure(commands, runs, statuses=(0,)):
    """The medians for each command, over `runs` rounds in which the commands take turns."""
    rounds = [[measure_once(command, statuses) for command in commands] for _ in range(runs)]
    return [
        Measurement(statistics.median(m.seconds for m in each), statistics.median(m.megabytes for m in each), each[0].output)
        for each in zip(*rounds)
    ]


def ours(arguments):
    return [PROGRAM, *arguments.split(), "--json"]


def peer(options, model, order="bfs", algorithm="aLU-covreach"):
    return [options.tck_reach, "-a", algorithm, "-s", order, str(model)]


def peer_figure(measurement, name):
    return re.search(rf"^{name} (\S+)", measurement.output, re.M).group(1)


def row(*cells):
    print("| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells) + " |", flush=True)


def header(*cells):
    row(*cells)
    print("|" + "---|" * len(cells))


def needs_release(benchmark):
    benchmark.add_argument("--release", required=True, help="the path of the last release's tdmacheck")
    return benchmark
