"""TSCH's engine."""
import math
import random
import tempfile
from pathlib import Path

from .common import PROGRAM, header, measure, row


def tsch(options):
    """check --protocol tsch: ten times the nodes, and a thousand times the period"""
    header("network", "clocks", "10,000 nodes: ms", "100,000: ms", "ratio", "long periods: ms", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        for shape, clocks in [("tree", "alike"), ("tree", "mixed"), ("mesh", "alike"), ("mesh", "mixed")]:
            commands = [[PROGRAM, *f"check --protocol tsch {tsch_network(shape, clocks, count, stretch, folder)} "
                         "--slot 10s --early 4s --late 4s --sync-error 30us --threads 1".split()]
                        for count, stretch in [(10_000, 1), (100_000, 1), (10_000, 1000)]]
            small, large, slow = measure(commands, options.runs * 3)
            row(shape, clocks, f"{small.seconds * 1000:.0f}", f"{large.seconds * 1000:.0f}", f"{large.seconds / small.seconds:.1f}",
                f"{slow.seconds * 1000:.0f}", f"{slow.seconds / small.seconds:.1f}")


def tsch_network(shape, clocks, count, stretch, folder):
    """A random tree, or a grid with some diagonals and its root in the middle; returns flags for check.
    The crystals are so good that even the stretched periods are safe."""
    draw = random.Random(count)
    side = round(math.sqrt(count))
    if shape == "tree":
        root, links = 0, [(draw.randrange(k), k) for k in range(1, count)]
    else:
        root = side * (side // 2) + side // 2
        links = [(k, k + step) for k in range(count) for step in (1, side, side + 1)
                 if k + step < count and (step == side or (k + 1) % side) and (step <= side or draw.random() < 0.5)]
    stem = f"{folder}/{shape}-{clocks}-{count}-{stretch}"
    Path(f"{stem}.csv").write_text("source,target\n" + "".join(f"{a},{b}\n" for a, b in links))
    flags = f"--topology {stem}.csv --root {root} --ppm 0.0001 --sync-period {100 * stretch}"
    if clocks == "alike":
        return flags
    rows = [f"{k},0.000{draw.choice([1, 2, 4])},{draw.choice([50, 100, 200]) * stretch}\n" for k in range(count) if k != root]
    Path(f"{stem}-nodes.csv").write_text("node,ppm,sync-period\n" + "".join(rows))
    return f"{flags} --per-node {stem}-nodes.csv"


def register(add):
    add(tsch)
