package report

import (
	"cmp"
	"iter"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/report/show"
)

// A Series is a distribution under the name that tells it from its neighbours.
type Series struct {
	*answer.Result
	Name      string
	low, high int64 // the outcomes between its faint tails
	Step      int64 // between the values that it can take, if it has been put on a finer scale
}

func newSeries(r *answer.Result, name string) Series {
	s := Series{r, name, r.Values[0], r.Values[len(r.Values)-1], 1}
	if len(r.Values) <= show.ScreenLines {
		return s
	}
	s.low, s.high = r.Core(1.0 / 2000)
	// Longer tails are a smaller loss than bins, if that is the choice.
	if n := s.coreLen(); n > show.ScreenLines-2 && n < 2*show.ScreenLines {
		shorter := s
		shorter.low, shorter.high = r.Core(1.0 / 200)
		if shorter.coreLen() <= show.ScreenLines-2 {
			return shorter
		}
	}
	return s
}

// coreOf returns the outcomes outside which every series has only a faint tail.
func coreOf(all []Series) (low, high int64) {
	return slices.Min(show.Each(all, func(s Series) int64 { return s.low })), slices.Max(show.Each(all, func(s Series) int64 { return s.high }))
}

func (s Series) coreLen() int {
	first, _ := slices.BinarySearch(s.Values, s.low)
	last, _ := slices.BinarySearch(s.Values, s.high)
	return last - first + 1
}

// An Axis cuts the values of some distributions into bins of one width, and a tail at each end.
// It counts in whole units, whatever the numbers are, and its kind says what a unit stands for.
type Axis struct {
	Series    []Series // on one scale
	Kind      plan.Kind
	Min, Max  int64 // of all outcomes
	Low, High int64 // of those outside the tails
	Width     int64
	origin    int64 // where a bin starts: 0 or 1
	breaks    []gap // that no bin crosses
}

// A gap lies between two neighbouring outcomes.
type gap struct {
	below, above int64
	spike        bool // one of them towers over its neighbours
}

func (g gap) missing() uint64 { return Distance(g.below, g.above) - 1 }

// A Bin is the values from low to high.
type Bin struct {
	Low, High int64
	tail      bool
	open      bool // it is a tail that also stands for any outcomes beyond those that are known
	Empty     bool // none of them is an outcome; only a chart has such bins
}

// span shows the values of b.
func (a Axis) span(b Bin) string {
	switch {
	case b.Low == b.High:
		return show.Number(a.Kind, b.Low)
	case isFine(a.Kind) && a.Width > 1 && (b.High+1)%a.Width == 0:
		return show.Edge(a.Kind, b.Low) + " to <" + show.Edge(a.Kind, b.High+1)
	}
	return show.Edge(a.Kind, b.Low) + ".." + show.Edge(a.Kind, b.High)
}

// fullAxis gives every outcome a bin of its own.
func fullAxis(all []Series) Axis {
	a := Axis{Series: all, Kind: all[0].Kind, Min: math.MaxInt64, Max: math.MinInt64, Width: 1}
	for _, s := range all {
		a.Min, a.Max = min(a.Min, s.Values[0]), max(a.Max, s.BinEnd(s.Values[len(s.Values)-1]))
		a.Width = max(a.Width, s.Width)
	}
	a.Low, a.High = a.Min, a.Max
	return a
}

// tableAxis cuts the values into a screenful of rows, which break where the values do.
func tableAxis(all []Series) Axis {
	a := fullAxis(all)
	if a.Width == 1 && !a.fits(show.ScreenLines) {
		a.breaks = append(a.wideGaps(), a.spikes()...)
	}
	return a.fit(show.ScreenLines)
}

// ChartAxis has bins of one width throughout, so that their heights can be compared.
func ChartAxis(all []Series) Axis { return fullAxis(all).fit(ChartBins) }

