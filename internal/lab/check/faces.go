package check

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// constantRange checks first..last, or first alone if last is nil.
func (c *checker) constantRange(first, last syntax.Expr, what string) (plan.Range, error) {
	low, err := c.constant(first, what)
	if last == nil {
		return plan.Only(low), err
	}
	high, highErr := c.constant(last, what)
	if err = cmp.Or(err, highErr); err == nil && low > high {
		err = backwards(first.Where().To(last.Where()), plan.Numeric, plan.Range{Min: low, Max: high})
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

func itemPlaces(items []syntax.FaceItem) []syntax.Span {
	spans := make([]syntax.Span, len(items))
	for i, item := range items {
		spans[i] = item.First.Where().To(cmp.Or(item.Weight, item.Last, item.First).Where())
	}
	return spans
}

func (c *checker) faces(x *syntax.Faces) value {
	places := itemPlaces(x.Items)
	refuseDecimalCommas(places)
	refuseWeightFirst(x)
	var (
		items   []weighted
		kinds   []plan.Kind
		fault   error
		varies  bool
		weights = plan.Numeric
	)
	all := value{anyKind: true}
	for i, item := range x.Items {
		at, part := places[i], c.faceItem(item)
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
		panic(item.First.Where().Errorf("a face in square brackets can show only words, and they must be constant").
			WithHint(`Write it as: 2d{[], ["hit"], ["hit", "surge"]}. To pool dice, leave out the braces.`))
	case fixed && v.kind == plan.Card:
		return value{list: &faceList{faces: words}, kind: plan.Card}
	case v.isPool() && (fixed || !v.isNumeric()):
		panic(item.First.Where().Errorf("faces must be constant, but this is %s", v.describe()).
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
		weight = c.numeric(x.Where(), c.expr(x))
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
