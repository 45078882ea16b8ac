package lab_test

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan/plantest"
)

// These tests write random programs together with their meaning in big.Rat. The meaning shares no code
// with the checker: it is a closure over named rationals, which is run once for each way the dice can fall.

// A world is one run of a program's meaning.
type world struct {
	names  map[string]*big.Rat
	picks  []int // the face that each roll takes in this run
	sizes  []int // how many faces each had
	chance *big.Rat
	fault  bool
}

// roll returns the index of one of the weights.
func (w *world) roll(weights ...*big.Rat) int {
	if w.sizes = append(w.sizes, len(weights)); len(w.picks) < len(w.sizes) {
		w.picks = append(w.picks, 0)
	}
	pick, total := w.picks[len(w.sizes)-1], new(big.Rat)
	for _, weight := range weights {
		total.Add(total, weight)
	}
	w.chance.Mul(w.chance, total.Quo(weights[pick], total))
	return pick
}

func (w *world) d3() *big.Rat { return rat(int64(1 + w.roll(rat(1), rat(1), rat(1)))) }

func (w *world) quo(x, y *big.Rat) *big.Rat {
	if y.Sign() == 0 {
		w.fault = true
		return x
	}
	return new(big.Rat).Quo(x, y)
}

func rat(n int64) *big.Rat       { return big.NewRat(n, 1) }
func add(x, y *big.Rat) *big.Rat { return new(big.Rat).Add(x, y) }
func sub(x, y *big.Rat) *big.Rat { return new(big.Rat).Sub(x, y) }
func mul(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }
func floor(x *big.Rat) *big.Rat  { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }
func ceil(x *big.Rat) *big.Rat   { return sub(rat(0), floor(sub(rat(0), x))) }
func round(x *big.Rat) *big.Rat  { return floor(add(x, big.NewRat(1, 2))) }

func oneIf(yes bool) *big.Rat {
	if yes {
		return rat(1)
	}
	return rat(0)
}

// A phrase is some text and what it means.
type phrase[T any] struct {
	text string
	mean func(*world) T
}

type (
	number = phrase[*big.Rat]
	pool   = phrase[[]*big.Rat]
	action = phrase[struct{}]
)

type author struct {
	*rand.Rand
	rolls int // that may still be written
	names []string
}

func (a *author) afford(rolls int) bool {
	if a.rolls < rolls {
		return false
	}
	a.rolls -= rolls
	return true
}

func (a *author) literal(texts ...string) number {
	if texts == nil {
		texts = []string{"1", "2", "3", "0.5", "1.5", "2.50", "0.2", "25%", "(1/3)", "(-0.75)", "(-2)", "0"}
	}
	text := texts[a.IntN(len(texts))]
	n, _ := new(big.Rat).SetString(strings.Trim(text, "()%"))
	if strings.HasSuffix(text, "%") {
		n.Quo(n, rat(100))
	}
	return number{text, func(*world) *big.Rat { return n }}
}

func (a *author) test(x, y number) number {
	op := a.IntN(6)
	return number{fmt.Sprintf("(%s %s %s)", x.text, signs[op], y.text), func(w *world) *big.Rat { return oneIf(holds(op, x.mean(w), y.mean(w))) }}
}

var signs = [...]string{"==", "!=", "<", "<=", ">", ">="}

func holds(op int, x, y *big.Rat) bool {
	order := x.Cmp(y)
	return [...]bool{order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0}[op]
}

func (a *author) atom() number {
	switch kind := a.IntN(7); {
	case kind < 3 && len(a.names) > 0:
		name := a.names[a.IntN(len(a.names))]
		return number{name, func(w *world) *big.Rat { return w.names[name] }}
	case kind == 3 && a.afford(1):
		return number{"d3", func(w *world) *big.Rat { return w.d3() }}
	case kind == 4 && a.afford(1):
		p := a.literal("30%", "0.5", "(2/3)", "12.5%")
		return number{"chance(" + p.text + ")", func(w *world) *big.Rat { return rat(int64(w.roll(sub(rat(1), p.mean(w)), p.mean(w)))) }}
	}
	return a.literal()
}

