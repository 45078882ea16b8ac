package report

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// screenLines is the most lines that a distribution takes before it is binned.
const screenLines = 30

// A series is a distribution under the name that tells it from its neighbours.
type series struct {
	*answer.Result
	name      string
	low, high int64 // the outcomes between its faint tails
	step      int64 // between the values that it can take, if it has been put on a finer scale
}

func newSeries(r *answer.Result, name string) series {
	s := series{r, name, r.Values[0], r.Values[len(r.Values)-1], 1}
	if len(r.Values) <= screenLines {
		return s
	}
	s.low, s.high = r.Core(1.0 / 2000)
	// Longer tails are a smaller loss than bins, if that is the choice.
	if n := s.coreLen(); n > screenLines-2 && n < 2*screenLines {
		shorter := s
		shorter.low, shorter.high = r.Core(1.0 / 200)
		if shorter.coreLen() <= screenLines-2 {
			return shorter
		}
	}
	return s
}

func (s series) coreLen() int {
	first, _ := slices.BinarySearch(s.Values, s.low)
	last, _ := slices.BinarySearch(s.Values, s.high)
	return last - first + 1
}

// An axis cuts the values of some distributions into bins of one width, and a tail at each end.
type axis struct {
	series    []series // on one scale
	kind      plan.Kind
	min, max  int64 // of all outcomes
	low, high int64 // of those outside the tails
	width     int64
	origin    int64 // where a bin starts: 0 or 1
	breaks    []gap // that no bin crosses
}

// A gap lies between two neighbouring outcomes.
type gap struct {
	below, above int64
	spike        bool // one of them towers over its neighbours
}

func (g gap) missing() uint64 { return distance(g.below, g.above) - 1 }

// A bin is the values from low to high.
type bin struct {
	low, high int64
	tail      bool
	open      bool // it is a tail that also stands for any outcomes beyond those that are known
	empty     bool // none of them is an outcome; only a chart has such bins
}

// span shows the values of b.
func (a axis) span(b bin) string {
	switch {
	case b.low == b.high:
		return number(a.kind, b.low)
	case isFine(a.kind) && a.width > 1 && (b.high+1)%a.width == 0:
		return edge(a.kind, b.low) + " to <" + edge(a.kind, b.high+1)
	}
	return edge(a.kind, b.low) + ".." + edge(a.kind, b.high)
}

// fullAxis gives every outcome a bin of its own.
func fullAxis(all []series) axis {
	a := axis{series: all, kind: all[0].Kind, min: math.MaxInt64, max: math.MinInt64, width: 1}
	for _, s := range all {
		a.min, a.max = min(a.min, s.Values[0]), max(a.max, s.BinEnd(s.Values[len(s.Values)-1]))
		a.width = max(a.width, s.Width)
	}
	a.low, a.high = a.min, a.max
	return a
}

// tableAxis cuts the values into a screenful of rows, which break where the values do.
func tableAxis(all []series) axis {
	a := fullAxis(all)
	if a.width == 1 && !a.fits(screenLines) {
		a.breaks = append(a.wideGaps(), a.spikes()...)
	}
	return a.fit(screenLines)
}

// chartAxis has bins of one width throughout, so that their heights can be compared.
func chartAxis(all []series) axis { return fullAxis(all).fit(chartBins) }

