package compile

import "example.com/fluke/internal/lab/plan"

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

	Live    []*plan.Var // their values make the situation
	Targets []*plan.Var // an outcome or a choice sets them
	Touches []*plan.Var // all that are read or set from here up to any of Next
	Next    []*Point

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