func (a *author) number(depth int) number {
	if depth == 0 {
		return a.atom()
	}
	x := a.number(a.IntN(depth))
	with := func(format string, y number, mean func(w *world, x, y *big.Rat) *big.Rat) number {
		return number{fmt.Sprintf(format, x.text, y.text), func(w *world) *big.Rat { return mean(w, x.mean(w), y.mean(w)) }}
	}
	pure := func(format string, mean func(x, y *big.Rat) *big.Rat) number {
		return with(format, a.number(depth-1), func(_ *world, x, y *big.Rat) *big.Rat { return mean(x, y) })
	}
	switch a.IntN(19) {
	case 0, 1:
		return pure("(%s + %s)", add)
	case 2:
		return pure("abs(%s - %s)", func(x, y *big.Rat) *big.Rat { return new(big.Rat).Abs(sub(x, y)) })
	case 3:
		return pure("(%s * %s)", mul)
	case 4, 5:
		return with("(%s / %s)", a.number(depth-1), (*world).quo)
	case 6:
		return with("(%s // %s)", a.number(depth-1), func(w *world, x, y *big.Rat) *big.Rat { return floor(w.quo(x, y)) })
	case 7:
		return with("(%s %% %s)", a.number(depth-1), func(w *world, x, y *big.Rat) *big.Rat { return sub(x, mul(y, floor(w.quo(x, y)))) })
	case 8:
		return pure("max(%s, %s)", func(x, y *big.Rat) *big.Rat { return slices.MaxFunc([]*big.Rat{x, y}, (*big.Rat).Cmp) })
	case 9:
		return pure("(ceil(%s) - round(%s, 1))", func(x, y *big.Rat) *big.Rat { return sub(ceil(x), mul(round(mul(y, rat(10))), big.NewRat(1, 10))) })
	case 10:
		return a.test(x, a.number(depth-1))
	case 11:
		cond, y := a.test(a.atom(), a.atom()), a.number(depth-1)
		return number{fmt.Sprintf("(if %s then %s else %s)", cond.text, x.text, y.text), func(w *world) *big.Rat {
			return [...]number{y, x}[cond.mean(w).Sign()].mean(w)
		}}
	case 12:
		return with("lookup(%s, 0.5..1: %s, 2: 0.1, > 2.25: 7, else: 3)", a.literal(), func(_ *world, x, y *big.Rat) *big.Rat {
			switch {
			case x.Cmp(big.NewRat(1, 2)) >= 0 && x.Cmp(rat(1)) <= 0:
				return y
			case x.Cmp(rat(2)) == 0:
				return big.NewRat(1, 10)
			}
			return add(rat(3), mul(rat(4), oneIf(x.Cmp(big.NewRat(9, 4)) > 0)))
		})
	case 13:
		return with("(%s in {1, 2, %s})", a.literal("0.5", "1.5", "3"), func(_ *world, x, y *big.Rat) *big.Rat {
			return oneIf(x.Cmp(rat(1)) == 0 || x.Cmp(rat(2)) == 0 || x.Cmp(y) == 0)
		})
	case 14:
		if a.afford(1) {
			return with("chance(min(1, abs(round(%s, 1))) * %s)", a.literal("1", "0.5"), func(w *world, x, y *big.Rat) *big.Rat {
				p := mul(slices.MinFunc([]*big.Rat{rat(1), new(big.Rat).Abs(mul(round(mul(x, rat(10))), big.NewRat(1, 10)))}, (*big.Rat).Cmp), y)
				return rat(int64(w.roll(sub(rat(1), p), p)))
			})
		}
	case 15:
		if a.afford(1) {
			return with("d{0.5: abs(round(%s, 1)), 2..3: %s, 7: 0}", a.literal("1", "0.25"), func(w *world, x, y *big.Rat) *big.Rat {
				return []*big.Rat{big.NewRat(1, 2), rat(2), rat(3)}[w.roll(new(big.Rat).Abs(mul(round(mul(x, rat(10))), big.NewRat(1, 10))), y, y)]
			})
		}
	}
	return a.statistic(a.pool(depth-1), x)
}

