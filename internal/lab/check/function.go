package check

import (
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A definition is one of the program's own functions.
type definition struct {
	*syntax.Function
	names int // how many of the program's names are given above it
}

func (d *definition) example() string {
	var params []string
	for _, param := range d.Params {
		params = append(params, param.Short())
	}
	return d.Name.Short() + "(" + strings.Join(params, ", ") + ")"
}

func (c *checker) define(f *syntax.Function) {
	key := f.Name.Key
	var earlier *syntax.Name
	if own := c.functions[key]; own != nil {
		earlier = own.Name
	} else if named := c.globals.slots[key]; named != nil {
		earlier = named.name
	}
	if earlier != nil {
		panic(f.Name.Errorf("the name %q is already taken, on line %d", f.Name.Short(), earlier.Line()).
			WithHint(newNameHint))
	}
	checkDistinct(f.Params)
	c.functions[key] = &definition{f, len(c.globals.order)}
}

// checkDistinct vets names that are given together.
func checkDistinct(names []*syntax.Name) {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name.Key] {
			panic(name.Errorf("the name %q is listed twice", name.Short()).WithHint("Give each a name of its own."))
		}
		seen[name.Key] = true
	}
}

func (c *checker) definesFunction(key string) bool {
	return slices.ContainsFunc(c.file.Body.Statements, func(s syntax.Statement) bool {
		f, ok := s.(*syntax.Function)
		return ok && f.Name.Key == key
	})
}

// inline checks a call by checking the function's body with these arguments.
func (c *checker) inline(x *syntax.Call, f *definition) value {
	if len(x.Args) != len(f.Params) {
		panic(x.Errorf("%s takes %s, but here it has %d", f.Name.Short(), arguments(len(f.Params)), len(x.Args)).
			WithHint("Call it as: %s", f.example()))
	}
	body := &scope{call: f, slots: map[string]*slot{}, lastGiven: c.lastGiven[f.Body], position: -1}
	args := make([]value, len(x.Args))
	for i, arg := range x.Args {
		args[i] = c.expr(arg)
	}
	if c.rechecks++; c.rechecks == 1 {
		c.outerCall = x.Span
	}
	var result value
	steps := c.apart(body, func() {
		for i, param := range f.Params {
			c.passArgument(param, args[i], x.Args[i].Where())
		}
		c.statements(f.Body)
		result = c.expr(f.Value)
	})
	c.rechecks--
	c.noteUnread(body.order[len(f.Params):]...)
	if result.list != nil && len(steps) == 0 {
		return result
	}
	result = c.asPool(f.Value.Where(), result)
	return result.holding(plan.NewLet(x.Span, steps, result.node, f.Name.Plain()))
}

// passArgument gives a parameter its argument.
func (c *checker) passArgument(param *syntax.Name, arg value, at syntax.Span) {
	_, changes := c.scope.lastGiven[param.Key]
	if variable := plan.Reads(arg.node); variable != nil && !changes {
		// Nothing can change the caller's name during the call, so the two can share a Var.
		c.scope.declare(param).state = state{variable, arg}
		return
	}
	c.give(param, c.before(param), arg, at)
}

func arguments(n int) string {
	switch n {
	case 0:
		return "no arguments"
	case 1:
		return "one argument"
	}
	return inWords(int64(n)) + " arguments"
}

// expand counts one term toward MaxExpansion, if it is being checked on behalf of a call or for a second time.
func (c *checker) expand(at syntax.Span) {
	if c.rechecks == 0 {
		return
	}
	if c.expanded++; c.expanded <= plan.MaxExpansion {
		return
	}
	if c.scope.call == nil {
		panic(at.Errorf("the loops around this pass the limit of 100,000 terms to check").WithHint("Nest fewer loops that change pools."))
	}
	panic(c.outerCall.Errorf("with each call written out, this passes the limit of 100,000 terms").
		WithHint("Call a function in a loop, as in times(1000, f()) or repeat 1000 { … }, " +
			"rather than from functions that each call the next several times."))
}
