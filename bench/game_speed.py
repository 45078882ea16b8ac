#!/usr/bin/env python3
"""Time whole games in `fluke odds --exact` beside Icepool: game_speed.py FLUKE"""

import sys

from game_peers import GAMES
from icepool_race import race

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(int(not race(sys.argv[1], GAMES, wanted=80, worst=10, megabytes=500)))
