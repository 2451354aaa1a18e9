"""The zone explorer, against TChecker and on threads."""
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .common import header, measure, ours, peer, peer_figure, row


def explorer(options):
    """verify on one thread, against TChecker's aLU-covreach in its better order, on each .tck file of --models"""
    with tempfile.TemporaryDirectory() as folder:
        empty = Path(folder) / "empty.tck"
        empty.write_text("system:empty\nprocess:P\nlocation:P:l{initial:}\n")
        idle = measure([ours(f"verify {empty} --threads 1"), peer(options, empty)], options.runs)
    header("model", "stored", "visited", "seconds", "MB", "TChecker: order", "stored", "visited", "seconds", "MB",
           "times faster", "share of memory")
    speeds, shares = [], []
    for model in sorted(options.models.glob("*.tck")):
        if model.stem in options.skip:
            continue
        order = better_order(options, model)
        # Ours are so short that one run says little.
        mine, = measure([ours(f"verify {model} --threads 1")], 5 * options.runs)
        theirs, = measure([peer(options, model, order)], options.runs)
        check_agreement(options, model, order, theirs.seconds)
        counts = json.loads(mine.output)["results"][0]
        # Differences below 0.1 MB are noise.
        used = [max(m.megabytes - rest.megabytes, 0.1) for m, rest in zip([mine, theirs], idle)]
        speeds.append(theirs.seconds / mine.seconds)
        shares.append(used[0] / used[1])
        row(model.stem, counts["zones_stored"], counts["zones_visited"], f"{mine.seconds:.3f}", f"{used[0]:.1f}", order,
            int(peer_figure(theirs, "STORED_STATES")), int(peer_figure(theirs, "VISITED_STATES")), f"{theirs.seconds:.2f}",
            f"{used[1]:,.1f}", f"{speeds[-1]:.1f}", f"{shares[-1]:.2f}")
    print(f"\nGeometric means: {statistics.geometric_mean(speeds):.1f} times faster (least: {min(speeds):.1f}), "
          f"in {statistics.geometric_mean(shares):.2f} of the memory.\n")
    header("model", "seconds", "TChecker's local-time algorithm: seconds", "times faster")
    for model in (options.models / f"{name}.tck" for name in options.local_time):
        mine, theirs = measure([ours(f"verify {model} --threads 1"), peer(options, model, algorithm="concur19")], options.runs)
        row(model.stem, f"{mine.seconds:.3f}", f"{theirs.seconds:.2f}", f"{theirs.seconds / mine.seconds:.1f}")


def better_order(options, model):
    """The order in which TChecker finishes first, unless --depth-first says."""
    if options.depth_first is not None:
        return "dfs" if model.stem in options.depth_first else "bfs"
    racers = {order: subprocess.Popen(peer(options, model, order), stdout=subprocess.DEVNULL) for order in ["bfs", "dfs"]}
    finished = []
    while not finished:
        time.sleep(0.02)
        finished = [order for order, racer in racers.items() if racer.poll() is not None]
    for racer in racers.values():
        racer.kill()
        racer.wait()
    return finished[0]


def check_agreement(options, model, order, seconds):
    """On whether the model's first two labels are reachable together, where that takes TChecker under a minute."""
    labels = ",".join(list(dict.fromkeys(re.findall(r"labels:\s*(\w+)", model.read_text())))[:2])
    if labels and seconds < 60:
        mine, theirs = measure([ours(f"verify {model} --labels {labels}"), peer(options, model, order) + ["-l", labels]], 1, (0, 1))
        if (json.loads(mine.output)["results"][0]["verdict"] == "satisfied") != (peer_figure(theirs, "REACHABLE") == "true"):
            sys.exit(f"the tools disagree on {labels} in {model}")


def threads(options):
    """the zone explorer on one and two threads: a gMAC clique of 6, and any further models"""
    header("model", "zones stored", "MB", "one thread: seconds", "two: seconds", "ratio")
    commands = {"gMAC clique of 6": "check --engine zones --nodes 6 --frame 7 --k0 10 --guard 2 --tail 2 --min 19 --max 20"}
    for name, command in {**commands, **{model.stem: f"verify {model}" for model in options.files}}.items():
        one, two = measure([ours(f"{command} --threads {count}") for count in [1, 2]], options.runs)
        row(name, json.loads(one.output)["zones_stored"], f"{one.megabytes:.0f}", f"{one.seconds:.2f}", f"{two.seconds:.2f}",
            f"{one.seconds / two.seconds:.2f}")


def register(add):
    benchmark = add(explorer)
    benchmark.add_argument("--tck-reach", required=True, help="the path of TChecker's tck-reach")
    benchmark.add_argument("--models", type=Path, required=True, help="a directory of .tck files")
    benchmark.add_argument("--skip", nargs="*", default=[], metavar="NAME", help="models that TChecker does not finish")
    benchmark.add_argument("--local-time", nargs="*", default=[], metavar="NAME", help="models to run with concur19 too")
    benchmark.add_argument("--depth-first", nargs="*", metavar="NAME",
                           help="the models on which that is TChecker's better order (default: race both orders)")
    add(threads).add_argument("files", nargs="*", type=Path)
