package nash

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
)

// A wide slack gives simple shares. But past manyCells it takes many options to tie that do not, whose equations are long and fail.
const manyCells = 20_000

// Refine looks for an exact equilibrium near the shares that Solve gave. It returns its value and
// shares, which best replies in fractions have proven, or nil if it finds none.
//
// The floats tell which options a side plays, and which replies to them are best. Those replies must all
// be worth the same, which gives linear equations. Whatever they leave free becomes a simple fraction near its float.
func (g *Game) Refine(m *budget.Meter, payoffs []*big.Rat, near []float64) (value *big.Rat, shares []*big.Rat) {
	floats, known := make([]float64, len(payoffs)), map[*big.Rat]float64{} // most cells share their payoff with others
	for c, payoff := range payoffs {
		if _, found := known[payoff]; !found {
			known[payoff], _ = payoff.Float64()
		}
		floats[c] = known[payoff]
	}
	var sure [2]*big.Rat // what each side has been shown to get
	reach := make([]*big.Rat, g.Sequences())
	slacks := []float64{2e-2, 1e-4, 1e-6, 1e-9}
	if len(g.Cells) > manyCells {
		slacks = slacks[2:]
	}
	for _, slack := range slacks {
		for side := range sure {
			tried := g.exactReach(m, side, payoffs, floats, near, slack)
			if tried == nil {
				continue
			}
			if worth := g.exactReply(m, 1-side, payoffs, tried); sure[side] == nil || worth.Cmp(sure[side]) == int(Sign(side)) {
				sure[side] = worth
				for i, r := range tried {
					reach[i] = cmp.Or(r, reach[i])
				}
			}
		}
		if sure[Player] != nil && sure[Opponent] != nil && sure[Player].Cmp(sure[Opponent]) == 0 {
			return sure[Player], g.exactShares(reach, near)
		}
	}
	return nil, nil
}

// exactReach returns the reaches of one side's sequences, or nil if they make no strategy. Shares and regrets below the slack count as 0.
func (g *Game) exactReach(m *budget.Meter, side int, payoffs []*big.Rat, floats, near []float64, slack float64) []*big.Rat {
	// The unknowns are the reach of each sequence of the side, and the worth of each sequence of the other.
	kept := g.shares(near, slack)
	guess, worth, tiny := g.Reach(kept), g.Reply(floats, near), slack*largest(floats)
	own, rows := make([]bool, len(guess)), make([]equation, len(guess))
	own[side], rows[1-side] = true, equation{}
	type tie struct{ a, b int32 }
	var ties []tie
	for _, set := range g.Sets {
		best := set.Best(worth)
		for i := set.First; i < set.End; i++ {
			if own[i] = set.Side == side; own[i] || rows[set.Parent] == nil || math.Abs(worth[i]-worth[best]) > tiny {
				continue
			}
			if rows[i] = (equation{}); i == best {
				rows[set.Parent].add(i, one)
			} else {
				ties = append(ties, tie{i, best})
			}
		}
	}
	for c, cell := range g.Cells {
		if row := rows[cell[1-side]]; row != nil && guess[cell[side]] > 0 {
			row.add(cell[side], payoffs[c])
		}
	}

	s := &system{meter: m, position: map[int32]int{}, guess: guess}
	for _, set := range slices.Backward(g.Sets) {
		if set.Side == side && guess[set.Parent] > 0 {
			flow := equation{set.Parent: minusOne}
			for i := set.First; i < set.End; i++ {
				if guess[i] > 0 {
					flow[i] = one
				}
			}
			s.define(set.First+mostPlayed(kept[set.First:set.End]), flow)
		}
	}
	for i, row := range slices.Backward(rows) {
		if row != nil && i > Opponent {
			row[int32(i)] = minusOne
			s.define(int32(i), row)
		}
	}
	slices.SortStableFunc(ties, func(x, y tie) int {
		return cmp.Compare(math.Abs(worth[x.a]-worth[x.b]), math.Abs(worth[y.a]-worth[y.b]))
	})
	for _, t := range ties {
		s.require(equation{t.a: one, t.b: minusOne})
	}

	reach := s.solve(slack)
	for i := range reach {
		if !own[i] {
			reach[i] = nil
		} else if reach[i].Sign() < 0 {
			return nil
		}
	}
	return reach
}

// exactReply returns the value of a side's best reply to the other's reaches.
func (g *Game) exactReply(m *budget.Meter, side int, payoffs, reach []*big.Rat) *big.Rat {
	worth, term := make([]big.Rat, g.Sequences()), new(big.Rat)
	for c, cell := range g.Cells {
		if r, sum := reach[cell[1-side]], &worth[cell[side]]; r.Sign() != 0 {
			m.Spend(Cost(sum.Add(sum, term.Mul(payoffs[c], r))))
		}
	}
	for _, set := range slices.Backward(g.Sets) {
		if set.Side != side {
			continue
		}
		best := &worth[set.First]
		for i := set.First + 1; i < set.End; i++ {
			if (worth[i].Sign() != 0 || best.Sign() != 0) && worth[i].Cmp(best) == int(Sign(side)) {
				best = &worth[i]
			}
		}
		if best.Sign() != 0 {
			m.Spend(Cost(worth[set.Parent].Add(&worth[set.Parent], best)))
		}
	}
	return new(big.Rat).Set(&worth[side])
}