// wideGaps returns the gaps between outcomes if they are few. Otherwise, as between the values of 2 * d100,
// no screen has room for all, and it returns those that are much wider than the rest.
func (a Axis) wideGaps() []gap {
	const most = 8
	var widest []gap // descending
	for v := a.Min; v < a.Max; {
		next, _ := a.outcomeFrom(v + 1)
		if g := (gap{below: v, above: next}); g.missing() > 0 {
			at, _ := slices.BinarySearchFunc(widest, g, func(x, y gap) int { return cmp.Compare(y.missing(), x.missing()) })
			if at <= most {
				widest = slices.Insert(widest[:min(len(widest), most)], at, g)
			}
		}
		v = next
	}
	if len(widest) <= most {
		return widest
	}
	usual := widest[most].missing()
	return slices.DeleteFunc(widest, func(g gap) bool { return g.missing()/4 <= usual })
}

// spikes returns the gaps on each side of the first few values that tower over their neighbours.
func (a Axis) spikes() (sides []gap) {
	const most, least, towering = 3, 0.02, 4
	for _, s := range a.Series {
		for i, v := range s.Values {
			chance := s.Roughly(i)
			dwarfs := func(k int) bool { return k < 0 || k == len(s.Values) || towering*s.Roughly(k) < chance }
			if len(sides) < 2*most && chance >= least && s.isCommon(chance) && dwarfs(i-1) && dwarfs(i+1) {
				sides = append(sides, gap{a.outcomeTo(max(v, a.Min+1) - 1), v, true})
				if next, found := a.outcomeFrom(min(v, a.Max-1) + 1); found {
					sides = append(sides, gap{v, next, true})
				}
			}
		}
	}
	return slices.DeleteFunc(sides, func(g gap) bool { return g.below == g.above })
}

// isCommon reports whether a chance rests on enough trials to be more than noise.
func (s Series) isCommon(chance float64) bool {
	return s.Method != answer.Simulated || chance*float64(s.Trials) >= 20
}

// fit returns the finest axis of a round width that has at most limit bins.
// Empty bins cost nothing, so a far-off jackpot does not blur the other outcomes.
func (a Axis) fit(limit int) Axis {
	if a.fits(min(limit, show.ScreenLines)) {
		return a
	}
	low, high := coreOf(a.Series)
	unit := a.Width
	for _, width := range roundWidths(a.Kind, unit) {
		a.Width, a.origin = width, 0
		if unit == 1 && a.Kind == plan.Numeric && (a.Min == 1 || a.Min%width != 0 && a.Max%width == 0) {
			a.origin = 1 // a d100 reads best as 1..5, 6..10
		}
		a.Low, a.High = a.binOf(low).Low, a.binOf(high).High
		if a.fits(limit) {
			break
		}
	}
	return a
}

func (a Axis) fits(limit int) bool {
	for range a.Bins() {
		if limit--; limit < 0 {
			return false
		}
	}
	return true
}

// binOf returns the bin of the axis's width that holds v, cut off at the extreme outcomes.
func (a Axis) binOf(v int64) Bin {
	below := (v%a.Width - a.origin) % a.Width
	if below < 0 {
		below += a.Width
	}
	return Bin{
		Low:  v - int64(min(uint64(below), Distance(a.Min, v))),
		High: v + int64(min(uint64(a.Width-1-below), Distance(v, a.Max))),
	}
}

// Distance returns high - low, which may not fit an int64.
func Distance(low, high int64) uint64 { return uint64(high) - uint64(low) }

// Bins yields the bins in order.
func (a Axis) Bins() iter.Seq[Bin] {
	return func(yield func(Bin) bool) {
		for v, found := a.outcomeFrom(a.Min); found; {
			var b Bin
			switch {
			case v < a.Low:
				b = Bin{Low: a.Min, High: a.Low - 1, tail: true}
			case v > a.High:
				b = Bin{Low: a.High + 1, High: a.Max, tail: true}
			default:
				b = a.binOf(v)
			}
			if b = a.around(v, b); !yield(b) || b.High == a.Max {
				return
			}
			v, found = a.outcomeFrom(b.High + 1)
		}
	}
}

