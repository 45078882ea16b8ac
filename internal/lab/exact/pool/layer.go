package pool

import (
	"math"
	"math/big"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
)

// A layer is the weights of a walk between two faces. Each state has a row of them, by the value
// of the dense output. Without one, that value is always 0.
//
// The rows are most of a walk's memory. They lie in pages, in the order in which they will be read. States that are close
// in that order lead to states that are close, so a page of the next layer can mostly take over the memory of one that has been read.
type layer struct {
	meter    *budget.Meter
	width    int   // words in a weight
	takesMax bool  // an edge raises the dense value to its own, and does not add to it
	limit    int64 // dense values from this up are left out

	rows  []row
	order []int32 // in which the edges must leave the states
	pages []page
	edges []edge // to the next layer

	spareRows  []row
	sparePages [][]big.Word
	pageWords  int
	memory     budget.Account
}

// A row is the weights of the values from low up to high.
type row struct {
	low, high int64
	page, at  int32 // at counts weights
}

// A page is the memory under some rows. It has none until an edge leads to one of them.
type page struct {
	words []big.Word
	used  int
}

// An edge leads from a state of one layer to a state of the next.
type edge struct {
	from, to int32
	dense    int64 // what the face gives the dense output
	weight   *big.Int
}

const edgeBytes, rowBytes = 24, 24

func newLayer(m *budget.Meter, width int) *layer {
	return &layer{meter: m, memory: m.Account(), width: width, limit: math.MaxInt64, pages: make([]page, 1)}
}

// start adds a state to the first layer.
func (l *layer) start(weight *big.Int) {
	l.meter.Spend(4 * l.width)
	l.memory.Hold(rowBytes + 8*l.width)
	first := &l.pages[0]
	first.words = append(first.words, make([]big.Word, l.width)...)
	l.rows = append(l.rows, row{high: 1, at: int32(len(l.rows))})
	l.weights(len(l.rows)-1).Set(0, weight)
}

// weights returns the row of a state, from its low value up.
func (l *layer) weights(state int) dist.Series { return l.rows[state].in(l.pages, l.width) }

func (r *row) in(pages []page, width int) dist.Series {
	return dist.Series{Words: pages[r.page].words[int(r.at)*width:][:int(r.high-r.low)*width], Width: width}
}

// dropSpares lets go of the memory that only a next layer would use.
func (l *layer) dropSpares() {
	l.memory.Hold(-edgeBytes*cap(l.edges) - rowBytes*cap(l.spareRows) - 8*l.pageWords*len(l.sparePages))
	l.edges, l.spareRows, l.sparePages = nil, nil, nil
}

func (l *layer) link(e edge) {
	if len(l.edges) == cap(l.edges) { // fresh memory costs more than the edges that reuse it
		more := max(min(len(l.edges), 1<<20), len(l.edges)/4, 16)
		l.meter.Spend(more, budget.LookupCost)
		l.memory.Hold(more * edgeBytes)
		l.edges = dist.Grow(l.edges, more)
	}
	l.edges = append(l.edges, e)
}

// follow turns l into the next layer, whose states will be read in the given order.
func (l *layer) follow(order []int32) {
	rows, pages, read := l.rows, l.pages, int32(0)
	l.order = order
	l.measure()
	l.paginate()
	for edges := l.edges; len(edges) > 0; {
		n := 1
		for n < len(edges) && edges[n].from == edges[0].from {
			n++
		}
		from := &rows[edges[0].from]
		l.recycle(pages[read:from.page])
		if l.takesMax {
			l.addMaxima(from.low, from.in(pages, l.width), edges[:n])
		} else {
			l.addSums(from.low, from.in(pages, l.width), edges[:n])
		}
		edges, read = edges[n:], from.page
	}
	l.recycle(pages[read:])
	l.edges, l.spareRows = l.edges[:0], rows
}

// recycle takes back the memory of pages that have been read, and keeps what the next layer can use.
func (l *layer) recycle(pages []page) {
	for i, p := range pages {
		if pages[i].words = nil; len(p.words) == l.pageWords && len(l.sparePages) < len(l.pages) {
			l.sparePages = append(l.sparePages, p.words)
		} else {
			l.memory.Hold(-8 * len(p.words))
		}
	}
}

