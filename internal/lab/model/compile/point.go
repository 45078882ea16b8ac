package compile

import (
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A Kind says what happens at a point.
type Kind uint8

// The kinds of point.
const (
	Start   Kind = iota // nothing has run yet
	Chance              // dice are rolled
	Choice              // a player chooses, and the plan has no strategy
	Head                // a pass of a loop begins
	Cut                 // a statement begins; only a program for best play has these, to mark where stages may start and end
	End                 // the question has its value
	Dropped             // the trial has failed a given
)

// A Point is a place at which a Machine stops.
type Point struct {
	Index int // its place in Program.Points
	Kind  Kind

	Live    []*plan.Var // their values make the state
	Targets []*plan.Var // an outcome or a choice sets them

	Next        []*Point
	Reads, Sets []*plan.Var // from here up to any of Next

	Loop   *plan.Repeat // the innermost loop around it, or the one that it heads
	Choose *plan.Choose // for a Choice
	Given  *plan.Given  // for Dropped

	depth  int // of loops around it
	dice   *dice
	offer  *plan.Choose // Choose, as the passes have rewritten it
	resume *block
}

// Depth returns how many loops are around the point, counting one that it heads.
func (p *Point) Depth() int { return p.depth }

// Describe returns a state as a reader should see it, such as "square = 97". It is empty if no name is live.
func (p *Program) Describe(point *Point, f run.Frame, pools *run.Pools) string {
	const mostEntries = 20
	var names []string
	for _, v := range point.Live {
		value, relation := f[v.Index], " = "
		switch limits := p.Cap(v); {
		case v.Hidden || p.renamed[v]:
		case v.Pool:
			var entries []string
			for i, entry := range pools.Entries(value) {
				if i == mostEntries {
					entries = append(entries, "…")
					break
				}
				entries = append(entries, p.Plan.Words.Show(v.Kind, entry))
			}
			names = append(names, v.Name+" = ["+strings.Join(entries, ", ")+"]")
		default:
			switch value {
			case limits.Max:
				relation = " >= "
			case limits.Min:
				relation = " <= "
			}
			names = append(names, v.Name+relation+p.Plan.Words.Show(v.Kind, value))
		}
	}
	return english.WordSeries(names, "and")
}

// Origin returns the statistic of a named pool that v holds in place of that pool, or nil.
// Its argument is a constant.
func (p *Program) Origin(v *plan.Var) *plan.Stat { return p.origins[v] }

// nameOf returns a statistic of a named pool as it is written, but by the pool's own name where a function calls it otherwise.
func nameOf(stat *plan.Stat) string {
	if plan.Reads(stat.Pool) == nil {
		return stat.Span.Short()
	}
	name, whole, mention := plan.Reads(stat.Pool).Name, stat.Span, stat.Pool.About().Span
	if stat.Kind == plan.Sum {
		return name
	}
	if mention.Start <= whole.Start || mention.End >= whole.End {
		return whole.Short()
	}
	before, after := whole, whole
	before.End, after.Start = mention.Start, mention.End
	return before.Short() + name + after.Short()
}

// Unresolved returns the index of one more point, which has no fields and no moves.
// What a Machine cannot follow leads there: the tail of an endless roll, and if it is Lenient an overflow.
func (p *Program) Unresolved() int { return len(p.Points) }

// Load puts the fields of a state in a frame.
func (p *Point) Load(f run.Frame, values []int64) {
	for i, v := range p.Live {
		f[v.Index] = values[i]
	}
}

// Save appends the fields of the state that is in a frame to values.
func (p *Point) Save(f run.Frame, values []int64) []int64 {
	for _, v := range p.Live {
		values = append(values, f[v.Index])
	}
	return values
}
