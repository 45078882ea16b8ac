package decision

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
)

func newMeter(t *testing.T) *budget.Meter {
	return budget.NewMeter(t.Context(), budget.New(budget.Limits{Steps: budget.DefaultSteps}))
}

// In these graphs the game starts in state 1, and ends in state 0.
const end, start = 0, 1

func fanOf(kind model.Kind, weights ...int64) *model.Fan {
	if kind != model.Chance {
		return &model.Fan{Kind: kind, Count: len(weights)}
	}
	var wholes []*big.Int
	for _, weight := range weights {
		wholes = append(wholes, big.NewInt(weight))
	}
	return model.NewOdds(wholes, dist.SumOf(wholes))
}

// randomGraph returns a small graph that is rich in cycles and in edges with no reward.
func randomGraph(m *budget.Meter, r *rand.Rand) graph {
	size, kinds, rewards := 1+r.Int32N(7), 2+r.IntN(4)/3, [][]int64{{0}, {0, 0, -1}, {0, 0, 0, 1, -1, -2}}[r.IntN(3)]
	g, found := graph{model.NewGraph(m)}, int32(start)
	for n := int32(start); n <= found; n++ {
		kind, weights := model.Kind(r.IntN(kinds)), []int64{1 + r.Int64N(3), 1 + r.Int64N(3), 1}[:1+r.IntN(3)]
		var ends []int32
		var earned []int64
		for range weights {
			to, reward := r.Int32N(found+1), rewards[r.IntN(len(rewards))]
			if found < size && r.IntN(2) == 0 {
				found++
				to = found
			} else if to == end || r.IntN(4) == 0 {
				to, reward = end, r.Int64N(4)
			}
			ends, earned = append(ends, to), append(earned, reward)
		}
		g.Grow(found + 1)
		g.SetRow(n, fanOf(kind, weights...), ends, earned)
	}
	return g
}

// policies returns every way to pick edges at the nodes of one kind, with the others as in base.
func policies(g graph, kind model.Kind, base policy) []policy {
	all := []policy{base}
	for _, n := range g.statesWhere(func(n int32) bool { return g.kind(n) == kind }) {
		var more []policy
		for _, p := range all {
			for e := range int32(len(g.Next(n))) {
				more = append(more, slices.Clone(p))
				more[len(more)-1][n] = e
			}
		}
		all = more
	}
	return all
}

// valuesOf solves a policy by dense elimination. A node from which it may not end has no value.
func valuesOf(g graph, p policy) []*big.Rat {
	size := int(g.Len())
	rows, reaches := make([][]*big.Rat, size), make([][]bool, size)
	for n := range g.Len() {
		rows[n], reaches[n] = make([]*big.Rat, size+1), make([]bool, size)
		for i := range rows[n] {
			rows[n][i] = new(big.Rat)
		}
		rows[n][n].SetInt64(1)
		reaches[n][n] = true
		for e := range int32(len(g.Next(n))) {
			chance := big.NewRat(1, 1)
			if g.kind(n) == model.Chance {
				chance.SetFrac(g.Row(n).Weights[e], g.Row(n).Total)
			} else if p[n] != e {
				continue
			}
			reaches[n][g.Next(n)[e]] = true
			rows[n][g.Next(n)[e]].Sub(rows[n][g.Next(n)[e]], chance)
			rows[n][size].Add(rows[n][size], chance.Mul(chance, big.NewRat(g.reward(Move{n, e}), 1)))
		}
	}
	for k := range size {
		for i := range size {
			for j := range size {
				reaches[i][j] = reaches[i][j] || reaches[i][k] && reaches[k][j]
			}
		}
	}
	var ending []int
	for i := range size {
		ends := true
		for j := range size {
			ends = ends && (!reaches[i][j] || reaches[j][end])
		}
		if ends {
			ending = append(ending, i)
		}
	}
	for _, k := range ending {
		for _, i := range ending {
			if factor := new(big.Rat).Quo(rows[i][k], rows[k][k]); i != k && factor.Sign() != 0 {
				for j := range size + 1 {
					rows[i][j].Sub(rows[i][j], new(big.Rat).Mul(factor, rows[k][j]))
				}
			}
		}
	}
	values := make([]*big.Rat, size)
	for _, i := range ending {
		values[i] = new(big.Rat).Quo(rows[i][size], rows[i][i])
	}
	return values
}

