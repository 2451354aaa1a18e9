"""The search for an accepting cycle, against TChecker's tck-liveness."""
import json
import re
import statistics
import sys
from pathlib import Path

from .common import header, measure, ours, peer_figure, row


def labels_of(model):
    """From the comment `#labels=a:b` with which TChecker's generators begin."""
    comment = re.search(r"^#\s*labels=(\S+)", model.read_text(), re.M)
    if comment is None:
        sys.exit(f"{model} has no comment #labels=NAME")
    return comment.group(1).split(":")


def algorithms_for(labels):
    """Of several labels, couvscc asks that a cycle passes each, and not that one of its states has all."""
    if len(labels) == 1:
        return ["couvscc", "ndfs"]
    return ["ndfs"]


def liveness(options):
    """verify --claim cycle:LABELS on one thread, against tck-liveness in its better algorithm, on each .tck file of --models"""
    header("model", "labels", "cycle", "zones visited", "seconds", "TChecker: algorithm", "zones stored", "seconds",
           "times faster")
    speeds = {"yes": [], "no": []}
    for model in sorted(options.models.glob("*.tck")):
        labels = labels_of(model)
        listed = ",".join(labels)
        algorithms = algorithms_for(labels)
        peers = [[options.tck_liveness, "-a", algorithm, "-l", listed, str(model)] for algorithm in algorithms]
        mine, *theirs = measure([ours(f"verify {model} --claim cycle:{listed} --threads 1"), *peers], options.runs, (0, 1))
        result = json.loads(mine.output)["results"][0]
        has_cycle = result["verdict"] == "violated"
        if any((peer_figure(each, "CYCLE") == "true") != has_cycle for each in theirs):
            sys.exit(f"the tools disagree on {listed} in {model}")
        best, algorithm = min(zip(theirs, algorithms))
        cycle = "yes" if has_cycle else "no"
        speeds[cycle].append(best.seconds / mine.seconds)
        row(model.stem, listed, cycle, result["zones_visited"], f"{mine.seconds:.3f}", algorithm,
            int(peer_figure(best, "STORED_STATES")), f"{best.seconds:.2f}", f"{speeds[cycle][-1]:.1f}")
    print()
    for cycle, words in [("yes", "With a cycle"), ("no", "Without one")]:
        if speeds[cycle]:
            print(f"{words}: {statistics.geometric_mean(speeds[cycle]):.1f} times faster in geometric mean "
                  f"(least: {min(speeds[cycle]):.1f}).")


def register(add):
    benchmark = add(liveness)
    benchmark.add_argument("--tck-liveness", required=True, help="the path of TChecker's tck-liveness")
    benchmark.add_argument("--models", type=Path, required=True, help="a directory of .tck files")
