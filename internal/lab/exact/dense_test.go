package exact

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

// A cyclicGame is a loop over x and y, which stay from 0 to 3, with a counter n that never falls.
type cyclicGame struct{ until, body string }

func drawCyclicGame(t *rapid.T) cyclicGame {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "") }
	name := func() string { return pick("x", "y") }
	number := func() string {
		return pick(name(), "1", "2", "d2", "d3", "d{0, 1: 3}", "highest(2d2)", "d("+name()+" + 1)", "count(2d2, > "+name()+")")
	}
	test := func() string { return name() + pick(" == ", " >= ", " < ", " != ") + number() }
	var statement func(depth int) string
	statement = func(depth int) string {
		v := name()
		switch kind := rapid.IntRange(0, 4+depth).Draw(t, "kind"); kind {
		case 0:
			return fmt.Sprintf("%s = (%s + %s) %% 4", v, name(), number())
		case 1:
			return fmt.Sprintf("%s += %s; %[1]s = min(%[1]s, 3)", v, number())
		case 2:
			return fmt.Sprintf("%s = max(%[1]s - %s, 0)", v, number())
		case 3, 4:
			return "n += " + number()
		default:
			return fmt.Sprintf("if %s { %s } else { %s }", test(), statement(0), statement(0))
		}
	}
	var body []string
	for range rapid.IntRange(1, 3).Draw(t, "statements") {
		body = append(body, statement(2))
	}
	return cyclicGame{pick(test(), test()+" and "+test(), "x + y >= 4 or d4 == 1"), strings.Join(body, "; ")}
}

const denseSituations = 16 // situation 4x + y; that number more is the same after the loop

type denseMove struct {
	from, to int
	gain     int64
	chance   *big.Rat
}

// moves has the plain evaluator go through every way of making one pass, from each situation that can be reached.
func (g cyclicGame) moves(t *rapid.T) (moves []denseMove) {
	seen := map[int]bool{0: true}
	for pending := []int{0}; len(pending) > 0; pending = pending[1:] {
		from := pending[0]
		src := fmt.Sprintf("x = d1 - 1 + %d; y = d1 - 1 + %d; n = d1 - 1; over = %s; if not over { %s }; 16 * over + 4 * x + y; n", from/4, from%4, g.until, g.body)
		roller, source, values := roll.New(plantest.Plan(t, src)), &plantest.Odometer{}, make([]int64, 2)
		for more := true; more; more = source.Next() {
			if _, err := roller.Trial(source, values); err != nil {
				t.Fatal(src, err)
			}
			to := int(values[0])
			if moves = append(moves, denseMove{from, to, values[1], source.Chance()}); to < denseSituations && !seen[to] {
				seen[to], pending = true, append(pending, to)
			}
		}
	}
	return moves
}

// denseValues solves value = worth + the mean value after those moves that go on, by Gauss-Jordan
// elimination over the rationals. It returns nil if there is no single solution.
func denseValues(moves []denseMove, worth func(denseMove) (now *big.Rat, goesOn bool)) []*big.Rat {
	const n = denseSituations
	var a [n][n + 1]big.Rat
	for i := range n {
		a[i][i].SetInt64(1)
	}
	for _, m := range moves {
		now, goesOn := worth(m)
		a[m.from][n].Add(&a[m.from][n], new(big.Rat).Mul(now, m.chance))
		if goesOn && m.to < n {
			a[m.from][m.to].Sub(&a[m.from][m.to], m.chance)
		}
	}
	for k := range n {
		if a[k][k].Sign() == 0 {
			return nil
		}
		for i := range n {
			if i != k && a[i][k].Sign() != 0 {
				factor := new(big.Rat).Quo(&a[i][k], &a[k][k])
				for j := range n + 1 {
					a[i][j].Sub(&a[i][j], new(big.Rat).Mul(factor, &a[k][j]))
				}
			}
		}
	}
	values := make([]*big.Rat, n)
	for i := range values {
		values[i] = new(big.Rat).Quo(&a[i][n], &a[i][i])
	}
	return values
}

// denseAtMost returns the chance that the counter ends at each limit or below, from 0 to most.
func denseAtMost(moves []denseMove, most int64) (chances []*big.Rat) {
	var within [][]*big.Rat // by limit, and then situation
	for limit := range most + 1 {
		within = append(within, denseValues(moves, func(m denseMove) (*big.Rat, bool) {
			switch {
			case m.to >= denseSituations:
				return big.NewRat(1, 1), false
			case 0 < m.gain && m.gain <= limit:
				return within[limit-m.gain][m.to], false
			}
			return new(big.Rat), m.gain == 0
		}))
		chances = append(chances, within[limit][0])
	}
	return chances
}

func TestCyclicGamesMatchDenseSolver(t *testing.T) {
	solved, bounded, trapped := 0, 0, 0
	rapid.Check(t, func(t *rapid.T) {
		g := drawCyclicGame(t)
		src := fmt.Sprintf("x = 0; y = 0; n = 0; repeat until %s { %s }; x == y; n + 2 * x; n <= 3; n < 3 or n < 2; n", g.until, g.body)
		moves := g.moves(t)
		valueOf := func(worth func(m denseMove, over bool) int64) []*big.Rat {
			return denseValues(moves, func(m denseMove) (*big.Rat, bool) { return big.NewRat(worth(m, m.to >= denseSituations), 1), true })
		}
		level := valueOf(func(m denseMove, over bool) int64 { return plan.OneIf(over && m.from/4 == m.from%4) })
		var answers []*Answer
		program, err := plantest.Check(src) // it sees the plainest traps itself
		if err == nil {
			answers, err = solveWithin(program.Row(0), budget.DefaultSteps, true)
		}
		if level == nil {
			if trapped++; !isFault(err) || !strings.Contains(err.Error(), "can never end") {
				t.Fatalf("%s: got %v, but there is a trap", src, err)
			}
			return
		}
		if err != nil {
			t.Fatalf("%s: %v", src, err)
		}
		total := valueOf(func(m denseMove, over bool) int64 { return m.gain + plan.OneIf(over)*int64(2*(m.from/4)) })
		atMost := denseAtMost(moves, 5)
		for i, want := range []*big.Rat{level[0], total[0], atMost[3], atMost[2]} {
			got := answers[i].Mean
			if answers[i].Bound == 0 {
				got = mean(answers[i])
			}
			if got == nil || got.Cmp(want) != 0 {
				t.Fatalf("%s\nquestion %d: got %v, want %v", src, i+1, got, want)
			}
		}
		counter := answers[4]
		for limit, want := range atMost {
			sum := new(big.Int)
			for i, value := range counter.Values {
				if value <= int64(limit) {
					sum.Add(sum, counter.Weights[i])
				}
			}
			miss := new(big.Rat).SetFrac(sum, counter.Total)
			if miss.Abs(miss.Sub(miss, want)).Cmp(new(big.Rat).SetFloat64(counter.Bound)) > 0 || counter.Bound > 1e-9 {
				t.Fatalf("%s: the chance of at most %d is off by %s, with the bound %g", src, limit, miss.FloatString(20), counter.Bound)
			}
		}
		if solved++; counter.Bound > 0 {
			bounded++
		}
	})
	if solved < 30 || bounded < 10 || trapped < 5 {
		t.Errorf("only %d games were solved, %d bounded and %d trapped", solved, bounded, trapped)
	}
}
