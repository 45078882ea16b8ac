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
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// An adviser puts a solved game into words.
type adviser struct {
	*Listing // has the start of the game, if not all of it
	solved   solved
	start    Amount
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
		choice := AddChoice(all, p.Choose, situations)
		choice.Ties, choice.Table, choice.State = ties, a.table(p, names), texts(names.state)
		if n, lone := a.opening(p); lone && situations > 1 {
			live := a.States.Values(n, nil)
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
			freeGarbage(a.Graph)
		}
	}
	return all
}

// AddChoice starts the advice for one more choice.
func AddChoice(all *advice.Advice, step *plan.Choose, situations int64) *advice.Choice {
	choice := &advice.Choice{Line: step.Span.Line(), Name: step.Var.Name, Label: step.Label, Opponent: step.Opponent, Situations: situations}
	all.Choices, all.Situations = append(all.Choices, choice), all.Situations+situations
	return choice
}

func (a *adviser) table(p *compile.Point, names *names) iter.Seq[advice.Row] {
	g, best := a.game, a.solved
	return func(yield func(advice.Row) bool) {
		for r := range best.rows(p, true) {
			worded := advice.Row{State: names.values(g, r.live), Best: g.tie(p.Choose, r.best, r.options), Value: g.Signed(r.value)}
			for _, n := range names.passes {
				worded.Passes = append(worded.Passes, r.live[n.place])
			}
			if !yield(worded) {
				return
			}
		}
	}
}

// ranking lists the options in a state, with what counters hold when the game first comes there. If that
// differs from game to game, it takes their mean where every game comes there, and otherwise 0.
func (a *adviser) ranking(p *compile.Point, live []int64) []advice.Option {
	options, soFar := a.solved.rank(p, live), Exactly(new(big.Rat))
	n, found := a.States.Find(p.Index, live)
	switch sum, same, always := a.rewardsUpTo(n); {
	case found && same:
		soFar = Exactly(big.NewRat(sum, 1))
	case found && always:
		taken := Likeliest(options)
		if soFar = (Amount{Value: a.start.Value - taken.Value}); a.start.Exact != nil && taken.Exact != nil {
			soFar.Exact = new(big.Rat).Sub(a.start.Exact, taken.Exact)
		}
	}
	ranking := a.game.Ranking(p.Choose, options, soFar)
	ranking[0].Share = advice.Share{} // an open game has no need of lots
	return ranking
}

// digest returns the whole table of a choice, by column.
func (a *adviser) digest(p *compile.Point, names []name, rows int) *digest.Table {
	g, table := a.game, &digest.Table{Visits: make([]float32, 0, rows)}
	cells, registers := make([][]int32, len(names)), make([]*model.Store, len(names))
	for i := range names {
		cells[i], registers[i] = make([]int32, 0, rows), model.NewStore(unlimited(), []int{1})
	}
	// A verdict is 1 if any option will do and otherwise 0, and then those of the best that a reader is told.
	takes, verdicts, verdict := make([]int32, 0, rows), run.NewPools(), []int64(nil)
	var last int64
	for r := range a.solved.rows(p, false) {
		for i, n := range names {
			cells[i] = append(cells[i], registers[i].Put(0, r.live[n.place:n.place+1]))
		}
		if verdict = append(append(verdict[:0], 0), r.best...); anyWillDo(len(r.best), r.options) {
			verdict = append(verdict[:0], 1, r.best[0])
		}
		if !slices.Equal(verdict, verdicts.Entries(last)) {
			last = verdicts.InternOrdered(verdict)
		}
		takes, table.Visits = append(takes, int32(last-1)), append(table.Visits, r.visits)
	}
	table.Best = digest.NewColumn(p.Choose.Var.Name, takes, func(number int32) advice.Value {
		verdict := verdicts.Entries(int64(number) + 1)
		value := g.tie(p.Choose, verdict[1:], 0)
		value.Any = verdict[0] == 1
		return value
	}, func(m, n int32) int {
		x, y := verdicts.Entries(int64(m)+1), verdicts.Entries(int64(n)+1)
		return cmp.Or(slices.CompareFunc(x[1:], y[1:], func(a, b int64) int { return g.compare(p.Choose.Var, a, b) }), int(x[0]-y[0]))
	})
	for i, n := range names {
		var values []int64
		for number := range registers[i].Len() {
			values = registers[i].Values(number, values)
		}
		column := digest.NewColumn(n.text, cells[i], func(x int32) advice.Value { return g.Field(n.v, values[x]) },
			func(x, y int32) int { return g.compare(n.v, values[x], values[y]) })
		column.Hand = n.v == plan.Reads(p.Choose.From) && !g.ordered[n.v] && !p.Choose.Filtered
		table.Columns = append(table.Columns, column)
	}
	return table
}

// firstRules gives a choice that is too large to digest some situations from the start of the game as rules.
func (a *adviser) firstRules(choice *advice.Choice, p *compile.Point, names []name) {
	choice.Cut, choice.Names = true, texts(names)
	situations := a.likeliest(p, advice.MaxRules)
	if len(situations) == 0 { // the listing did not get so far
		for r := range a.solved.rows(p, true) {
			if situations = append(situations, slices.Clone(r.live)); len(situations) == advice.MaxRules {
				break
			}
		}
	}
	slices.SortFunc(situations, func(x, y []int64) int { return a.game.compareAll(p, x, y) })
	for _, live := range situations {
		rule := advice.Rule{Take: a.game.Verdict(p.Choose, a.solved.rank(p, live))}
		for _, n := range names {
			value := a.game.Field(n.v, live[n.place])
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

func newNames(g *Game, p *compile.Point) *names {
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
func (ns *names) values(g *Game, live []int64) (values []advice.Value) {
	for _, n := range ns.state {
		values = append(values, g.Field(n.v, live[n.place]))
	}
	return values
}

func texts(names []name) (texts []string) {
	for _, n := range names {
		texts = append(texts, n.text)
	}
	return texts
}