func (a *author) pool(depth int) pool {
	x := a.number(depth)
	switch kind := a.IntN(4); {
	case kind == 0 && a.afford(2):
		return pool{"[2d3, " + x.text + "]", func(w *world) []*big.Rat { return []*big.Rat{w.d3(), w.d3(), x.mean(w)} }}
	case kind == 1 && a.afford(2):
		face := func(w *world) *big.Rat { return []*big.Rat{big.NewRat(1, 2), rat(2)}[w.roll(rat(1), rat(3))] }
		return pool{"2d{0.5: 25%, 2: 75%}", func(w *world) []*big.Rat { return []*big.Rat{face(w), face(w)} }}
	case kind == 2 && a.afford(2):
		return pool{"[1.25, [n / 2 for n in 2d3 if n > 1]]", func(w *world) []*big.Rat {
			entries := slices.DeleteFunc([]*big.Rat{w.d3(), w.d3()}, func(n *big.Rat) bool { return n.Cmp(rat(1)) == 0 })
			for i, n := range entries {
				entries[i] = mul(n, big.NewRat(1, 2))
			}
			return append(entries, big.NewRat(5, 4))
		}}
	}
	y := a.atom()
	return pool{fmt.Sprintf("[0 + %s, 0 + %s]", x.text, y.text), func(w *world) []*big.Rat { return []*big.Rat{x.mean(w), y.mean(w)} }}
}

func (a *author) statistic(p pool, x number) number {
	total := func(entries []*big.Rat) *big.Rat {
		sum := new(big.Rat)
		for _, entry := range entries {
			sum.Add(sum, entry)
		}
		return sum
	}
	switch op := a.IntN(6); a.IntN(4) {
	case 0:
		return number{"average(" + p.text + ")", func(w *world) *big.Rat { e := p.mean(w); return w.quo(total(e), rat(int64(len(e)))) }}
	case 1:
		return number{"sum(worst(" + p.text + ", 1))", func(w *world) *big.Rat { return slices.MinFunc(p.mean(w), (*big.Rat).Cmp) }}
	case 2:
		return number{fmt.Sprintf("sum(without(%s, 0 + %s))", p.text, x.text), func(w *world) *big.Rat {
			entries, gone := p.mean(w), x.mean(w)
			return sub(total(entries), mul(gone, oneIf(slices.ContainsFunc(entries, func(n *big.Rat) bool { return n.Cmp(gone) == 0 }))))
		}}
	default:
		return number{fmt.Sprintf("count(%s, %s %s)", p.text, signs[op], x.text), func(w *world) *big.Rat {
			entries, bound := p.mean(w), x.mean(w)
			return rat(int64(len(slices.DeleteFunc(entries, func(n *big.Rat) bool { return !holds(op, n, bound) }))))
		}}
	}
}

func do(text string, mean func(*world)) action {
	return action{text, func(w *world) (_ struct{}) { mean(w); return }}
}

// block writes statements that change x, y and the row r.
func (a *author) block(depth, passes int) action {
	first := a.statement(depth, passes)
	if a.IntN(2) == 0 {
		return first
	}
	second := a.statement(depth, passes)
	return do(first.text+"\n"+second.text, func(w *world) { first.mean(w); second.mean(w) })
}