// tryEverything returns the value of each node, or why the game has none.
func tryEverything(g graph) ([]*big.Rat, *CycleError) {
	best := make([]*big.Rat, g.Len())
	keep := func(kept, values []*big.Rat, sign int) {
		for n, value := range values {
			if value != nil && (kept[n] == nil || value.Cmp(kept[n]) == sign) {
				kept[n] = value
			}
		}
	}
	for _, mine := range policies(g, model.Max, make(policy, g.Len())) {
		worst := make([]*big.Rat, g.Len())
		for _, both := range policies(g, model.Min, mine) {
			values := valuesOf(g, both)
			if len(g.statesWhere(func(n int32) bool { return g.kind(n) == model.Min })) > 0 && slices.Contains(values, nil) {
				return nil, &CycleError{Reason: Stalled}
			}
			keep(worst, values, -1)
		}
		keep(best, worst, 1)
	}
	if best[start] == nil {
		return nil, &CycleError{Reason: Trapped}
	}
	// If one step and then the best beats every fixed policy, then so do two steps, and so on.
	for reached, i := []int32{start}, 0; i < len(reached); i++ {
		n, mean := reached[i], new(big.Rat)
		to := g.Next(n)
		for k, next := range to {
			if best[next] == nil {
				continue
			}
			worth := new(big.Rat).Add(best[next], big.NewRat(g.Row(n).Reward(k), 1))
			if g.kind(n) == model.Chance {
				mean.Add(mean, worth.Mul(worth, new(big.Rat).SetFrac(g.Row(n).Weights[k], g.Row(n).Total)))
			}
			if g.kind(n) == model.Max && worth.Cmp(best[n]) > 0 || g.kind(n) == model.Chance && k == len(to)-1 && mean.Cmp(best[n]) > 0 {
				return nil, &CycleError{Reason: Unbounded}
			}
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return best, nil
}

func TestSolveAgreesWithTryingEveryPolicy(t *testing.T) {
	faults, solved := map[Reason]int{}, 0
	for seed := range uint64(4000) {
		g := randomGraph(newMeter(t), rand.New(rand.NewPCG(seed, 0)))
		want, wantErr := tryEverything(g)
		s, err := Solve(newMeter(t), g.Graph, start)
		if err == nil && wantErr == nil {
			checkBounds(t, seed, s, want)
		}
		if err == nil {
			err = s.Refine(newMeter(t), g.statesWhere(s.Playable))
		}
		if wantErr != nil {
			checkCycle(t, seed, g, err, wantErr.Reason)
			faults[wantErr.Reason]++
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %#v", seed, err)
		}
		picks := make(policy, g.Len())
		for n := range picks {
			picks[n] = int32(s.Pick(int32(n)))
		}
		earned := valuesOf(g, picks)
		for _, n := range g.statesWhere(s.Playable) {
			if s.Fraction(n).Cmp(want[n]) != 0 || earned[n] == nil || earned[n].Cmp(want[n]) != 0 {
				t.Fatalf("seed %d: node %d is worth %v and its picks earn %v, want %v", seed, n, s.Fraction(n), earned[n], want[n])
			}
		}
		solved++
	}
	if len(faults) < 3 || solved < 2000 {
		t.Errorf("solved %d, with faults %v", solved, faults)
	}
}

func checkBounds(t *testing.T, seed uint64, s *Solution, want []*big.Rat) {
	t.Helper()
	gains := slices.ContainsFunc(s.graph.statesWhere(s.Playable), func(n int32) bool {
		to := s.graph.Next(n)
		for i := range to {
			if to[i] != end && s.graph.Row(n).Reward(i) > 0 {
				return true
			}
		}
		return false
	})
	for _, n := range s.graph.statesWhere(s.Playable) {
		value, bound := s.Value(n)
		if math.IsInf(bound, 1) && gains {
			continue // Gains and losses may cancel round a cycle, which only fractions can show.
		}
		miss := new(big.Rat).Sub(want[n], new(big.Rat).SetFloat64(value))
		if bound > 1e-9 || miss.Abs(miss).Cmp(new(big.Rat).SetFloat64(bound)) > 0 {
			t.Fatalf("seed %d: node %d is worth %v within %v, want %v", seed, n, value, bound, want[n])
		}
	}
}

func checkCycle(t *testing.T, seed uint64, g graph, err error, want Reason) {
	t.Helper()
	got, ok := errors.AsType[*CycleError](err)
	if !ok || got.Reason != want {
		t.Fatalf("seed %d: got %#v, want reason %d", seed, err, want)
	}
	for i, move := range got.Cycle {
		if g.end(move) != got.Cycle[(i+1)%len(got.Cycle)].State {
			t.Fatalf("seed %d: %v is no cycle", seed, got.Cycle)
		}
	}
}

// A fair walk changes very little in a sweep long before it is near its values.
func TestASlowGameIsNotStoppedEarly(t *testing.T) {
	const goal = 600
	g := graph{model.NewGraph(newMeter(t))}
	g.Grow(2*goal - 1)
	for money := int32(1); money < goal; money++ {
		g.SetRow(2*money-1, fanOf(model.Max, 1, 1), []int32{2*money - 1, 2 * money}, nil) // wait, or bet
		g.SetRow(2*money, fanOf(model.Chance, 1, 1), []int32{max(end, 2*money-3), (2*money + 1) % (2*goal - 1)}, []int64{0, int64(money+1) / goal})
	}
	s, err := Solve(newMeter(t), g.Graph, start)
	if err != nil {
		t.Fatal(err)
	}
	if value, bound := s.Value(start); math.Abs(value-1.0/goal) > bound || bound > 1e-9*value || s.Pick(start) != 1 {
		t.Errorf("got %v within %v, by edge %d", value, bound, s.Pick(start))
	}
}
