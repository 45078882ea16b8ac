#!/usr/bin/env python3
"""Time the portable simulator of this source tree beside that of another: portable_speed.py OLD_SOURCE [--wasm]

It runs BenchmarkRun of each tree in turn, and keeps the best of a few rounds. With --wasm it needs Node.js.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

ROUNDS, TARGET = 3, 2
NOT_IN_COLUMNS = {"million", "binned", "plain"}  # their time goes to counting, or to the plain evaluator


def build(source: Path, out: Path, wasm: bool) -> list[str]:
    """Return the command that runs the tree's benchmarks."""
    env = os.environ | ({"GOOS": "js", "GOARCH": "wasm"} if wasm else {})
    subprocess.check_call(["go", "test", "-c", "-tags=purego", "-o", out, "./internal/lab/sim"], cwd=source, env=env)
    root = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
    runner = [f"{root}/lib/wasm/go_js_wasm_exec"] if wasm else []
    return [*runner, str(out), "-test.run=^$", "-test.bench=^BenchmarkRun$", "-test.benchtime=100ms", "-test.cpu=1"]


def rates(command: list[str]) -> dict[str, float]:
    found = re.findall(r"BenchmarkRun/(\w+).*?([\d.]+) Mtrials/s", subprocess.check_output(command, text=True))
    return {name: float(rate) for name, rate in found if name not in NOT_IN_COLUMNS}


def main(old_source: Path, wasm: bool) -> int:
    with tempfile.TemporaryDirectory() as folder:
        old = build(old_source, Path(folder, "old"), wasm)
        new = build(Path(__file__).resolve().parent.parent, Path(folder, "new"), wasm)
        rounds = [(rates(old), rates(new)) for _ in range(ROUNDS)]
    ratios = []
    for name in rounds[0][0]:
        before, after = (max(both[side][name] for both in rounds) for side in (0, 1))
        ratios.append(after / before)
        print(f"{name:15} {before:8.2f} -> {after:8.2f} million trials a second, {ratios[-1]:5.1f}x")
    print(f"geometric mean {geometric_mean(ratios):.2f}x (target {TARGET}), worst {min(ratios):.1f}x")
    return int(geometric_mean(ratios) < TARGET)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--wasm"]):
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), wasm=len(sys.argv) > 2))