func (a *author) statement(depth, passes int) action {
	// What is rolled in a loop is paid for once for each pass.
	spare := a.rolls - a.rolls/passes
	a.rolls -= spare
	before := a.rolls
	defer func() { a.rolls += spare - (before-a.rolls)*(passes-1) }()

	name := []string{"x", "y"}[a.IntN(2)]
	switch kind := a.IntN(9); {
	case kind == 0 && depth > 0:
		cond, then, otherwise := a.test(a.atom(), a.atom()), a.block(depth-1, 1), a.block(depth-1, 1)
		return do(fmt.Sprintf("if %s {\n%s\n} else {\n%s\n}", cond.text, then.text, otherwise.text), func(w *world) {
			[...]action{otherwise, then}[cond.mean(w).Sign()].mean(w)
		})
	case (kind == 1 || kind == 7) && depth > 0:
		body, limit, stop := a.block(depth-1, 3), a.literal(), ""
		if a.IntN(2) == 0 {
			stop = fmt.Sprintf("if %s == %s { stop }", name, limit.text)
		}
		return do(fmt.Sprintf("repeat 3 {\n%s\n%s\n}", body.text, stop), func(w *world) {
			for range 3 {
				if body.mean(w); stop != "" && w.names[name].Cmp(limit.mean(w)) == 0 {
					break
				}
			}
		})
	case kind == 2 && depth > 0:
		entry, p := fmt.Sprint("e", depth), a.pool(0)
		if a.IntN(2) == 0 {
			p = pool{"1..3", func(*world) []*big.Rat { return []*big.Rat{rat(1), rat(2), rat(3)} }}
		}
		a.names = append(a.names, entry)
		body := a.block(depth-1, 3)
		a.names = a.names[:len(a.names)-1]
		return do(fmt.Sprintf("for %s in %s {\n%s\n}", entry, p.text, body.text), func(w *world) {
			entries := slices.SortedFunc(slices.Values(p.mean(w)), (*big.Rat).Cmp)
			if p.text != "1..3" {
				slices.Reverse(entries)
			}
			for _, w.names[entry] = range entries {
				body.mean(w)
			}
		})
	case kind == 3 && a.afford(1):
		x := a.number(1)
		return do("r[d3] += "+x.text, func(w *world) {
			place := "r[" + w.d3().RatString() + "]"
			w.names[place] = add(w.names[place], x.mean(w))
		})
	case kind == 4:
		return do(fmt.Sprintf("%s += r[1 + floor(y) %% 3]", name), func(w *world) {
			y := floor(w.names["y"])
			w.names[name] = add(w.names[name], w.names["r["+add(rat(1), sub(y, mul(rat(3), floor(mul(y, big.NewRat(1, 3)))))).RatString()+"]"])
		})
	case kind == 6 && depth < 2: // outside a block, the old value would have to be read
		x := a.number(1)
		return do(fmt.Sprintf("%s = round(%s, 1)", name, x.text), func(w *world) {
			w.names[name] = mul(round(mul(x.mean(w), rat(10))), big.NewRat(1, 10))
		})
	case kind == 5:
		rate := a.literal("1.5", "0.2", "(2/3)")
		return do(fmt.Sprintf("%[1]s = %[1]s * %s", name, rate.text), func(w *world) { w.names[name] = mul(w.names[name], rate.mean(w)) })
	}
	x := a.number(1)
	return do(name+" += "+x.text, func(w *world) { w.names[name] = add(w.names[name], x.mean(w)) })
}

// program writes a whole program with one question. Its meaning is nil in a trial that does not count.
func (a *author) program(blocks bool) number {
	start, body := do("", func(*world) {}), do("", func(*world) {})
	if blocks {
		x, y := a.atom(), a.atom()
		a.names = []string{"x", "y", "r[1]", "r[3]"}
		start = do(fmt.Sprintf("x = 0 + %s; y = 0 + %s; r[1..3] = [1, 0.5, 2]\n\"Start\": x + y\n", x.text, y.text), func(w *world) {
			w.names = map[string]*big.Rat{"x": x.mean(w), "y": y.mean(w), "r[1]": rat(1), "r[2]": big.NewRat(1, 2), "r[3]": rat(2)}
		})
		body = a.block(2, 1)
	}
	x, given := a.number(3), number{"", func(*world) *big.Rat { return rat(1) }}
	if blocks {
		x = number{"x + y / 4 + sum(r)", func(w *world) *big.Rat {
			return add(add(w.names["x"], mul(w.names["y"], big.NewRat(1, 4))), add(w.names["r[1]"], add(w.names["r[2]"], w.names["r[3]"])))
		}}
	}
	if a.IntN(4) == 0 {
		given = a.test(a.atom(), a.atom())
		given.text = " given " + given.text
	}
	return number{start.text + body.text + "\n0 + " + x.text + given.text, func(w *world) *big.Rat {
		start.mean(w)
		if body.mean(w); given.mean(w).Sign() == 0 {
			return nil
		}
		return x.mean(w)
	}}
}

