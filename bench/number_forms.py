#!/usr/bin/env python3
"""Time fractions, chance, rows and for loops beside their twins in whole numbers: number_forms.py FLUKE [NAME...]

Each pair is timed under `sim` and under `odds`, which also checks that the two give the same chances.
"""

import json
import subprocess
import sys
from typing import NamedTuple

from timing import timed

SECONDS = 0.15
ROUNDS = 5
LEAST = 0.75


class Form(NamedTuple):
    """A program and its twin. N stands for a size: the small one in `sim`, and the large one in `odds`."""

    name: str
    said: str
    twin: str
    small: int
    large: int


def race(horses: int) -> str:
    names = [f"h{i}" for i in range(2, horses + 2)]
    moves = " else ".join(f"if r == {name[1:]} {{ {name} += 1 }}" for name in names[:-1])
    start = "; ".join(f"{name} = 0" for name in names)
    over = f"max({', '.join(names)}) >= N"
    return f"{start}; repeat until {over} {{ r = 2d3; {moves} else {{ {names[-1]} += 1 }} }}; h4 >= N"


FORMS = [
    Form("money", "(N)d6 * 2.50 - d20 * 0.25 >= 5 * N", "(N)d6 * 10 - d20 >= 20 * N", 4, 3000),
    Form("average", "abs(average((N)d6) - 3.5) <= 0.5", "abs(2 * (N)d6 - 7 * N) <= N", 25, 3000),
    Form("rolled divisor", "d(N) / d(N) > 1.5", "2 * d(N) > 3 * d(N)", 20, 200_000),
    Form("quotient", "a = d(N); b = d6; a / b", "a = d(N); b = d6; a * (60 // b)", 6, 20_000),
    Form("chance", "times(N, chance(30%)) >= N / 3", "3 * times(N, d10 <= 3) >= N", 10, 6000),
    Form(
        "changing chance",
        "p = 1; repeat N { if chance(p / 1000) { p = 1 } else { p += 1 } }; p",
        "p = 1; repeat N { if d1000 <= p { p = 1 } else { p += 1 } }; p",
        20,
        200,
    ),
    Form(
        "percentages",
        'count((N)d{"red": 50%, "blue": 30%, "green": 20%}, "blue")',
        'count((N)d{"red": 5, "blue": 3, "green": 2}, "blue")',
        5,
        3000,
    ),
    Form(
        "changing weights",
        'r = 1; b = 1; repeat N { if d{"red": r, "blue": b} == "red" { r += 1 } else { b += 1 } }; r',
        "r = 1; b = 1; repeat N { if d(r + b) <= r { r += 1 } else { b += 1 } }; r",
        10,
        150,
    ),
    Form(
        "own given",
        "x = (N)d6; y = d20; x + y >= 4 * N given y > 5",
        "x = (N)d6; y = d20; given y > 5; x + y >= 4 * N",
        3,
        2000,
    ),
    Form(
        "money in a loop",
        "m = 5; repeat until m <= 0 or m >= N { m += if chance(45%) then 0.5 else -0.25 }; m > 0",
        "m = 20; repeat until m <= 0 or m >= 4 * N { m += if d20 <= 9 then 2 else -1 }; m > 0",
        10,
        200,
    ),
    Form(
        "growing scale",
        "m = d(N); repeat 10 { m = m * (if chance(1/2) then 1.5 else 0.6) }; m < 100",
        "m = d(N); repeat 10 { m = m * (if d2 == 1 then 15 else 6) }; m < 1000000000000",
        100,
        5000,
    ),
    Form(
        "for over a range",
        "t = 0; for i in 1..N { t += d6 >= i % 6 }; t",
        "t = 0; i = 0; repeat N { i += 1; t += d6 >= i % 6 }; t",
        10,
        500,
    ),
    Form(
        "for over a pool",
        "t = 0; for x in (N)d6 { if t + x <= 15 { t += x } }; t",
        "t = 0; p = (N)d6; i = 0; repeat N { i += 1; x = nth(p, i); if t + x <= 15 { t += x } }; t",
        5,
        14,
    ),
    Form("row", "at[2..6] = 0; repeat until highest(at) >= N { at[2d3] += 1 }; at[4] >= N", race(5), 4, 10),
]


def sized(program: str, size: int) -> str:
    return program.replace("N", str(size))


def ratio(said: list[str], twin: list[str]) -> float:
    rounds = [(timed(*said)[0], timed(*twin)[0]) for _ in range(ROUNDS)]
    new, old = (min(times) for times in zip(*rounds, strict=True))
    return float(old / new)


def chances(command: list[str]) -> list[float]:
    output = subprocess.run([*command, "--format", "json"], check=True, capture_output=True).stdout
    result = json.loads(output)["results"][0]
    return [round(outcome["probability"], 9) for outcome in result.get("outcomes", [result])]


def main(fluke: str, *names: str) -> int:
    worst = float("inf")
    for form in FORMS:
        if names and form.name not in names:
            continue
        sim, trials = [fluke, "sim", "--threads", "1", "--trials"], 100_000
        while timed(*sim, str(trials), sized(form.twin, form.small))[0] < SECONDS:
            trials *= 2
        simulated = ratio(*([*sim, str(trials), sized(program, form.small)] for program in (form.said, form.twin)))
        said, twin = ([fluke, "odds", "--exact", sized(program, form.large)] for program in (form.said, form.twin))
        if chances(said) != chances(twin):
            sys.exit(f"{form.name}: the twins give different answers")
        exact = ratio(said, twin)
        worst = min(worst, simulated, exact)
        print(f"{form.name:18} sim {simulated:5.2f}x   odds {exact:5.2f}x of {timed(*twin)[0]:.2f} s", flush=True)
    print(f"worst {worst:.2f}x its twin (target {LEAST})")
    return int(worst < LEAST)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
