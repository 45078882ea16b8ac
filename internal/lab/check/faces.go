package check

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// constantRange checks first..last.
func (c *checker) constantRange(first, last syntax.Expr, what string) (plan.Range, error) {
	low, err := c.constant(first, what)
	high, highErr := c.constant(last, what)
	if err = cmp.Or(err, highErr); err == nil && low > high {
		err = backwards(first.To(last), plan.Numeric, plan.Range{Min: low, Max: high})
	}
	return plan.Range{Min: low, Max: high}, err
}

func backwards(at syntax.Span, kind plan.Kind, r plan.Range) error {
	first, last := kind.Fraction(r.Min), kind.Fraction(r.Max)
	return at.Errorf("this range is empty: it runs backwards, from %s down to %s", first, last).WithHint("Put the lower end first: %s..%s", last, first)
}

// A faceList is a checked list in braces.
type faceList struct {
	faces plan.Faces
	shows []plan.Faces // if any face is in square brackets: the words of each, which faces then index
	fault error        // a fault of value, to be raised where the list is used

	scale   int64      // of the weights, if it is more than 1
	varying []weighted // in place of faces, if any weight is not constant
}

func (c *checker) faces(x *syntax.Faces) value {
	refuseDecimalCommas(x.Items)
	refuseWeightFirst(x)
	var (
		items   []weighted
		kinds   []plan.Kind
		fault   error
		varies  bool
		weights = plan.Numeric
	)
	all := value{anyKind: true}
	for _, item := range x.Items {
		at, part := item.Span, c.faceItem(item)
		switch {
		case all.mixes(part):
			panic(mixture(at, all, part))
		case part.list.varying != nil && len(x.Items) == 1 && item.Weight == nil:
			return part
		case part.list.varying != nil:
			panic(at.Errorf("a list whose weights change cannot be part of another").WithHint("Write all the faces in one list."))
		}
		weight := c.weight(at, item.Weight, part.list)
		if fail, ok := weight.node.(*plan.Fail); ok {
			fault = cmp.Or(fault, part.list.fault, error(fail.Err))
		}
		_, fixed := weight.fixed()
		items, kinds = append(items, weighted{at, part.list, state{value: weight}}), append(kinds, part.kind)
		all, weights, fault, varies = all.with(part), commonKind(weights, weight.kind), cmp.Or(fault, part.list.fault), varies || !fixed
	}
	if all.kind == tooFine || weights == tooFine {
		c.refuseScale(x.Span)
	}
	if fault != nil {
		return value{list: &faceList{fault: fault}, kind: all.kind}
	}
	for i, item := range items {
		if varies && item.list.shows != nil {
			panic(item.at.Errorf("faces in square brackets need constant weights").WithHint("Use if to pick between two dice."))
		}
		items[i].list = &faceList{faces: c.spread(item.at, item.list.faces, all.scale()/kinds[i].Scale()), shows: item.list.shows}
	}
	if varies {
		return value{list: &faceList{varying: items, scale: weights.Scale()}, kind: all.kind}
	}
	list, sides := c.weigh(x, items, weights.Scale()), int64(0)
	for _, run := range list.faces {
		sides += run.Max - run.Min + 1
	}
	if sides > plan.MaxSides {
		c.refuse(tooManyFaces(x.Span))
	}
	return value{list: list, kind: all.kind}
}

