package pool

import (
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
)

// A layer is the weights of a walk between two faces. Each state has a row of them, by the value
// of the dense output. Without one, that value is always 0.
type layer struct {
	meter *dist.Meter
	width int // words in a weight
	rows  []row
	edges []edge // to the next layer, with those from one state together

	memory, spare []big.Word // under the rows, and under those of the layer before
	held          int        // bytes
}

// A row is the weights of the values from low up.
type row struct {
	low     int64
	weights dist.Series
}

// An edge leads from a state of one layer to a state of the next.
type edge struct {
	from, to int32
	dense    int64 // what the face gives the dense output
	weight   *big.Int
}

const edgeBytes, rowBytes = 24, 40

func newLayer(m *dist.Meter, width int) *layer { return &layer{meter: m, width: width} }

// start adds a state to the first layer.
func (l *layer) start(weight *big.Int) {
	l.hold(rowBytes + 8*l.width)
	first := dist.NewSeries(l.meter, 1, l.width)
	first.Set(0, weight)
	l.rows = append(l.rows, row{weights: first})
}

func (l *layer) hold(bytes int) {
	l.held += bytes
	l.meter.Hold(bytes)
}

func (l *layer) free() { l.meter.Free(l.held) }

func (l *layer) link(e edge) {
	if len(l.edges) == cap(l.edges) { // fresh memory costs more than the edges that reuse it
		more := max(len(l.edges), 16)
		l.meter.Spend(more, dist.LookupCost)
		l.hold(more * edgeBytes)
		l.edges = slices.Grow(l.edges, more)
	}
	l.edges = append(l.edges, e)
}

// follow turns l into the next layer, which has so many states. The dense value becomes the larger
// of itself and the edge's if takesMax is set, and otherwise their sum. Values from limit up are left out.
func (l *layer) follow(states int, takesMax bool, limit int64) {
	rows := l.rows
	l.layOut(states, takesMax, limit)
	if takesMax {
		l.takeMaxima(rows)
	} else {
		l.takeSums(rows)
	}
	l.edges = l.edges[:0]
}

func (l *layer) takeSums(rows []row) {
	const stepsPerPayment = 1 << 16
	owed := 0
	for i := range l.edges {
		e := &l.edges[i]
		from, to := &rows[e.from], &l.rows[e.to]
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

func (l *layer) takeMaxima(rows []row) {
	m := l.meter
	var sums dist.Series // running sums of the row that the edges now leave
	summed := int32(-1)
	for _, e := range l.edges {
		from, to := &rows[e.from], &l.rows[e.to]
		length := from.weights.Len()
		overtaken := int(min(max(e.dense-from.low, 0), int64(length)))
		if overtaken > 0 {
			if summed != e.from {
				sums, summed = from.weights.RunningSums(m), e.from
			}
			to.weights.AddTimes(m, int(e.dense-to.low), sums.Slice(overtaken-1, overtaken), e.weight)
		}
		if overtaken < length {
			to.weights.AddTimes(m, int(from.low-to.low)+overtaken, from.weights.Slice(overtaken, length), e.weight)
		}
	}
}

// layOut replaces the rows with empty ones that are just long enough for what the edges bring.
func (l *layer) layOut(states int, takesMax bool, limit int64) {
	type extent struct{ low, high int64 }
	l.meter.Reserve(states, 8)
	l.hold(rowBytes * (states - len(l.rows)))
	extents := slices.Repeat([]extent{{math.MaxInt64, math.MinInt64}}, states)
	var from extent
	for i, e := range l.edges {
		if i == 0 || e.from != l.edges[i-1].from {
			r := &l.rows[e.from]
			from = extent{r.low, r.low + int64(r.weights.Len())}
		}
		low, high := from.low+e.dense, from.high+e.dense
		if takesMax {
			low, high = max(from.low, e.dense), max(from.high, e.dense+1)
		}
		to := &extents[e.to]
		to.low, to.high = min(to.low, low), max(to.high, min(high, limit))
	}
	length := 0
	for _, e := range extents {
		length += int(e.high - e.low)
	}
	if length*l.width > len(l.spare) {
		l.hold(-8 * len(l.spare))
		l.spare = dist.NewSeries(l.meter, length+min(2*length, 1<<20/l.width), l.width).Words // room for the layers to grow
		l.hold(8 * len(l.spare))
	} else {
		clear(l.spare[:length*l.width])
	}
	all := dist.Series{Words: l.spare, Width: l.width}
	l.rows, l.memory, l.spare = make([]row, states), l.spare, l.memory
	for i, e := range extents {
		length -= int(e.high - e.low)
		l.rows[i] = row{e.low, all.Slice(length, length+int(e.high-e.low))}
	}
}
