package nash

import (
	"fmt"
	"math/big"
	"slices"
)

// A table plays a game along every path, and writes down its sequence form.
type table struct {
	Game
	exact []*big.Rat
	sets  map[string]int

	path   [][2]int // for each fork, the branch taken and how many there are
	depth  int
	chance *big.Rat
	latest [2]int32
	seen   [2]string
}

func spellOut(play func(*table) int) *table {
	t := &table{sets: map[string]int{}}
	for {
		t.depth, t.chance, t.latest, t.seen = 0, big.NewRat(1, 1), [2]int32{Player, Opponent}, [2]string{"player", "opponent"}
		won := big.NewRat(int64(play(t)), 1)
		t.Cells, t.exact = append(t.Cells, t.latest), append(t.exact, won.Mul(won, t.chance))
		for len(t.path) > 0 && t.path[len(t.path)-1][0]+1 == t.path[len(t.path)-1][1] {
			t.path = t.path[:len(t.path)-1]
		}
		if len(t.path) == 0 {
			return t
		}
		t.path[len(t.path)-1][0]++
	}
}

func (t *table) payoffs() []float64 {
	payoffs := make([]float64, len(t.exact))
	for c, payoff := range t.exact {
		payoffs[c], _ = payoff.Float64()
	}
	return payoffs
}

func (t *table) fork(branches int, seenBy []int) int {
	if t.depth++; t.depth > len(t.path) {
		t.path = append(t.path, [2]int{0, branches})
	}
	taken := t.path[t.depth-1][0]
	for _, side := range seenBy {
		t.seen[side] += fmt.Sprint(" ", taken)
	}
	return taken
}

func (t *table) roll(sides int, seenBy ...int) int {
	t.chance.Quo(t.chance, big.NewRat(int64(sides), 1))
	return t.fork(sides, seenBy)
}

func (t *table) choose(side, options int, seenBy ...int) int {
	if options == 1 {
		return 0
	}
	k, known := t.sets[t.seen[side]]
	if !known {
		k = t.AddSet(side, t.latest[side], options)
		t.sets[t.seen[side]] = k
	}
	if !slices.Contains(seenBy, side) {
		seenBy = append(seenBy, side)
	}
	taken := t.fork(options, seenBy)
	t.latest[side] = t.Sets[k].First + int32(taken)
	return taken
}

func kuhn(t *table) int {
	mine, theirs := t.roll(3, Player), t.roll(3, Opponent)
	if mine == theirs {
		return 0
	}
	t.chance.Mul(t.chance, big.NewRat(3, 2))
	ahead := max(min(mine-theirs, 1), -1)
	switch {
	case t.choose(Player, 2, Opponent) == 1:
		return []int{1, 2 * ahead}[t.choose(Opponent, 2, Player)]
	case t.choose(Opponent, 2, Player) == 1:
		return []int{-1, 2 * ahead}[t.choose(Player, 2, Opponent)]
	}
	return ahead
}

// dudo is the game with one die each, on which the last face is wild.
func dudo(sides int) func(*table) int {
	return func(t *table) int {
		dice := [2]int{t.roll(sides, Player), t.roll(sides, Opponent)}
		side, claim := Opponent, t.choose(Player, 2*sides, Opponent)
		for ; ; side = 1 - side {
			raise := t.choose(side, 2*sides-claim, 1-side)
			if raise == 0 {
				break
			}
			claim += raise
		}
		shown := 0
		for _, die := range dice {
			if die == claim%sides || die == sides-1 {
				shown++
			}
		}
		if (shown > claim/sides) == (side == Player) {
			return -1
		}
		return 1
	}
}
