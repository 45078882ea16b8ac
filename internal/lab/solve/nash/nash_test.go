package nash

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"example.com/fluke/internal/lab/budget"
)

func newMeter(t *testing.T) *budget.Meter {
	return budget.NewMeter(t.Context(), budget.New(budget.Limits{}))
}

// matrix is the game in which both sides choose at the same time.
func matrix(cells [][]int) func(*table) int {
	return func(t *table) int { return cells[t.choose(Player, len(cells))][t.choose(Opponent, len(cells[0]))] }
}

func TestKnownGames(t *testing.T) {
	for _, c := range []struct {
		name   string
		play   func(*table) int
		value  string
		unique bool
	}{
		{"odds and evens", matrix([][]int{{-2, 3}, {3, -4}}), "1/12", true},
		{"rock wins double", matrix([][]int{{0, -1, 2}, {1, 0, -1}, {-2, 1, 0}}), "0/1", true},
		{"a saddle point", matrix([][]int{{4, 2}, {3, 1}}), "2/1", true},
		{"a row written twice", matrix([][]int{{1, 0}, {1, 0}, {0, 1}}), "1/2", false},
		{"nothing at stake", matrix([][]int{{0, 0}, {0, 0}}), "0/1", false},
		{"one side alone", matrix([][]int{{3}, {7}}), "7/1", true},
		{"Kuhn poker", kuhn, "-1/18", false},
		{"Dudo with three faces", dudo(3), "", false},
	} {
		game := spellOut(c.play)
		shares := game.Solve(newMeter(t), game.payoffs(), 1e-9)
		value, _ := game.Refine(newMeter(t), game.exact, shares)
		if value == nil || c.value != "" && value.String() != c.value {
			t.Errorf("%s: the value is %v, want %s", c.name, value, c.value)
		}
		if got := game.Unique(game.payoffs(), shares); got != c.unique {
			t.Errorf("%s: Unique is %v", c.name, got)
		}
	}
}

// randomGame has a few rolls and choices, each seen by any of the sides, and small payoffs that make many ties.
func randomGame(random *rand.Rand) func(*table) int {
	type move struct {
		mover, branches int
		seenBy          []int
	}
	moves := make([]move, 2+random.IntN(5))
	for i := range moves {
		moves[i] = move{random.IntN(3), 2 + random.IntN(2), [][]int{{}, {Player}, {Opponent}, {Player, Opponent}}[random.IntN(4)]}
	}
	spread, won := []int{2, 5, 1000}[random.IntN(3)], map[int]int{}
	return func(t *table) int {
		path := 0
		for _, m := range moves {
			if path *= 3; m.mover > Opponent {
				path += t.roll(m.branches, m.seenBy...)
			} else {
				path += t.choose(m.mover, m.branches, m.seenBy...)
			}
		}
		if _, known := won[path]; !known {
			won[path] = random.IntN(spread) - spread/3
		}
		return won[path]
	}
}

func TestRandomGamesAreSolvedAndRefined(t *testing.T) {
	const games = 400
	random, refined := rand.New(rand.NewPCG(1, 2)), 0
	for n := range games {
		game := spellOut(randomGame(random))
		payoffs := game.payoffs()
		shares := game.Solve(newMeter(t), payoffs, 1e-9)
		worth := game.Reply(payoffs, shares)
		if gap := worth[Player] - worth[Opponent]; math.Abs(gap) > 1e-7 || math.IsNaN(gap) {
			t.Errorf("game %d: the best replies are %g apart", n, gap)
		}
		value, exact := game.Refine(newMeter(t), game.exact, shares)
		if value == nil {
			continue
		}
		refined++
		for _, set := range game.Sets {
			total := new(big.Rat)
			for i := set.First; i < set.End; i++ {
				total.Add(total, exact[i])
				shares[i], _ = exact[i].Float64()
			}
			if total.Cmp(one) != 0 {
				t.Errorf("game %d: the shares of a set add up to %v", n, total)
			}
		}
		want, _ := value.Float64()
		if worth = game.Reply(payoffs, shares); math.Abs(worth[Player]-want)+math.Abs(worth[Opponent]-want) > 1e-10 {
			t.Errorf("game %d: the value is %v, but the best replies get %v", n, want, worth[:2])
		}
	}
	if refined < games*98/100 {
		t.Errorf("only %d of %d games got fractions", refined, games)
	}
}

func TestSimplest(t *testing.T) {
	for want, x := range map[string]float64{"1/3": 0.33334, "-1/18": -0.055556, "7/1": 7, "0/1": 1e-9, "23/9": 2.55555} {
		if got := Simplest(x, 1e-5).String(); got != want {
			t.Errorf("%v gives %s, want %s", x, got, want)
		}
	}
}
