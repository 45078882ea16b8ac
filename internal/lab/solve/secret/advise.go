package secret

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/advice/digest"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// A row is a situation of a choice, with what to do in it.
type row struct {
	situation
	*verdict
	signals []int32 // all that the chooser has seen and that tells a reader something
}

// A column is something that a chooser knows in every row.
type column struct {
	name   string
	isPass bool
	values []advice.Value // by row
}

// advise puts best play into words, by what each chooser has seen and never by a secret.
func (s *strategy) advise() *advice.Advice {
	rows := make([][]row, len(s.Choices))
	situations, withTies := s.situations()
	for _, found := range situations {
		r := row{situation: found, verdict: s.verdict(found.knowledge)}
		for at := &found; at != nil; at = at.before {
			r.signals = append(slices.DeleteFunc(slices.Clone(at.seen), func(n int32) bool { return s.signals[n].quiet }), r.signals...)
		}
		s.meter.Spend(2000 + 100*len(r.options) + 200*len(r.signals))
		_, exact := weightsOf(r.options)
		s.rounded = s.rounded || !exact
		choice := s.point(r.states[0]).Choose.Index
		rows[choice] = append(rows[choice], r)
	}
	all := &advice.Advice{Secrets: true}
	for _, rows := range rows {
		if len(rows) > 0 {
			all.Choices, all.Situations = append(all.Choices, s.adviseOn(rows, withTies)), all.Situations+int64(len(rows))
		}
	}
	return all
}

func (s *strategy) adviseOn(rows []row, withTies bool) *advice.Choice {
	slices.SortStableFunc(rows, func(a, b row) int {
		return cmp.Or(len(a.signals)-len(b.signals), slices.CompareFunc(a.signals, b.signals, s.compareSignals))
	})
	point := s.point(rows[0].states[0])
	step := point.Choose
	choice := &advice.Choice{Line: step.Span.Line(), Name: step.Var.Name, Label: step.Label, Opponent: step.Opponent, Situations: int64(len(rows))}
	takes, worths, table := make([]advice.Value, len(rows)), make([]float64, len(rows)), &digest.Table{}
	for i, r := range rows {
		takes[i], worths[i], table.Visits = s.mix(r.verdict, withTies), s.signed(r.options[r.likeliest()].worth), append(table.Visits, float32(r.visits))
		choice.Ties, choice.Mixed = choice.Ties || r.tied, choice.Mixed || takes[i].Mix != nil
	}

	columns := s.columns(point, rows)
	for _, c := range columns {
		if table.Columns = append(table.Columns, c.ranked()); !c.isPass {
			choice.State = append(choice.State, c.name)
		}
	}
	table.Best = column{name: step.Var.Name, values: takes}.ranked()
	worded := func(i int) advice.Row {
		r := advice.Row{Best: takes[i], Value: worths[i]}
		for _, c := range columns {
			if c.isPass {
				r.Passes = append(r.Passes, c.values[i].Items[0].(int64))
			} else {
				r.State = append(r.State, c.values[i])
			}
		}
		return r
	}
	choice.Table = func(yield func(advice.Row) bool) {
		for i := range takes {
			if !yield(worded(i)) {
				return
			}
		}
	}

	if len(rows) > 1 {
		table.Fill(choice)
	}
	if choice.Mixed || withTies && choice.Ties || slices.Contains(choice.Names, advice.History) {
		choice.Maps = nil // these do not fit a cell
	}
	if !slices.ContainsFunc(rows[1:], func(r row) bool { return !r.before.follows(rows[0].knowledge) }) {
		if choice.Ranking = s.ranking(rows[0]); len(rows) > 1 {
			choice.Opening = worded(0).State
		}
	}
	return choice
}

func (w *world) compareSignals(a, b int32) int {
	x, y := w.signals[a], w.signals[b]
	return cmp.Or(strings.Compare(x.name, y.name), len(x.entries)-len(y.entries), slices.Compare(x.entries, y.entries))
}

