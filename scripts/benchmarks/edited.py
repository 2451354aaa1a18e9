"""Models of the users' own, beside the last release."""
import json
import shutil
import sys
import tempfile
from pathlib import Path

from .common import ROOT, header, measure, measure_once, needs_release, ours, row


def leaps(options):
    """check --model on a copy of gMAC with the timing of the deployment example, on one thread, beside the release"""
    cases = {f"{nodes} nodes": f"--nodes {nodes}" for nodes in [3, 4, 5]}
    cases["3 nodes, frame times 100, tolerance by 100"] = "--nodes 3 --frame 112900 --ppm 0.2"
    cases["3 nodes, unsafe, with its replay"] = "--nodes 3 --guard 2"
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copy(ROOT / "models" / "gmac.xta", f"{folder}/copy.xta")
        commands = [ours(f"check {ROOT / 'models' / 'deployment.toml'} --model {copy} --threads 1 {flags}") for flags in cases.values()]
        released, *results = measure([[options.release, *commands[0][1:]], *commands], options.runs, (0, 1))
    header("network", "verdict", "zones stored", "ms", "MB", "the release's 3 nodes take this many times as long")
    for name, result in zip(["3 nodes, in the release", *cases], [released, *results]):
        found = json.loads(result.output)
        row(name, found["verdict"], found["zones_stored"], f"{result.seconds * 1000:,.0f}", f"{result.megabytes:.0f}",
            f"{released.seconds / result.seconds:.1f}")


def queries(options):
    """how many queries of each file stay unknown at a time limit, on one thread, beside the release"""
    header("model", "queries", "unknown", "release: unknown")
    totals = [0, 0, 0]
    for file in options.files:
        command = [*ours(f"verify --threads 1 --time-limit {options.time_limit}"), str(file)]
        mine, theirs = (json.loads(measure_once([program, *command[1:]], (0, 1, 2, 3)).output)["results"]
                        for program in [command[0], options.release])
        if any({a["verdict"], b["verdict"]} == {"satisfied", "violated"} for a, b in zip(mine, theirs)):
            sys.exit(f"the versions disagree on {file}")
        counts = [len(mine), *(sum(r["verdict"] == "unknown" and "error" not in r for r in each) for each in [mine, theirs])]
        totals = [a + b for a, b in zip(totals, counts)]
        row(file.name, *counts)
    row("all", *totals)


def register(add):
    needs_release(add(leaps))
    benchmark = needs_release(add(queries))
    benchmark.add_argument("--time-limit", default="3", metavar="SECONDS")
    benchmark.add_argument("files", nargs="+", type=Path)
