#!/usr/bin/env python3
"""Time best play in `fluke odds` beside C programs that each know one game, and beside PRISM.

All are timed as whole processes, by CPU time, and must give the same value.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from math import isclose
from pathlib import Path
from typing import NamedTuple

GAMES = Path(__file__).parent / "choices"
MOST_MEGABYTES, LARGE_MEGABYTES = 140, 512
JUDGED = [  # A game, its peer in C, that peer's argument, and the most times its CPU that fluke should take.
    ("pig", "pig.c", "100", 12),
    ("pig-one-loop", "pig.c", "100", 12),
    ("pig-running-total", "pig.c", "100", 12),
    ("yahtzee-card", "yahtzee.c", "0", 5),
    ("yahtzee-again", "yahtzee.c", "0", 5),
]
LARGE = ["hog-25", "pig-two-dice", "yahtzee-box-first", "secretary-10000"]


class Run(NamedTuple):
    output: str
    cpu: float
    wall: float
    megabytes: float


def run(*command: str | Path, times: int) -> Run:
    """Run a command some times, and return the run that took the least CPU."""
    runs = []
    for _ in range(times):
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{command[0]} ended with status {process.returncode}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        runs.append(Run(output, usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes))
    return min(runs, key=lambda one: one.cpu)


def with_fluke(fluke: str, game: str, times: int) -> tuple[float, Run]:
    ours = run(fluke, "odds", "--format", "json", "-f", GAMES / f"{game}.fluke", times=times)
    result = json.loads(ours.output)["results"][0]
    return result["mean"] if "mean" in result else result["probability"], ours


def beside_c(fluke: str, game: str, source: str, argument: str, times: int) -> tuple[float, Run]:
    """Print a row for one game, and return fluke's run and its CPU time over that of C."""
    with tempfile.TemporaryDirectory() as folder:
        baseline = Path(folder, "baseline")
        subprocess.run(["cc", "-O2", "-o", baseline, GAMES / source, "-lm"], check=True)
        theirs = run(baseline, argument, times=times)
    value, ours = with_fluke(fluke, game, times)
    if not isclose(value, float(theirs.output), rel_tol=1e-9):
        sys.exit(f"{game}: fluke gives {value}, but C gives {theirs.output}")
    ratio = ours.cpu / theirs.cpu
    print(
        f"{game:13} C {theirs.cpu:6.3f} s, fluke {ours.cpu:6.2f} s, {ratio:4.1f}x the CPU,",
        f"{ours.wall:6.2f} s on the clock, {ours.megabytes:4.0f} MB",
        flush=True,
    )
    return ratio, ours


def beside_prism(fluke: str, prism: str) -> None:
    """Print a row for solitaire Pig. PRISM stops iterating at its default precision, so it is only roughly right."""
    theirs = run(prism, GAMES / "pig-solitaire.prism", "-explicit", "-pf", "Rmin=? [F score=goal]", times=3)
    value, ours = with_fluke(fluke, "pig-solitaire", times=3)
    found = re.search(r"^Result: (\S+)", theirs.output, re.MULTILINE)
    if not found or not isclose(value, float(found[1]), rel_tol=1e-4):
        sys.exit(f"fluke gives {value}, but PRISM says:\n{theirs.output}")
    solving = sum(float(seconds) for seconds in re.findall(r"^Time for model \w+: ([\d.]+)", theirs.output, re.M))
    print(
        f"pig-solitaire PRISM {theirs.cpu:.2f} s, fluke {ours.cpu:.3f} s, {theirs.cpu / ours.cpu:.0f}x as fast;",
        f"on the clock without PRISM's start, {solving:.2f} s and {ours.wall:.3f} s, {solving / ours.wall:.0f}x",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fluke")
    parser.add_argument("--full", action="store_true", help="add Yahtzee with its bonus, and the large games")
    parser.add_argument("--prism", metavar="PATH", help="the command that runs PRISM")
    options = parser.parse_args()

    held = True
    for game, source, argument, most in JUDGED:
        ratio, ours = beside_c(options.fluke, game, source, argument, times=3)
        held &= ratio <= most and ours.megabytes < MOST_MEGABYTES
    print(f"targets: {', '.join(f'{most}x' for *_, most in JUDGED)}, each under {MOST_MEGABYTES} MB")
    if options.prism:
        beside_prism(options.fluke, options.prism)
    if options.full:
        beside_c(options.fluke, "yahtzee-full", "yahtzee.c", "35", times=1)
        for game in LARGE:
            value, ours = with_fluke(options.fluke, game, times=1)
            print(f"{game:17} {value:14.10f} {ours.cpu:5.2f} s, {ours.megabytes:4.0f} MB (target {LARGE_MEGABYTES})")
            held &= ours.megabytes <= LARGE_MEGABYTES
    return int(not held)


if __name__ == "__main__":
    sys.exit(main())