// around returns the part of b that holds the outcome v and crosses no break.
func (a Axis) around(v int64, b Bin) Bin {
	uncut, exact := b, !a.any(answer.Simulated) && !a.any(answer.Bounded)
	for _, g := range a.breaks {
		// What a simulation missed may still be rolled, and an endless tail is best left whole.
		doubtful := a.any(answer.Simulated) || b.tail && !exact
		if doubtful && !g.spike && g.missing()/4 < uint64(a.Width) {
			continue
		}
		if b.tail && !exact && (g.above > a.High && a.isNegligible(g.above) || g.below < a.Low && a.isNegligible(g.below)) {
			continue
		}
		if g.above <= v {
			b.Low = max(b.Low, g.above)
		} else {
			b.High = min(b.High, g.below)
		}
	}
	apart := b != uncut && b.Low == b.High
	b.open = b.tail && !exact && !apart && (b.Low == a.Min || b.High == a.Max)
	return b
}

// isNegligible reports whether an outcome is everywhere too rare for a bounded answer to show its chance.
func (a Axis) isNegligible(v int64) bool {
	const leastShown = 1e-14
	return !slices.ContainsFunc(a.Series, func(s Series) bool {
		i, found := slices.BinarySearch(s.Values, v)
		return found && s.Roughly(i) >= leastShown
	})
}

// stride returns the distance between a bin's outcomes, if there are three or more at even distances, and otherwise 0.
func (a Axis) stride(first, last int64) uint64 {
	var stride uint64
	for v := first; v < last; {
		next, _ := a.outcomeFrom(v + 1)
		if stride != 0 && Distance(v, next) != stride || Distance(v, next) == 1 || v == first && next == last {
			return 0
		}
		stride, v = Distance(v, next), next
	}
	return stride
}

func (a Axis) any(m answer.Method) bool {
	return slices.ContainsFunc(a.Series, func(s Series) bool { return s.Method == m })
}

// outcomeTo returns the highest outcome of any series that is at most v, or else the lowest of all.
func (a Axis) outcomeTo(v int64) int64 {
	highest := a.Min
	for _, s := range a.Series {
		if i, found := slices.BinarySearch(s.Values, v); found {
			return v
		} else if i > 0 {
			highest = max(highest, s.Values[i-1])
		}
	}
	return highest
}

// outcomeFrom returns the lowest outcome of any series that is at least v.
func (a Axis) outcomeFrom(v int64) (lowest int64, found bool) {
	for _, s := range a.Series {
		if i, _ := slices.BinarySearch(s.Values, v); i < len(s.Values) && (!found || s.Values[i] < lowest) {
			lowest, found = s.Values[i], true
		}
	}
	return lowest, found
}

// Core returns the bins between the tails, and empty ones that fill the gaps: one for
// each value if a chart can tell all of them apart, and otherwise one for each gap.
func (a Axis) Core() (bins []Bin) {
	for b := range a.Bins() {
		if b.tail {
			continue
		}
		for len(bins) > 0 && bins[len(bins)-1].High+1 < b.Low {
			filler := Bin{Low: bins[len(bins)-1].High + 1, High: b.Low - 1, Empty: true}
			if Distance(a.Low, a.High) < ChartBins {
				filler.High = filler.Low
			}
			bins = append(bins, filler)
		}
		bins = append(bins, b)
	}
	return bins
}

// tallest returns about the largest chance that any series has in one bin.
func (a Axis) tallest() float64 {
	tallest, next := math.SmallestNonzeroFloat64, make([]int, len(a.Series))
	for b := range a.Bins() {
		for i, s := range a.Series {
			chance := 0.0
			for ; next[i] < len(s.Values) && s.Values[next[i]] <= b.High; next[i]++ {
				chance += s.Roughly(next[i])
			}
			tallest = max(tallest, chance)
		}
	}
	return tallest
}

