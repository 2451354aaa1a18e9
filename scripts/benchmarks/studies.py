"""Sweeps and proofs."""
import json
import sys
import tempfile

from .common import PROGRAM, ROOT, header, measure, measure_once, ours, row


def sweep(options):
    """sweep around the deployment example: one and two threads, 100,000 and a million points"""
    header("points", "threads", "seconds", "MB")
    grid = f"sweep {ROOT / 'models' / 'deployment.toml'} --guard 1..10 --tail 1..4 --ppm 2..50:2 --frame"
    cases = [("1000..1099", 1), ("1000..1099", 2), ("600..1599", 2)]
    with tempfile.TemporaryDirectory() as folder:
        out = f"{folder}/grid.csv"
        commands = [["sh", "-c", f'rm -f {out}; exec "$@"', "-", *ours(f"{grid} {frames} --threads {threads} --out {out}")]
                    for frames, threads in cases]
        results = measure(commands, options.runs)
    for (_, threads), result in zip(cases, results):
        row(json.loads(result.output)["points"], threads, f"{result.seconds:.2f}", f"{result.megabytes:.1f}")
    one, two, million = results
    print(f"\nTwo threads are {one.seconds / two.seconds:.2f} times one. Ten times the points take "
          f"{million.seconds / two.seconds:.1f} times the time and {million.megabytes / two.megabytes:.2f} times the memory.")


def own(options):
    """a sweep of 1,000 points of Fischer's protocol, against a run of verify for each, on one thread"""
    common = [str(ROOT / "tests" / "regressions" / "models" / "fischer.xta"), "--set", "N=2", "--threads", "1", "--query", "A[] not (P(0).cs && P(1).cs)"]
    each_point = 'for a in $(seq 25); do for b in $(seq 40); do "$@" --set A=$a --set B=$b >/dev/null; echo $?; done; done'
    swept, verified = measure([[PROGRAM, "sweep", *common, "--set", "A=1..25", "--set", "B=1..40", "--json"],
                               ["sh", "-c", each_point, "-", PROGRAM, "verify", *common]], options.runs)
    found, statuses = json.loads(swept.output), verified.output.split()
    if (found["satisfied"], found["violated"]) != (statuses.count("0"), statuses.count("1")):
        sys.exit("sweep and verify disagree")
    header("points", "violated", "sweep: seconds", "verify: seconds", "ratio")
    row(found["points"], found["violated"], f"{swept.seconds:.2f}", f"{verified.seconds:.2f}", f"{verified.seconds / swept.seconds:.1f}")


def proof(options):
    """prove on one thread, against the z3 program on the files that it exports"""
    with tempfile.TemporaryDirectory() as folder:
        measure_once(ours(f"prove gmac-clique --smt2 {folder}"), (0,))
        mine, theirs = measure([ours("prove gmac-clique --threads 1"), ["sh", "-c", f'for f in {folder}/*; do z3 "$f"; done']], options.runs)
    if set(theirs.output.split()) != {"unsat"}:
        sys.exit("z3 does not confirm every file")
    header("files", "prove: seconds", "z3: seconds", "ratio")
    row(len(theirs.output.split()), f"{mine.seconds:.2f}", f"{theirs.seconds:.2f}", f"{mine.seconds / theirs.seconds:.2f}")


def register(add):
    for run in [sweep, own, proof]:
        add(run)
