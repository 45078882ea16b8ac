package secret

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
	"example.com/fluke/internal/lab/solve/best"
)

// A writer makes a small game whose every name is marked, with secrets in branches, loops, counters, decks and options.
type writer struct {
	*rand.Rand
	text     strings.Builder
	names    []string
	count    int
	opponent bool
	forks    int // how many more rolls and choices there may be
}

func (w *writer) pick(texts ...string) string { return texts[w.IntN(len(texts))] }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *writer) mark() string { return " seen by " + w.pick("nobody", "player", "opponent", "both") }

func (w *writer) name() string { return w.names[w.IntN(len(w.names))] }

func (w *writer) fresh() string {
	w.count++
	return fmt.Sprint("v", w.count)
}

func (w *writer) test() string {
	return w.pick(w.name()+" > "+w.name(), w.name()+" == 1", "("+w.name()+" + "+w.name()+") % 2 == 0", w.name()+" + d2 > 3")
}

func (w *writer) options() string {
	return w.pick("[1..2]", "[1..2]", "[1..3]", "[1, 2, "+w.name()+" % 3 + 1]")
}

func (w *writer) choice(name string) {
	if w.opponent && w.IntN(2) == 0 {
		w.line("%s = opponent chooses one of %s seen by %s", name, w.options(), w.pick("opponent", "both"))
	} else {
		w.line("%s = choose one of %s seen by %s", name, w.options(), w.pick("player", "both"))
	}
}

func (w *writer) block(depth int, inLoop bool) {
	outer := len(w.names)
	for range 1 + w.IntN(3) {
		w.statement(depth, inLoop)
	}
	w.line("score += %s", w.pick(w.name(), "("+w.test()+")", "1"))
	w.names = w.names[:outer]
}

func (w *writer) statement(depth int, inLoop bool) {
	name, kind := w.fresh(), w.IntN(12)
	if kind < 6 {
		if w.forks -= 1 + int(plan.OneIf(inLoop)); w.forks < 0 {
			kind = 6
		}
	}
	switch {
	case kind == 0:
		w.line("%s = %s%s", name, w.pick("d2", "d3", "d{1, 2: 2}", "d2 + "+w.name()), w.mark())
	case kind == 1:
		w.line("%s = deal(1, deck)%s", name, w.mark())
	case kind == 2 && w.opponent:
		w.line("%s = choose one of %s seen by %s", name, w.options(), w.pick("player", "both", "both"))
		second := w.fresh()
		w.line("%s = opponent chooses one of %s at the same time", second, w.options())
		w.names = append(w.names, second)
	case kind < 6:
		w.choice(name)
	case kind == 6:
		w.line("%s = %s%s", name, w.pick(w.name()+" + "+w.name(), "1 + ("+w.name()+" > 1)"), w.mark())
	case kind == 7:
		w.line("%s", w.pick("tally += "+w.name(), "tally += 1", "tally = "+w.name(), "score -= "+w.name()))
		return
	case kind == 8 && inLoop:
		w.line("if %s { stop }", w.test())
		return
	case depth == 0:
		return
	case kind == 9 && !inLoop:
		w.line("repeat %s {", w.pick("2", "2", w.name()+" % 2 + 1"))
		w.block(depth-1, true)
		w.line("}")
		return
	default:
		w.line("if %s {", w.test())
		w.block(depth-1, inLoop)
		if w.IntN(2) == 0 {
			w.line("} else {")
			w.block(depth-1, inLoop)
		}
		w.line("}")
		return
	}
	w.names = append(w.names, name)
}

func writeGame(seed uint64) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 22)), opponent: seed%3 > 0, forks: 4, names: []string{"first"}}
	w.line("deck = {1..3: 2}\nscore = 0%s\ntally = 0%s\nfirst = d%s%s", w.mark(), w.mark(), w.pick("2", "3"), w.mark())
	for range 1 + w.IntN(4) {
		w.statement(2, false)
	}
	w.choice("last")
	w.line("%s score + %d * (last == %s) - (%s + tally) %% 3 * last + %d * ((%s + %s) %% 2)",
		w.pick("maximize", "minimize"), w.IntN(9)-4, w.name(), w.name(), w.IntN(9)-4, w.name(), w.name())
	return w.text.String()
}

// eachGame calls visit for the generated games that the checker takes, and wants most of them to be.
func eachGame(t *testing.T, games uint64, visit func(src string, p *plan.Plan)) {
	taken := uint64(0)
	for seed := range games {
		src := writeGame(seed)
		if program, err := plantest.Check(src); err == nil {
			taken++
			if visit(src, program.Row(0)); t.Failed() {
				t.Fatalf("game %d:\n%s", seed, src)
			}
		}
	}
	if taken < games/2 {
		t.Errorf("the checker took only %d of %d games", taken, games)
	}
}