// faceItem checks one item of a list, without its weight, as a list of its own.
func (c *checker) faceItem(item syntax.FaceItem) value {
	if item.Last != nil {
		faces, err := c.constantRange(item.First, item.Last, "faces")
		return value{list: &faceList{faces: plan.Uniform(faces), fault: err}}
	}
	terms := c.diceTerms
	v := c.expr(item.First)
	_, bracketed := item.First.(*syntax.List)
	switch words, fixed := plan.FixedEntries(v.node); {
	case v.list != nil:
		return v
	case bracketed && fixed && (v.kind == plan.Word || v.anyKind):
		return value{list: &faceList{faces: plan.Uniform(plan.Range{}), shows: []plan.Faces{words}}, kind: plan.Word}
	case bracketed:
		panic(item.First.Errorf("a face in square brackets can show only words, and they must be constant").
			WithHint(`Write it as: 2d{[], ["hit"], ["hit", "surge"]}. To pool dice, leave out the braces.`))
	case fixed && v.kind == plan.Card:
		return value{list: &faceList{faces: words}, kind: plan.Card}
	case v.isPool() && (fixed || !v.isNumeric()):
		panic(item.First.Errorf("faces must be constant, but this is %s", v.describe()).
			WithHint(`A list to roll is written in braces, and never changes: coin = {"heads", "tails"}. To take from a pool, write draw(1, p).`))
	}
	v = c.single(item.First.Where(), v)
	face, err := c.constantOf(item.First, v.node, terms, "faces")
	return value{list: &faceList{faces: plan.Uniform(plan.Only(face)), fault: err}, kind: v.kind}
}

// weight checks the weight x, which may be nil, of each face of part.
func (c *checker) weight(at syntax.Span, x syntax.Expr, part *faceList) value {
	weight := integer(at, 1)
	if x != nil {
		weight = c.numberOf(x)
	}
	if part.scale > 1 {
		return c.divided(at, weight, integer(at, part.scale))
	}
	return weight
}

// joinLists adds up lists of one kind.
func joinLists(parts []*faceList) *faceList {
	joined := &faceList{}
	bracketed := slices.ContainsFunc(parts, func(part *faceList) bool { return part.shows != nil })
	var runs []plan.Run
	known := map[string]int64{}
	for _, part := range parts {
		if !bracketed {
			runs = append(runs, part.faces...)
			continue
		}
		for face, weight := range part.faces.All() {
			words := plan.Uniform(plan.Only(face))
			if part.shows != nil {
				words = part.shows[face]
			}
			key := fmt.Sprint(words)
			if _, ok := known[key]; !ok {
				known[key], joined.shows = int64(len(joined.shows)), append(joined.shows, words)
			}
			runs = append(runs, plan.Run{Range: plan.Only(known[key]), Weight: weight})
		}
	}
	joined.faces = plan.Overlay(runs)
	return joined
}

func mixture(at syntax.Span, earlier, later value) *syntax.Error {
	return at.Errorf("this mixes %s with %s", later.entries(), earlier.entries()).
		WithHint("A pool or a list holds numbers, words or cards, never a mixture.")
}

func tooManyFaces(at syntax.Span) error {
	return at.Errorf("this passes the limit of 1,000,000 sides or bag entries")
}

// A weighted is one item of a list in braces.
type weighted struct {
	at     syntax.Span
	list   *faceList
	weight state // of each face
}

// weigh returns the list of items whose weights are all constant.
func (c *checker) weigh(x *syntax.Faces, items []weighted, scale int64) *faceList {
	var parts []*faceList
	var sum int64
	for _, item := range items {
		weight, _ := item.weight.value.fixed()
		if weight.Num < 0 {
			return &faceList{fault: item.weight.value.node.About().Span.Errorf("a weight cannot be negative, but this one is %s", weight).
				WithHint("A face that never comes up has a weight of 0.")}
		}
		copies, counted := plan.Mul.Apply(weight.Num, scale/weight.Den)
		part := &faceList{shows: item.list.shows}
		for _, run := range item.list.faces {
			if c.expand(item.at); run.Wider(plan.MaxSides) {
				c.refuse(tooManyFaces(x.Span))
			}
			each, fits := plan.Mul.Apply(run.Weight, copies)
			runWeight, multiplied := plan.Mul.Apply(run.Max-run.Min+1, each)
			more, added := plan.Add.Apply(sum, runWeight)
			if !counted || !fits || !multiplied || !added {
				c.refuse(plan.Overflow(x.Span))
			}
			if sum = more; each > 0 {
				part.faces = append(part.faces, plan.Run{Range: run.Range, Weight: each})
			}
		}
		parts = append(parts, part)
	}
	switch {
	case inPercent(items) && sum != scale:
		return &faceList{fault: unbalanced(x, plan.NewFraction(sum, scale))}
	case sum == 0:
		return &faceList{fault: x.Errorf("all of these weights are 0, so no face can come up").WithHint("Give at least one a positive weight.")}
	}
	list := joinLists(parts)
	list.scale = scale
	return list
}

