package check

import (
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// This file gives names their values. A name keeps its Var inside the blocks that change
// it, so that the steps after a block need not know which way it went.

const newNameHint = "Choose a new name. To compare, write == rather than =."

func changesOutsideName(name *syntax.Name) *syntax.Error {
	return name.Errorf("a function cannot change %s, which is a name from outside it", name.Short()).
		WithHint("End the function with the new value, and give it to the name at the call: %[1]s = f(%[1]s)", name.Short())
}

// assign adds the step that gives a name the value v, which stands at at.
func (c *checker) assign(named *slot, name *syntax.Name, v value, at syntax.Span) {
	switch {
	case named.value.node != nil || named.changes:
		v = c.asPool(at, v)
	case is[*plan.Const](v.node) && c.scope == c.globals:
		// The step is kept so that a single roll can show the name.
		c.add(&plan.Bind{Var: newVar(name, v), Value: v.node}, at)
		fallthrough
	case is[*plan.Const](v.node) || is[*plan.List](v.node) || v.list != nil:
		if v.list != nil {
			v = c.namedList(name, v)
		}
		v.totalled = false
		c.scope.set(named, state{value: v})
		return
	}
	for s := c.scope; s != named.scope && named.value.naturalKind().Scale()%v.scale() != 0; s = s.parent {
		if s.loop != nil {
			s.loop.refines = at
		}
	}
	v = c.fitted(named, name, v)
	c.add(&plan.Bind{Var: c.store(named, name, v), Value: v.node}, at)
}

// giveBy gives name the value v by a step that sets the Var which it is passed.
func (c *checker) giveBy(name *syntax.Name, v value, add func(*plan.Var)) {
	named := c.target(name)
	if !c.needsTotal(named, v) && c.scaleFor(named, v).Scale() == v.scale() {
		add(c.store(named, name, c.fitted(named, name, v)))
		return
	}
	pool := newVar(name, v)
	add(pool)
	v = c.fitted(named, name, state{pool, v}.at(name.Span))
	c.add(&plan.Bind{Var: c.store(named, name, v), Value: v.node}, name.Span)
}

// target returns the name that a statement gives, which it declares if it is new.
func (c *checker) target(name *syntax.Name) *slot {
	if own := c.functions[name.Key]; own != nil && c.scope.call == nil {
		panic(name.Errorf("%q is the function on line %d, so it cannot be a name", name.Short(), own.Name.Line()).
			WithHint("Choose another name, such as my_%s.", name.Short()))
	}
	if slices.Contains(c.outsideReads, name.Key) {
		panic(changesOutsideName(name))
	}
	named := c.scope.own(name.Key)
	switch {
	case named == nil:
		named = c.scope.declare(name)
	case named.row != nil:
		panic(name.Errorf("%s is a row, so it is given a place at a time", name.Short()).
			WithHint("Write %[1]s[%[2]d] = 0 for one place, or %[1]s[%[2]d..%[3]d] = 0 for all.", name.Short(), named.row.places.Min, named.row.places.Max).
			WithEdit(name.After(), "[%d..%d]", named.row.places.Min, named.row.places.Max))
	case named.fixed:
		panic(name.Errorf("the name %q is already taken, by the for on line %d, and cannot change", name.Short(), named.name.Line()).
			WithHint(newNameHint))
	case c.scope == c.globals:
		if named.reads == named.readsOld {
			panic(givenTwice(named, name))
		}
		named.regiven, named.readsOld = name, named.reads
	}
	if c.sight.Give(name, named.name) {
		named.reads++ // by whoever sees it
	}
	return named
}

// checkLastValuesRead refuses a name that is given again at the top level and then never read.
func (c *checker) checkLastValuesRead() {
	for _, named := range c.globals.order {
		if named.regiven != nil && named.reads == named.readsOld {
			panic(givenTwice(named, named.regiven))
		}
	}
}

func givenTwice(named *slot, again *syntax.Name) *syntax.Error {
	return again.Errorf("the name %q is already taken, on line %d: it can be given again only if both its old and its new value are read",
		again.Short(), named.name.Line()).WithHint(newNameHint)
}

// needsTotal reports whether the pool v must become a single value to be given to named.
func (c *checker) needsTotal(named *slot, v value) bool {
	wasSingle := named.value.node != nil && !named.value.isPool()
	return v.isPool() && wasSingle && (named.value.totalled || c.scope.carrier(named) != nil)
}

// fitted returns v as named can hold it.
func (c *checker) fitted(named *slot, name *syntax.Name, v value) value {
	old := named.value
	if old.node == nil {
		v.totalled = false
		return v
	}
	if old.mixes(v) {
		panic(name.Errorf("%s holds %s, so it cannot be given %s", name.Short(), old.describe(), v.describe()).
			WithHint("Words and cards cannot be mixed with anything else. Use another name, or start this one with the same kind of value."))
	}
	if c.needsTotal(named, v) {
		v = c.single(name.Span, v)
	}
	natural := v.scale()
	if v = c.rescaled(v.node.About().Span, v, c.scaleFor(named, v)); !v.isPool() {
		v.natural = plan.GCD(natural, v.scale())
	}
	v.totalled = !v.isPool() && v.isNumeric() && (old.totalled || old.isPool())
	return v
}

// scaleFor returns the kind at whose scale named should hold v. A block keeps the scale of an outer name if it can.
func (c *checker) scaleFor(named *slot, v value) plan.Kind {
	switch {
	case named.finest > 0:
		return plan.Scaled(named.finest)
	case named.scope != c.scope:
		return commonKind(named.value.kind, v.kind)
	}
	return v.kind
}

// store records that named now holds v, and returns the Var to set.
func (c *checker) store(named *slot, name *syntax.Name, v value) *plan.Var {
	variable := named.variable
	if variable == nil || named.scope == c.scope || variable.Pool != v.isPool() || variable.Kind.Scale() != v.scale() {
		variable = newVar(name, v)
		variable.Changes = named.changes
	} else if variable.Kind != v.storedKind() && !v.anyKind {
		variable.Kind = named.value.with(v).storedKind()
	}
	c.scope.set(named, state{variable, v})
	c.scope.carry(named, v)
	return variable
}

func newVar(name *syntax.Name, v value) *plan.Var {
	variable := &plan.Var{Name: name.Plain(), Span: name.Span, Pool: v.isPool(), Kind: v.storedKind()}
	if _, place, inRow := strings.Cut(name.Key, "["); inRow {
		variable.Row, variable.Name = variable.Name, variable.Name+"["+place
		variable.Place, _ = strconv.ParseInt(strings.TrimSuffix(place, "]"), 10, 64)
	}
	return variable
}

func (c *checker) binding(s *syntax.Binding) {
	if s.At != nil {
		c.givePlaces(s)
		return
	}
	if call := syntax.BuiltIn(s.X, "deal"); call != nil {
		c.deal(s.Name, call)
		return
	}
	if s.Sign.Plain() != "=" && c.find(s.Name.Key) == nil && c.scope.call == nil {
		panic(c.unknownName(s.Name).
			WithHint("%s changes a name that has a value. Give it one above, as in: %s = 0", s.Sign.Plain(), s.Name.Short()))
	}
	v := c.expr(s.X)
	c.assign(c.target(s.Name), s.Name, v, s.X.Where())
}