func solve(t *testing.T, p *plan.Plan) *best.Solution {
	t.Helper()
	solution, err := Solve(t.Context(), p, best.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return solution
}

func TestGeneratedGamesAgreeWithTheLinearProgram(t *testing.T) {
	compared, mixed := 0, 0
	eachGame(t, 400, func(_ string, p *plan.Plan) {
		want := oracleValue(t, p)
		if want == nil {
			return
		}
		got := solve(t, p)
		near, _ := want.Float64()
		if got.Exact != nil && got.Exact.Cmp(want) != 0 || math.Abs(got.Value-near) > got.Bound+1e-12 {
			t.Errorf("the value is %v (%v, within %g), want %v", got.Value, got.Exact, got.Bound, want)
		}
		compared++
		for _, choice := range got.Advice.Choices {
			mixed += int(plan.OneIf(choice.Mixed))
		}
	})
	if compared < 200 || mixed < 30 {
		t.Errorf("only %d games were compared, and %d choices were mixed", compared, mixed)
	}
}

func TestFollowingTheMixGivesTheValue(t *testing.T) {
	const trials = 2000
	eachGame(t, 150, func(_ string, p *plan.Plan) {
		solution := solve(t, p)
		answers, err := exact.Solve(t.Context(), solution.Plan, budget.New(budget.Limits{}))
		if err != nil {
			t.Fatal(err)
		}
		var mean, square float64
		for i, value := range answers[0].Values {
			chance, _ := new(big.Rat).SetFrac(answers[0].Weights[i], answers[0].Total).Float64()
			mean, square = mean+chance*float64(value), square+chance*float64(value*value)
		}
		if math.Abs(mean-solution.Value) > 1e-6 {
			t.Errorf("the outcomes have the mean %v, want %v", mean, solution.Value)
		}
		roller, dice, won, total := roll.New(solution.Plan), rand.New(rand.NewPCG(1, 2)), []int64{0}, 0.0
		for range trials {
			if _, err := roller.Trial(dice, won); err != nil {
				t.Fatal(err)
			}
			total += float64(won[0])
		}
		if math.Abs(total/trials-mean) > 5*math.Sqrt(max(square-mean*mean, 0)/trials)+1e-6 {
			t.Errorf("the trials average %v, want %v", total/trials, mean)
		}
	})
}

var marks = regexp.MustCompile(`seen by \w+`)

func TestSeeingMoreNeverHurts(t *testing.T) {
	shown := map[string]string{"seen by nobody": "seen by player", "seen by opponent": "seen by both"}
	helped := 0
	eachGame(t, 100, func(src string, p *plan.Plan) {
		before := solve(t, p)
		for _, at := range marks.FindAllStringIndex(src, -1) {
			more, err := plantest.Check(src[:at[0]] + shown[src[at[0]:at[1]]] + src[at[1]:])
			if shown[src[at[0]:at[1]]] == "" || err != nil {
				continue
			}
			gain := solve(t, more.Row(0)).Value - before.Value
			if p.Goal().Goal == plan.Minimize {
				gain = -gain
			}
			if helped += int(plan.OneIf(gain > 1e-6)); gain < -1e-6 {
				t.Errorf("showing the player what is marked at byte %d costs %v", at[0], -gain)
			}
		}
	})
	if helped < 8 {
		t.Errorf("seeing more helped only %d times", helped)
	}
}

func TestAllSeenByBothIsAnOpenGame(t *testing.T) {
	eachGame(t, 150, func(src string, _ *plan.Plan) {
		p := plantest.Plan(t, marks.ReplaceAllString(strings.ReplaceAll(src, " at the same time", " seen by both"), "seen by both"))
		want, err := best.Solve(t.Context(), p, best.Limits{})
		if got := solve(t, p); err != nil || p.HasSecrets() || math.Abs(got.Value-want.Value) > 1e-8 {
			t.Errorf("the value is %v, but as an open game it is %v (%v)", got.Value, want, err)
		}
	})
}

// A blunderer takes any option for one side, and adds up what the coach says that this costs.
type blunderer struct {
	*best.Solution
	roller *roll.Roller
	random *rand.Rand
	side   plan.Sides
	sign   float64
	total  float64
}

func (*blunderer) Pass(*plan.Repeat, int64) {}

func (b *blunderer) Did(step *roll.Step) error {
	if _, ok := step.Step.(*plan.Ask); ok {
		b.total += float64(step.Value)
	}
	return nil
}

func (b *blunderer) Choose(choice *plan.Choose, _ []int64) ([]int64, error) {
	var values [][]int64
	for _, v := range b.Reads(choice) {
		values = append(values, b.roller.Value(v))
	}
	options := b.Options(choice, values)
	taken, most, ticket := options[b.random.IntN(len(options))], math.Inf(-1), b.random.Float64()
	for _, option := range options {
		if most = max(most, b.sign*option.Value); choice.Side() != b.side && ticket >= 0 && option.Share > 0 {
			taken, ticket = option, ticket-option.Share
		}
	}
	if choice.Side() == b.side {
		b.total += b.sign*most - taken.Value
	}
	return taken.Take, nil
}

func TestResultAndCostsAverageTheValue(t *testing.T) {
	const games = 600
	eachGame(t, 60, func(_ string, p *plan.Plan) {
		solution, side := solve(t, p), p.Choices[0].Side()
		b := &blunderer{Solution: solution, roller: roll.New(solution.Plan), random: rand.New(rand.NewPCG(3, 4)), side: side, sign: -1}
		if (side == plan.Player) == (p.Goal().Goal == plan.Maximize) {
			b.sign = 1
		}
		var sum, squares float64
		for range games {
			b.total = -solution.Value
			if err := b.roller.Follow(b.random, b); err != nil {
				t.Fatal(err)
			}
			sum, squares = sum+b.total, squares+b.total*b.total
		}
		if math.Abs(sum) > 5*math.Sqrt(squares)+1e-3 {
			t.Errorf("results and costs are off the value by %v on average", sum/games)
		}
	})
}
