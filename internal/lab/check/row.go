package check

import (
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// A row, such as at[2..12], is so many names: one for each place, with a key like at[2]. A place
// that is rolled picks among them by a tree of comparisons.

// mostPlaces limits a row.
const mostPlaces = 1000

// A row is what the name of one stands for.
type row struct {
	places plan.Range
	slots  []*slot
}

func (r *row) slot(place int64) *slot { return r.slots[place-r.places.Min] }

// rowNamed returns the row that name mentions with a place, which it reads or gives a value.
func (c *checker) rowNamed(name *syntax.Name, at syntax.Expr, gives bool) *row {
	named := c.find(name.Key)
	switch {
	case named == nil:
		panic(c.unknownName(name).WithHint("A row gets all its places first, on a line above, as in: %s[1..6] = 0", name.Short()))
	case named.row == nil:
		panic(noPlaces(name, at, named, gives))
	}
	named.reads++
	return named.row
}

func noPlaces(name *syntax.Name, at syntax.Expr, named *slot, gives bool) *syntax.Error {
	whole, place := name.To(at), at.Text()
	whole.End += strings.IndexByte(whole.Source.Text[whole.End:], ']') + 1
	pool := named.value.pool()
	if pool == nil {
		return whole.Errorf("%s is %s, and only a row has places", name.Short(), named.value.describe()).
			WithHint("Make a row by giving all its places, as in: at[1..6] = 0")
	}
	fault := whole.Errorf("%s is a pool, whose entries have no places", name.Short()).
		WithHint("Write highest(%[1]s), or nth(%[1]s, 2) for the second highest. For fixed places, make a row: %[1]s[1..3] = 0", name.Short())
	first := int64(1)
	if place == "0" {
		first, place = 0, "1"
	}
	if size := pool.AboutPool().Size; size.Min == size.Max && size.Min > 1 && strings.Count(pool.About().Span.Text(), ",") == int(size.Min)-1 {
		fault.MayMean("A row has places, in the order written:").WithEdit(named.name.After(), "[%d..%d]", first, first+size.Min-1)
	}
	if gives {
		return fault
	}
	return fault.MayMean("Counting from the highest:").WithEdit(whole, "nth(%s, %s)", name.Text(), place).
		MayMean("Counting from the lowest:").WithEdit(whole, "highest(worst(%s, %s))", name.Text(), place)
}

// index checks `row[place]`, or `row[first..last]`, which is a pool.
func (c *checker) index(x *syntax.Index) value {
	r := c.rowNamed(x.Name, x.At, false)
	if stretch, ok := x.At.(*syntax.Range); ok {
		return c.rowPool(x.Span, r, c.stretch(x.Name, r, stretch))
	}
	return c.let(x.Span, func() value {
		place := c.place(x.Name, r, x.At)
		var read func(places plan.Range) value
		read = func(places plan.Range) value {
			if places.Min == places.Max {
				return c.current(r.slot(places.Min), x.Span)
			}
			low, high, isLow := c.halves(place, places)
			return c.either(x.Span, isLow, func() value { return read(low) }, func() value { return read(high) })
		}
		return read(place.value.node.About().Value)
	})
}

// rowPool returns the pool of what some places of r hold.
func (c *checker) rowPool(at syntax.Span, r *row, places plan.Range) value {
	var parts []value
	for place := range plan.Uniform(places).All() {
		c.expand(at)
		v := c.current(r.slot(place), at)
		parts = append(parts, v.holding(plan.NewEntry(at, v.number())))
	}
	merge, v := c.merged(at, parts, slices.Repeat([]syntax.Expr{at}, len(parts)))
	return v.holding(merge)
}

// ofPlaces returns the total, the highest or the lowest of a row as arithmetic, which spares the engines a pool.
// It returns nil for any other statistic or pool.
func (c *checker) ofPlaces(at syntax.Span, kind *plan.Statistic, pool plan.Pool) (n plan.Number) {
	op, folds := map[*plan.Statistic]plan.Op{plan.Sum: plan.Add, plan.Highest: plan.Max, plan.Lowest: plan.Min}[kind]
	merge, ok := pool.(*plan.Merge)
	notPlace := func(part plan.Pool) bool {
		entry, ok := part.(*plan.Entry)
		return !ok || plan.Reads(entry.X) == nil || plan.Reads(entry.X).Row == ""
	}
	if !folds || !ok || len(merge.Parts) < 2 || slices.ContainsFunc(merge.Parts, notPlace) {
		return nil
	}
	n = totalOf(merge.Parts[0])
	for _, part := range merge.Parts[1:] {
		n = c.binary(at, op, n, totalOf(part))
	}
	return n
}

// halves splits some places in two, and tests whether place is in the lower half.
func (c *checker) halves(place state, places plan.Range) (low, high plan.Range, isLow plan.Number) {
	at, middle := place.value.node.About().Span, places.Min+(places.Max-places.Min)/2
	c.expand(at)
	return plan.Range{Min: places.Min, Max: middle}, plan.Range{Min: middle + 1, Max: places.Max}, c.compare(at, plan.Le, place.at(at), integer(at, middle))
}

func noSuchPlace(name *syntax.Name, r *row, at syntax.Span, place any) *syntax.Error {
	return at.Errorf("%s has no place %v: its places are %d to %d", name.Short(), place, r.places.Min, r.places.Max).
		WithHint("Give it more places where it is first given, or test the place before you use it.")
}

// stretch checks a range of the places of r.
func (c *checker) stretch(name *syntax.Name, r *row, x *syntax.Range) plan.Range {
	places, err := c.constantRange(x.First, x.Last, "a range of places")
	if err != nil {
		c.refuse(err)
	}
	for _, end := range [...]int64{places.Min, places.Max} {
		if r != nil && !r.places.Contains(end) {
			c.refuse(noSuchPlace(name, r, x.Span, end))
		}
	}
	return places
}

// place adds the steps that work out one place of r. Its range is within the row's, since any other is a fault.
func (c *checker) place(name *syntax.Name, r *row, x syntax.Expr) state {
	at := x.Where()
	v := c.singleOf(x)
	if v.kind == plan.Word {
		panic(at.Errorf("the places of a row are whole numbers, but this is a word").
			WithHint("Number them, as in: %s[lookup(x, %q: 1, else: 2)]", name.Short(), c.someWord(v.node)))
	}
	place := c.hide(at, value{node: c.asWhole(at, v)})
	may := place.value.node.About().Value
	if may.Intersect(r.places) == may {
		return place
	}
	// A fault's text is fixed, so the nearest missing place on each side gets one, and those beyond share another.
	missing := func(nearest int64, beyond string) value {
		return c.either(at, c.compare(at, plan.Eq, place.at(at), integer(at, nearest)),
			func() value { return value{node: c.fail(noSuchPlace(name, r, at, nearest))} },
			func() value { return value{node: c.fail(noSuchPlace(name, r, at, fmt.Sprint(beyond, nearest)))} })
	}
	checked := place.at(at)
	if may.Min < r.places.Min {
		checked = c.either(at, c.compare(at, plan.Ge, place.at(at), integer(at, r.places.Min)),
			func() value { return checked }, func() value { return missing(min(may.Max, r.places.Min-1), "below ") })
	}
	if may.Max > r.places.Max {
		checked = c.either(at, c.compare(at, plan.Le, place.at(at), integer(at, r.places.Max)),
			func() value { return checked }, func() value { return missing(max(may.Min, r.places.Max+1), "above ") })
	}
	checked.node.About().Value = may.Clamp(r.places.Min, r.places.Max)
	return c.hide(at, checked)
}

// givePlaces checks `row[place] = x` or `row[first..last] = x`, or the same with += or -=.
func (c *checker) givePlaces(s *syntax.Binding) {
	x, change := s.X, s.Sign.Plain() != "="
	stretch, several := s.At.(*syntax.Range)
	if c.scope.own(s.Name.Key) == nil && several && !change {
		c.newRow(s, stretch)
		return
	}
	r := c.rowNamed(s.Name, s.At, true)
	if c.scope.own(s.Name.Key) == nil {
		panic(changesOutsideName(s.Name).WithHint("End the function with the new value, and give it to the place at the call."))
	}
	c.sight.Give(s.Name, c.scope.own(s.Name.Key).name)
	if change {
		x = s.X.(*syntax.Binary).Y
	}
	set := func(place int64, v value) {
		named := r.slot(place)
		if change {
			sum := s.X.(*syntax.Binary)
			v = c.arithmetic(sum.Span, Operator(sum.Op), c.numeric(s.Name.Span, c.current(named, s.Name.Span)), c.numeric(x.Where(), v))
		}
		c.assign(named, &syntax.Name{Span: s.Name.Span, Key: named.name.Key}, v, x.Where())
	}
	if several {
		places := c.stretch(s.Name, r, stretch)
		for i, v := range c.placeValues(s, x, places) {
			set(places.Min+int64(i), v.at(x.Where()))
		}
		return
	}
	place := c.place(s.Name, r, s.At)
	v := state{value: c.singleOf(x)}
	if place.value.node.About().Value.Wider(1) {
		v = c.hide(x.Where(), v.value)
	}
	var write func(places plan.Range) bool
	write = func(places plan.Range) bool {
		if places.Min == places.Max {
			set(places.Min, v.at(x.Where()))
			return false
		}
		low, high, isLow := c.halves(place, places)
		return c.fork(&plan.Branch{Span: s.At.Where(), Cond: isLow, Implied: true}, func() bool { return write(low) }, func() bool { return write(high) })
	}
	write(place.value.node.About().Value)
}

func (c *checker) newRow(s *syntax.Binding, stretch *syntax.Range) {
	r := &row{places: c.stretch(s.Name, nil, stretch)}
	if r.places.Wider(mostPlaces) {
		c.refuse(stretch.Errorf("this passes the limit of 1,000 places in a row"))
	}
	values := c.placeValues(s, s.X, r.places)
	c.outsideReads = nil // a row is always new
	whole := c.target(s.Name)
	whole.row = r
	for i, v := range values {
		named := c.scope.declare(&syntax.Name{Span: s.Name.Span, Key: fmt.Sprintf("%s[%d]", s.Name.Key, r.places.Min+int64(i))})
		named.changes, named.reads, named.inRow = whole.changes, 1, true // it is the row that must be read
		r.slots = append(r.slots, named)
		c.assign(named, named.name, v.at(s.X.Where()), s.X.Where())
	}
}

// placeValues checks x, which gives several places a value each: the same one, or one of a written list.
func (c *checker) placeValues(s *syntax.Binding, x syntax.Expr, places plan.Range) []state {
	n := int(places.Max - places.Min + 1)
	if list, ok := x.(*syntax.List); ok && len(list.Suffixes) == 0 && len(list.Items) == n && !slices.ContainsFunc(list.Items, isGenerated) {
		values := make([]state, n)
		for i, item := range list.Items {
			values[i] = c.copied(item.Where(), c.singleOf(item))
		}
		return values
	}
	terms, at := c.diceTerms, x.Where()
	v := c.expr(x)
	if pool := v.pool(); v.list != nil || pool != nil && pool.AboutPool().Size != plan.Only(1) && c.diceTerms == terms {
		panic(at.Errorf("these %d places need one value for all, or one each in square brackets", n).
			WithHint("Write it as at[1..3] = 0, or as at[1..3] = [5, 3, 2]."))
	}
	if c.diceTerms > terms && n > 1 {
		head := syntax.Span{Source: at.Source, Start: s.Name.Start, End: at.End}
		name, sign, stretch := s.Name.Text(), s.Sign.Plain(), s.At.Text()
		each := fmt.Sprintf("for place in %s { %s[place] %s %s }", stretch, name, sign, at.Text())
		if c.scope.own(s.Name.Key) == nil {
			each = fmt.Sprintf("%s[%s] = 0; %s", name, stretch, each)
		}
		panic(at.Errorf("this could be rolled once for all the places, or afresh for each").
			WithHint("Name the roll on a line above, or roll in a loop: for i in 1..3 { at[i] = d6 }").
			MayMean("A fresh roll for each place:").WithEdit(head, "%s", each).
			MayMean("One roll for all:").WithEdit(head, "shared = %[4]s; %[1]s[%[2]s] %[3]s sum(shared)", name, stretch, sign, at.Text()))
	}
	return slices.Repeat([]state{c.copied(at, c.single(at, v))}, n)
}

// parts returns the names that hold what named stands for: its places, or itself. A nil slot has none.
func (named *slot) parts() []*slot {
	switch {
	case named == nil:
		return nil
	case named.row != nil:
		return named.row.slots
	}
	return []*slot{named}
}
