"""Symmetry reduction, beside the last release."""
import json
import sys
import tempfile
from pathlib import Path

from .common import header, measure, needs_release, ours, row

FISCHER = """
typedef scalar[{processes}] pid_t;
bool taken;
pid_t turn;
process P(const pid_t me) {{
  clock x;
  state idle, request {{ x <= 2 }}, wait, critical;
  init idle;
  trans idle -> request {{ guard !taken; assign x = 0; }},
        request -> wait {{ assign x = 0, turn = me, taken = true; }},
        wait -> request {{ guard !taken; assign x = 0; }},
        wait -> critical {{ guard x > 2 && turn == me; }},
        critical -> idle {{ assign taken = false; }};
}}
system P;
"""
QUERIES = "A[] forall (i : pid_t) forall (j : pid_t) P(i).critical && P(j).critical imply i == j\nA[] not deadlock\n"
# The release takes over four times as long with each further process.
MOST_FOR_RELEASE = 10


def compare(name, arguments, options, with_release=True):
    command = ours(f"verify {arguments} --threads 1")
    commands = [command, [options.release, *command[1:]]] if with_release else [command]
    mine, *other = measure(commands, options.runs, statuses=(0, 1))
    found = json.loads(mine.output)
    cells = [name, found["zones_stored"], f"{mine.seconds:.3f}"]
    for theirs in other:
        expected = json.loads(theirs.output)
        if [r["verdict"] for r in found["results"]] != [r["verdict"] for r in expected["results"]]:
            sys.exit(f"the versions disagree on {name}")
        cells += [expected["zones_stored"], f"{theirs.seconds:.3f}", f"{theirs.seconds / mine.seconds:.1f}"]
    row(*cells, *[""] * (6 - len(cells)))


def symmetry(options):
    """verify on one thread, beside the release, on Fischer's protocol and on any further models"""
    header("model", "zones stored", "seconds", "release: zones", "seconds", "times faster")
    with tempfile.TemporaryDirectory() as folder:
        model, queries = Path(folder) / "fischer.xta", Path(folder) / "fischer.q"
        queries.write_text(QUERIES)
        for processes in [8, 10, 30, 50]:
            model.write_text(FISCHER.format(processes=processes))
            compare(f"Fischer, {processes} processes", f"{model} {queries}", options, processes <= MOST_FOR_RELEASE)
    for file in options.files:
        compare(file.stem, file, options)


def register(add):
    needs_release(add(symmetry)).add_argument("files", nargs="*", type=Path)
