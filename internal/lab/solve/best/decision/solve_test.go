package decision

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/fluke/internal/lab/exact/dist"
)

func newMeter(t *testing.T) *dist.Meter {
	return dist.NewMeter(t.Context(), dist.NewBudget(dist.Limits{Steps: dist.DefaultSteps}))
}

func oddsOf(weights ...int64) *Odds {
	odds := &Odds{Total: new(big.Int)}
	for _, weight := range weights {
		odds.Weights = append(odds.Weights, big.NewInt(weight))
		odds.Total.Add(odds.Total, big.NewInt(weight))
	}
	for _, weight := range weights {
		odds.Chances = append(odds.Chances, float64(weight)/float64(odds.Total.Int64()))
	}
	return odds
}

// randomGraph returns a small graph that is rich in cycles and in edges with no reward.
func randomGraph(r *rand.Rand) *Graph {
	size, kinds, rewards := 1+r.Int32N(7), 2+r.IntN(4)/3, [][]int64{{0}, {0, 0, -1}, {0, 0, 0, 1, -1, -2}}[r.IntN(3)]
	g, found := NewGraph(), int32(Start)
	for n := int32(Start); n <= found; n++ {
		kind, weights := Kind(r.IntN(kinds)), []int64{1 + r.Int64N(3), 1 + r.Int64N(3), 1}[:1+r.IntN(3)]
		g.AddNode(kind, oddsOf(weights...))
		for range weights {
			to, reward := r.Int32N(found+1), rewards[r.IntN(len(rewards))]
			if found < size && r.IntN(2) == 0 {
				found++
				to = found
			} else if to == End || r.IntN(4) == 0 {
				to, reward = End, r.Int64N(4)
			}
			g.AddEdge(to, reward)
		}
	}
	return g
}

// policies returns every way to pick edges at the nodes of one kind, with the others as in base.
func policies(g *Graph, kind Kind, base policy) []policy {
	all := []policy{base}
	for _, n := range g.nodesWhere(func(n int32) bool { return g.kinds[n] == kind }) {
		var more []policy
		for _, p := range all {
			for e := g.first[n]; e < g.first[n+1]; e++ {
				more = append(more, slices.Clone(p))
				more[len(more)-1][n] = e
			}
		}
		all = more
	}
	return all
}

// valuesOf solves a policy by dense elimination. A node from which it may not end has no value.
func valuesOf(g *Graph, p policy) []*big.Rat {
	size := int(g.Nodes())
	rows, reaches := make([][]*big.Rat, size), make([][]bool, size)
	for n := range g.Nodes() {
		rows[n], reaches[n] = make([]*big.Rat, size+1), make([]bool, size)
		for i := range rows[n] {
			rows[n][i] = new(big.Rat)
		}
		rows[n][n].SetInt64(1)
		reaches[n][n] = true
		for e := g.first[n]; e < g.first[n+1]; e++ {
			chance := big.NewRat(1, 1)
			if g.kinds[n] == Chance {
				chance.SetFrac(g.odds[n].Weights[e-g.first[n]], g.odds[n].Total)
			} else if p[n] != e {
				continue
			}
			reaches[n][g.to[e]] = true
			rows[n][g.to[e]].Sub(rows[n][g.to[e]], chance)
			rows[n][size].Add(rows[n][size], chance.Mul(chance, big.NewRat(g.rewards[e], 1)))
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
			ends = ends && (!reaches[i][j] || reaches[j][End])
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
func tryEverything(g *Graph) ([]*big.Rat, *CycleError) {
	best := make([]*big.Rat, g.Nodes())
	keep := func(kept, values []*big.Rat, sign int) {
		for n, value := range values {
			if value != nil && (kept[n] == nil || value.Cmp(kept[n]) == sign) {
				kept[n] = value
			}
		}
	}
	for _, mine := range policies(g, Max, make(policy, g.Nodes())) {
		worst := make([]*big.Rat, g.Nodes())
		for _, both := range policies(g, Min, mine) {
			values := valuesOf(g, both)
			if g.hasMin && slices.Contains(values, nil) {
				return nil, &CycleError{Reason: Stalled}
			}
			keep(worst, values, -1)
		}
		keep(best, worst, 1)
	}
	if best[Start] == nil {
		return nil, &CycleError{Reason: Trapped}
	}
	// If one step and then the best beats every fixed policy, then so do two steps, and so on.
	for reached, i := []int32{Start}, 0; i < len(reached); i++ {
		n, mean := reached[i], new(big.Rat)
		to, rewards := g.From(n)
		for k, next := range to {
			if best[next] == nil {
				continue
			}
			worth := new(big.Rat).Add(best[next], big.NewRat(rewards[k], 1))
			if g.kinds[n] == Chance {
				mean.Add(mean, worth.Mul(worth, new(big.Rat).SetFrac(g.odds[n].Weights[k], g.odds[n].Total)))
			}
			if g.kinds[n] == Max && worth.Cmp(best[n]) > 0 || g.kinds[n] == Chance && k == len(to)-1 && mean.Cmp(best[n]) > 0 {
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
		g := randomGraph(rand.New(rand.NewPCG(seed, 0)))
		want, wantErr := tryEverything(g)
		s, err := Solve(newMeter(t), g)
		if err == nil && wantErr == nil {
			checkBounds(t, seed, s, want)
		}
		if err == nil {
			err = s.Refine(newMeter(t), g.nodesWhere(s.Playable))
		}
		if wantErr != nil {
			checkCycle(t, seed, g, err, wantErr.Reason)
			faults[wantErr.Reason]++
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %#v", seed, err)
		}
		earned := valuesOf(g, s.picks)
		for _, n := range g.nodesWhere(s.Playable) {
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
	gains := slices.ContainsFunc(s.graph.nodesWhere(s.Playable), func(n int32) bool {
		to, rewards := s.graph.From(n)
		for i := range to {
			if to[i] != End && rewards[i] > 0 {
				return true
			}
		}
		return false
	})
	for _, n := range s.graph.nodesWhere(s.Playable) {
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

func checkCycle(t *testing.T, seed uint64, g *Graph, err error, want Reason) {
	t.Helper()
	got, ok := errors.AsType[*CycleError](err)
	if !ok || got.Reason != want {
		t.Fatalf("seed %d: got %#v, want reason %d", seed, err, want)
	}
	for i, move := range got.Cycle {
		if to, _ := g.From(move.Node); to[move.Edge] != got.Cycle[(i+1)%len(got.Cycle)].Node {
			t.Fatalf("seed %d: %v is no cycle", seed, got.Cycle)
		}
	}
}

// A fair walk changes very little in a sweep long before it is near its values.
func TestASlowGameIsNotStoppedEarly(t *testing.T) {
	const goal = 600
	g, coin := NewGraph(), oddsOf(1, 1)
	for money := int32(1); money < goal; money++ {
		g.AddNode(Max, nil) // 2*money - 1: wait, or bet
		g.AddEdge(2*money-1, 0)
		g.AddEdge(2*money, 0)
		g.AddNode(Chance, coin)
		g.AddEdge(max(End, 2*money-3), 0)
		if money+1 == goal {
			g.AddEdge(End, 1)
		} else {
			g.AddEdge(2*money+1, 0)
		}
	}
	s, err := Solve(newMeter(t), g)
	if err != nil {
		t.Fatal(err)
	}
	if value, bound := s.Value(Start); math.Abs(value-1.0/goal) > bound || bound > 1e-9*value || s.Pick(Start) != 1 {
		t.Errorf("got %v within %v, by edge %d", value, bound, s.Pick(Start))
	}
}
