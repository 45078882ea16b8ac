"""Whole games: each program, and the fastest way found to ask Icepool the same.

A game that never returns to an earlier situation uses a cached recursion, which is several times faster than
Icepool's `repeat`. Each peer gives a fraction, for a chance or a mean, or an Icepool die.
"""

from functools import cache
from typing import Any

import icepool
from icepool import Break, Die, Reroll, d6, d8, d12

from icepool_race import Workload

type Odds = Any  # a fraction, a die or an outcome; Icepool is not installed where this is checked

RISK = """
attackers = $n
defenders = $n
repeat until attackers == 0 or defenders == 0 {
  attack = (min(attackers, 3))d6
  defence = (min(defenders, 2))d6
  defenders -= sum([a > b for a, b in pairs(attack, defence)])
  attackers -= sum([a <= b for a, b in pairs(attack, defence)])
}
defenders == 0
"""


def risk(n: int) -> Odds:
    def won(attack: tuple[int, ...], defence: tuple[int, ...]) -> int:
        return sum(a > b for a, b in zip(reversed(attack), reversed(defence), strict=False))

    # In Icepool 2.2.2, sort_pair is wrong for one die against two.
    kills = {(a, b): icepool.map(won, d6.pool(a), d6.pool(b), star=False) for a in (1, 2, 3) for b in (1, 2)}

    @cache
    def wins(attackers: int, defenders: int) -> Odds:
        if attackers == 0 or defenders == 0:
            return defenders == 0
        losses, clash = min(attackers, defenders, 2), kills[min(attackers, 3), min(defenders, 2)]
        return Die([wins(attackers - losses + k, defenders - k) for k in clash], clash.quantities())

    return wins(n, n).probability(True)


DUEL = """
knight = $n
troll = $n
repeat until knight <= 0 or troll <= 0 {
  if d20 + 5 >= 13 { troll -= d8 + 2 }
  if troll > 0 and d20 + 4 >= 15 {
    knight -= if troll < $n // 2 then 3d6 else 2d6  # A wounded troll hits harder.
  }
}
troll <= 0
"""


def duel(n: int) -> Odds:
    sword, club, rage = d8 + 2, 2 @ d6, 3 @ d6

    @cache
    def wins(knight: int, troll: int) -> Odds:
        """The knight hits 13 times in 20 and the troll 10. A round in which both miss is left out."""
        if knight <= 0:
            return False
        struck = Die([troll_turn(knight, troll - damage) for damage in sword], sword.quantities())
        return Die([struck, troll_hits(knight, troll)], [13 * 20, 7 * 10])

    @cache
    def troll_turn(knight: int, troll: int) -> Odds:
        return troll <= 0 or Die([wins(knight, troll), troll_hits(knight, troll)])

    @cache
    def troll_hits(knight: int, troll: int) -> Odds:
        blow = rage if troll < n // 2 else club
        return Die([wins(knight - damage, troll) for damage in blow], blow.quantities())

    return wins(n, n).probability(True)


MU = """
you = 0
computer = 5  # A head start.
repeat until you >= $n or computer >= $n {
  mine = highest(2d6)
  theirs = highest(2d6)
  if mine > theirs { you += mine }
  if theirs > mine { computer += theirs }
}
you >= $n
"""


def mu(n: int) -> Odds:
    def gain(a: int, b: int) -> Odds:
        return (a, 0) if a > b else (0, b) if b > a else Reroll

    gains = icepool.map(gain, d6.highest(2), d6.highest(2), star=False).simplify()

    @cache
    def wins(you: int, computer: int) -> Odds:
        if you >= n or computer >= n:
            return you >= n
        return Die([wins(you + a, computer + b) for a, b in gains], gains.quantities())

    return wins(0, 5).probability(True)


