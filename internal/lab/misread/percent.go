package misread

import (
	"math/big"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// In the language 10% is always 0.1. In speech it is often 10% of something, or 10 on a d100.

// percentage returns the literal that x is, if it has a percent sign.
func (p *program) percentage(x syntax.Expr) *syntax.Decimal {
	if share, ok := p.resolve(x).(*syntax.Decimal); ok && share.Percent {
		return share
	}
	return nil
}

// isAmount reports whether x is too large to be a share itself. A name that changes is judged by its first value.
func (p *program) isAmount(x syntax.Expr) bool {
	if name, ok := syntax.Unparen(x).(*syntax.Name); ok && len(p.symbols[name].givers) > 1 {
		first, ok := p.symbols[name].givers[0].(*syntax.Binding)
		return ok && !slices.ContainsFunc(all[*syntax.Name](first.X), func(read *syntax.Name) bool { return read.Key == name.Key }) && p.isAmount(first.X)
	}
	term := p.term(x)
	isShare := slices.ContainsFunc(all[*syntax.Decimal](p.resolve(x)), func(share *syntax.Decimal) bool { return share.Percent })
	return !isShare && term.Value.Max/2 >= term.Kind.Scale() && term.Value.Max < plan.Everything.Max
}

// addedPercentage refuses price + 10%.
func (p *program) addedPercentage(x *syntax.Binary) {
	share := p.percentage(x.Y)
	if x.Op != "+" && x.Op != "-" || share == nil || !p.isAmount(x.X) {
		return
	}
	amount, added, plain := x.X.Where(), x.Y.Where(), decimal(share.Value)
	fault := x.Errorf("%s is %s, and not a share of %s", share.Short(), plain, amount.Short()).MayMean("For that share of it:")
	switch {
	case is[*syntax.Name](x.X) || is[*syntax.Index](x.X):
		fault = fault.WithEdit(added, "%s * %s", amount.Text(), added.Text())
	case is[*syntax.Binary](x.X):
		fault = fault.WithEdit(x.Span, "(%s) * (1 %s %s)", amount.Text(), x.Op, added.Text())
	default:
		fault = fault.WithEdit(x.Span, "%s * (1 %s %s)", amount.Text(), x.Op, added.Text())
	}
	panic(fault.MayMean("For the number %s:", plain).WithEdit(added, "%s", plain))
}

// percentileRoll refuses d100 <= 30%, which no face can meet.
func (p *program) percentileRoll(x *syntax.Binary) {
	share, roll := p.percentage(x.Y), p.term(x.X)
	if operation(x, "<", "<=", ">", ">=", "==") == nil || share == nil || share.Value.Cmp(big.NewRat(1, 1)) > 0 ||
		roll.Kind != plan.Numeric || roll.Fixed || roll.Value.Min < 1 || roll.Value.Max < 2 {
		return
	}
	fault := x.Errorf("%s is %s, and %s is never below 1", share.Short(), decimal(share.Value), x.X.Where().Short())
	if roll.Value.Max == 100 {
		fault = fault.MayMean("To compare it with the number on the die:").WithEdit(share.Span, "%s", strings.TrimRight(share.Text(), "%％"))
	}
	panic(fault.MayMean("For a yes with that chance:").WithEdit(x.Span, "chance(%s)", x.Y.Where().Text()))
}

// sharesOfRest refuses if chance(50%) … else if chance(30%) …, where the shares differ and could be parts of one whole.
func (p *program) sharesOfRest(chain syntax.Node, arms []arm) {
	var shares []*syntax.Decimal
	total := new(big.Rat)
	for _, a := range arms {
		call := builtIn(syntax.Unparen(a.cond), "chance")
		if call == nil || !is[*syntax.Decimal](call.Args[0]) {
			return
		}
		share := call.Args[0].(*syntax.Decimal)
		shares, total = append(shares, share), total.Add(total, share.Value)
	}
	differs := func(share *syntax.Decimal) bool { return share.Value.Cmp(shares[0].Value) != 0 }
	if total.Cmp(big.NewRat(1, 1)) > 0 || !slices.ContainsFunc(shares, differs) {
		return
	}
	fault := shares[1].Errorf("this is %s of the trials that are left, and not of all", shares[1].Short()).MayMean("For shares of all trials:")
	left := []string{"1"}
	for i, share := range shares[1:] {
		left = append(left, shares[i].Text())
		fault.WithEdit(share.Span, "%s / (%s)", share.Text(), strings.Join(left, " - "))
	}
	name := p.newName("second")
	p.withNames(fault.MayMean("For shares of what is left:"), chain,
		[]string{name + " = " + arms[1].cond.Where().Text()}, []syntax.Edit{{Span: arms[1].cond.Where(), Text: name}})
	panic(fault)
}

func decimal(n *big.Rat) string {
	places, _ := n.FloatPrec()
	return n.FloatString(places)
}
