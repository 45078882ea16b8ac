package graph

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/kernel"
	"example.com/fluke/internal/lab/sim/tally"
)

// fewValues is the most outcomes for which a vector comparison with each beats counting lane by lane.
const fewValues = 100

// A smallTally counts a question with few outcomes in bins, one for each from first on.
type smallTally struct {
	question int
	first    int64
	bins     int

	// rest says that the trials in no bin gave first-1, rather than being dropped by a given.
	rest bool
}

// Answer counts v's live lanes for a question.
func (g *Graph) Answer(question int, live, v *Value) {
	if Span(v.Range) < fewValues && v.Max < math.MaxInt64 {
		g.answers = append(g.answers, g.answerInBins(question, live, v))
	} else {
		g.answers = append(g.answers, g.answerByLane(question, live, v))
	}
}

// delayAnswers counts nothing until every check has passed. A lane that fails one holds
// a value outside its question's range, and the batch may yet be run again.
func (g *Graph) delayAnswers() {
	if g.lastCheck == nil {
		return
	}
	for _, n := range g.answers {
		if n.id < g.lastCheck.id {
			n.after = max(n.after, g.lastCheck.after+1)
		}
		n.after = max(n.after, g.lastCheck.after)
	}
}

func (g *Graph) answerByLane(question int, live, v *Value) *node {
	everyLane := live.Is(1)
	return g.add(&node{
		in: []*Value{g.stored(v.lane, v), g.as(kernel.Int8, live)},
		effect: func(_, in []kernel.Column) action {
			count := [...]func(*tally.Counter, kernel.Memory, kernel.Column, int, []int8){
				countLanes[int8], countLanes[int16], countLanes[int32], countLanes[int64],
			}[v.lane]
			return func(m *Machine, n int) error {
				if everyLane {
					count(m.values[question], m.memory, in[0], n, nil)
				} else if kernel.Find(m.memory, in[1], 0, n) < n {
					count(m.values[question], m.memory, in[0], n, kernel.View[int8](m.memory, in[1], n))
				}
				return nil
			}
		},
	})
}

// countLanes counts the lanes of a column that are live, or all of them if live is nil.
func countLanes[T kernel.Integer](counter *tally.Counter, m kernel.Memory, in kernel.Column, n int, live []int8) {
	values := kernel.View[T](m, in, n)
	if live == nil {
		tally.AddEach(counter, values)
		return
	}
	var buffer [kernel.Tile]T
	for from := 0; from < n; from += len(buffer) {
		kept := 0
		for i := from; i < min(from+len(buffer), n); i++ {
			buffer[kept] = values[i]
			kept += int(live[i])
		}
		tally.AddEach(counter, buffer[:kept])
	}
}

// answerInBins moves v to byte lanes, where dropped trials take a value below every bin.
func (g *Graph) answerInBins(question int, live, v *Value) *node {
	t := smallTally{question: question, first: v.Min, bins: int(Span(v.Range)) + 1, rest: live.Is(1)}
	if v.Min <= math.MinInt8 || v.Max > math.MaxInt8 { // a byte must hold v, and one below it
		v = g.Sub(v, g.Constant(v.Min))
	}
	first := int(v.Min)
	if t.rest { // the lowest value needs no bin
		t.first, t.bins, first = t.first+1, t.bins-1, first+1
	}
	if v = g.Choose(live, v, g.Constant(v.Min-1)); v.IsConstant() {
		t.bins = 0
	}
	index := len(g.program.tallies)
	g.program.tallies = append(g.program.tallies, t)
	return g.add(&node{
		in: []*Value{g.as(kernel.Int8, v)},
		effect: func(_, in []kernel.Column) action {
			return func(m *Machine, n int) error {
				if t.bins > 0 {
					kernel.Tally(m.bins[index], first, m.memory, in[0], n)
				}
				return nil
			}
		},
	})
}

// flush hands the bins' counts, out of so many trials, to the counter.
func (t smallTally) flush(bins []kernel.Bin, trials uint64, counter *tally.Counter) {
	for i := range bins {
		count := bins[i].Count()
		counter.Add(t.first+int64(i), count)
		trials -= count
	}
	if t.rest {
		counter.Add(t.first-1, trials)
	}
}

// A packing writes a question's tuples as single numbers, with a digit for each part.
type packing struct {
	question int
	digits   []plan.Range
	last     int64 // the highest number
	trim     func(tuple []int64) []int64
}

// AnswerTuple counts the live lanes of parts for a question. Trim may shorten each tuple first.
func (g *Graph) AnswerTuple(question int, live *Value, parts []*Value, trim func(tuple []int64) []int64) {
	const limit = 1 << 62
	p, code := packing{question: question, trim: trim}, g.Constant(0)
	for _, part := range parts {
		if Span(part.Range) >= limit/uint64(p.last+1) {
			g.answerUnpacked(question, live, parts, trim)
			return
		}
		radix := int64(Span(part.Range)) + 1
		code = g.Sum(g.Mul(code, g.Constant(radix)), g.Sub(part, g.Constant(part.Min)))
		p.digits, p.last = append(p.digits, part.Range), p.last*radix+radix-1
	}
	g.program.packings = append(g.program.packings, p)
	g.Answer(question, live, code)
}

func (p packing) unpack(code int64) []int64 {
	tuple := make([]int64, len(p.digits))
	for i, digit := range slices.Backward(p.digits) {
		radix := int64(Span(digit)) + 1
		tuple[i], code = digit.Min+code%radix, code/radix
	}
	return p.trim(tuple)
}

// answerUnpacked counts tuples that are too long for one number, lane by lane.
func (g *Graph) answerUnpacked(question int, live *Value, parts []*Value, trim func([]int64) []int64) {
	g.answers = append(g.answers, g.add(&node{
		in: append(slices.Clone(parts), g.as(kernel.Int8, live)),
		effect: func(_, in []kernel.Column) action {
			return func(m *Machine, n int) error {
				tuple, live := make([]int64, len(parts)), in[len(parts)]
				for i := kernel.Find(m.memory, live, 0, n); i < n; i = kernel.Find(m.memory, live, i+1, n) {
					for k, part := range parts {
						tuple[k] = kernel.Get(m.memory, part.lane, in[k], i)
					}
					m.tuples[question].Add(trim(tuple), 1)
				}
				return nil
			}
		},
	}))
}