// columns returns what the chooser knows: its whole history, then the latest value of each name that
// it has seen, and last the names that are still to be read. A short table keeps the last that tell enough.
func (s *strategy) columns(point *compile.Point, rows []row) (columns []column) {
	history, latest := column{name: advice.History}, map[string][]advice.Value{}
	texts := map[int32]string{}
	for i, r := range rows {
		var story []string
		for _, n := range r.signals {
			signal := s.signals[n]
			name, value := signal.name, s.value(signal.kind, signal.entries, signal.ordered)
			if signal.offer != "" {
				name = "options for " + name
			}
			if texts[n] == "" {
				texts[n] = name + " " + value.String()
			}
			if story = append(story, texts[n]); len(latest[name]) >= i {
				latest[name] = append(latest[name][:i], value)
			}
		}
		if story == nil && r.afresh {
			story = []string{"nothing new"}
		}
		history.values = append(history.values, advice.Value{Items: []any{cmp.Or(strings.Join(story, ", "), "nothing")}})
	}

	var live []column
	for _, v := range point.Live {
		if c, known := s.liveColumn(v, point.Choose.Side(), rows); known && !slices.ContainsFunc(live, func(old column) bool { return old.name == c.name }) {
			live = append(live, c)
			delete(latest, c.name)
		}
	}
	columns = append(columns, history)
	for _, n := range rows[0].signals {
		if name := s.signals[n].name; len(latest[name]) == len(rows) && s.signals[n].offer == "" {
			columns = append(columns, column{name: name, values: latest[name]})
			delete(latest, name)
		}
	}
	if columns = append(columns, live...); tellApart(columns[1:], len(rows)) {
		return columns[1:]
	}
	return columns
}

// tellApart reports whether no two rows agree in all columns.
func tellApart(columns []column, rows int) bool {
	seen := map[string]bool{}
	for i := range rows {
		var key []byte
		for _, c := range columns {
			key = fmt.Appendln(key, c.values[i])
		}
		seen[string(key)] = true
	}
	return len(seen) == rows
}

// liveColumn returns the values of a name that the side sees, or of the pass of a loop, if it is sure of them in every row.
func (s *strategy) liveColumn(v *plan.Var, side plan.Sides, rows []row) (c column, known bool) {
	c.name = v.Name
	if loop := slices.IndexFunc(s.Loops, func(loop *plan.Repeat) bool { return loop.Pass == v }); loop >= 0 {
		c.name, c.isPass = "pass", true
	} else if v.Hidden || s.source(v).HiddenFrom&side != 0 {
		return c, false
	}
	var fields []int64
	for _, r := range rows {
		var value int64
		for i, state := range r.states {
			field := slices.Index(s.point(state).Live, v)
			if fields = s.States.Values(state, fields[:0]); field < 0 || i > 0 && fields[field] != value {
				return c, false
			}
			value = fields[field]
		}
		c.values = append(c.values, s.register(v, value))
	}
	return c, true
}

// register returns what v holds when its register has n.
func (w *world) register(v *plan.Var, n int64) advice.Value {
	if v.Pool {
		return w.value(v.Kind, w.Pools.Entries(n), w.ordered[v])
	}
	value := w.value(v.Kind, []int64{n}, false)
	switch limits := w.Program.Cap(v); {
	case n == limits.Max && n < math.MaxInt64:
		value.Beyond = advice.OrMore
	case n == limits.Min && n > math.MinInt64:
		value.Beyond = advice.OrLess
	}
	return value
}

// value returns some entries as a reader should see them.
func (w *world) value(kind plan.Kind, entries []int64, ordered bool) advice.Value {
	if !ordered {
		if entries = slices.Sorted(slices.Values(entries)); kind != plan.Word {
			slices.Reverse(entries)
		}
	}
	value := advice.Value{Pool: len(entries) != 1, Items: make([]any, len(entries))}
	for i, entry := range entries {
		value.Items[i] = w.Words.Plain(kind, entry)
	}
	return value
}