// exactShares turns reaches into shares. A set that its side never comes to takes the option that the floats play most.
func (g *Game) exactShares(reach []*big.Rat, near []float64) []*big.Rat {
	shares := slices.Clone(reach)
	for _, set := range g.Sets {
		if reach[set.Parent].Sign() == 0 {
			shares[set.First+mostPlayed(near[set.First:set.End])] = one
			continue
		}
		for i := set.First; i < set.End; i++ {
			shares[i] = new(big.Rat).Quo(reach[i], reach[set.Parent])
		}
	}
	return shares
}

func mostPlayed(shares []float64) int32 { return int32(slices.Index(shares, slices.Max(shares))) }

// These are shared, so nothing may change them.
var zero, one, minusOne = new(big.Rat), big.NewRat(1, 1), big.NewRat(-1, 1)

// Cost returns about how many steps it takes to multiply and add fractions as long as x.
func Cost(x *big.Rat) int {
	words := len(x.Num().Bits()) + len(x.Denom().Bits())
	return 500 + 100*words + 10*words*words
}

// An equation says that a sum of unknowns, each times its factor, is 0.
type equation map[int32]*big.Rat

func (e equation) add(unknown int32, factor *big.Rat) {
	if e[unknown] = new(big.Rat).Add(cmp.Or(e[unknown], zero), factor); e[unknown].Sign() == 0 {
		delete(e, unknown)
	}
}

// A system is equations in echelon form: each gives its pivot by later pivots and free unknowns. An empty sequence stands for 1.
type system struct {
	meter    *budget.Meter
	guess    []float64
	pivots   []int32
	rows     []equation
	position map[int32]int // of each pivot
}

// define adds an equation, which it takes over, and which has a pivot that no earlier one has.
func (s *system) define(pivot int32, row equation) {
	s.reduce(row)
	s.push(pivot, row)
}

// require adds an equation, unless the earlier ones settle it. Its pivot is its largest term, which least disturbs the guess.
func (s *system) require(row equation) {
	s.reduce(row)
	pivot, most := int32(-1), 0.0
	for _, unknown := range slices.Sorted(maps.Keys(row)) {
		factor, _ := row[unknown].Float64()
		if term := math.Abs(factor) * s.guess[unknown]; unknown > Opponent && term > most {
			pivot, most = unknown, term
		}
	}
	if pivot >= 0 {
		s.push(pivot, row)
	}
}

func (s *system) push(pivot int32, row equation) {
	scale := new(big.Rat).Quo(minusOne, row[pivot])
	delete(row, pivot)
	for unknown, factor := range row {
		row[unknown] = new(big.Rat).Mul(factor, scale)
		s.meter.Spend(Cost(row[unknown]))
	}
	s.position[pivot], s.pivots, s.rows = len(s.rows), append(s.pivots, pivot), append(s.rows, row)
}

// reduce rids an equation of the pivots so far.
func (s *system) reduce(row equation) {
	for term := new(big.Rat); ; {
		first := len(s.rows)
		for unknown := range row {
			if k, isPivot := s.position[unknown]; isPivot {
				first = min(first, k)
			}
		}
		if s.meter.Spend(budget.LookupCost, len(row)); first == len(s.rows) {
			return
		}
		times := row[s.pivots[first]]
		delete(row, s.pivots[first])
		for unknown, factor := range s.rows[first] {
			s.meter.Spend(Cost(term.Mul(times, factor)))
			row.add(unknown, term)
		}
	}
}

// solve returns all unknowns. The free ones are within the slack of their guesses, in proportion.
func (s *system) solve(slack float64) []*big.Rat {
	values, term := make([]*big.Rat, len(s.guess)), new(big.Rat)
	for i, guess := range s.guess {
		values[i] = Simplest(guess, slack*guess)
	}
	for k, row := range slices.Backward(s.rows) {
		sum := new(big.Rat)
		for unknown, factor := range row {
			s.meter.Spend(Cost(sum.Add(sum, term.Mul(factor, values[unknown]))))
		}
		values[s.pivots[k]] = sum
	}
	return values
}

// Simplest returns the first of the continued fraction's convergents that is so near to x. The caller must not change it.
func Simplest(x, within float64) *big.Rat {
	if x == 0 {
		return zero
	}
	num, den, lastNum, lastDen := 1.0, 0.0, 0.0, 1.0
	for rest := x; ; {
		whole := math.Floor(rest)
		num, den, lastNum, lastDen = whole*num+lastNum, whole*den+lastDen, num, den
		if max(math.Abs(num), den) > 1<<52 {
			return new(big.Rat).SetFloat64(x)
		}
		if math.Abs(num/den-x) <= within || rest == whole {
			return big.NewRat(int64(num), int64(den))
		}
		rest = 1 / (rest - whole)
	}
}
