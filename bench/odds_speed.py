#!/usr/bin/env python3
"""Time `fluke odds --exact` beside Icepool, and compare whole distributions: odds_speed.py FLUKE

Icepool's CPU time leaves out Python's start and the import. Fluke's is the whole process, printing its text answer.
"""

import os
import subprocess
import sys
from multiprocessing import Pool
from statistics import geometric_mean

from icepool_race import Expected, agrees, time_peer
from odds_peers import CORE, GENERAL, POOLS, VARIED, Workload
from timing import timed

WORKLOADS = CORE | VARIED | POOLS

# Each group with its targets: the geometric mean, the worst ratio, and megabytes.
GROUPS = [(CORE, 100, 15, 200), (VARIED, 100, 15, 200), (POOLS, 60, 10, 500)]


def with_icepool(program: str) -> tuple[float, Expected]:
    return time_peer(WORKLOADS[program])


def compare(fluke: str, workloads: dict[str, Workload]) -> dict[str, float]:
    """Print a row for each workload, and return the ratios of those whose answers are the same."""
    ratios = {}
    for program in workloads:
        with Pool(1) as fresh_process:
            theirs, want = fresh_process.apply(with_icepool, [program])
        ours = min(timed(fluke, "odds", "--exact", program)[0] for _ in range(3))
        if agrees(fluke, program, want):
            ratios[program] = theirs / ours
        verdict = f"{ratios[program]:5.0f}x" if program in ratios else "DIFFERENT"
        print(f"{program[:44]:44} Icepool {theirs:5.2f} s, fluke {ours * 1000:5.1f} ms, {verdict}")
    return ratios


def peak_megabytes(fluke: str, program: str) -> float:
    """A child starts with its parent's peak, so call this while the script is still small."""
    process = subprocess.Popen([fluke, "odds", "--exact", program], stdout=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main(fluke: str) -> int:
    peaks = {program: peak_megabytes(fluke, program) for program in WORKLOADS}
    everything: dict[str, float] = {}
    held = True
    for workloads, least_mean, least, most_megabytes in GROUPS:
        ratios = compare(fluke, workloads)
        mean, worst, peak = geometric_mean(ratios.values()), min(ratios.values()), max(peaks[p] for p in workloads)
        print(f"geometric mean {mean:.0f}x (target {least_mean}), worst {worst:.0f}x (target {least})")
        print(f"peak memory {peak:.0f} MB (target {most_megabytes})\n")
        held &= len(ratios) == len(workloads) and mean >= least_mean and worst >= least and peak < most_megabytes
        everything |= ratios
    for method, is_general in [("shortcuts", False), ("the general walk", True)]:
        taken = [ratio for program, ratio in everything.items() if (program in GENERAL) == is_general]
        print(f"{method}: geometric mean {geometric_mean(taken):.0f}x over {len(taken)} rows, worst {min(taken):.0f}x")
    return int(not held)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1]))
