package secret

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

// An oracle solves a small game as the language defines it, with no compiler and no looks. It has the plain evaluator
// take every path, writes down all that each side is shown, and solves the linear program of the sequence form in fractions.
type oracle struct {
	roller *roll.Roller
	paths  plantest.Odometer

	seen      [2]string
	latest    [2]int
	held      []func() // the showing of a choice that is made at the same time as the next
	options   int64    // the product of their numbers along this path
	sets      [2]map[string]oracleSet
	sequences [2]int
	payoffs   map[[2]int]*big.Rat
	first     map[*plan.Choose]bool
}

type oracleSet struct{ parent, first, count int }

func (o *oracle) Pass(*plan.Repeat, int64) {}

func (o *oracle) show(by plan.Sides, name string, entries []int64) {
	for side := range 2 {
		if by&(1<<side) != 0 {
			o.seen[side] += fmt.Sprint(name, slices.Sorted(slices.Values(entries)))
		}
	}
}

func (o *oracle) Did(step *roll.Step) error {
	if step.Step == nil {
		return nil
	}
	for _, v := range plan.Sets(step.Step) {
		by, entries := v.SeenBy(), slices.Clone(o.roller.Value(v))
		if choice, ok := step.Step.(*plan.Choose); ok {
			by |= choice.Side()
		}
		o.held = append(o.held, func() { o.show(by, v.Name, entries) })
	}
	if choice, _ := step.Step.(*plan.Choose); !o.first[choice] {
		for _, show := range o.held {
			show()
		}
		o.held = nil
	}
	return nil
}

func (o *oracle) Choose(choice *plan.Choose, offered []int64) ([]int64, error) {
	side, options := int(plan.OneIf(choice.Opponent)), slices.Compact(slices.Sorted(slices.Values(offered)))
	o.show(choice.Side(), "options for "+choice.Var.Name, options)
	set, found := o.sets[side][o.seen[side]]
	if !found {
		set = oracleSet{o.latest[side], o.sequences[side], len(options)}
		o.sets[side][o.seen[side]], o.sequences[side] = set, o.sequences[side]+len(options)
	}
	taken := o.paths.Uint64N(uint64(len(options)))
	o.latest[side], o.options = set.first+int(taken), o.options*int64(len(options))
	return options[taken:][:1], nil
}

// oracleValue returns the value of a game in which each choice is `one of`, or nil if it has too many sequences.
func oracleValue(t *testing.T, p *plan.Plan) *big.Rat {
	const mostSequences = 70
	const lift = 1000 // makes every play win something, so that the player gains nothing by reaches that add up to too little
	o := &oracle{
		roller: roll.New(p), sets: [2]map[string]oracleSet{{}, {}}, sequences: [2]int{1, 1},
		payoffs: map[[2]int]*big.Rat{}, first: map[*plan.Choose]bool{},
	}
	for _, choice := range p.Choices {
		if choice.Simultaneous {
			o.first[p.Choices[choice.Index-1]] = true
		}
	}
	sign := 1 - 2*plan.OneIf(p.Goal().Goal == plan.Minimize)
	for more := true; more; more = o.paths.Next() {
		o.seen, o.latest, o.options = [2]string{}, [2]int{}, 1
		var won int64
		if err := o.roller.Follow(&o.paths, goalWatcher{o, &won}); err != nil {
			t.Fatal(err)
		}
		if o.payoffs[o.latest] == nil {
			o.payoffs[o.latest] = new(big.Rat)
		}
		payoff := o.paths.Chance()
		o.payoffs[o.latest].Add(o.payoffs[o.latest], payoff.Mul(payoff, big.NewRat((sign*won+lift)*o.options, 1)))
		if min(o.sequences[0], o.sequences[1]) > 1 && o.sequences[0]+o.sequences[1] > mostSequences || o.sequences[0]+o.sequences[1] > 20*mostSequences {
			return nil
		}
	}
	value := o.solve()
	return value.Mul(value.Sub(value, big.NewRat(lift, 1)), big.NewRat(sign, 1))
}

