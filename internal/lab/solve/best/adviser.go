package best

import (
	"cmp"
	"iter"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/advice/digest"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// An adviser puts a solved game into words.
type adviser struct {
	game     *game
	solved   solved
	explorer *explorer // has the start of the game, if not all of it
	start    amount
}

// mostDigested is the most situations of a staged choice that are worked out again for its short table.
const mostDigested = 300_000

func (a *adviser) advise() *advice.Advice {
	all := &advice.Advice{}
	points := slices.DeleteFunc(slices.Clone(a.game.program.Points), func(p *compile.Point) bool { return p.Kind != compile.Choice })
	slices.SortFunc(points, func(p, q *compile.Point) int { return p.Choose.Index - q.Choose.Index })
	for _, p := range points {
		situations, ties := a.solved.survey(p)
		if situations == 0 {
			continue
		}
		names := newNames(a.game, p)
		choice := &advice.Choice{
			Line: p.Choose.Span.Line(), Name: p.Choose.Var.Name, Opponent: p.Choose.Opponent,
			Situations: situations, Ties: ties, Table: a.table(p, names),
		}
		for _, n := range names.state {
			choice.State = append(choice.State, n.text)
		}
		switch staged, isStaged := a.solved.(*staged); {
		case situations == 1:
			choice.Ranking = a.ranking(p)
		case isStaged && situations > mostDigested:
			a.firstRules(choice, p, staged.mayMatter(p, names))
		default:
			a.digest(p, names.all(), int(situations)).Fill(choice)
		}
		all.Choices, all.Situations = append(all.Choices, choice), all.Situations+situations
	}
	return all
}

func (a *adviser) table(p *compile.Point, names *names) iter.Seq[advice.Row] {
	g, best := a.game, a.solved
	return func(yield func(advice.Row) bool) {
		for r := range best.rows(p, true) {
			worded := advice.Row{Best: g.value(p.Choose.Var, r.take), Value: g.signed(r.value)}
			for _, n := range names.state {
				worded.State = append(worded.State, g.state(n.v, r.live[n.place]))
			}
			for _, n := range names.passes {
				worded.Passes = append(worded.Passes, r.live[n.place])
			}
			if !yield(worded) {
				return
			}
		}
	}
}

// ranking lists the options of a choice with one situation. The one that is taken comes first.
func (a *adviser) ranking(p *compile.Point) (ranking []advice.Option) {
	var only row
	for r := range a.solved.rows(p, false) {
		only, only.live = r, slices.Clone(r.live)
	}
	options := a.solved.rank(p, only.live)
	class := func(o option) int64 { // the lower, the earlier
		return 2*plan.OneIf(o.endless) + plan.OneIf(!o.best) - plan.OneIf(o.take == only.take)
	}
	slices.SortStableFunc(options, func(x, y option) int {
		if order := cmp.Compare(class(x), class(y)); order != 0 || x.best || x.endless {
			return order
		}
		if p.Choose.Opponent {
			x, y = y, x
		}
		if x.exact != nil && y.exact != nil {
			return y.exact.Cmp(x.exact)
		}
		return cmp.Compare(y.worth, x.worth)
	})
	gathered := a.gathered(p, options[0])
	for _, o := range options {
		worded := advice.Option{Take: a.game.value(p.Choose.Var, o.take), Best: o.best, Endless: o.endless}
		if o.exact != nil && gathered.exact != nil {
			worded.Exact = a.game.signedFraction(new(big.Rat).Add(o.exact, gathered.exact))
			worded.Worth, _ = worded.Exact.Float64()
		} else if !o.endless {
			worded.Worth = a.game.signed(o.worth + gathered.value)
		}
		ranking = append(ranking, worded)
	}
	return ranking
}

// gathered returns what counters hold when the game first comes to the only situation at p. If that
// differs from game to game, it is their mean where every game comes there, and otherwise 0.
func (a *adviser) gathered(p *compile.Point, best option) amount {
	switch sum, same, always := a.explorer.gainsUpTo(p); {
	case same:
		return amount{estimate{value: float64(sum)}, big.NewRat(sum, 1)}
	case !always:
		return amount{exact: new(big.Rat)}
	case a.start.exact != nil && best.exact != nil:
		return amount{estimate{value: a.start.value - best.worth}, new(big.Rat).Sub(a.start.exact, best.exact)}
	}
	return amount{estimate: estimate{value: a.start.value - best.worth}}
}

// digest returns the whole table of a choice, by column.
func (a *adviser) digest(p *compile.Point, names []name, rows int) *digest.Table {
	g := a.game
	table, takes := &digest.Table{Visits: make([]float64, 0, rows)}, newRanker(rows)
	rankers := make([]*ranker, len(names))
	for i := range rankers {
		rankers[i] = newRanker(rows)
	}
	for r := range a.solved.rows(p, false) {
		for i, n := range names {
			rankers[i].add(r.live[n.place])
		}
		takes.add(r.take)
		table.Visits = append(table.Visits, r.visits)
	}
	for i, n := range names {
		column := rankers[i].column(g, n.v, n.text, g.state)
		if n.v == plan.Reads(p.Choose.From) && !g.ordered[n.v] {
			column.Offers = func(rank, option int32) bool {
				return includes(g.pools.Entries(rankers[i].values[rank]), g.entries(p.Choose.Var, takes.values[option]))
			}
		}
		table.Columns = append(table.Columns, column)
	}
	table.Best = takes.column(g, p.Choose.Var, p.Choose.Var.Name, g.value)
	return table
}

// includes reports whether a pool has all the entries of a part. Both run from the highest down.
func includes(pool, part []int64) bool {
	for _, entry := range pool {
		if len(part) > 0 && part[0] == entry {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// firstRules gives a choice that is too large to digest some situations from the start of the game as rules.
func (a *adviser) firstRules(choice *advice.Choice, p *compile.Point, names []name) {
	choice.Cut = true
	for _, n := range names {
		choice.Names = append(choice.Names, n.text)
	}
	situations := a.explorer.likeliest(p, advice.MaxRules)
	if len(situations) == 0 { // the explorer did not get so far
		for r := range a.solved.rows(p, true) {
			if situations = append(situations, slices.Clone(r.live)); len(situations) == advice.MaxRules {
				break
			}
		}
	}
	slices.SortFunc(situations, func(x, y []int64) int { return a.game.compareAll(p.Live, x, y) })
	for _, live := range situations {
		rule := advice.Rule{Take: a.game.value(p.Choose.Var, a.solved.take(p, live))}
		for _, n := range names {
			value := a.game.state(n.v, live[n.place])
			rule.When = append(rule.When, advice.Span{First: value, Last: value})
		}
		choice.Rules = append(choice.Rules, rule)
	}
}
