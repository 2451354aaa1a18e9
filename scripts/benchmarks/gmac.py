"""gMAC's message engine, its faults and its risk."""
import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from .common import ROOT, header, measure, measure_once, ours, row


def grid_slots(side, folder):
    """Slots that spread from the centre of a grid, so that it does not split; returns flags for check."""
    centre = side // 2
    tsn = {}
    for y, x in sorted(((y, x) for y in range(side) for x in range(side)), key=lambda p: abs(p[0] - centre) + abs(p[1] - centre)):
        near = [(y + dy, x + dx) for dy in range(-2, 3) for dx in range(-2, 3) if abs(dy) + abs(dx) <= 2]
        taken = {tsn[p] for p in near if p in tsn}
        slot = 1 + max((tsn.get(p, -1) for p in [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]))
        while slot in taken:
            slot += 1
        tsn[y, x] = slot
    file = Path(folder) / f"grid-{side}.csv"
    file.write_text("node,slot\n" + "".join(f"{y * side + x},{slot}\n" for (y, x), slot in tsn.items()))
    return f"--topology grid:{side}x{side} --tsn {file}"


def messages(options):
    """check --engine messages: as the frame, the slot and the network grow"""
    header("comparison", "first: ms", "MB", "second: ms", "MB", "second / first")

    def compare(name, first, second, statuses):
        a, b = measure([first, second], options.runs * 5, statuses)
        row(name, f"{a.seconds * 1000:,.1f}", f"{a.megabytes:.0f}", f"{b.seconds * 1000:,.1f}", f"{b.megabytes:.0f}",
            f"{b.seconds / a.seconds:,.1f}")

    def check(flags):
        return ours(f"check {flags} --engine messages")

    with tempfile.TemporaryDirectory() as folder:
        small, large = grid_slots(32, folder), grid_slots(100, folder)
        for verdict, guard, status in [("safe", 450, 0), ("unsafe", 20, 1)]:
            timing = f"--frame 1129 --k0 1000 --guard {guard} --tail 2 --ppm 1"
            base = check(f"{small} {timing}")
            compare(f"1,024 and 10,000 nodes, {verdict}", base, check(f"{large} {timing}"), statuses=(status,))
            for name, grown in [("C", "--frame 1129000"), ("k0", "--k0 1000000")]:
                compare(f"1,024 nodes, {name} times 1,000, {verdict}", base, check(f"{small} {timing} {grown} --ppm 0.001"),
                        statuses=(status,))


def faults(options):
    """check with faults against the same check without"""
    header("network", "flags", "verdict", "ms", "MB", "times the first")
    timing = "--frame 1129 --k0 4000 --guard 1500 --tail 1500 --ppm 1 --threads 1"

    # With a short tail, the first check learns at once that it would not survive a loss, so it is the cheapest.
    def compare(cases):
        results = measure([ours(f"check {network} {timing} {flags}") for _, network, flags in cases], options.runs * 5, (0, 1))
        for (name, _, flags), result in zip(cases, results):
            row(name, flags, json.loads(result.output)["verdict"], f"{result.seconds * 1000:,.1f}",
                f"{result.megabytes:.0f}", f"{result.seconds / results[0].seconds:.1f}")

    with tempfile.TemporaryDirectory() as folder:
        for kind, small, large in [("grid", grid_slots(32, folder), grid_slots(100, folder)),
                                   ("field", field_slots(1000, folder), field_slots(10000, folder))]:
            compare([(f"small {kind}", small, flags) for flags in ["--tail 2", "", "--losses 1", "--losses 2", "--failures 1"]])
            compare([(f"small {kind}", small, "--losses 1"), (f"large {kind}", large, "--losses 1")])


def field_slots(count, folder):
    """Nodes scattered over a square with about 13 neighbours each, in slots that spread from the centre; returns flags for check."""
    draw = random.Random(count)
    side = math.ceil(math.sqrt(count))
    places = [(k % side + draw.uniform(-0.4, 0.4), k // side + draw.uniform(-0.4, 0.4)) for k in range(count)]
    near = [[j for dy in range(-3, 4) for j in range(k + dy * side - 3, k + dy * side + 4)
             if 0 <= j < count and j != k and math.dist(places[k], places[j]) <= 2.1] for k in range(count)]
    tsn = {}
    for k in sorted(range(count), key=lambda k: math.dist(places[k], (side / 2, side / 2))):
        taken = {tsn.get(j) for i in near[k] for j in [i, *near[i]]}
        slot = 1 + min((tsn[j] for j in near[k] if j in tsn), default=-1)
        while slot in taken:
            slot += 1
        tsn[k] = slot
    links, slots = Path(folder) / f"field-{count}.csv", Path(folder) / f"field-{count}-slots.csv"
    links.write_text("source,target\n" + "".join(f"{k},{j}\n" for k in range(count) for j in near[k] if k < j))
    slots.write_text("node,slot\n" + "".join(f"{k},{slot}\n" for k, slot in tsn.items()))
    return f"--topology {links} --tsn {slots}"


def risk(options):
    """risk for all guards up to 120, against plain forward propagation in hash tables; and on larger networks"""
    timing = "--frame 500 --k0 256 --ppm 20"
    longest = 120
    command = ours(f"risk {options.network} {timing} --loss 10% -g {longest} -t {longest} --threads 1")
    config = json.loads(measure_once(command, (0,)).output)["config"]
    number = {name: k for k, name in enumerate(config["names"])}
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/network", "w") as plain:
        subprocess.run(["c++", "-O3", "-std=c++20", "-I.", "bench/plain_risk.cpp", "differential/oracle/plain_risk.cpp",
                        "-o", f"{folder}/plain"], cwd=ROOT / "tests", check=True)
        # Pruning below 1e-16 leaves the reference about as wide a bracket as ours, at the longest guard.
        print(len(number), *(config[key] for key in ["frame", "k0", "min", "max"]), longest, 1e-16, *config["tsn"], file=plain)
        for a, b in config["links"]:
            print(number[a], number[b], 0.1, number[b], number[a], 0.1, file=plain, flush=True)
        mine, theirs = measure([command, ["sh", "-c", f"exec {folder}/plain <{plain.name}"]], options.runs)
    plain_brackets = [[float(end) for end in line.split()] for line in theirs.output.splitlines()]
    curve = [each for each in json.loads(mine.output)["risk_curve"] if each["guard"] <= longest]
    if len(curve) != longest or any(each["risk"] < 0.99999 * plain_brackets[each["guard"]][0] for each in curve):
        sys.exit("the two disagree")
    header("method", "seconds", "MB", f"bracket at guard {longest}", "times slower")
    for name, result, (low, high) in [("risk", mine, (curve[-1]["risk_low"], curve[-1]["risk"])), ("plain", theirs, plain_brackets[-1])]:
        row(name, f"{result.seconds:.2f}", f"{result.megabytes:.0f}", f"{low:.4g} to {high:.4g}", f"{result.seconds / mine.seconds:.0f}")
    if options.large:
        print()
        header("guard and tail", "seconds", "MB", "risk_low", "risk")
        for guard in [40, 60, 70, 80]:
            result, = measure([ours(f"risk {options.large} {timing} --loss 1% -g {guard} -t {guard}")], options.runs)
            found = json.loads(result.output)
            row(guard, f"{result.seconds:.1f}", f"{result.megabytes:.0f}", found["risk_low"], found["risk"])


def register(add):
    add(messages)
    add(faults)
    benchmark = add(risk)
    benchmark.add_argument("--network", required=True, help="the flags of a symmetric topology and its slots")
    benchmark.add_argument("--large", help="those of a larger one, for risk alone")
