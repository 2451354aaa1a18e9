"""Whole commands on gMAC and TSCH, beside the last release."""
import json
import random
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from .common import PROGRAM, ROOT, header, measure, needs_release, row
from .gmac import field_slots
from .tsch import tsch_network

CUT_OFF_SECONDS = 8
KILLED = (124, 137)
TIMING = "--frame 1129 --k0 1000 --tail 2"


class Case(NamedTuple):
    name: str
    arguments: str
    # Of measuring, for each of --runs.
    rounds: int = 1
    is_released: bool = True


def slot_table(slots, file):
    file.write_text("node,slot\n" + "".join(f"{node},{slot}\n" for node, slot in enumerate(slots)))
    return f"--tsn {file}"


def line_slots(count, folder):
    """Slots 0, 1, 2, 0, ..., whose bounds leave much to the exact unrolling; returns flags for check."""
    return f"--topology line --nodes {count} " + slot_table((k % 3 for k in range(count)), folder / f"line-{count}.csv")


def tree_slots(count, folder):
    """A random tree whose nodes send after their parents; returns flags for check."""
    draw = random.Random(count)
    parents = [draw.randrange(k) for k in range(1, count)]
    slots, last_child = [0], [0]
    for parent in parents:
        last_child[parent] += 1
        slots.append(last_child[parent])
        last_child.append(slots[-1])
    links = folder / f"tree-{count}.csv"
    links.write_text("source,target\n" + "".join(f"{parent},{k}\n" for k, parent in enumerate(parents, 1)))
    return f"--topology {links} " + slot_table(slots, folder / f"tree-{count}-slots.csv")


def mesh_with_a_better_root(count, folder):
    flags = tsch_network("mesh", "alike", count, 1, folder).split()
    crystals = folder / "root.csv"
    crystals.write_text(f"node,ppm\n{flags[flags.index('--root') + 1]},0.00001\n")
    return f"--protocol tsch {' '.join(flags)} --per-node {crystals} --slot 10s --early 4s --late 4s"


def cases(folder):
    small_tree, large_tree = tree_slots(10_000, folder), tree_slots(100_000, folder)
    return [
        Case("check, clique of 10", f"check {ROOT}/models/deployment.toml --json", rounds=51),
        Case("check, 12 nodes", f"check {ROOT}/models/multi-hop.toml --json", rounds=51),
        Case("check, clique of 3,000", "check --nodes 3000 --frame 4000 --k0 100 --guard 10 --tail 2 --ppm 1 --json"),
        Case("check, tree of 100,000", f"check {large_tree} {TIMING} --guard 400 --ppm 1 --json", rounds=3),
        Case("solve guard, line of 20", f"solve guard {line_slots(20, folder)} {TIMING} --k0 328 --ppm 20 --json", rounds=5),
        Case("solve guard, line of 100", f"solve guard {line_slots(100, folder)} {TIMING} --k0 328 --ppm 2 --json"),
        Case("solve guard, line of 200", f"solve guard {line_slots(200, folder)} {TIMING} --ppm 1 --json"),
        Case("solve guard, tree of 10,000", f"solve guard {small_tree} {TIMING} --ppm 1 --json", rounds=3),
        Case("solve guard, tree of 100,000", f"solve guard {large_tree} {TIMING} --ppm 1 --json"),
        Case("solve ppm, tree of 100,000", f"solve ppm {large_tree} {TIMING} --guard 400 --json"),
        Case("solve slots, grid of 20", f"solve slots --topology grid:5x4 {TIMING} --ppm 1 --json", rounds=3),
        Case("sweep of 2,010 points, field of 1,000",
             f"sweep {field_slots(1000, folder)} {TIMING} --guard 100..300 --ppm 1..10 --json"),
        Case("risk, field of 200", f"risk {field_slots(200, folder)} --frame 500 --k0 256 --guard 60 --tail 60 --ppm 20 --loss 1% --json",
             is_released=False),
        # Its JSON would list every link, which takes longer than the check.
        Case("check, TSCH mesh of 100,000 with a better root", f"check {mesh_with_a_better_root(100_000, folder)}", is_released=False),
    ]


def answer_of(measurement):
    result = json.loads(measurement.output)
    return [result.get(key) for key in ["verdict", "smallest", "largest", "safe", "unsafe"]]


def figures_of(measurement):
    return f"{measurement.seconds * 1000:,.1f}", f"{measurement.megabytes:,.0f}"


def commands(options):
    """check, solve, sweep and risk on small and large networks, on one thread, against the last release"""
    header("command", "ms", "MB", "release: ms", "MB", "times faster")
    with tempfile.TemporaryDirectory() as folder:
        for case in cases(Path(folder)):
            arguments = [*case.arguments.split(), "--threads", "1"]
            if not case.is_released:
                row(case.name, *figures_of(*measure([[PROGRAM, *arguments]], case.rounds * options.runs)), "not in it", "", "")
                continue
            limit = ["timeout", "--foreground", "--signal=KILL", str(CUT_OFF_SECONDS)]
            new, old = measure([[*limit, program, *arguments] for program in [PROGRAM, options.release]], case.rounds * options.runs, (0, *KILLED))
            if new.seconds >= CUT_OFF_SECONDS:
                sys.exit(f"{case.name} was cut off")
            ratio = f"{old.seconds / new.seconds:,.1f}"
            if old.seconds >= CUT_OFF_SECONDS:
                row(case.name, *figures_of(new), f"cut off at {CUT_OFF_SECONDS} s", "", f"over {ratio}")
            elif answer_of(new) == answer_of(old):
                row(case.name, *figures_of(new), *figures_of(old), ratio)
            else:
                sys.exit(f"{case.name}: the two disagree")


def register(add):
    needs_release(add(commands)).set_defaults(runs=1)
