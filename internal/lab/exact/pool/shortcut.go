package pool

import (
	"fmt"
	"maps"
	"math/big"
	"math/bits"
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

// byPresence answers statistics that depend only on which faces come up, not how often.
// It returns nil if the faces have too many different weights.
//
// The weight of rolling exactly some set of faces depends only on how many it has
// from each class. So it walks over sets of faces instead of hands, counting the
// sets in each cell of that grid, and weighs the cells at the end.
func byPresence(m *budget.Meter, stats []*lower.Stat, dice Spec) *dist.Dist {
	faces, classOf, classes := classify(m, dice.faces()...)
	// With one class a set has no more faces than there are dice, and the cell is their number.
	most := int(dice.size())
	if len(classes) > 1 {
		most = len(faces)
	}
	steps, cells := strides(classes, most)
	if len(classes) > 1 && cells > mostCells {
		return nil
	}

	starts := []int{0} // of each statistic's state
	for i, stat := range stats {
		starts = append(starts, starts[i]+stat.Node.Slots())
	}
	state := make([]int64, starts[len(stats)])
	sets := newLayer(m, min(len(faces), most*bits.Len(uint(len(faces))))/bits.UintSize+1)
	defer sets.memory.Free()
	sets.limit = int64(cells)
	sets.start(dist.One)
	states, next := dist.NewTupleIndex(m, len(state)), dist.NewTupleIndex(m, len(state))
	defer states.Free()
	defer next.Free()
	states.Put(state)
	for i, face := range faces {
		next.Reset()
		for from, r := range sets.rows {
			for present := range int64(2) {
				shift := present * int64(steps[classOf[i]])
				if r.low+shift >= int64(cells) {
					continue
				}
				m.Spend(2*budget.LookupCost + 8*len(state))
				copy(state, states.At(from))
				set := plan.Set{Face: face, Count: present, Adjacent: i > 0 && faces[i-1]+1 == face}
				for j, stat := range stats {
					own := state[starts[j]:starts[j+1]]
					stat.Kind.Step(stat.Node, stat.ArgValue(), own, set)
					if own[0] >= stat.Cap {
						own[0] = stat.Cap
						clear(own[1:])
					}
				}
				to, _ := next.Put(state)
				sets.link(edge{int32(from), int32(to), shift, dist.One})
			}
		}
		order := make([]int32, next.Len())
		for i := range order {
			order[i] = int32(i)
		}
		sets.follow(order)
		states, next = next, states
	}

	exactly := coverings(m, classes, steps, cells, dice.counts.Values)
	results := dist.NewMixture(m, len(stats))
	outcome := make([]int64, len(stats))
	var count big.Int
	for i, r := range sets.rows {
		for j := range stats {
			outcome[j] = states.At(i)[starts[j]]
		}
		counts := sets.weights(i)
		for j := range counts.Len() {
			if weight := exactly[int(r.low)+j]; weight.Sign() != 0 && counts.View(j, &count).Sign() != 0 {
				results.Add(outcome, weight, &count)
			}
		}
	}
	return results.Finish(dice.ways(m, dice.counts.Values), dice.isTruncated())
}

// coverings returns, for each cell, the weight of the rolls that show every face
// of one such set and no other. Rolls that merely stay within the set are a power,
// and differences along each class take out those that miss a face.
func coverings(m *budget.Meter, classes []class, steps []int, cells int, counts []int64) []*big.Int {
	ends := slices.Concat(steps[1:], []int{cells})
	facesIn := func(cell, class int) int { return cell % ends[class] / steps[class] }
	weights := make([]*big.Int, cells)
	for cell := range weights {
		within := dist.One
		for group, n := range counts {
			allowed := new(big.Int)
			for i, c := range classes {
				allowed.Add(allowed, m.Times(c.weights[group], big.NewInt(int64(facesIn(cell, i)))))
			}
			within = m.Times(within, m.Power(allowed, n))
		}
		weights[cell] = new(big.Int).Set(within)
	}
	for i, step := range steps {
		for order := 1; order < ends[i]/step; order++ {
			m.Spend(cells, budget.LookupCost/2+budget.Words(weights[cells-1]))
			for cell := cells - 1; cell >= order*step; cell-- {
				if facesIn(cell, i) >= order {
					weights[cell].Sub(weights[cell], weights[cell-step])
				}
			}
		}
	}
	return weights
}

// A class is the faces that have the same weight as each other in every group.
// Counting arguments need only know how many faces each class has.
type class struct {
	size    int
	weights []*big.Int // of one face, by group
}

// classify returns the dice's faces, ascending, the class of each, and the classes.
func classify(m *budget.Meter, dice ...*dist.Dist) (faces []int64, classOf []int, classes []class) {
	weights := map[int64][]*big.Int{}
	zero := new(big.Int)
	for i, die := range dice {
		m.Spend(die.Len(), len(dice)+2, budget.OutcomeCost)
		for j, face := range die.Values {
			if weights[face] == nil {
				weights[face] = slices.Repeat([]*big.Int{zero}, len(dice))
			}
			weights[face][i] = die.Weights[j]
		}
	}
	faces = slices.Sorted(maps.Keys(weights))
	numbers := map[string]int{}
	var c int
	for i, face := range faces {
		if i == 0 || !slices.Equal(weights[face], weights[faces[i-1]]) { // a run shares its weight
			key := fmt.Sprintf("%x", weights[face])
			if _, known := numbers[key]; !known {
				numbers[key], classes = len(classes), append(classes, class{weights: weights[face]})
			}
			c = numbers[key]
		}
		classes[c].size++
		classOf = append(classOf, c)
	}
	return faces, classOf, classes
}

// mostCells caps the combinations of class sizes that a shortcut will go through.
const mostCells = 5000

// strides lays out a grid with a cell for each choice of how many faces of each
// class, up to most. It returns the step for each class, and the number of cells.
func strides(classes []class, most int) (steps []int, cells int) {
	cells = 1
	for _, c := range classes {
		steps = append(steps, cells)
		cells = min(cells*(min(c.size, most)+1), 1<<40)
	}
	return steps, cells
}
