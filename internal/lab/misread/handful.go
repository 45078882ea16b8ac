package misread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/syntax"
)

// These rules are for a handful of dice that is written twice, to ask two things of it.

// A reading is a handful of dice, and what is asked of them.
type reading struct {
	roll
	x        syntax.Expr
	function string // the outermost that reads the pool
	how      string // all that is asked, which for count is its test
}

// readTwoWays refuses 4d6 - lowest(4d6): the same handful, written twice and asked two different things.
func (p *program) readTwoWays(root syntax.Expr) {
	if whole := p.parents[root]; !is[syntax.Statement](whole) && !repeats(root, whole) {
		return
	}
	readings := map[string][]reading{}
	var keys []string
	syntax.Inspect(root, func(node syntax.Node) bool {
		if node != root && repeats(node, p.parents[node]) {
			return false
		}
		if r, ok := p.reading(node.(syntax.Expr)); ok {
			key := spelling(r.dice)
			if readings[key] = append(readings[key], r); len(readings[key]) == 2 {
				keys = append(keys, key)
			}
		}
		return true
	})
	for _, key := range keys {
		same := readings[key]
		for i, later := range same[:min(len(same), mostAlike)] {
			if slices.ContainsFunc(same[:i], func(earlier reading) bool { return p.complementary(earlier, later) }) {
				var rolls []roll
				for _, r := range same {
					rolls = append(rolls, r.roll)
				}
				panic(p.twice(root, rolls, map[bool]string{true: "dice", false: "hand"}[is[*syntax.Dice](later.x)], nil))
			}
		}
	}
}

// reading returns x as a reading, if it is several dice or a draw, and something reads it.
func (p *program) reading(x syntax.Expr) (reading, bool) {
	r := reading{roll: rollOf(x), x: x, function: "sum"}
	dice, isDice := x.(*syntax.Dice)
	if cs := lastSuffix(dice); cs != nil && cs.Kind == syntax.CountMatches {
		r.function, r.how = "count", fmt.Sprint(strings.TrimPrefix(cs.Tests[0].Op, "=="), cs.Tests[0].Face)
		r.dice, r.read = dice.To(cs.Before()), "count(%s, "+r.how+")"
		return r, p.term(dice.Count).Value.Max > 1
	}
	if isDice && p.term(dice.Count).Value.Max < 2 || !isDice && (builtIn(x, "draw") == nil || p.term(x).Size.Max < 2 && p.Totalled[x.Where()]) {
		return r, false
	}
	for part, whole := range p.upFrom(x) {
		call, isCall := whole.(*syntax.Call)
		switch at := part.(syntax.Expr).Where(); {
		case p.Totalled[at] || !p.term(part.(syntax.Expr)).Pool:
			return r, true
		case is[*syntax.Paren](whole):
		case isCall && (call.Own && !isDice || !call.Own && part == call.Args[0]):
			if call.Func.Key != "sum" {
				r.function, r.how = call.Func.Key, r.how+spelling(stretch(at, call.After()))
				r.how = strings.Trim(r.how, ",)")
			}
		case operation(whole, "in", "not in") != nil:
			r.function, r.how = "count", r.how+spelling(whole.(*syntax.Binary).X.Where())
			return r, true
		default:
			return r, false
		}
	}
	return r, false
}

func lastSuffix(dice *syntax.Dice) *syntax.Suffix {
	if dice == nil || len(dice.Suffixes) == 0 {
		return nil
	}
	return &dice.Suffixes[len(dice.Suffixes)-1]
}

// complementary reports whether two readings look like parts of one question about one handful.
// Those of a contest do not: each side rolls its own dice, and the higher wins or the hits are added.
func (p *program) complementary(a, b reading) bool {
	counts := a.function == "count" && b.function == "count"
	direction := func(r reading) string { return strings.Trim(cmp.Or(r.how, " ")[:1], "=-0123456789\"") }
	switch {
	case a.function == b.function && (a.how == b.how || a.function == "best" || a.function == "worst"):
		return false
	case counts && strings.ContainsAny(direction(a), "<>") && direction(a) == direction(b):
		return false
	}
	fork, exclusive := p.fork(a.x, b.x)
	if operation(fork, "<", "<=", ">", ">=") != nil {
		return counts
	}
	return !exclusive && (is[*syntax.Binary](fork) || is[*syntax.Tuple](fork) || is[*syntax.If](fork))
}