type goalWatcher struct {
	*oracle
	won *int64
}

func (g goalWatcher) Did(step *roll.Step) error {
	if ask, ok := step.Step.(*plan.Ask); ok && ask.Goal != plan.NoGoal {
		*g.won = step.Value
	}
	return g.oracle.Did(step)
}

func (o *oracle) solve() *big.Rat {
	for side := range 2 {
		if o.sequences[1-side] == 1 {
			return o.bestAlone(side, 0)
		}
	}
	// The unknowns are the player's reaches, and the value of the start and of each of the opponent's sets. A value is the
	// difference of two unknowns, as none may be negative. Each row is a sum that is at most its last entry.
	width := o.sequences[0] + 2*(1+len(o.sets[1])) + 1
	var rows [][]big.Rat
	newRow := func() []big.Rat {
		rows = append(rows, make([]big.Rat, width))
		return rows[len(rows)-1]
	}
	value := func(row []big.Rat, set int, times int64) {
		row[o.sequences[0]+2*set].SetInt64(times)
		row[o.sequences[0]+2*set+1].SetInt64(-times)
	}
	for range o.sequences[1] {
		newRow()
	}
	for cell, payoff := range o.payoffs {
		rows[cell[1]][cell[0]].Neg(payoff)
	}
	value(rows[0], 0, 1)
	k := 0
	for _, set := range o.sets[1] {
		k++
		value(rows[set.parent], k, -1)
		for i := range set.count {
			value(rows[set.first+i], k, 1)
		}
	}
	start := newRow()
	start[0].SetInt64(1)
	start[width-1].SetInt64(1)
	for _, set := range o.sets[0] {
		row := newRow()
		row[set.parent].SetInt64(-1)
		for i := range set.count {
			row[set.first+i].SetInt64(1)
		}
	}
	value(newRow(), 0, -1)
	return simplex(rows)
}

// bestAlone returns what a sequence is worth if its side is the only one to choose.
func (o *oracle) bestAlone(side, sequence int) *big.Rat {
	var cell [2]int
	cell[side] = sequence
	worth := new(big.Rat).Set(cmp.Or(o.payoffs[cell], new(big.Rat)))
	for _, set := range o.sets[side] {
		var best *big.Rat
		for i := 0; i < set.count && set.parent == sequence; i++ {
			if option := o.bestAlone(side, set.first+i); best == nil || option.Cmp(best) == 1-2*side {
				best = option
			}
		}
		worth.Add(worth, cmp.Or(best, new(big.Rat)))
	}
	return worth
}

// simplex minimizes the last row over the others, by Bland's rule, and returns the negative of the least.
func simplex(rows [][]big.Rat) *big.Rat {
	height, width := len(rows)-1, len(rows[0])-1
	labels := make([]int, width+height)
	for i := range labels {
		labels[i] = i
	}
	for {
		in, out, least := -1, -1, new(big.Rat)
		for j := range width {
			if rows[height][j].Sign() < 0 && (in < 0 || labels[j] < labels[in]) {
				in = j
			}
		}
		if in < 0 {
			return &rows[height][width]
		}
		for i, row := range rows[:height] {
			if row[in].Sign() > 0 {
				if ratio := new(big.Rat).Quo(&row[width], &row[in]); out < 0 || cmp.Or(ratio.Cmp(least), labels[width+i]-labels[width+out]) < 0 {
					out, least = i, ratio
				}
			}
		}
		lead, pivot, term := rows[out], new(big.Rat).Set(&rows[out][in]), new(big.Rat)
		lead[in].SetInt64(1)
		for j := range lead {
			lead[j].Quo(&lead[j], pivot)
		}
		for i, row := range rows {
			if times := new(big.Rat).Set(&row[in]); i != out && times.Sign() != 0 {
				row[in].SetInt64(0)
				for j := range lead {
					if lead[j].Sign() != 0 {
						row[j].Sub(&row[j], term.Mul(times, &lead[j]))
					}
				}
			}
		}
		labels[in], labels[width+out] = labels[width+out], labels[in]
	}
}
