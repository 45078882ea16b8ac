#!/usr/bin/env python3
"""Time `fluke odds --exact` on games with secrets beside HiGHS: secret_speed.py FLUKE

Fluke is timed as a whole process, and HiGHS on a linear program that is already built.
A ratio is fluke's CPU time over that of HiGHS, so less is better. The values must agree within 1e-6.
"""

import json
import sys
from pathlib import Path

from choice_speed import run
from sequence_form import OPPONENT, PLAYER, Table, solve

GAMES = Path(__file__).parent / "secrets"
MOST_RATIO = {"leduc": 20, "dudo": 1}


def leduc(table: Table) -> float:
    deck, hands, paid, board = [1, 1, 2, 2, 3, 3], [], [1, 1], 0
    for side in PLAYER, OPPONENT:
        hands.append(table.draw(deck, side))
        deck.remove(hands[-1])
    for step in 2, 4:
        if step == 4:
            board = table.draw(deck, PLAYER, OPPONENT)
        raises = 0
        for turn in range(4):
            side = turn % 2
            move = table.choose(side, ["call"] + ["raise"] * (raises < 2) + ["fold"] * (raises > 0))
            if move == "fold":
                return paid[OPPONENT] if side == OPPONENT else -paid[PLAYER]
            paid[side] = paid[1 - side] + step * (move == "raise")
            raises += move == "raise"
            if move == "call" and turn > 0:
                break
    mine, theirs = (4 if card == board else card for card in hands)
    return paid[PLAYER] * ((mine > theirs) - (mine < theirs))


def dudo(table: Table) -> float:
    dice = [table.draw(range(1, 7), side) for side in (PLAYER, OPPONENT)]
    claims: list[tuple[int, ...]] = [(count, face) for count in (1, 2) for face in (2, 3, 4, 5, 6, 1)]
    side, claim = PLAYER, table.choose(PLAYER, claims)
    while move := table.choose(side := 1 - side, [*claims[claims.index(claim) + 1 :], ()]):
        claim = move
    true = sum(die in (1, claim[1]) for die in dice) >= claim[0]
    return -1 if true == (side == PLAYER) else 1


def main(fluke: str) -> int:
    held = True
    for game in leduc, dudo:
        name = game.__name__
        want, theirs = solve(game, times=3)
        ours = run(fluke, "odds", "--exact", "--format", "json", "-f", GAMES / f"{name}.fluke", times=3)
        value = json.loads(ours.output)["results"][0]["mean"]
        if abs(value - want) > 1e-6:
            sys.exit(f"{name}: fluke gives {value}, but HiGHS gives {want}")
        ratio = ours.cpu / theirs
        held &= ratio <= MOST_RATIO[name]
        print(
            f"{name:6} {value:.9f}, HiGHS {theirs:.3f} s, fluke {ours.cpu:.3f} s,",
            f"{ratio:.2f}x the CPU (target {MOST_RATIO[name]})",
        )
    return int(not held)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
