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

// A prior is the length that checker.outsideReads had before a statement's right side was checked.
type prior int

// before vets the name that a statement gives. It is called before the right side is checked.
func (c *checker) before(name *syntax.Name) prior {
	if own := c.functions[name.Key]; own != nil && c.scope.call == nil {
		panic(name.Errorf("%q is the function on line %d, so it cannot be a name", name.Short(), own.Name.Line()).
			WithHint("Choose another name, such as my_%s.", name.Short()))
	}
	return prior(len(c.outsideReads))
}

func changesOutsideName(name *syntax.Name) *syntax.Error {
	return name.Errorf("a function cannot change %s, which is a name from outside it", name.Short()).
		WithHint("End the function with the new value, and give it to the name at the call: %[1]s = f(%[1]s)", name.Short())
}

// give adds the step that gives name the value v, which stands at at.
func (c *checker) give(name *syntax.Name, old prior, v value, at syntax.Span) {
	c.assign(c.target(name, old), name, v, at)
}

// assign is give once the name has been found.
func (c *checker) assign(named *slot, name *syntax.Name, v value, at syntax.Span) {
	_, isConst := v.node.(*plan.Const)
	_, isList := v.node.(*plan.List)
	switch {
	case named.value.node != nil || named.changes:
		v = c.asPool(at, v)
	case isConst && c.scope == c.globals:
		// The step is kept so that a single roll can show the name.
		c.add(&plan.Bind{Var: newVar(name, v), Value: v.node}, at)
		fallthrough
	case isConst || isList || v.list != nil:
		if v.list != nil && v.list.fault != nil && !c.guarded {
			c.refuse(v.list.fault)
		}
		if v.list != nil && v.list.varying != nil {
			v = c.namedList(name, v)
		}
		c.scope.set(named, state{value: v.holdingSame()})
		return
	}
	if head := c.scope.carrier(named); head != nil && named.value.naturalKind().Scale()%v.scale() != 0 {
		head.refines = at
	}
	v = c.fitted(named, name, v)
	c.add(&plan.Bind{Var: c.store(named, name, v), Value: v.node}, at)
}

// holdingSame returns v for another name.
func (v value) holdingSame() value {
	v.totalled = false
	return v
}

// giveBy gives name the value v by a step that sets the Var which it is passed.
func (c *checker) giveBy(name *syntax.Name, old prior, v value, add func(*plan.Var)) {
	named := c.target(name, old)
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
func (c *checker) target(name *syntax.Name, old prior) *slot {
	// The functions that the right side calls stand above it, so only its own mentions come after name.
	if slices.ContainsFunc(c.outsideReads[old:], func(read *syntax.Name) bool { return read.Key == name.Key && read.Start >= name.Start }) {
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
		return v.holdingSame()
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

// hide adds a step that works out v once, unless that needs no work, and returns what to mention instead.
func (c *checker) hide(at syntax.Span, v value) state {
	if variable := plan.Reads(v.node); variable != nil {
		return state{variable, v}
	}
	return c.copied(at, v)
}

// copied is hide where later steps may change the names that v reads.
func (c *checker) copied(at syntax.Span, v value) state {
	if _, fixed := v.node.(*plan.Const); fixed {
		return state{value: v}
	}
	variable := plan.HiddenVar(at, v.node, v.storedKind())
	c.add(&plan.Bind{Var: variable, Value: v.node}, at)
	return state{variable, v}
}
