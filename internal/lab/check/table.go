package check

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// axes checks the program's `for`s.
func (c *checker) axes() (axes []plan.Axis, err error) {
	defer syntax.Catch(&err)
	room := plan.MaxRows
	var names []*syntax.Name
	for _, table := range c.file.Fors {
		names = append(names, table.Name)
		checkDistinct(names)
		axis := c.axis(table, room)
		axes, room = append(axes, axis), room/len(axis.Values)
	}
	return axes, nil
}

// axis checks a `for` that has room for so many values.
func (c *checker) axis(table *syntax.For, room int) plan.Axis {
	const what = "the bounds of a for"
	var items []syntax.FaceItem
	if values, ok := table.Values.(*syntax.Range); ok {
		items = []syntax.FaceItem{{First: values.First, Last: values.Last}}
	} else {
		items = table.Values.(*syntax.Faces).Items
	}
	axis, all := plan.Axis{Name: table.Name.Plain()}, value{anyKind: true}
	refuseDecimalCommas(itemPlaces(items))
	var listed []plan.Fraction
	decimals := false // some fraction is not written as a percentage
	for _, item := range items {
		at, v := item.First.Where(), value{}
		var values plan.Range
		var err error
		if item.Last != nil {
			values, v, err = c.steppedRange(item.First, item.Last, what)
		} else {
			v = c.singleOf(item.First)
			values.Min, err = c.constantOf(item.First, v.node, 0, what)
			values.Max = values.Min
		}
		switch {
		case err != nil:
			panic(err)
		case item.Weight != nil:
			panic(item.Weight.Where().Errorf("the values of a for take no weights").WithHint("List each once, as in: for sides in {4, 6, 8}"))
		case v.kind == plan.YesNo:
			panic(at.Errorf("a for takes numbers or words, but this is a yes/no").WithHint(`Use words, as in: for style in {"plain", "lucky"}`))
		case all.mixes(v):
			panic(mixture(at, all, v))
		case values.Wider(uint64(room - len(listed))):
			panic(table.Values.Where().Errorf("this passes the limit of 1,000 rows in a table").
				WithHint("Take bigger steps: use 10 * %s in the questions, over a tenth of the range.", table.Name.Short()))
		}
		all, axis.Percent, decimals = all.with(v), axis.Percent || v.percent, decimals || !v.percent && v.scale() > 1
		for n := range plan.Uniform(values).All() {
			if slices.Contains(listed, v.kind.Fraction(n)) {
				panic(at.Errorf("this for lists a value twice").WithHint("List each once."))
			}
			listed = append(listed, v.kind.Fraction(n))
		}
	}
	axis.Kind, axis.Percent = all.kind, axis.Percent && !decimals
	for _, f := range listed {
		n := c.rescaled(table.Values.Where(), fraction(table.Values.Where(), f), axis.Kind)
		axis.Values = append(axis.Values, n.node.About().Value.Min)
	}
	return axis
}

// steppedRange checks first..last, and returns its ends as values like v. Two percentages go up by 1%.
func (c *checker) steppedRange(first, last syntax.Expr, what string) (ends plan.Range, v value, err error) {
	const hundred = 100
	percent := func(x syntax.Expr) (syntax.Expr, bool) {
		if share, ok := x.(*syntax.Decimal); ok && share.Percent {
			if n := new(big.Rat).Mul(share.Value, big.NewRat(hundred, 1)); n.IsInt() && n.Num().IsInt64() {
				return &syntax.Number{Span: share.Span, Value: n.Num().Int64()}, true
			}
		}
		zero, ok := x.(*syntax.Number)
		return x, ok && zero.Value == 0
	}
	from, fromPercent := percent(first)
	if to, ok := percent(last); ok && fromPercent && to != last {
		first, last, v = from, to, value{kind: plan.Scaled(hundred), percent: true}
	}
	ends, err = c.constantRange(first, last, what)
	return ends, v, err
}