// name shows a bin's values, from its first outcome to its last if those are known.
func (a Axis) name(b Bin) string {
	const roomy = 30 // characters, within which a name can also say what it steps over
	first, _ := a.outcomeFrom(b.Low)
	last := a.outcomeTo(b.High)
	if known := b.Low < b.High && !a.any(answer.Simulated); known && (!isFine(a.Kind) || first == last) {
		b.Low, b.High = first, last
	}
	switch {
	case b.open && b.Low > a.High:
		return "≥ " + show.Edge(a.Kind, b.Low)
	case b.open && isFine(a.Kind) && b.Low < b.High:
		return "< " + show.Edge(a.Kind, b.High+1)
	case b.open:
		return "≤ " + show.Edge(a.Kind, b.High)
	case b.Low == first && b.High == last && !a.any(answer.Simulated) && !isFine(a.Kind) && len(a.span(b)) <= roomy:
		switch stride := int64(a.stride(first, last)); {
		case stride > 0:
			return a.span(b) + " by " + show.Number(a.Kind, stride)
		case first+1 < last && a.outcomeTo(last-1) == first:
			return show.Number(a.Kind, first) + " or " + show.Number(a.Kind, last)
		}
	}
	return a.span(b)
}

// suitsAll reports whether every series keeps its shape on the axis.
func (a Axis) suitsAll() bool {
	const enoughBins = 8
	for _, s := range a.Series {
		alone := a
		alone.Series, alone.Low, alone.High = []Series{s}, s.low, s.high
		if alone.fits(min(s.coreLen(), enoughBins)-1) || a.Width > 1 && a.Width%s.Step != 0 {
			return false
		}
	}
	return true
}

// ShareAxes splits distributions into runs of at most most that can share an axis.
func ShareAxes(all []Series, most int, axisOf func([]Series) Axis) []Axis {
	var axes []Axis
	for len(all) > 0 {
		runs := (len(all) + most - 1) / most
		even := (len(all) + runs - 1) / runs // four by threes is two and two
		a := axisOf(all[:1])
		for len(a.Series) < even {
			more, shared := onOneScale(all[:len(a.Series)+1])
			if !shared {
				break
			}
			wider := axisOf(more)
			if !wider.suitsAll() {
				break
			}
			a = wider
		}
		axes, all = append(axes, a), all[len(a.Series):]
	}
	return axes
}

// ChartBins is the most values or ranges that a chart of a distribution tells apart.
const ChartBins = 120

// isFine reports whether neighbouring values of the kind differ by less than a reader cares to see,
// so that a range is best given by where the next one starts.
func isFine(kind plan.Kind) bool { return 100%kind.Scale() != 0 }

// onOneScale returns the series with their values in the same units, if there are such units.
func onOneScale(all []Series) ([]Series, bool) {
	kind, found := answer.CommonKind(show.Each(all, func(s Series) *answer.Result { return s.Result })...)
	if !found {
		return all, false
	}
	return show.Each(all, func(s Series) Series {
		if s.Kind == kind {
			return s
		}
		like := newSeries(s.As(kind), s.Name)
		if kind != plan.Quotient {
			like.Step = kind.Scale() / s.Kind.Scale()
		}
		return like
	}), true
}

// roundWidths returns widths of bins, in units of the kind: unit times 1, 2, 5, 10, 20 and so on.
// Where it can, it takes those that are round as decimals.
func roundWidths(kind plan.Kind, unit int64) (widths []int64) {
	multiples := func(unit int64, leastPower int) (whole []int64) {
		for power := leastPower; power <= 18; power++ {
			for _, times := range []int64{1, 2, 5} {
				width := big.NewRat(times*int64(math.Pow10(max(power, 0))), int64(math.Pow10(max(-power, 0))))
				if width.Mul(width, big.NewRat(unit, 1)); width.IsInt() && width.Num().IsInt64() {
					whole = append(whole, width.Num().Int64())
				}
			}
		}
		return whole
	}
	widths = multiples(unit, 0)
	if unit > 1 || kind == plan.Numeric {
		return widths
	}
	decimals := multiples(kind.Scale(), -18)
	for k, width := range widths {
		// Bins that hold unequal numbers of units would give a smooth curve a saw's teeth.
		if i, _ := slices.BinarySearch(decimals, width); width > 1 && i < len(decimals) && decimals[i]/3 < width {
			widths[k] = decimals[i]
		}
	}
	return widths
}