// outcomes returns the chance of each value of a program, or nil if a trial can fail or none counts.
func outcomes(program number) map[string]*big.Rat {
	chances, total := map[string]*big.Rat{}, new(big.Rat)
	for picks := []int{}; ; picks[len(picks)-1]++ {
		w := &world{picks: picks, chance: rat(1)}
		if value := program.mean(w); w.fault && w.chance.Sign() > 0 {
			return nil
		} else if value != nil && w.chance.Sign() > 0 {
			if total.Add(total, w.chance); chances[value.String()] == nil {
				chances[value.String()] = new(big.Rat)
			}
			chances[value.String()].Add(chances[value.String()], w.chance)
		}
		for picks = w.picks; len(picks) > 0 && picks[len(picks)-1] == w.sizes[len(picks)-1]-1; {
			picks = picks[:len(picks)-1]
		}
		if len(picks) == 0 {
			break
		}
	}
	if total.Sign() == 0 {
		return nil
	}
	for _, chance := range chances {
		chance.Quo(chance, total)
	}
	return chances
}

func TestNumbersAgreeWithRationals(t *testing.T) {
	const programs = 600
	answered := 0
	for seed := range uint64(programs) {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 21)), rolls: 6}
		written := a.program(seed%2 == 0)
		want := outcomes(written)
		checked, err := plantest.Check(written.text)
		program := lab.Checked(checked)
		var exact *answer.Answers
		if err == nil {
			exact, err = program.Odds(context.Background(), lab.Options{Exact: true})
		}
		switch {
		case err == nil && want == nil:
			t.Errorf("%s\nis answered, but it can fail", written.text)
		case err == nil:
			answered++
			agree(t, written.text, program, exact.Results[len(exact.Results)-1], want)
		case want != nil && !mayRefuse(err):
			t.Errorf("%s\n%v", written.text, err)
		}
	}
	if answered < programs*2/3 {
		t.Errorf("only %d of %d programs were answered", answered, programs)
	}
}

// mayRefuse reports whether err is one of the limits on fractions.
func mayRefuse(err error) bool {
	return slices.ContainsFunc([]string{"divisor can take too many", "overflow", "1,000,000"}, func(limit string) bool {
		return strings.Contains(err.Error(), limit)
	})
}

// agree holds an exact result, a simulation and some single rolls against the chances wanted.
func agree(t *testing.T, text string, program *lab.Program, exact *answer.Result, want map[string]*big.Rat) {
	t.Helper()
	got, mean, square := map[string]*big.Rat{}, new(big.Rat), new(big.Rat)
	for i, v := range exact.Values {
		got[exact.Number(v).Rat().String()] = exact.Chance(i).Rat()
	}
	for text, chance := range want {
		value, _ := new(big.Rat).SetString(text)
		mean, square = add(mean, mul(value, chance)), add(square, mul(mul(value, value), chance))
	}
	variance, _ := exact.Variance()
	if !maps.EqualFunc(got, want, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 }) ||
		exact.Mean.Rat().Cmp(mean) != 0 || variance.Rat().Cmp(sub(square, mul(mean, mean))) != 0 {
		t.Errorf("%s\ngives %v with the mean %v, want %v with %v", text, got, exact.Mean.Rat(), want, mean)
		return
	}
	simulated, err := program.Simulate(context.Background(), lab.Options{Trials: 2000, Threads: 1})
	if err != nil {
		t.Errorf("%s\nsim: %v", text, err)
		return
	}
	if luck := answer.Compare(simulated.Results[len(simulated.Results)-1], exact, 1).Luck; luck < 1e-7 {
		t.Errorf("%s\nsim differs from odds, with a p-value of %v", text, luck)
	}
	for record, err := range program.Records(context.Background(), lab.Options{Trials: 10}) {
		if err != nil {
			t.Fatalf("%s\nroll: %v", text, err)
		}
		for _, item := range record.Answers[len(record.Answers)-1] {
			if want[item.Kind.Fraction(item.N).Rat().String()] == nil {
				t.Errorf("%s\nroll gives %s, which is impossible", text, item.Text)
			}
		}
	}
}