// measure replaces the rows with those of the next layer, which are just long enough for what the edges bring.
func (l *layer) measure() {
	states := len(l.order)
	l.meter.Spend(states, 32)
	if cap(l.spareRows) < states {
		room := states + min(states, 1<<16)
		l.memory.Hold(rowBytes * (room - cap(l.spareRows)))
		l.spareRows = make([]row, room)
	}
	next := l.spareRows[:states]
	for i := range next {
		next[i].low, next[i].high = math.MaxInt64, math.MinInt64
	}
	for _, e := range l.edges {
		from, to := &l.rows[e.from], &next[e.to]
		low, high := from.low+e.dense, from.high+e.dense
		if l.takesMax {
			low, high = max(from.low, e.dense), max(from.high, e.dense+1)
		}
		to.low, to.high = min(to.low, low), max(to.high, min(high, l.limit))
	}
	l.rows = next
}

func (l *layer) wordsIn(state int32) int { return int(l.rows[state].high-l.rows[state].low) * l.width }

// paginate shares out the rows among pages. A small layer has just one.
func (l *layer) paginate() {
	const usualWords, leastRows = 1 << 15, 8
	all, longest := 0, 0
	for _, state := range l.order {
		all, longest = all+l.wordsIn(state), max(longest, l.wordsIn(state))
	}
	if int64(all) > (l.meter.Room()+int64(l.memory.Held()))/8 {
		budget.Must(budget.ErrTooBig)
	}
	if words := min(all, max(usualWords, leastRows*longest)); words > l.pageWords {
		l.memory.Hold(-8 * l.pageWords * len(l.sparePages))
		l.pageWords, l.sparePages = words+min(2*words, 1<<20), nil // with room for the layers to grow
	}
	l.pages = make([]page, 1)
	for _, state := range l.order {
		if l.pages[len(l.pages)-1].used+l.wordsIn(state) > l.pageWords {
			l.pages = append(l.pages, page{})
		}
		last, r := &l.pages[len(l.pages)-1], &l.rows[state]
		r.page, r.at = int32(len(l.pages)-1), int32(last.used/l.width)
		last.used += l.wordsIn(state)
	}
}

// open gives a page its memory.
func (l *layer) open(p *page) {
	if last := len(l.sparePages) - 1; last >= 0 {
		p.words, l.sparePages = l.sparePages[last], l.sparePages[:last]
		clear(p.words[:p.used])
	} else {
		p.words = dist.NewSeries(l.meter, l.pageWords, 1).Words
		l.memory.Hold(8 * l.pageWords)
	}
}

// target returns the row that an edge leads to, from the weight of a value on.
func (l *layer) target(e edge, value int64) []big.Word {
	to := &l.rows[e.to]
	p := &l.pages[to.page]
	if p.words == nil {
		l.open(p)
	}
	return p.words[(int(to.at)+int(value-to.low))*l.width : (int(to.at)+int(to.high-to.low))*l.width]
}

// addSums adds a row of the layer before to those that its edges lead to, each moved up by its dense value.
func (l *layer) addSums(low int64, from dist.Series, edges []edge) {
	const stepsPerPayment = 1 << 16
	owed := 0
	for _, e := range edges {
		z := l.target(e, low+e.dense)
		x, factor := from.Words[:min(len(from.Words), len(z))], e.weight.Bits()
		if owed += (len(x) + 8) * len(factor); owed > stepsPerPayment {
			l.meter.Spend(owed)
			owed = 0
		}
		dist.AddTimesWords(z, x, factor)
	}
	l.meter.Spend(owed)
}

// addMaxima is addSums where the values below an edge's dense value all become that.
func (l *layer) addMaxima(low int64, from dist.Series, edges []edge) {
	var sums dist.Series
	for _, e := range edges {
		to := dist.Series{Words: l.target(e, max(low, e.dense)), Width: l.width}
		overtaken := int(min(max(e.dense-low, 0), int64(from.Len())))
		if overtaken > 0 {
			if sums.Words == nil {
				sums = from.RunningSums(l.meter)
			}
			to.AddTimes(l.meter, 0, sums.Slice(overtaken-1, overtaken), e.weight)
		}
		if overtaken < from.Len() {
			to.AddTimes(l.meter, 0, from.Slice(overtaken, from.Len()), e.weight)
		}
	}
}
