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
	"example.com/fluke/internal/lab/solve/best"
)

// A row is a situation of a choice, with what to do in it.
type row struct {
	situation
	*outlook
	signals []int32 // all that the chooser has seen and that tells a reader something
}

// A column is something that a chooser knows in every row.
type column struct {
	name   string
	isPass bool
	values []advice.Value // by row
}

// advise puts best play into words, by what each chooser has seen and never by a secret.
func (s *strategy) advise(solution *best.Solution) {
	const fewSituations = 20_000
	rows := make([][]row, len(s.Choices))
	situations, withTies := s.situations()
	for _, found := range situations {
		r := row{situation: found, outlook: s.outlook(found.knowledge)}
		for at := &found; at != nil; at = at.before {
			r.signals = append(slices.DeleteFunc(slices.Clone(at.seen), func(n int32) bool { return s.signals[n].quiet }), r.signals...)
		}
		s.Meter.Spend(2000 + 100*len(r.options) + 200*len(r.signals))
		solution.Rounded = solution.Rounded || denominator(r.options) == 0
		choice := s.Point(r.states[0]).Choose.Index
		rows[choice] = append(rows[choice], r)
	}
	solution.Advice = &advice.Advice{Secrets: true}
	for _, rows := range rows {
		if len(rows) > 0 {
			s.adviseOn(solution.Advice, rows, withTies)
		}
	}
	solution.Large = solution.Advice.Situations > fewSituations
}

func (s *strategy) adviseOn(all *advice.Advice, rows []row, withTies bool) {
	slices.SortStableFunc(rows, func(a, b row) int {
		return cmp.Or(len(a.signals)-len(b.signals), slices.CompareFunc(a.signals, b.signals, s.compareSignals))
	})
	point := s.Point(rows[0].states[0])
	step := point.Choose
	choice := best.AddChoice(all, step, int64(len(rows)))
	takes, worths, table := make([]advice.Value, len(rows)), make([]float64, len(rows)), &digest.Table{}
	for i, r := range rows {
		if takes[i] = s.Verdict(step, r.options); !withTies {
			takes[i].Or, takes[i].Any = nil, false
		}
		worths[i], table.Visits = s.Signed(best.Likeliest(r.options).Value), append(table.Visits, float32(r.visits))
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
		if choice.Ranking = s.ranking(step, rows[0]); len(rows) > 1 {
			choice.Opening = worded(0).State
		}
	}
}

// ranking lists the options of a row. Against an opponent, only those that are taken count as best.
func (s *strategy) ranking(step *plan.Choose, r row) []advice.Option {
	soFar := best.Amount{Value: r.gained}
	if r.gained == math.Trunc(r.gained) {
		soFar.Exact = new(big.Rat).SetFloat64(r.gained)
	}
	ranking := s.Ranking(step, r.options, soFar)
	for i, o := range ranking {
		ranking[i].Best = o.Share.Chance > 0 || o.Best && s.choosers != plan.BothSides
	}
	return ranking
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
			entries := slices.Clone(signal.entries)
			if !signal.ordered {
				slices.Reverse(entries)
			}
			name, value := signal.name, s.Word(signal.kind, entries, len(entries) != 1, signal.ordered)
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
	} else if v.Hidden || s.Source(v).HiddenFrom&side != 0 {
		return c, false
	}
	var fields []int64
	for _, r := range rows {
		var value int64
		for i, state := range r.states {
			field := slices.Index(s.Point(state).Live, v)
			if fields = s.States.Values(state, fields[:0]); field < 0 || i > 0 && fields[field] != value {
				return c, false
			}
			value = fields[field]
		}
		worded := s.Field(v, value)
		worded.Pool = len(worded.Items) != 1
		c.values = append(c.values, worded)
	}
	return c, true
}

// ranked returns a column as a digest takes it. Numbers ascend, and anything else keeps the order of its rows.
func (c column) ranked() *digest.Column {
	numbers, cells, allNumbers := map[string]int32{}, make([]int32, len(c.values)), true
	var values []advice.Value
	for row, value := range c.values {
		key := keyOf(value)
		if _, found := numbers[key]; !found {
			numbers[key], values, allNumbers = int32(len(values)), append(values, value), allNumbers && value.IsNumber()
		}
		cells[row] = numbers[key]
	}
	return digest.NewColumn(c.name, cells, func(n int32) advice.Value { return values[n] }, func(a, b int32) int {
		if allNumbers {
			return cmp.Or(number(values[a]).Cmp(number(values[b])), int(a-b))
		}
		return int(a - b)
	})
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
