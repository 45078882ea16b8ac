// Package nash finds equilibria of finite two-player zero-sum games in sequence form
// (Koller, Megiddo and von Stengel). It knows nothing of programs.
//
// An information set is a place where a side chooses, as far as that side can tell. A sequence is a set and one of
// its options; as a side forgets nothing, each set follows just one of its own sequences. A strategy gives
// each sequence a share of its set. The product of the shares along a sequence is its reach, and what the player wins
// is bilinear in the two sides' reaches: a sum over cells, each a pair of sequences that can end the game.
//
// In odds and evens each side has one set, with sequences 1 and 2, and the cells pay
//
//	      1   2
//	1    -2   3
//	2     3  -4
//
// Both sides should give 7/12 to sequence 1. Every reply to that is worth 1/12, which proves the value.
//
// Solvers only propose strategies: the simplex method for one set a side (solve.go), and otherwise an interior-point
// method (interior.go), whose support gives fractions (exact.go). What is claimed always comes from Reply.
package nash

import (
	"math"
	"slices"
)

// The sides. The Player maximizes.
const (
	Player = iota
	Opponent
)

// Sign is 1 for the Player and -1 for the Opponent.
func Sign(side int) float64 { return float64(1 - 2*side) }

// A Set is an information set. Its options are the sequences from First up to End.
type Set struct {
	Side               int
	Parent, First, End int32
}

// A Game is the shape of a game. Its payoffs are kept apart, one for each cell, each already multiplied by its chance.
//
// The sequences of both sides are numbered together, and the empty sequence of a side has the number of that side.
type Game struct {
	Sets  []Set      // each after those that lead to it
	Cells [][2]int32 // a sequence of each side; a pair may come more than once
}

// Sequences returns how many there are.
func (g *Game) Sequences() int32 {
	if len(g.Sets) == 0 {
		return 2
	}
	return g.Sets[len(g.Sets)-1].End
}

// AddSet adds a set that follows a sequence of its side, and returns its index.
// Solving is quickest if the sets of one side that the other cannot tell apart are added together.
func (g *Game) AddSet(side int, parent int32, options int) int {
	first := g.Sequences()
	g.Sets = append(g.Sets, Set{side, parent, first, first + int32(options)})
	return len(g.Sets) - 1
}

// Reach returns, for each sequence, the chance that its side plays all of it.
func (g *Game) Reach(shares []float64) []float64 {
	reach := slices.Clone(shares)
	reach[Player], reach[Opponent] = 1, 1
	for _, set := range g.Sets {
		for i := set.First; i < set.End; i++ {
			reach[i] *= reach[set.Parent]
		}
	}
	return reach
}

// Reply returns what each sequence wins for the Player if its side plays on as well as it can, and the other side keeps to
// its shares. A worth is weighted by chance and by the other side's reach. So the value of the game is at most
// worth[Player] and at least worth[Opponent], give or take Rounding.
func (g *Game) Reply(payoffs, shares []float64) (worth []float64) {
	worth = g.against(payoffs, g.Reach(shares))
	for _, set := range slices.Backward(g.Sets) {
		worth[set.Parent] += worth[set.Best(worth)]
	}
	return worth
}

// against returns what each sequence wins in the cells where it ends the game.
func (g *Game) against(payoffs, reach []float64) []float64 {
	won := make([]float64, len(reach))
	for c, cell := range g.Cells {
		won[cell[0]] += payoffs[c] * reach[cell[1]]
		won[cell[1]] += payoffs[c] * reach[cell[0]]
	}
	return won
}

// Best returns the first of the sequences of s that are best for its side.
func (s Set) Best(worth []float64) int32 {
	best, sign := s.First, Sign(s.Side)
	for i := s.First + 1; i < s.End; i++ {
		if sign*worth[i] > sign*worth[best] {
			best = i
		}
	}
	return best
}

// Rounding bounds the error of Reply's two values, if no play wins or loses more than largest.
// Each is a sum of fewer terms than there are cells and sequences, whose weights add up to 1.
func (g *Game) Rounding(largest float64) float64 {
	return float64(len(g.Cells)+int(g.Sequences())+8) * 0x1p-52 * largest
}

// Unique reports whether it is sure that no other shares are as good as these, which are an equilibrium.
// That is so if no option ties with those that are played, and either one side alone chooses or a square matrix is played.
func (g *Game) Unique(payoffs, shares []float64) bool {
	if !g.isOneSided() && !g.isMatrix() {
		return false
	}
	worth, reach, tiny := g.Reply(payoffs, shares), g.Reach(shares), 1e-9*largest(payoffs)
	var mixed [2]int
	for _, set := range g.Sets {
		best := worth[set.Best(worth)]
		for i := set.First; i < set.End && reach[set.Parent] > 0; i++ {
			if shares[i] == 0 && math.Abs(worth[i]-best) <= tiny {
				return false
			}
			if 0 < shares[i] && shares[i] < 1 {
				mixed[set.Side]++
			}
		}
	}
	return mixed[Player] == mixed[Opponent]
}

// gap returns how far apart the best replies to some shares are, which is 0 in an equilibrium.
func (g *Game) gap(payoffs, shares []float64) float64 {
	worth := g.Reply(payoffs, shares)
	return worth[Player] - worth[Opponent]
}

// shares turns reaches into shares, leaving out the options that have less than the least share.
func (g *Game) shares(reach []float64, least float64) []float64 {
	shares := make([]float64, len(reach))
	for _, set := range g.Sets {
		options := reach[set.First:set.End]
		floor, total := least*slices.Max(options), 0.0
		for i, r := range options {
			if r >= floor {
				shares[int(set.First)+i] = r
				total += r
			}
		}
		for i := set.First; i < set.End; i++ {
			shares[i] /= total
		}
	}
	return shares
}

func largest(numbers []float64) (most float64) {
	for _, x := range numbers {
		most = max(most, math.Abs(x))
	}
	return most
}
