package best

import (
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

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
