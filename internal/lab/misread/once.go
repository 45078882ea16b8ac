package misread

import (
	"slices"
	"unicode/utf8"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// These rules are for a die that is named once, and expected to roll again each time the name is read.

const (
	afresh   = "For a fresh roll each time:"
	sameRoll = "For the same roll each time, copy it to another name:"
)

// rolledOnce refuses a loop that rolls nothing, and reads a roll from above it.
func (p *program) rolledOnce(loop syntax.Node) {
	var passes []syntax.Node // what each pass works out
	for _, part := range syntax.Parts(loop) {
		if until, ok := loop.(*syntax.Until); repeats(part, loop) && (!ok || part == until.Body) {
			passes = append(passes, part)
		}
	}
	if len(passes) == 0 || p.walks(loop) || slices.ContainsFunc(passes, p.rolls) {
		return
	}
	var stale []*syntax.Name
	for _, part := range passes {
		for _, name := range p.mentions(part) {
			if p.staleIn(loop, name) && (len(stale) > 0 || !p.isTarget(loop, name)) {
				stale = append(stale, name)
			}
		}
	}
	if len(stale) == 0 {
		return
	}
	die := stale[0]
	fault := die.Errorf("%s is rolled once, above, so it is the same in every pass", die.Short()).
		WithHint("A name keeps its value. To roll afresh each time, write the dice here.")
	p.rollEachPass(fault, loop, passes[len(passes)-1], stale)
	same := p.newName("same_" + die.Text())
	fault.MayMean(sameRoll)
	if within(die.Span, p.place(loop)) {
		p.above(fault, loop, same+" = "+die.Text())
	} else {
		p.above(fault, die, same+" = "+die.Text())
	}
	for _, name := range stale {
		if name.Key == die.Key && within(name.Span, p.place(loop)) == within(die.Span, p.place(loop)) {
			fault.WithEdit(name, "%s", same)
		}
	}
	panic(fault)
}

// walks reports whether a loop is there to go over values, rather than to do one thing again and again.
func (p *program) walks(loop syntax.Node) bool {
	var source syntax.Expr
	switch l := loop.(type) {
	case *syntax.Each:
		source = l.Source
	case *syntax.Loop:
		source = l.Source
	default:
		return false
	}
	isRead := func(name *syntax.Name) bool {
		return slices.ContainsFunc(p.symbols[name].mentions, func(read *syntax.Name) bool { return within(read.Span, p.place(loop)) })
	}
	return slices.ContainsFunc(syntax.Gives(loop), isRead) || !is[*syntax.Range](source) && !is[*syntax.List](source)
}

// staleIn reports whether name holds a roll from outside loop.
func (p *program) staleIn(loop syntax.Node, name *syntax.Name) bool {
	if steps := p.rolledBy(name, 0); len(steps) > 0 {
		return !within(p.place(steps[len(steps)-1]), p.place(loop)) && !within(p.place(steps[0]), p.place(loop))
	}
	// A function's own loop may be plain arithmetic, such as a power, but times and roll are for dice.
	return (is[*syntax.Call](loop) || is[*syntax.Until](loop)) &&
		slices.ContainsFunc(p.arguments(name), func(arg syntax.Expr) bool { return p.term(arg).Rolls })
}

// rolledBy returns the statements that roll a name's only value and work it out, in order, or nil.
// A plain copy of another name has none, which is how a program says that it wants the same roll.
func (p *program) rolledBy(name *syntax.Name, depth int) []*syntax.Binding {
	const deepest = 3
	binding := p.definition(name)
	if binding == nil || depth == deepest || is[*syntax.Name](binding.X) || binding.Seen != nil || builtIn(binding.X, "deal") != nil {
		return nil
	}
	if p.term(binding.X).Rolls {
		return []*syntax.Binding{binding}
	}
	if steps := p.rolledByAny(all[*syntax.Name](binding.X), depth+1); steps != nil {
		return append(steps, binding)
	}
	return nil
}

// rolledByAny is rolledBy for several names, without repeats.
func (p *program) rolledByAny(names []*syntax.Name, depth int) (steps []*syntax.Binding) {
	for _, name := range names {
		for _, step := range p.rolledBy(name, depth) {
			if !slices.Contains(steps, step) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// isTarget reports whether a mention is of something that the loop works toward or searches through:
// it is compared with what the loop changes, or it also says how many passes there are.
func (p *program) isTarget(loop syntax.Node, name *syntax.Name) bool {
	if repeat, ok := loop.(*syntax.Repeat); ok && repeat.Count != nil && reads(repeat.Count, name) {
		return true
	}
	changes := func(read *syntax.Name) bool {
		return slices.ContainsFunc(p.symbols[read].givers, func(giver syntax.Node) bool { return within(p.place(giver), p.place(loop)) })
	}
	for _, whole := range p.upFrom(name) {
		if is[syntax.Statement](whole) {
			break
		}
		looksUp := is[*syntax.Call](whole) && builtIn(whole, "min", "max", "sum", "abs") == nil || operation(whole, comparisons...) != nil
		if looksUp && slices.ContainsFunc(all[*syntax.Name](whole), changes) {
			return true
		}
	}
	return false
}

// rollEachPass adds the guess that the stale names are rolled afresh in each pass of body.
func (p *program) rollEachPass(fault *syntax.Error, loop, body syntax.Node, stale []*syntax.Name) {
	var statements []string
	steps := p.rolledByAny(stale, 0)
	for _, step := range steps {
		statements = append(statements, p.place(step).Text())
	}
	block, isBlock := body.(*syntax.Block)
	switch roll := p.passedRoll(stale[0]); {
	case len(steps) == 0:
		if len(stale) == 1 && roll != nil {
			fault.MayMean(afresh).WithEdit(stale[0], "%s", operand(roll))
		}
		return
	case isBlock && len(block.Statements) == 0:
		return
	case isBlock && stale[0].Start < p.place(block).Start && stale[0].Start > p.place(loop).Start:
		// The loop's test reads the roll, so it is made again at the end of each pass.
		last := p.place(block.Statements[len(block.Statements)-1])
		fault.MayMean(afresh)
		for _, statement := range statements {
			fault.WithEdit(last.After(), "%s%s", separator(last), statement)
		}
		return
	case isBlock:
		p.above(fault.MayMean(afresh), block.Statements[0], statements...)
	case len(stale) == 1 && len(steps) == 1 && p.bracketed(stale[0]) == body:
		fault.MayMean(afresh).WithEdit(stale[0], "%s", steps[0].X.Text())
	case len(stale) == 1 && len(steps) == 1:
		fault.MayMean(afresh).WithEdit(stale[0], "%s", operand(steps[0].X))
	case !within(stale[0].Span, p.place(loop)):
		return
	default:
		p.withNames(fault.MayMean(afresh), body, statements, nil)
	}
	outside := func(read *syntax.Name) bool { return !within(read.Span, p.place(body)) }
	if len(steps) == 1 && !slices.ContainsFunc(p.symbols[steps[0].Name].mentions, outside) {
		p.remove(fault, steps[0])
	}
}

// namedTwice refuses die + die, [stat, stat] and hit and hit: the same thing twice in a row, which reads one roll.
func (p *program) namedTwice(x syntax.Expr) {
	var parts []syntax.Node
	logic, extreme := operation(x, "and", "or") != nil, builtIn(x, "min", "max") != nil
	switch {
	case logic || operation(x, "+") != nil:
		if chain := x.(*syntax.Binary); operation(p.parent(x), chain.Op) == nil {
			for _, part := range operands(chain, chain.Op) {
				parts = append(parts, part)
			}
		}
	case operation(x, comparisons...) != nil || is[*syntax.List](x) || is[*syntax.Tuple](x) || extreme:
		parts = syntax.Parts(x)
	}
	for i := 1; i < len(parts); i++ {
		part, text := parts[i].(syntax.Expr), p.place(parts[i]).Text()
		// A single letter is left alone: x + x is 2x to anyone.
		if text != p.place(parts[i-1]).Text() || p.term(part).Rolls || !logic && !extreme && utf8.RuneCountInString(text) == 1 {
			continue
		}
		names := all[*syntax.Name](part)
		die := slices.IndexFunc(names, func(name *syntax.Name) bool {
			return len(p.rolledBy(name, 0)) == 1 || extreme && p.passedRoll(name) != nil
		})
		if die < 0 || !logic && !is[*syntax.Name](part) && !p.isYesNo(part) {
			continue
		}
		var again []*syntax.Name
		for _, later := range parts[i:min(len(parts), i+mostAlike)] {
			if p.place(later).Text() == text {
				again = append(again, all[*syntax.Name](later)[die])
			}
		}
		roll := p.passedRoll(again[0])
		if roll == nil {
			roll = p.definition(again[0]).X
		}
		fault := readAgain(again, operand(roll))
		for _, name := range again {
			same := p.newName("same_" + again[0].Text())
			p.above(fault, again[0], same+" = "+again[0].Text())
			fault.WithEdit(name, "%s", same)
		}
		panic(fault)
	}
}

// passedRoll returns the roll that every call passes for a parameter, or nil.
func (p *program) passedRoll(name *syntax.Name) syntax.Expr {
	args := p.arguments(name)
	if len(args) == 0 || !p.term(args[0]).Rolls || slices.ContainsFunc(args, func(arg syntax.Expr) bool { return spelling(arg) != spelling(args[0]) }) {
		return nil
	}
	return args[0]
}

// readAgain is the fault of further mentions of a roll. Its guess that the same roll is meant still needs its edits.
func readAgain(again []*syntax.Name, roll string) *syntax.Error {
	fault := again[0].Errorf("%s is rolled once, above, so this is the same roll again", again[0].Short()).MayMean(afresh)
	for _, name := range again {
		fault.WithEdit(name, "%s", roll)
	}
	return fault.MayMean(sameRoll)
}

// multipliedRoll refuses 2 * d6 == 7, which asks for a value that only two dice can make.
// Round brackets around the product say that it is meant.
func (p *program) multipliedRoll(test *syntax.Binary) {
	product := operation(p.resolve(test.X), "*")
	if operation(test, comparisons...) == nil || product == nil || p.bracketed(product) != product {
		return
	}
	count, roll := product.X, product.Y
	if p.term(roll).Fixed {
		count, roll = roll, count
	}
	n, constant := p.constant(count)
	each := p.resolve(roll)
	exact := test.Op[0] != '<' && test.Op[0] != '>' && p.term(each).Kind == plan.Numeric
	tries := p.isYesNo(each) && !p.term(each).Pool && test.X == product // as in 3 * (d6 == 6) >= 1
	if !constant || n < 2 || !p.term(each).Rolls || !exact && !tries {
		return
	}
	targets := p.bounds(test.Y)
	missed := slices.IndexFunc(targets, func(ends [2]syntax.Expr) bool {
		target, constant := p.constant(ends[0])
		return ends[0] == ends[1] && constant && target%n != 0 && p.term(product).Value.Contains(target)
	})
	if missed < 0 {
		return
	}
	panic(product.Errorf("this multiplies one roll by %d, so it is never %s", n, targets[missed][0].Short()).
		MayMean("For that many, each rolled afresh:").WithEdit(product, "times(%s, %s)", count.Text(), each.Text()).
		MayMean("To multiply one roll:").WithEdit(product, "(%s)", product.Text()))
}

// copiedTwice refuses first = die; second = die, where nothing else reads die.
func (p *program) copiedTwice(s *syntax.Binding) {
	die, ok := s.X.(*syntax.Name)
	if !ok || len(p.rolledBy(die, 0)) != 1 || p.symbols[die].mentions[0] == die {
		return
	}
	isCopy := func(name *syntax.Name) bool {
		copied, ok := p.parents[name].(*syntax.Binding)
		return ok && p.parents[copied] == p.parents[s] && len(p.symbols[copied.Name].givers) == 1
	}
	if mentions := p.symbols[die].mentions; mentions[1] == die && !slices.ContainsFunc(mentions, func(name *syntax.Name) bool { return !isCopy(name) }) {
		fault := readAgain(mentions[1:], p.definition(die).X.Text())
		for _, name := range mentions[1:] {
			fault.WithEdit(name, "%s", p.parents[mentions[0]].(*syntax.Binding).Name.Text())
		}
		panic(fault)
	}
}
