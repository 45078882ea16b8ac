package best

import (
	"cmp"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/advice/digest"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// An adviser puts a solved game into words.
type adviser struct {
	game    *game
	solved  solved
	listing *listing // has the start of the game, if not all of it
	start   amount
}

// mostDigested is the most situations of a staged choice that are worked out again for its short table.
const mostDigested = 1_000_000

func (a *adviser) advise() *advice.Advice {
	all := &advice.Advice{}
	for _, p := range a.game.choices {
		situations, ties := a.solved.situations(p)
		if situations == 0 {
			continue
		}
		names := newNames(a.game, p)
		choice := &advice.Choice{
			Line: p.Choose.Span.Line(), Name: p.Choose.Var.Name, Label: p.Choose.Label, Opponent: p.Choose.Opponent,
			Situations: situations, Ties: ties, Table: a.table(p, names),
		}
		for _, n := range names.state {
			choice.State = append(choice.State, n.text)
		}
		if n, lone := a.listing.opening(p); lone && situations > 1 {
			live := a.listing.States.Values(n, nil)
			choice.Ranking, choice.Opening = a.ranking(p, live), append([]advice.Value{}, names.values(a.game, live)...)
		}
		switch staged, isStaged := a.solved.(*staged); {
		case situations == 1:
			for r := range a.solved.rows(p, false) {
				choice.Ranking = a.ranking(p, r.live)
			}
		case isStaged && situations > mostDigested:
			a.firstRules(choice, p, staged.mayMatter(p, names))
		default:
			a.digest(p, names.all(), int(situations)).Fill(choice)
			a.listing.freeGarbage()
		}
		all.Choices, all.Situations = append(all.Choices, choice), all.Situations+situations
	}
	return all
}

func (a *adviser) table(p *compile.Point, names *names) iter.Seq[advice.Row] {
	g, best := a.game, a.solved
	return func(yield func(advice.Row) bool) {
		for r := range best.rows(p, true) {
			worded := advice.Row{State: names.values(g, r.live), Best: g.verdict(p, r.best, r.options), Value: g.signed(r.value)}
			for _, n := range names.passes {
				worded.Passes = append(worded.Passes, r.live[n.place])
			}
			if !yield(worded) {
				return
			}
		}
	}
}

// verdict returns what to take of so many options, given the best. It does not pass a tie off as a preference.
func (g *game) verdict(p *compile.Point, best []int64, options int) advice.Value {
	verdict := g.value(p.Choose.Var, best[0])
	if verdict.Any = len(best) == options && options > 2; !verdict.Any {
		for _, take := range best[1:] {
			verdict.Or = append(verdict.Or, g.value(p.Choose.Var, take))
		}
	}
	return verdict
}

// ranking lists the options in a state. The one that is taken comes first.
func (a *adviser) ranking(p *compile.Point, live []int64) (ranking []advice.Option) {
	options, taken := a.solved.rank(p, live), a.solved.take(p, live)
	class := func(o option) int64 { // the lower, the earlier
		return 2*plan.OneIf(o.endless) + plan.OneIf(!o.best) - plan.OneIf(o.take == taken)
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
	gathered := a.gathered(p, live, options[0])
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

// gathered returns what counters hold when the game first comes to a state. If that differs
// from game to game, it is their mean where every game comes there, and otherwise 0.
func (a *adviser) gathered(p *compile.Point, live []int64, best option) amount {
	n, found := a.listing.States.Find(p.Index, live)
	switch sum, same, always := a.listing.rewardsUpTo(n); {
	case found && same:
		return amount{value: float64(sum), exact: big.NewRat(sum, 1)}
	case !found || !always:
		return amount{exact: new(big.Rat)}
	case a.start.exact != nil && best.exact != nil:
		return amount{value: a.start.value - best.worth, exact: new(big.Rat).Sub(a.start.exact, best.exact)}
	}
	return amount{value: a.start.value - best.worth}
}

// digest returns the whole table of a choice, by column.
func (a *adviser) digest(p *compile.Point, names []name, rows int) *digest.Table {
	g, table := a.game, &digest.Table{Visits: make([]float32, 0, rows)}
	rankers := make([]*ranker, len(names)+1)
	for i := range rankers {
		rankers[i] = &ranker{cells: make([]int32, 0, rows), numbers: model.NewStore(unlimited(), []int{1})}
	}
	// A verdict is the options that are best, after whether they are all that there are.
	verdicts, numbers, key := [][]int64(nil), map[string]int64{}, []byte(nil)
	last, takes := int64(-1), rankers[len(names)]
	for r := range a.solved.rows(p, false) {
		for i, n := range names {
			rankers[i].add(r.live[n.place : n.place+1])
		}
		best, all := r.best, plan.OneIf(len(r.best) == r.options && r.options > 2)
		if all == 1 {
			best = best[:1]
		}
		if last < 0 || verdicts[last][0] != all || !slices.Equal(verdicts[last][1:], best) {
			key = appendAll(append(key[:0], byte(all)), best)
			var known bool
			if last, known = numbers[string(key)]; !known {
				last = int64(len(verdicts))
				numbers[string(key)], verdicts = last, append(verdicts, append([]int64{all}, best...))
			}
		}
		takes.add([]int64{last})
		table.Visits = append(table.Visits, r.visits)
	}
	byOption := func(x, y int64) int { return g.compare(p.Choose.Var, x, y) }
	table.Best = takes.column(func(x, y int64) int {
		return cmp.Or(slices.CompareFunc(verdicts[x][1:], verdicts[y][1:], byOption), int(verdicts[x][0]-verdicts[y][0]))
	}, func(n int64) advice.Value {
		verdict := g.verdict(p, verdicts[n][1:], 0)
		verdict.Any = verdicts[n][0] == 1
		return verdict
	})
	table.Best.Name = p.Choose.Var.Name
	for i, n := range names {
		column := rankers[i].column(func(x, y int64) int { return g.compare(n.v, x, y) }, func(x int64) advice.Value { return g.state(n.v, x) })
		column.Name, column.Pool = n.text, n.v.Pool && !g.single[n.v]
		column.Numbers = !column.Pool && n.v.Kind.IsNumber()
		if n.v == plan.Reads(p.Choose.From) && !g.ordered[n.v] && !p.Choose.Filtered {
			column.Offers = func(rank, option int32) bool {
				return includes(g.pools.Entries(rankers[i].values[rank]), g.entries(p.Choose.Var, verdicts[takes.values[option]][1]))
			}
		}
		table.Columns = append(table.Columns, column)
	}
	return table
}

// A ranker gathers one column of a table.
type ranker struct {
	cells   []int32 // by row: the number of its value
	numbers *model.Store
	values  []int64 // by rank, once the column is made
}

func (r *ranker) add(value []int64) { r.cells = append(r.cells, r.numbers.Put(0, value)) }

func (r *ranker) column(order func(x, y int64) int, word func(int64) advice.Value) *digest.Column {
	for number := range r.numbers.Len() {
		r.values = r.numbers.Values(number, r.values)
	}
	slices.SortFunc(r.values, order)
	ranks := make([]int32, len(r.values))
	for rank := range r.values {
		ranks[r.numbers.Put(0, r.values[rank:rank+1])] = int32(rank)
	}
	for row, number := range r.cells {
		r.cells[row] = ranks[number]
	}
	return &digest.Column{Cells: r.cells, Ranks: int32(len(ranks)), Value: func(rank int32) advice.Value { return word(r.values[rank]) }}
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
	situations := a.listing.likeliest(p, advice.MaxRules)
	if len(situations) == 0 { // the listing did not get so far
		for r := range a.solved.rows(p, true) {
			if situations = append(situations, slices.Clone(r.live)); len(situations) == advice.MaxRules {
				break
			}
		}
	}
	slices.SortFunc(situations, func(x, y []int64) int { return a.game.compareAll(p.Live, x, y) })
	for _, live := range situations {
		options, best := a.solved.rank(p, live), []int64(nil)
		for _, o := range options {
			if o.best {
				best = append(best, o.take)
			}
		}
		rule := advice.Rule{Take: a.game.verdict(p, best, len(options))}
		for _, n := range names {
			value := a.game.state(n.v, live[n.place])
			rule.When = append(rule.When, advice.Span{First: value, Last: value})
		}
		choice.Rules = append(choice.Rules, rule)
	}
}

// A name is what a reader calls a Var that is live at some point.
type name struct {
	text  string
	v     *plan.Var
	place int // among those that are live
}

// The names at a point are all different.
type names struct {
	passes []name // of each `repeat N` around it, the outermost first
	state  []name // the rest
}

func newNames(g *game, p *compile.Point) *names {
	ns := &names{}
	ofLoops := map[*plan.Var]bool{}
	for _, loop := range g.plan.Loops {
		ofLoops[loop.Pass], ofLoops[loop.Passes] = true, true
		if place := slices.Index(p.Live, loop.Pass); place >= 0 {
			ns.passes = append(ns.passes, name{"pass", loop.Pass, place})
		}
		_, fixed := loop.Count.(*plan.Const)
		if place := slices.Index(p.Live, loop.Passes); place >= 0 && !fixed {
			ns.state = append(ns.state, name{"passes in all", loop.Passes, place})
		}
	}
	for place, v := range p.Live {
		if !ofLoops[v] {
			ns.state = append(ns.state, name{v.Name, v, place})
		}
	}
	ns.tellApart(func(n name, _ int) string { return fmt.Sprintf("%s (line %d)", n.text, n.v.Span.Line()) })
	ns.tellApart(func(n name, i int) string { return fmt.Sprintf("%s #%d", n.text, i) })
	return ns
}

// tellApart renames those that have the same text. It tells rename which of them each is, from 1.
func (ns *names) tellApart(rename func(n name, i int) string) {
	counts, seen := map[string]int{}, map[string]int{}
	for _, n := range ns.all() {
		counts[n.text]++
	}
	for _, list := range [][]name{ns.passes, ns.state} {
		for i, n := range list {
			if seen[n.text]++; counts[n.text] > 1 {
				list[i].text = rename(n, seen[n.text])
			}
		}
	}
}

func (ns *names) all() []name { return slices.Concat(ns.passes, ns.state) }

// values returns those of the names that are no passes, in a state.
func (ns *names) values(g *game, live []int64) (values []advice.Value) {
	for _, n := range ns.state {
		values = append(values, g.state(n.v, live[n.place]))
	}
	return values
}