CHUTES = """
# Chutes and Ladders over $n boards, laid end to end
follow(spot) = lookup(spot, 1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100,
  16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78, else: spot)
square = 0
turns = 0
repeat until square == 100 * $n {
  landing = square + d6
  if landing <= 100 * $n { square = landing // 100 * 100 + follow(landing % 100) }
  turns += 1
}
turns
"""
BOARD = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
BOARD |= {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


def chutes(n: int) -> Odds:
    jumps = {100 * board + start: 100 * board + end for board in range(n) for start, end in BOARD.items()}
    return icepool.mean_time_to_absorb(
        lambda at, die: jumps.get(at + die, at + die) if at + die <= 100 * n else at, 0, d6
    )


RUIN = """
money = $n * 9 // 10
repeat until money == 0 or money >= $n {
  if d37 <= 12 { money += 2 } else { money -= 1 }  # A bet on a dozen, at roulette.
}
money >= $n
"""


def ruin(n: int) -> Odds:
    end = icepool.map(
        lambda money, gain: money + gain if 0 < money < n else money, n * 9 // 10, Die({2: 12, -1: 25}), repeat="inf"
    )
    return end.probability(">=", n)


HOLD = """
# Three rolls. Hold every set and every 8, and score what is held.
held = []
repeat 3 {
  hand = [held, ($n - size(held))d8]
  held = [x for x in hand if x == 8 or count(hand, x) >= 2]
}
sum(held)
"""


def hold(n: int) -> Odds:
    rolls = [d8.pool(count).expand() for count in range(n + 1)]

    @cache
    def chosen(hand: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(x for x in hand if x == 8 or hand.count(x) >= 2)

    @cache
    def reroll(held: tuple[int, ...]) -> Odds:
        fresh = rolls[n - len(held)]
        return Die([chosen(tuple(sorted(held + faces))) for faces in fresh], fresh.quantities())

    held = Die([()])
    for _ in range(3):
        held = held.map(reroll, star=False)
    return held.map(sum, star=False)


PIG = """
# Hold at 20, or at 25 when behind.
turn(score, other) {
  goal = if score < other then 25 else 20
  total = 0
  repeat until total >= goal {
    die = d6
    if die == 1 { total = 0; stop }
    total += die
  }
  total
}
first = 0
second = 0
repeat until first >= $n or second >= $n {
  first += turn(first, second)
  if first < $n { second += turn(second, first) }
}
first >= $n
"""


def pig(n: int) -> Odds:
    def turn(goal: int) -> tuple[int, int, Odds]:
        """The weights of busting and of scoring, and the points scored."""
        end = icepool.map(
            lambda total, die: total if total >= goal else Break(0) if die == 1 else total + die, 0, d6, repeat=goal
        ).simplify()
        return end.quantity(0), end.quantity(">", 0), end.reroll([0], depth="inf").simplify()

    turns = {False: turn(20), True: turn(25)}

    @cache
    def winner(points: tuple[int, int], mover: int) -> Odds:
        """A round in which both bust is left out."""
        other = 1 - mover
        if points[other] >= n:
            return other
        bust, score, _ = turns[points[mover] < points[other]]
        their_bust, their_score, _ = turns[points[other] < points[mover]]
        return Die(
            [scored(points, mover), scored(points, other)], [score * (their_bust + their_score), bust * their_score]
        )

    @cache
    def scored(points: tuple[int, int], mover: int) -> Odds:
        first, second = points
        gain = turns[points[mover] < points[1 - mover]][2]
        return Die(
            [winner((first, second + x), 0) if mover else winner((first + x, second), 1) for x in gain],
            gain.quantities(),
        )

    return winner((0, 0), 0).probability(0)


RUNS = """
# Four rolls. Hold one of each face above 2, and score the longest straight.
hand = ${n}d12
repeat 3 {
  held = [face for face, copies in sets(hand) if face > 2]
  hand = [held, ($n - size(held))d12]
}
straight(hand)
"""


def runs(n: int) -> Odds:
    seen = [d12.pool(count).unique().expand() for count in range(n + 1)]

    @cache
    def reroll(held: tuple[int, ...]) -> Odds:
        fresh = seen[n - len(held)]
        return Die([tuple(sorted({*held, *faces})) for faces in fresh], fresh.quantities())

    def longest(faces: tuple[int, ...]) -> int:
        starts = [face - place for place, face in enumerate(faces)]
        return max(map(starts.count, starts))

    hand = seen[n]
    for _ in range(3):
        hand = hand.map(lambda faces: tuple(x for x in faces if x > 2), star=False).map(reroll, star=False)
    return hand.map(longest, star=False)


GAMES = {
    "pig": Workload(PIG, pig, 160),
    "runs": Workload(RUNS, runs, 7),
    "risk": Workload(RISK, risk, 260),
    "duel": Workload(DUEL, duel, 110),
    "mu": Workload(MU, mu, 190),
    "chutes": Workload(CHUTES, chutes, 4),
    "ruin": Workload(RUIN, ruin, 360),
    "hold": Workload(HOLD, hold, 10),
}
