"""The exact workloads: each program, and the fastest way found to ask Icepool the same."""

from collections.abc import Callable
from typing import Any

from icepool import Deck, Die, MultisetEvaluator, Order, Pool, UnsupportedOrder, d

type Workload = Callable[[], Any]  # gives an Icepool die
type State = tuple[int, int, int, int]


class SetStraightTotal(MultisetEvaluator):  # type: ignore[misc]  # Icepool is not installed where this is checked
    """The largest set, longest straight and total of one pool, packed into one number."""

    def next_state(self, state: State | None, order: object, outcome: int, count: int) -> State:
        largest, longest, run, total = state or (0, 0, 0, 0)
        run = run + 1 if count else 0
        return max(largest, count), max(longest, run), run, total + outcome * count

    def final_outcome(self, state: State, *args: object, **kwargs: object) -> int:
        return state[0] * 100_000 + state[1] * 1000 + state[3]


class Wins(MultisetEvaluator):  # type: ignore[misc]
    """How many sorted pairs the first pool wins. The state is the wins, and how far that pool leads."""

    def initial_state(self, order: object, *args: object) -> tuple[int, int]:
        if order != Order.Descending:
            raise UnsupportedOrder()
        return 0, 0

    def next_state(self, state: tuple[int, int], order: object, face: int, ours: int, theirs: int) -> tuple[int, int]:
        wins, lead = state
        return (wins + min(lead, theirs) if lead > 0 else wins), lead + ours - theirs

    def final_outcome(self, state: tuple[int, int], *args: object) -> int:
        return state[0]


class Margins(Wins):
    """The sum of the margins by which the first pool wins. Each face adds one for every pair that it parts."""

    def next_state(self, state: tuple[int, int], order: object, face: int, ours: int, theirs: int) -> tuple[int, int]:
        total, lead = state
        lead += ours - theirs
        return total + max(lead, 0), lead


class MeldLead(MultisetEvaluator):  # type: ignore[misc]
    """How far the sets of three or more in one hand outscore those in another."""

    def initial_state(self, *args: object) -> int:
        return 0

    def next_state(self, lead: int, order: object, rank: int, copies: tuple[int, int]) -> int:
        mine, yours = copies
        return lead + rank * ((mine if mine >= 3 else 0) - (yours if yours >= 3 else 0))


class StraightPlusHighest(MultisetEvaluator):  # type: ignore[misc]
    """The longest straight plus the highest die."""

    def initial_state(self, order: object, *args: object) -> tuple[int, int, int]:
        if order != Order.Ascending:
            raise UnsupportedOrder()
        return 0, 0, 0

    def next_state(self, state: tuple[int, int, int], order: object, face: int, count: int) -> tuple[int, int, int]:
        top, longest, run = state
        return (face, max(longest, run + 1), run + 1) if count else (top, longest, 0)

    def final_outcome(self, state: tuple[int, int, int], *args: object) -> int:
        return state[0] + state[1]


def best_and_twenties(dice: int, keep: int) -> Die:
    """Conditioning on the twenties is several times faster than one evaluator for both parts."""
    others = d(19)

    def given(twenties: int) -> Die | int:
        rest = others.pool(dice - twenties).highest(keep - twenties).sum() if twenties < keep else 0
        return twenties + 20 * min(twenties, keep) + rest

    return (dice @ (d(20) == 20)).map(given)


MELDS = "melds(hand) = sum([rank * n for rank, n in sets(hand) if n >= 3])"
PACKED = "matches(p) * 100000 + straight(p) * 1000 + p"

CORE: dict[str, Workload] = {
    "700d6": lambda: 2 @ (2 @ (175 @ d(6))),
    "60d100": lambda: 2 @ (2 @ (15 @ d(100))),
    "140d20kh70": lambda: d(20).highest(140, 70),
    "200d10kh100": lambda: d(10).highest(200, 100),
    "matches(200d10)": lambda: d(10).pool(200).largest_count(),
    "straight(70d40)": lambda: d(40).pool(70).largest_straight(),
    f"p = 20d12; {PACKED}": lambda: SetStraightTotal().evaluate(d(12).pool(20)),
}

# Listed faces, other keeps and mixed pools.
VARIED: dict[str, Workload] = {
    "500d{1, 1, 2, 3, 5, 8}": lambda: 2 @ (2 @ (125 @ Die([1, 1, 2, 3, 5, 8]))),
    "300d6 + 200d8": lambda: 2 @ (150 @ d(6) + 100 @ d(8)),
    "140d12kl70": lambda: d(12).lowest(140, 70),
    "60d20dl10dh10": lambda: d(20).pool(60)[10:50].sum(),
    "[50d6, 50d8, 50d10]kh80": lambda: Pool({d(6): 50, d(8): 50, d(10): 50}).highest(80).sum(),
    "[60d6, 60d8]kl60": lambda: Pool({d(6): 60, d(8): 60}).lowest(60).sum(),
    "[25d{1, 3, 5, 7}, 25d6]kh25": lambda: Pool({Die([1, 3, 5, 7]): 25, d(6): 25}).highest(25).sum(),
    "matches([70d8, 70d10])": lambda: Pool({d(8): 70, d(10): 70}).largest_count(),
    "matches(150d{1..7, 8: 2, 9: 3})": lambda: Die([*range(1, 10), 8, 9, 9]).pool(150).largest_count(),
    "straight([25d20, 25d30])": lambda: Pool({d(20): 25, d(30): 25}).largest_straight(),
    f"p = [9d8, 9d12]; {PACKED}": lambda: SetStraightTotal().evaluate(Pool({d(8): 9, d(12): 9})),
}

# Pool against pool, and several statistics of one pool. All but the straight take the general walk.
POOLS: dict[str, Workload] = {
    "sum([a > b for a, b in pairs(18d10, 18d10)])": lambda: Wins().evaluate(d(10).pool(18), d(10).pool(18)),
    "sum([a - b for a, b in pairs(13d12, 13d10) if a > b])": lambda: Margins().evaluate(d(12).pool(13), d(10).pool(13)),
    "sum(without(15d10, 15d10))": lambda: (d(10).pool(15) - d(10).pool(15)).sum(),
    f"{MELDS}; melds(54d20)": lambda: d(20).pool(54).keep_counts(">=", 3).sum(),
    f"deck = {{1..13: 8}}; a = deal(14, deck); b = deal(14, deck); {MELDS}; melds(a) - melds(b)": (
        lambda: MeldLead().evaluate(Deck(range(1, 14), times=8).deal((14, 14)))
    ),
    "p = 42d30; straight(p) + highest(p)": lambda: StraightPlusHighest().evaluate(d(30).pool(42)),
    "p = 90d20; best(p, 45) + count(p, 20)": lambda: best_and_twenties(90, 45),
}

# The workloads that no shortcut answers.
GENERAL = [
    *(program for program in CORE | VARIED if PACKED in program),
    "60d20dl10dh10",
    *(program for program in POOLS if "straight" not in program),
]