func (w *world) share(v *verdict, option int) advice.Share {
	choice := w.point(v.states[0]).Choose
	take := w.value(choice.Var.Kind, w.take(v, option), false)
	if count, fixed := choice.Count.(*plan.Const); choice.Var.Pool && (!fixed || count.N != 1) {
		take.Pool = true
	}
	return advice.Share{Take: take, Chance: v.options[option].share, Exact: v.options[option].exactShare}
}

// mix returns the option that is taken most, with the shares of all if there are others, or else with those that tie.
func (w *world) mix(v *verdict, withTies bool) advice.Value {
	var shares []advice.Share
	for i, o := range v.options {
		if o.share > 0 {
			shares = append(shares, w.share(v, i))
		}
	}
	take := w.share(v, v.likeliest()).Take
	if len(shares) > 1 {
		take.Mix = shares
	} else if withTies {
		for i, o := range v.options {
			if o.best && o.share == 0 {
				take.Or = append(take.Or, w.share(v, i).Take)
			}
		}
		if take.Any = len(take.Or) == len(v.options)-1 && len(v.options) > 2; take.Any {
			take.Or = nil
		}
	}
	return take
}

// ranking lists the options of a row, first by their shares and then by their worth.
func (s *strategy) ranking(r row) (ranking []advice.Option) {
	side := s.point(r.states[0]).Choose.Side()
	order := make([]int, len(r.options))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		x, y := r.options[i], r.options[j]
		worse := cmp.Compare(y.worth, x.worth)
		if side == plan.Opponent {
			worse = -worse
		}
		if x.best && y.best {
			worse = 0
		}
		return cmp.Or(int(plan.OneIf(x.endless)-plan.OneIf(y.endless)), cmp.Compare(math.Round(1e9*y.share), math.Round(1e9*x.share)), worse)
	})
	for _, i := range order {
		o, share := r.options[i], s.share(r.verdict, i)
		worded := advice.Option{Take: share.Take, Share: share, Best: o.share > 0 || o.best && s.choosers != plan.BothSides, Endless: o.endless}
		if !o.endless {
			worded.Worth = s.signed(o.worth + r.gained)
		}
		if o.exact != nil && r.gained == math.Trunc(r.gained) {
			worded.Exact = s.signedFraction(new(big.Rat).Add(o.exact, new(big.Rat).SetFloat64(r.gained)))
		}
		ranking = append(ranking, worded)
	}
	return ranking
}

// ranked returns a column as a digest takes it. Numbers ascend, and anything else keeps the order of its rows.
func (c column) ranked() *digest.Column {
	ranks, texts := map[string]int32{}, make([]string, len(c.values))
	var values []advice.Value
	ranked := &digest.Column{Name: c.name, Numbers: true}
	for i, value := range c.values {
		texts[i] = keyOf(value)
		if _, found := ranks[texts[i]]; !found {
			ranks[texts[i]], values = 0, append(values, value)
			ranked.Numbers, ranked.Pool = ranked.Numbers && value.IsNumber(), ranked.Pool || value.Pool
		}
	}
	if ranked.Numbers {
		slices.SortStableFunc(values, func(a, b advice.Value) int { return number(a).Cmp(number(b)) })
	}
	for rank, value := range values {
		ranks[keyOf(value)] = int32(rank)
	}
	for _, text := range texts {
		ranked.Cells = append(ranked.Cells, ranks[text])
	}
	ranked.Ranks, ranked.Value = int32(len(values)), func(rank int32) advice.Value { return values[rank] }
	return ranked
}

// keyOf tells values apart, and mixes by more digits than a reader sees.
func keyOf(value advice.Value) string {
	key := []byte(value.String())
	for _, share := range value.Mix {
		key = fmt.Appendf(key, " %.6f", share.Chance)
	}
	return string(key)
}

func number(value advice.Value) *big.Rat {
	n, _ := new(big.Rat).SetString(fmt.Sprint(value.Items[0]))
	return n
}
