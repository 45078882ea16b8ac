package best

import (
	"errors"
	"slices"

	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model/run"
)

// mostOptions is as many as fit in memory, each being a pool.
const mostOptions = 5_000_000

var errManyOptions = errors.New("a choice has too many options")

// An offer is what a choice is made from.
type offer struct {
	pool  int64
	count int64 // of entries to take, or -1 for any number
	parts bool  // the options are pools, not single entries
}

// options lists the different things that can be taken, in the order in which ties are broken.
func (w *walker) options(o offer) *moves {
	if o != w.lastOffer || w.lastOptions == nil {
		w.lastOffer, w.lastOptions = o, w.offers[o]
	}
	if w.lastOptions != nil {
		return w.lastOptions
	}
	entries := slices.Clone(w.game.pools.Entries(o.pool))
	slices.Sort(entries)
	w.meter.Spend(len(entries), 20)
	if o.parts && countParts(entries, o.count) > mostOptions {
		dist.Must(errManyOptions)
	}
	var values []int64
	switch {
	case !o.parts:
		values = slices.Compact(entries)
	case o.count >= 0:
		values = w.parts(values, entries, nil, int(o.count))
	default:
		for count := range len(entries) + 1 {
			values = w.parts(values, entries, nil, count)
		}
	}
	w.meter.Hold(150 + 8*cap(values))
	w.offers[o] = &moves{count: len(values), width: 1, values: values}
	return w.offers[o]
}

// countParts returns about how many different parts of sorted entries have count of them, or any number for -1.
// It stops soon after passing mostOptions.
func countParts(entries []int64, count int64) float64 {
	all, ways := 1.0, []float64{1} // by the number of entries taken
	count = min(count, int64(len(entries))-count)
	for len(entries) > 0 {
		copies := run.LeadingSet(entries)
		all, entries = all*float64(copies+1), entries[copies:]
		if count < 0 {
			continue
		}
		more, window := make([]float64, min(int(count)+1, len(ways)+copies)), 0.0
		for n := range more {
			if n < len(ways) {
				window += ways[n]
			}
			if n > copies {
				window -= ways[n-copies-1]
			}
			// Up to half of the entries, more to take means more ways.
			if more[n] = window; window > mostOptions {
				return window
			}
		}
		ways = more
	}
	if count < 0 {
		return all
	}
	return ways[count]
}

// parts appends the ID of each different way to add count of the ascending entries to those taken, the lowest first.
func (w *walker) parts(ids, entries, taken []int64, count int) []int64 {
	if count == 0 {
		w.meter.Spend(400 + 20*len(taken))
		w.game.holdPools(w.meter)
		return append(ids, w.game.pools.Intern(slices.Clone(taken)))
	}
	for len(entries) >= count {
		ids = w.parts(ids, entries[1:], append(taken, entries[0]), count-1)
		entries = entries[run.LeadingSet(entries):]
	}
	return ids
}
