package markov

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/solve/linear"
)

// A Move leads to a state and earns a reward.
type Move struct {
	To     int
	Reward int64
	Weight *big.Int
}

// explored returns the chain that has the given moves from each state.
func explored(t *testing.T, moves [][]Move) *Chain {
	t.Helper()
	m := budget.NewMeter(t.Context(), budget.New(budget.Limits{}))
	g := model.NewGraph(m)
	g.Grow(int32(len(moves)))
	for state, row := range moves {
		var to []int32
		var rewards []int64
		var weights []*big.Int
		for _, move := range row {
			to, rewards, weights = append(to, int32(move.To)), append(rewards, move.Reward), append(weights, move.Weight)
		}
		g.SetRow(int32(state), model.NewOdds(weights, dist.SumOf(weights)), to, rewards)
	}
	return New(m, g)
}

// oneEnd is explored with a move from each absorbing state to one more.
func oneEnd(t *testing.T, moves [][]Move) (_ *Chain, end int32) {
	t.Helper()
	ended := make([][]Move, len(moves)+1)
	for state, row := range moves {
		if ended[state] = row; row == nil {
			ended[state] = []Move{{To: len(moves), Weight: dist.One}}
		}
	}
	return explored(t, ended), int32(len(moves))
}

// randomMoves has three absorbing states at the end, and a move forward from every other.
func randomMoves(r *rand.Rand, back float64, rewards []int64) [][]Move {
	n := 1 + r.IntN(22)
	moves := make([][]Move, n+3)
	for from := range n {
		for i := range 1 + r.IntN(4) {
			move := Move{To: min(from+1+r.IntN(4), n+2), Reward: rewards[r.IntN(len(rewards))], Weight: big.NewInt(1 + r.Int64N(9))}
			if i > 0 && r.Float64() < back {
				move.To = max(0, from-r.IntN(6))
			}
			if from%7 == 3 {
				move.Weight.Lsh(move.Weight, 60).Add(move.Weight, dist.One)
			}
			moves[from] = append(moves[from], move)
		}
	}
	return moves
}

// dense solves a table by Gauss-Jordan elimination over the rationals. It returns
// the chance of ending in each state from the start, and then the mean reward.
func dense(moves [][]Move) []*big.Rat {
	n := len(moves)
	a := make([][]*big.Rat, n)
	for i := range a {
		for range 2*n + 1 {
			a[i] = append(a[i], new(big.Rat))
		}
		if len(moves[i]) == 0 {
			a[i][i].SetInt64(1)
			a[i][n+i].SetInt64(1)
		}
		for _, move := range moves[i] {
			weight := new(big.Rat).SetInt(move.Weight)
			a[i][i].Add(a[i][i], weight)
			a[i][move.To].Sub(a[i][move.To], weight)
			a[i][2*n].Add(a[i][2*n], weight.Mul(weight, big.NewRat(move.Reward, 1)))
		}
	}
	for k := n - 1; k >= 0; k-- {
		for i := range n {
			if i != k && a[i][k].Sign() != 0 {
				factor := new(big.Rat).Quo(a[i][k], a[k][k])
				for j, entry := range a[k] {
					if entry.Sign() != 0 {
						a[i][j].Sub(a[i][j], new(big.Rat).Mul(factor, entry))
					}
				}
			}
		}
	}
	for _, entry := range a[0][n:] {
		entry.Quo(entry, a[0][0])
	}
	return a[0][n:]
}

func checkBound(t *testing.T, got Float, want *big.Rat) {
	t.Helper()
	miss := new(big.Rat).SetFloat64(got.Value)
	if miss.Abs(miss.Sub(miss, want)).Cmp(new(big.Rat).SetFloat64(got.Error)) > 0 || got.Error > 1e-10*max(1, math.Abs(got.Value)) {
		t.Errorf("got %g within %g, want %s", got.Value, got.Error, want.FloatString(20))
	}
}

func TestSolversMatchDenseElimination(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		moves := randomMoves(r, r.Float64(), []int64{0, 0, 1, 3, -2})
		g, want := explored(t, moves), dense(moves)
		if state, found := g.Trap(); found {
			t.Fatalf("state %d is called a trap", state)
		}
		solution, estimate := g.Solve(math.MaxInt64), g.Approximate()
		if dist.SumOf(solution.Weights).Cmp(solution.Total) != 0 {
			t.Fatal("the weights do not add up")
		}
		for i, end := range solution.Ends {
			chance := want[end]
			if got := new(big.Rat).SetFrac(solution.Weights[i], solution.Total); got.Cmp(chance) != 0 {
				t.Fatalf("got the chance %v, want %v", got, chance)
			}
			checkBound(t, estimate.Visits[end], chance)
		}
		mean := want[len(moves)]
		if solution.Mean.Cmp(mean) != 0 {
			t.Fatalf("got the mean %v, want %v", solution.Mean, mean)
		}
		ended, end := oneEnd(t, moves)
		earnings := ended.Earnings(ended.Approximate(), end)
		checkBound(t, earnings.Mean, new(big.Rat).Sub(mean, big.NewRat(earnings.Origin, 1)))
		checkBound(t, earnings.Ended, new(big.Rat).Sub(mean, big.NewRat(earnings.Origin, 1)))
	}
}