// refuseWeightFirst refuses {70%: "red", 30%: "blue"}.
func refuseWeightFirst(x *syntax.Faces) {
	fault := x.Errorf("a face comes first, and its weight after the colon").WithHint(`Write it as: d{"red": 70%%, "blue": 30%%}`)
	for _, item := range x.Items {
		if word, ok := item.Weight.(*syntax.Word); ok {
			fault.WithEdit(item.First.To(word), "%s: %s", word.Text(), item.First.Text())
		}
	}
	if fault.Guesses != nil {
		panic(fault)
	}
}

func inPercent(items []weighted) bool {
	return slices.ContainsFunc(items, func(item weighted) bool { return item.weight.value.percent })
}

// unbalanced is the fault of percentages that add up to sum.
func unbalanced(x *syntax.Faces, sum plan.Fraction) *syntax.Error {
	percent := func(share *big.Rat) string {
		share.Mul(share, big.NewRat(100, 1))
		if places, exact := share.FloatPrec(); exact {
			return share.FloatString(places) + "%"
		}
		return share.RatString() + "%"
	}
	fault := x.Errorf("these percentages add up to %s, and not to 100%%", percent(sum.Rat())).
		WithHint("Make them add up, or leave out the %% signs to have them count only in proportion.")
	for _, item := range x.Items {
		if share, ok := item.Weight.(*syntax.Decimal); ok && share.Percent && item.Last != nil && sum.Num > sum.Den {
			first, _ := item.First.(*syntax.Number)
			if last, ok := item.Last.(*syntax.Number); ok && first != nil {
				return fault.MayMean("A weight is for each face of its range. To share it among them:").
					WithEdit(share.After(), " / %d", last.Value-first.Value+1)
			}
		}
	}
	if last := x.Items[len(x.Items)-1]; sum.Num < sum.Den && last.Weight != nil {
		rest, other := percent(plan.Fraction{Num: sum.Den - sum.Num, Den: sum.Den}.Rat()), "0"
		if _, word := last.First.(*syntax.Word); word {
			other = `"other"`
		}
		fault.MayMean("If the other %s is something else:", rest).WithEdit(last.Weight.After(), ", %s: %s", other, rest)
	}
	fault.MayMean("If they count only in proportion:")
	for _, item := range x.Items {
		if share, ok := item.Weight.(*syntax.Decimal); ok && share.Percent {
			fault.WithEdit(share, "%s", strings.TrimRight(share.Text(), "%％"))
		}
	}
	return fault
}