// wideGaps returns the gaps between outcomes if they are few. Otherwise, as between the values of 2 * d100,
// no screen has room for all, and it returns those that are much wider than the rest.
func (a axis) wideGaps() []gap {
	const most = 8
	var widest []gap // descending
	for v := a.min; v < a.max; {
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
func (a axis) spikes() (sides []gap) {
	const most, least, towering = 3, 0.02, 4
	for _, s := range a.series {
		for i, v := range s.Values {
			chance := s.Roughly(i)
			dwarfs := func(k int) bool { return k < 0 || k == len(s.Values) || towering*s.Roughly(k) < chance }
			if len(sides) < 2*most && chance >= least && s.isCommon(chance) && dwarfs(i-1) && dwarfs(i+1) {
				sides = append(sides, gap{a.outcomeTo(max(v, a.min+1) - 1), v, true})
				if next, found := a.outcomeFrom(min(v, a.max-1) + 1); found {
					sides = append(sides, gap{v, next, true})
				}
			}
		}
	}
	return slices.DeleteFunc(sides, func(g gap) bool { return g.below == g.above })
}

// isCommon reports whether a chance rests on enough trials to be more than noise.
func (s series) isCommon(chance float64) bool {
	return s.Method != answer.Simulated || chance*float64(s.Trials) >= 20
}

// fit returns the finest axis of a round width that has at most limit bins.
// Empty bins cost nothing, so a far-off jackpot does not blur the other outcomes.
func (a axis) fit(limit int) axis {
	if a.fits(min(limit, screenLines)) {
		return a
	}
	low, high, unit := a.max, a.min, a.width
	for _, s := range a.series {
		low, high = min(low, s.low), max(high, s.high)
	}
	for width := range roundWidths(a.kind, unit) {
		a.width, a.origin = width, 0
		if unit == 1 && a.kind == plan.Numeric && (a.min == 1 || a.min%width != 0 && a.max%width == 0) {
			a.origin = 1 // a d100 reads best as 1..5, 6..10
		}
		a.low, a.high = a.binOf(low).low, a.binOf(high).high
		if a.fits(limit) {
			break
		}
	}
	return a
}

// roundNumbers yields unit times 1, 2, 5, 10, 20 and so on.
func roundNumbers(unit int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for {
			for _, times := range []int64{1, 2, 5} {
				if unit > math.MaxInt64/times || !yield(unit*times) {
					return
				}
			}
			if unit > math.MaxInt64/10 {
				return
			}
			unit *= 10
		}
	}
}

func (a axis) fits(limit int) bool {
	for range a.bins() {
		if limit--; limit < 0 {
			return false
		}
	}
	return true
}

// binOf returns the bin of the axis's width that holds v, cut off at the extreme outcomes.
func (a axis) binOf(v int64) bin {
	below := (v%a.width - a.origin) % a.width
	if below < 0 {
		below += a.width
	}
	return bin{
		low:  v - int64(min(uint64(below), distance(a.min, v))),
		high: v + int64(min(uint64(a.width-1-below), distance(v, a.max))),
	}
}

// distance returns high - low, which may not fit an int64.
func distance(low, high int64) uint64 { return uint64(high) - uint64(low) }

// bins yields the bins in order.
func (a axis) bins() iter.Seq[bin] {
	return func(yield func(bin) bool) {
		for v, found := a.outcomeFrom(a.min); found; {
			var b bin
			switch {
			case v < a.low:
				b = bin{low: a.min, high: a.low - 1, tail: true}
			case v > a.high:
				b = bin{low: a.high + 1, high: a.max, tail: true}
			default:
				b = a.binOf(v)
			}
			if b = a.around(v, b); !yield(b) || b.high == a.max {
				return
			}
			v, found = a.outcomeFrom(b.high + 1)
		}
	}
}

// around returns the part of b that holds the outcome v and crosses no break.
func (a axis) around(v int64, b bin) bin {
	uncut, exact := b, !a.any(answer.Simulated) && !a.any(answer.Bounded)
	for _, g := range a.breaks {
		// What a simulation missed may still be rolled, and an endless tail is best left whole.
		doubtful := a.any(answer.Simulated) || b.tail && !exact
		if doubtful && !g.spike && g.missing()/4 < uint64(a.width) {
			continue
		}
		if b.tail && !exact && (g.above > a.high && a.isNegligible(g.above) || g.below < a.low && a.isNegligible(g.below)) {
			continue
		}
		if g.above <= v {
			b.low = max(b.low, g.above)
		} else {
			b.high = min(b.high, g.below)
		}
	}
	apart := b != uncut && b.low == b.high
	b.open = b.tail && !exact && !apart && (b.low == a.min || b.high == a.max)
	return b
}

// isNegligible reports whether an outcome is everywhere too rare for a bounded answer to show its chance.
func (a axis) isNegligible(v int64) bool {
	const leastShown = 1e-14
	return !slices.ContainsFunc(a.series, func(s series) bool {
		i, found := slices.BinarySearch(s.Values, v)
		return found && s.Roughly(i) >= leastShown
	})
}

// stride returns the distance between a bin's outcomes, if there are three or more at even distances, and otherwise 0.
func (a axis) stride(first, last int64) uint64 {
	var stride uint64
	for v := first; v < last; {
		next, _ := a.outcomeFrom(v + 1)
		if stride != 0 && distance(v, next) != stride || distance(v, next) == 1 || v == first && next == last {
			return 0
		}
		stride, v = distance(v, next), next
	}
	return stride
}

func (a axis) any(m answer.Method) bool {
	return slices.ContainsFunc(a.series, func(s series) bool { return s.Method == m })
}

// outcomeTo returns the highest outcome of any series that is at most v, or else the lowest of all.
func (a axis) outcomeTo(v int64) int64 {
	highest := a.min
	for _, s := range a.series {
		if i, found := slices.BinarySearch(s.Values, v); found {
			return v
		} else if i > 0 {
			highest = max(highest, s.Values[i-1])
		}
	}
	return highest
}

// outcomeFrom returns the lowest outcome of any series that is at least v.
func (a axis) outcomeFrom(v int64) (lowest int64, found bool) {
	for _, s := range a.series {
		if i, _ := slices.BinarySearch(s.Values, v); i < len(s.Values) && (!found || s.Values[i] < lowest) {
			lowest, found = s.Values[i], true
		}
	}
	return lowest, found
}

// core yields the bins between the tails, and empty ones that fill the gaps: one for
// each value if the whole stretch has at most limit values, and otherwise one for each gap.
func (a axis) core(limit uint64) iter.Seq[bin] {
	return func(yield func(bin) bool) {
		next, started := int64(0), false
		for b := range a.bins() {
			if b.tail {
				continue
			}
			for started && next < b.low {
				filler := bin{low: next, high: b.low - 1, empty: true}
				if distance(a.low, a.high) < limit {
					filler.high = filler.low
				}
				if !yield(filler) {
					return
				}
				next = filler.high + 1
			}
			if !yield(b) {
				return
			}
			next, started = b.high+1, true
		}
	}
}

// shares yields each of some ascending bins, with each series' share of it. The slice is reused.
func (a axis) shares(bins iter.Seq[bin]) iter.Seq2[bin, []answer.Share] {
	return func(yield func(bin, []answer.Share) bool) {
		scans, shares := make([]*answer.Scan, len(a.series)), make([]answer.Share, len(a.series))
		for i, s := range a.series {
			scans[i] = s.Scan()
		}
		for b := range bins {
			for i, scan := range scans {
				shares[i] = scan.Between(b.low, b.high)
			}
			if !yield(b, shares) {
				return
			}
		}
	}
}

// tallest returns about the largest chance that any series has in one bin.
func (a axis) tallest() float64 {
	tallest, next := math.SmallestNonzeroFloat64, make([]int, len(a.series))
	for b := range a.bins() {
		for i, s := range a.series {
			chance := 0.0
			for ; next[i] < len(s.Values) && s.Values[next[i]] <= b.high; next[i]++ {
				chance += s.Roughly(next[i])
			}
			tallest = max(tallest, chance)
		}
	}
	return tallest
}

// name shows a bin's values, from its first outcome to its last if those are known.
func (a axis) name(b bin) string {
	const roomy = 30 // characters, within which a name can also say what it steps over
	first, _ := a.outcomeFrom(b.low)
	last := a.outcomeTo(b.high)
	if known := b.low < b.high && !a.any(answer.Simulated); known && (!isFine(a.kind) || first == last) {
		b.low, b.high = first, last
	}
	switch {
	case b.open && b.low > a.high:
		return "≥ " + edge(a.kind, b.low)
	case b.open && isFine(a.kind) && b.low < b.high:
		return "< " + edge(a.kind, b.high+1)
	case b.open:
		return "≤ " + edge(a.kind, b.high)
	case b.low == first && b.high == last && !a.any(answer.Simulated) && !isFine(a.kind) && len(a.span(b)) <= roomy:
		switch stride := int64(a.stride(first, last)); {
		case stride > 0:
			return a.span(b) + " by " + number(a.kind, stride)
		case first+1 < last && a.outcomeTo(last-1) == first:
			return number(a.kind, first) + " or " + number(a.kind, last)
		}
	}
	return a.span(b)
}

// suitsAll reports whether every series keeps its shape on the axis.
func (a axis) suitsAll() bool {
	const enoughBins = 8
	for _, s := range a.series {
		alone := a
		alone.series, alone.low, alone.high = []series{s}, s.low, s.high
		if alone.fits(min(s.coreLen(), enoughBins)-1) || a.width > 1 && a.width%s.step != 0 {
			return false
		}
	}
	return true
}

// shareAxes splits distributions into runs of at most most that can share an axis.
func shareAxes(all []series, most int, axisOf func([]series) axis) []axis {
	var axes []axis
	for len(all) > 0 {
		runs := (len(all) + most - 1) / most
		even := (len(all) + runs - 1) / runs // four by threes is two and two
		a := axisOf(all[:1])
		for len(a.series) < even {
			more, shared := onOneScale(all[:len(a.series)+1])
			if !shared {
				break
			}
			wider := axisOf(more)
			if !wider.suitsAll() {
				break
			}
			a = wider
		}
		axes, all = append(axes, a), all[len(a.series):]
	}
	return axes
}