func TestIterationKeepsItsBound(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		g := explored(t, randomMoves(r, 0.6, []int64{0}))
		for c := range g.components() {
			if c.size() == 1 {
				continue
			}
			var rows []linear.FloatRow
			var b []*big.Int
			var all []int32
			for i, state := range g.states(c) {
				rows, b, all = append(rows, g.floatRow(c, state)), append(b, new(big.Int)), append(all, int32(i))
			}
			visits := make([]Float, len(rows))
			b[0], visits[0].Value = dist.One, 1
			g.visitsByIteration(rows, visits)
			system := g.system(c)
			nums, det := system.Visits(b, all)
			for i, num := range nums {
				checkBound(t, visits[i], new(big.Rat).SetFrac(num.Mul(num, g.Row(g.states(c)[i]).Total), det))
			}
		}
	}
}

func TestTallyMatchesExactEndings(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for round := range 120 {
		rewards := [][]int64{{0, 1, 2}, {0, -1, -5}, {0, 1, -1}}[round%3]
		moves := randomMoves(r, float64(round%2)*0.3, rewards)
		g := explored(t, moves)
		endings := map[Ending]Float{}
		letGo, rounding := g.Tally(1e-20, nil, func(ending Ending, chance Float) {
			sum := endings[ending]
			sum.Add(chance)
			endings[ending] = sum
		})
		unresolved := letGo + rounding
		ended, end := oneEnd(t, moves)
		earnings, least := ended.Earnings(ended.Approximate(), end), g.LeastTotals(1)
		var mass, mean, square float64
		for ending, chance := range endings {
			mass, mean = mass+chance.Value, mean+chance.Value*float64(ending.Reward)
			square += chance.Value * math.Pow(float64(ending.Reward-earnings.Origin), 2)
			if least != nil && ending.Reward < least[ending.State] {
				t.Fatalf("%v is below the least total, %d", ending, least[ending.State])
			}
		}
		if math.Abs(square-earnings.Square.Value) > 1e-9*max(1, square) {
			t.Fatalf("got the mean square %g, but the tally gives %g", earnings.Square.Value, square)
		}
		if want, _ := dense(moves)[len(moves)].Float64(); math.Abs(mass-1) > 1e-12 || math.Abs(mean-want) > 1e-9 || unresolved > 1e-13 {
			t.Fatalf("got the mass %g and the mean %g with %g unresolved, want the mean %g", mass, mean, unresolved, want)
		}
		if gains, losses := g.earnedWithin(g.cycles...); !gains && !losses {
			weights := map[Ending]*big.Int{}
			total := g.SolveEndings(math.MaxInt64, nil, func(ending Ending, weight *big.Int) { weights[ending] = weight })
			for ending, weight := range weights {
				got := endings[ending]
				checkBound(t, Float{got.Value, got.Error + unresolved}, new(big.Rat).SetFrac(weight, total))
			}
		}
	}
}

func TestTrap(t *testing.T) {
	to := func(states ...int) (moves []Move) {
		for _, state := range states {
			moves = append(moves, Move{To: state, Weight: dist.One})
		}
		return moves
	}
	for want, moves := range map[int32][][]Move{
		0: {to(0, 0)},
		2: {to(0, 1, 2), nil, to(2)},
		3: {to(1, 2), nil, to(0, 3), to(4), to(3, 4)},
	} {
		if state, found := explored(t, moves).Trap(); !found || state != want {
			t.Errorf("got the trap %d, %v, want %d", state, found, want)
		}
	}
}

func TestSolveGivesUpOnLongFractions(t *testing.T) {
	moves := make([][]Move, 3001)
	for from := 1; from < 3000; from++ {
		moves[from] = []Move{{To: from + 1, Weight: big.NewInt(1000)}, {To: from - 1, Weight: big.NewInt(1001)}}
	}
	moves[0], moves[1] = []Move{{To: 1500, Weight: dist.One}}, nil
	g := explored(t, moves)
	if g.Solve(10_000_000) != nil {
		t.Error("it was solved within too few steps")
	}
	solution, estimate := g.Solve(math.MaxInt64), g.Approximate()
	for i, end := range solution.Ends {
		checkBound(t, estimate.Visits[end], new(big.Rat).SetFrac(solution.Weights[i], solution.Total))
	}
}