// rollVarying returns count dice whose weights are not constant. Each picks an item by a roll
// from 1 to the total weight, and then one of that item's faces.
func (c *checker) rollVarying(x *syntax.Dice, count plan.Number, v value) plan.Node {
	at, items := x.Span, v.list.varying
	single := count.About().Value == plan.Only(1) && count.About().Rolls.Max == 0
	dice := c.let(at, func() value {
		count := c.hide(x.Count.Where(), value{node: count})
		sum, least := state{value: integer(at, 0)}, value{}
		var upTo []state // the weight of each item and those before it
		for i, item := range items {
			weight := c.rescaled(at, item.weight.at(item.at), plan.Scaled(v.list.scale))
			weight.kind = plan.Numeric
			each := c.hide(weight.node.About().Span, weight)
			if all := c.timesWhole(at, each, state{value: integer(at, item.list.faces.Total())}); i == 0 {
				sum, least = c.hide(at, all), each.at(at)
			} else {
				sum, least = c.hide(at, c.arithmetic(at, plan.Add, sum.at(at), all)), c.arithmetic(at, plan.Min, least, each.at(at))
			}
			upTo = append(upTo, sum)
		}
		enough := c.compare(at, plan.Gt, sum.at(at), integer(at, 0))
		fault := x.Sides.Errorf("these weights can be negative, or all 0").WithHint("Roll only where one is positive, and none is negative.")
		if inPercent(items) {
			enough = c.compare(at, plan.Eq, sum.at(at), integer(at, v.list.scale))
			fault = x.Sides.Errorf("these percentages can be negative, or not add up to 100%%").WithHint("Write the last as 100%% minus the others.")
		}
		sound := both(at, c.compare(at, plan.Ge, least, integer(at, 0)), enough)
		sides := c.hide(at, value{node: c.orFail(sound, fault, sum.at(at).number())})

		face := c.let(at, func() value {
			roll := state{value: c.plainDie(at, sides.at(at))}
			if len(items) != 2 {
				roll = c.hide(at, roll.value)
			}
			var pick func(first, end int) plan.Number
			pick = func(first, end int) plan.Number {
				if middle := (first + end) / 2; middle > first {
					return plan.NewIf(at, c.compare(at, plan.Le, roll.at(at), upTo[middle-1].at(at)), pick(first, middle), pick(middle, end))
				}
				if faces := items[first].list.faces; faces.Range().Wider(1) {
					return c.oneRoll(items[first].at, v.kind, faces)
				}
				return plan.NewConst(at, items[first].list.faces[0].Min)
			}
			return v.holding(pick(0, len(items)))
		})
		if single {
			return face
		}
		return v.holding(c.timesPool(at, count.at(x.Count.Where()).number(), face.number()))
	})
	return dice.entriesAt(at)
}

// varyingBag returns the pool in which each face of the items stands as often as its weight says.
func (c *checker) varyingBag(at syntax.Span, items []weighted) plan.Pool {
	bag := &plan.Merge{}
	for _, item := range items {
		where := item.weight.value.node.About().Span
		fault := where.Errorf("a weight cannot be negative, but this one can be").WithHint("To treat a negative n as none, write max(0, n).")
		copies := c.let(where, func() value {
			n := c.hide(where, item.weight.at(where))
			return value{node: c.orFail(c.compare(where, plan.Ge, n.at(where), integer(where, 0)), fault, n.at(where).number())}
		})
		turns := c.interval(item.at, plan.NewConst(at, 1), copies.number()).pool()
		bag.Parts = append(bag.Parts, mapEntries(item.at, turns, func(func() plan.Number) plan.Pool { return plan.NewList(item.at, item.list.faces) }))
	}
	bag.Span = at
	bag.Derive()
	return bag
}

// namedList returns the list v with its weights worked out, so that a name can stand for it.
func (c *checker) namedList(name *syntax.Name, v value) value {
	c.certain(v.list.fault)
	list := *v.list
	list.varying = nil
	for _, item := range v.list.varying {
		weight := item.weight.at(item.weight.value.node.About().Span)
		plan.Inspect(weight.node, func(part any) bool {
			if read := plan.Reads(part); read != nil && read.Changes && !read.Hidden && c.scope.call == nil {
				panic(item.at.Errorf("%s changes, so this list could keep its weights or follow them", read.Name).
					WithHint("To follow them, make it a function, %[1]s() = {…}, and roll d{%[1]s()}. To keep them, use a name that does not change.", name.Short()))
			}
			return true
		})
		item.weight = c.copied(item.at, weight)
		list.varying = append(list.varying, item)
	}
	v.list = &list
	return v
}
