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
	held       int // bytes
}

// A row is the weights of the values from low up to high. It has no memory until its page does.
type row struct {
	low, high int64
	weights   dist.Series
	page      int
}

// A page is the memory under the rows of some states.
type page struct {
	states []int32
	words  []big.Word
}

// An edge leads from a state of one layer to a state of the next.
type edge struct {
	from, to int32
	dense    int64 // what the face gives the dense output
	weight   *big.Int
}

const edgeBytes, rowBytes = 24, 64

func newLayer(m *budget.Meter, width int) *layer {
	return &layer{meter: m, width: width, limit: math.MaxInt64}
}

// start adds a state to the first layer.
func (l *layer) start(weight *big.Int) {
	l.hold(rowBytes + 8*l.width)
	first := dist.NewSeries(l.meter, 1, l.width)
	first.Set(0, weight)
	l.rows = append(l.rows, row{high: 1, weights: first})
}

func (l *layer) hold(bytes int) {
	l.held += bytes
	l.meter.Hold(bytes)
}

func (l *layer) free() { l.meter.Free(l.held) }

func (l *layer) link(e edge) {
	if len(l.edges) == cap(l.edges) { // fresh memory costs more than the edges that reuse it
		more := max(min(len(l.edges), 1<<20), len(l.edges)/4, 16)
		l.meter.Spend(more, budget.LookupCost)
		l.hold(more * edgeBytes)
		l.edges = dist.Grow(l.edges, more)
	}
	l.edges = append(l.edges, e)
}

// follow turns l into the next layer, whose states will be read in the given order.
func (l *layer) follow(order []int32) {
	rows, pages, read := l.rows, l.pages, 0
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
			l.addMaxima(from, edges[:n])
		} else {
			l.addSums(from, edges[:n])
		}
		edges, read = edges[n:], from.page
	}
	l.recycle(pages[read:])
	clear(rows)
	l.edges, l.spareRows = l.edges[:0], rows
}

// recycle takes back the memory of pages that have been read, and keeps what the next layer can use.
func (l *layer) recycle(pages []page) {
	for i, p := range pages {
		if pages[i].words = nil; len(p.words) == l.pageWords && len(l.sparePages) < len(l.pages) {
			l.sparePages = append(l.sparePages, p.words)
		} else {
			l.hold(-8 * len(p.words))
		}
	}
}

// measure replaces the rows with those of the next layer, which are just long enough for what the edges bring.
func (l *layer) measure() {
	states := len(l.order)
	l.meter.Spend(states, 32)
	if cap(l.spareRows) < states {
		room := states + min(states, 1<<16)
		l.hold(rowBytes * (room - cap(l.spareRows)))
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
	order, all, longest := l.order, 0, 0
	for _, state := range order {
		all, longest = all+l.wordsIn(state), max(longest, l.wordsIn(state))
	}
	if int64(all) > (l.meter.Room()+int64(l.held))/8 {
		budget.Must(budget.ErrTooBig)
	}
	if words := min(all, max(usualWords, leastRows*longest)); words > l.pageWords {
		l.hold(-8 * l.pageWords * len(l.sparePages))
		l.pageWords, l.sparePages = words+min(2*words, 1<<20), nil // with room for the layers to grow
	}
	l.pages = nil
	first, used := 0, 0
	for i, state := range order {
		if used += l.wordsIn(state); used > l.pageWords {
			l.pages, first, used = append(l.pages, page{states: order[first:i]}), i, l.wordsIn(state)
		}
		l.rows[state].page = len(l.pages)
	}
	l.pages = append(l.pages, page{states: order[first:]})
}

// open gives memory to the rows of a page.
func (l *layer) open(p *page) {
	if last := len(l.sparePages) - 1; last >= 0 {
		p.words, l.sparePages = l.sparePages[last], l.sparePages[:last]
	} else {
		p.words = dist.NewSeries(l.meter, l.pageWords, 1).Words
		l.hold(8 * l.pageWords)
	}
	used := 0
	for _, state := range p.states {
		end := used + l.wordsIn(state)
		l.rows[state].weights, used = dist.Series{Words: p.words[used:end:end], Width: l.width}, end
	}
	clear(p.words[:used])
}

// target returns the row that an edge leads to, ready to be added to.
func (l *layer) target(e edge) *row {
	to := &l.rows[e.to]
	if to.weights.Words == nil {
		l.open(&l.pages[to.page])
	}
	return to
}

// addSums adds a row of the layer before to those that its edges lead to, each moved up by its dense value.
func (l *layer) addSums(from *row, edges []edge) {
	const stepsPerPayment = 1 << 16
	owed := 0
	for _, e := range edges {
		to := l.target(e)
		z := to.weights.Words[int(from.low+e.dense-to.low)*l.width:]
		x, factor := from.weights.Words[:min(len(from.weights.Words), len(z))], e.weight.Bits()
		if owed += (len(x) + 8) * len(factor); owed > stepsPerPayment {
			l.meter.Spend(owed)
			owed = 0
		}
		dist.AddTimesWords(z, x, factor)
	}
	l.meter.Spend(owed)
}

// addMaxima is addSums where the values below an edge's dense value all become that.
func (l *layer) addMaxima(from *row, edges []edge) {
	m, length := l.meter, from.weights.Len()
	var sums dist.Series
	for _, e := range edges {
		to, overtaken := l.target(e), int(min(max(e.dense-from.low, 0), int64(length)))
		if overtaken > 0 {
			if sums.Words == nil {
				sums = from.weights.RunningSums(m)
			}
			to.weights.AddTimes(m, int(e.dense-to.low), sums.Slice(overtaken-1, overtaken), e.weight)
		}
		if overtaken < length {
			to.weights.AddTimes(m, int(from.low-to.low)+overtaken, from.weights.Slice(overtaken, length), e.weight)
		}
	}
}
