package pool

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/lower"
	"example.com/fluke/internal/lab/plan"
)

// shortcut returns what the walk would, if the dice and the traits of the
// statistics allow a quicker method. Otherwise it returns nil.
func shortcut(f *Fold, dice Spec) *dist.Dist {
	if len(dice.groups) == 0 || slices.ContainsFunc(dice.groups, func(g diceGroup) bool { return g.bag != nil || g.faces.Len() == 0 }) {
		return nil
	}
	m, r := f.env.Meter, f.readers[0]
	switch {
	case len(f.outputs) == 1 && f.every(func(r *reader) bool { return r.is(plan.Additive) && len(r.input.stages) == 0 }):
		return additive(m, f.readers, dice)
	case !dice.counts.IsCertain():
		return nil
	case readsPresence(f):
		stats := make([]*lower.Stat, len(f.readers))
		for i, r := range f.readers {
			stats[i] = r.stat
		}
		return byPresence(m, stats, dice)
	case len(f.readers) > 1:
		return nil
	case r.is(plan.LargestSet) && r.input.isBare() && len(dice.groups) == 1:
		return largestSet(m, dice.groups[0].faces, dice.size(), r.stat.Cap)
	case r.is(plan.LargestSet) && r.input.isBare():
		return largestSetByClass(m, dice, r.stat.Cap)
	case r.sumsFaces():
		return sumOfRun(m, r, dice)
	default:
		return nil
	}
}

// readsPresence reports whether byPresence suits the fold. A ranked reader multiplies
// its states by the number of faces, and the walk is the quicker for two of those, or for one alone.
func readsPresence(f *Fold) bool {
	var ranked int64
	for _, r := range f.readers {
		ranked += plan.OneIf(r.ranked)
	}
	return ranked < min(2, int64(len(f.readers))) && len(f.outputs) == len(f.readers) &&
		f.every(func(r *reader) bool { return r.is(plan.PresenceOnly) && r.view.isBare() })
}

// sumOfRun answers the total of a run of the sorted dice, or returns nil.
func sumOfRun(m *budget.Meter, r *reader, dice Spec) *dist.Dist {
	const few = 12 // of unlike dice, for which the walk is the quicker though it is quadratic in the dice kept
	n, die, alike := dice.size(), dice.groups[0].faces, len(dice.groups) == 1
	skip, take, isRun := r.input.slice(n)
	switch {
	case !isRun || take == 0 || !dist.IsDense(dice.allFaces()) || !alike && take < few:
		return nil
	case take == n && !r.ranked:
		return additive(m, []*reader{r}, dice)
	case take == 1 && skip < n/2:
		return ranked(m, die, n, skip)
	case take == 1:
		return ranked(m, die.Negated(m), n, n-1-skip).Negated(m)
	case skip > 0 && skip+take < n:
		return nil
	}
	terms := make([]dist.Term, len(dice.groups))
	for i, g := range dice.groups {
		if terms[i] = (dist.Term{Die: g.faces, N: dice.counts.Values[i]}); skip > 0 {
			terms[i].Die = g.faces.Negated(m)
		}
	}
	var sum *dist.Dist
	if alike {
		sum = keptSum(m, terms[0].Die, n, take)
	} else {
		sum = mixedKeptSum(m, terms, take)
	}
	if skip > 0 {
		return sum.Negated(m)
	}
	return sum
}

// additive sums what each die is worth to the readers of one output.
func additive(m *budget.Meter, readers []*reader, dice Spec) *dist.Dist {
	first := readers[0]
	terms := make([]dist.Term, len(dice.groups))
	for i, g := range dice.groups {
		if len(readers) == 1 && first.sumsFaces() && len(first.input.lanes) <= 1 {
			terms[i].Die = g.faces
			continue
		}
		terms[i].Die = g.faces.Relabel(m, func(face int64) (worth int64) {
			for _, r := range readers {
				for _, lane := range r.input.lanes {
					var fits bool
					if worth, fits = plan.Add.Apply(worth, r.scale*r.stat.Worth(face)*plan.OneIf(lane == g.lane)); !fits {
						budget.Must(plan.Overflow(r.stat.Node.Span))
					}
				}
			}
			return worth
		}).Reduced(m)
	}
	return dice.counts.Then(m, 1, func(counts []int64) *dist.Dist {
		for i, n := range counts {
			terms[i].N = n
		}
		return dist.SumWithin(m, first.stat.Node.Span, terms, first.stat.Window)
	})
}

// lumped merges like faces where the statistics only test them.
func lumped(f *Fold, dice Spec) Spec {
	if !f.every(func(r *reader) bool { return len(r.input.stages) == 0 && r.is(plan.TestOnly) }) {
		return dice
	}
	var stats []*lower.Stat
	for _, r := range f.readers {
		stats = append(stats, r.stat)
	}
	m := f.env.Meter
	example := ExampleOfEachKind(m, stats)
	dice.groups = slices.Clone(dice.groups)
	for i, g := range dice.groups {
		dice.groups[i].faces = g.faces.Relabel(m, example)
	}
	return dice.tidied(m)
}

// ExampleOfEachKind returns a function that gives one face for all that are worth the same to each statistic.
func ExampleOfEachKind(m *budget.Meter, stats []*lower.Stat) func(face int64) int64 {
	kinds, worths := dist.NewTupleIndex(m, len(stats)), make([]int64, len(stats))
	var examples []int64
	return func(face int64) int64 {
		for i, stat := range stats {
			worths[i] = stat.Worth(face)
		}
		kind, added := kinds.Put(worths)
		if added {
			kinds.Free() // there are only a few, and nothing says when the last has come
			examples = append(examples, face)
		}
		return examples[kind]
	}
}

// ranked returns the distribution of the highest of n dice after passing over skip.
// That is at most a face when no more than skip dice are above it.
func ranked(m *budget.Meter, die *dist.Dist, n, skip int64) *dist.Dist {
	d := &dist.Dist{Width: 1, Total: m.Power(die.Total, n), Truncated: die.Truncated}
	faces, before := dist.NewSweep(m, die), new(big.Int)
	for _, face := range die.Values {
		faces.MoveTo(face)
		rest := new(big.Int).Add(&faces.Below, &faces.At)
		atMost, above := new(big.Int), dist.One
		for k := range skip + 1 {
			atMost = new(big.Int).Add(m.Times(atMost, rest), m.Times(m.Binomial(n, k), above))
			above = m.Times(above, &faces.Above)
		}
		atMost = m.Times(atMost, m.Power(rest, n-skip))
		d.Push(face, new(big.Int).Sub(atMost, before))
		before = atMost
	}
	return d.Rounded(m)
}
