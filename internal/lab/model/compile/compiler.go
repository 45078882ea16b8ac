package compile

import (
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A compiler holds what the passes share.
type compiler struct {
	Options
	plan *plan.Plan
	vars []*plan.Var
	gain *plan.Var

	origins     map[*plan.Var]*plan.Stat // of the numbers that stand for a pool
	checks      map[*plan.Var]bool       // are set only so that a fault is met
	inOrder     map[syntax.Span]bool     // the rolls that must be made one at a time, as their order is read later
	untied      []*plan.Var              // running totals of a pool whose faces are renamed
	notCounters map[*plan.Var]bool       // the names that count found to be part of a situation
	renamed     map[*plan.Var]bool       // hold stand-ins for the faces that were rolled
	explosions  []syntax.Span            // those that are unrolled
	owed        map[int]coefficients     // at each choice, by its Index
	hoards      bool
}

func (c *compiler) compile(sliced *slice, ask *plan.Ask) *Program {
	program := &Program{Plan: c.plan, origins: c.origins, heads: c.Choosing}
	c.owed = map[int]coefficients{}
	program.owed = c.owed
	c.gain = c.newVar("gain", false)
	steps, results := c.withChecks(sliced), []*plan.Var(nil)
	var values []plan.Node
	if ask != nil {
		values = plan.Operands(ask)
	}
	for _, value := range values {
		_, isPool := value.(plan.Pool)
		result := c.newVar("result", isPool)
		steps, results = append(steps, &plan.Bind{Var: result, Value: value}), append(results, result)
	}
	steps = c.lumpDecks(c.splitPools(c.unnest(steps), results), results)
	steps = c.dropRepeats(steps, results)
	if ask != nil && ask.Value != nil && ask.Kinds[0] != plan.Word {
		program.Range = findRanges(steps).vars.get(results[0])
		if counted, test, ok := c.count(steps, results[0]); ok {
			program.Gains = c.laterGains(counted)
			steps, results, program.Counted, program.Test = counted, nil, true, test
		}
	}
	program.caps = c.findCaps(steps, results)
	c.layOut(program, steps, results)
	program.Vars, program.gain, program.renamed = c.vars, c.gain, c.renamed
	program.Hoards, program.MeanOnly = c.hoards || c.explodesFreely(steps, program.caps), len(c.untied) > 0
	return program
}

// newVar returns a register of the compiler's own.
func (c *compiler) newVar(name string, pool bool) *plan.Var {
	v := &plan.Var{Name: name, Index: len(c.vars), Pool: pool, Hidden: true}
	c.vars = append(c.vars, v)
	return v
}

// newChanging is newVar for a register that several steps set.
func (c *compiler) newChanging(name string, pool bool) *plan.Var {
	v := c.newVar(name, pool)
	v.Changes = true
	return v
}

// forgetVars takes back the registers that were made after the first so many.
func (c *compiler) forgetVars(keep int) { c.vars = c.vars[:keep] }
