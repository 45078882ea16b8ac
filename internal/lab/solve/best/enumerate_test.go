package best

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
	"example.com/fluke/internal/lab/syntax"
)

// A tree plays a plan in every way with the plain evaluator. Each chooser sees the whole history,
// so that taking the best branch at each fork is the same as trying every strategy.
type tree struct {
	plan   *plan.Plan
	roller *roll.Roller
	script []int // the branch to take at each fork
	used   int
	left   int // trials
}

// A fork is the panic that ends a trial at the first fork beyond the script.
type fork struct {
	branches int
	choice   *plan.Choose // nil for a die
}

var errTooWide = errors.New("too many ways to play")

// newTree returns a tree that follows the plan's strategy if it has one.
func newTree(p *plan.Plan) *tree {
	t := &tree{plan: p, left: 4000}
	if p.Strategy == nil {
		t.plan = p.Following(t)
	}
	t.roller = roll.New(t.plan)
	return t
}

func (t *tree) branch(f fork) int {
	if t.used == len(t.script) {
		panic(f)
	}
	t.used++
	return t.script[t.used-1]
}

func (t *tree) Uint64N(n uint64) uint64 { return uint64(t.branch(fork{int(n), nil})) }

func (t *tree) Reads(choice *plan.Choose) []*plan.Var {
	if v := plan.Reads(choice.Count); v != nil {
		return []*plan.Var{v}
	}
	return nil
}

func (t *tree) Pick(choice *plan.Choose, counts [][]int64, entries []int64) []int64 {
	count := int64(-1)
	if fixed, ok := choice.Count.(*plan.Const); ok {
		count = fixed.N
	} else if len(counts) > 0 {
		count = counts[0][0]
	} else if choice.Count != nil || len(entries) > 10 {
		panic(fork{branches: t.left + 1})
	}
	parts := [][]int64{{}}
	for _, entry := range slices.Sorted(slices.Values(entries)) {
		for _, part := range parts {
			longer := append(slices.Clone(part), entry)
			if int64(len(part)) != count && !slices.ContainsFunc(parts, func(known []int64) bool { return slices.Equal(known, longer) }) {
				parts = append(parts, longer)
			}
		}
	}
	parts = slices.DeleteFunc(parts, func(part []int64) bool { return count >= 0 && int64(len(part)) != count })
	return parts[t.branch(fork{len(parts), choice})]
}

func (t *tree) trial(answers []int64) (asked int, next *fork, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			next, t.roller = new(cause.(fork)), roll.New(t.plan)
		}
	}()
	t.used = 0
	asked, err = t.roller.Trial(t, answers)
	return asked, nil, err
}

// value returns the goal's mean after the script, with 0 for trials that a given drops, and the share of the others.
func (t *tree) value() (value, kept *big.Rat, err error) {
	questions := t.plan.Questions()
	goal, answers := slices.Index(questions, t.plan.Goal()), make([]int64, len(questions))
	asked, next, err := t.trial(answers)
	switch {
	case err != nil:
		return nil, nil, err
	case next == nil:
		counts := plan.OneIf(asked > goal)
		return big.NewRat(answers[goal]*counts, 1), big.NewRat(counts, 1), nil
	}
	if t.left -= next.branches; t.left < 0 || len(t.script) > 60 {
		return nil, nil, errTooWide
	}
	better := 1
	if next.choice != nil && next.choice.Opponent != (t.plan.Goal().Goal == plan.Minimize) {
		better = -1
	}
	value, kept = new(big.Rat), new(big.Rat)
	for branch, share := 0, big.NewRat(1, int64(next.branches)); branch < next.branches; branch++ {
		t.script = append(t.script, branch)
		v, k, err := t.value()
		t.script = t.script[:len(t.script)-1]
		switch {
		case err != nil:
			return nil, nil, err
		case next.choice == nil:
			value, kept = value.Add(value, v.Mul(v, share)), kept.Add(kept, k.Mul(k, share))
		case branch == 0 || v.Cmp(value) == better:
			value, kept = v, k
		}
	}
	return value, kept, nil
}

// checkAgainstTree holds a solution, and what its strategy earns, against every way of playing.
// It reports whether the game was small enough.
func checkAgainstTree(t rapid.TB, src string) bool {
	t.Helper()
	p := plantest.Plan(t, src)
	if len(p.Choices) == 0 {
		return false
	}
	want, kept, wantErr := newTree(p).value()
	if errors.Is(wantErr, errTooWide) {
		return false
	}
	got, err := Solve(background, p, Limits{})
	if wantErr != nil || kept.Sign() == 0 {
		if _, isFault := errors.AsType[*syntax.Error](err); !isFault {
			t.Fatalf("%s\ngot error %v, but some way of playing meets %v, or no trial is kept", src, err, wantErr)
		}
		return true
	}
	if err != nil {
		t.Fatalf("%s\n%v", src, err)
	}
	earned, _, err := newTree(got.Plan).value()
	if err != nil || earned.Cmp(want) != 0 {
		t.Fatalf("%s\nthe strategy earns %v (%v), want %v", src, earned, err, want)
	}
	mustMatchExactEngine(t, src, got.Plan, new(big.Rat).Quo(want, kept))
	if want.Quo(want, kept); got.Exact == nil || got.Exact.Cmp(want) != 0 || got.Given != nil && got.Given.Cmp(kept) != 0 {
		t.Fatalf("%s\ngot %v of %v, want %v of %v", src, got.Exact, got.Given, want, kept)
	}
	return true
}

// mustMatchExactEngine holds the mean of the goal's outcomes under a strategy against its value.
func mustMatchExactEngine(t rapid.TB, src string, p *plan.Plan, want *big.Rat) {
	t.Helper()
	upToGoal := *p
	upToGoal.Steps = p.Steps[:slices.Index(p.Steps, plan.Step(p.Goal()))+1]
	answers, err := exact.Solve(background, &upToGoal, budget.New(budget.Limits{}))
	if err != nil {
		t.Fatalf("%s\n%v", src, err)
	}
	goal, sum := answers[len(answers)-1], new(big.Int)
	for i, value := range goal.Values {
		sum.Add(sum, new(big.Int).Mul(goal.Weights[i], big.NewInt(value)))
	}
	if got := new(big.Rat).SetFrac(sum, goal.Total); got.Cmp(want) != 0 {
		t.Fatalf("%s\nthe outcomes have the mean %v, want %v", src, got, want)
	}
}

func TestGeneratedGamesAgreeWithTryingEveryStrategy(t *testing.T) {
	for name, options := range map[string]plantest.Options{
		"alone":    {Choices: true, Paths: 200},
		"opponent": {Choices: true, Opponent: true, Rich: true, Paths: 200},
		"loops":    {Choices: true, Opponent: true, Loops: true, Paths: 200},
		"faults":   {Choices: true, Loops: true, Faults: true, Paths: 200},
	} {
		t.Run(name, func(t *testing.T) {
			checked := 0
			rapid.Check(t, func(t *rapid.T) {
				if checkAgainstTree(t, plantest.Programs(options).Draw(t, "program")) {
					checked++
				}
			})
			if checked < 30 {
				t.Errorf("only %d games were small enough", checked)
			}
		})
	}
}

func TestWrittenGamesAgreeWithTryingEveryStrategy(t *testing.T) {
	for _, src := range []string{
		// The chooser sees the first die, although nothing but the goal reads it, and not the second.
		"seen = d4 seen by player\nguess = choose one of [1..4]\nmaximize (guess == seen) + 2 * (guess == d4)",
		"bonus = d4\ngiven bonus + d2 > 3\nx = choose one of [1..bonus]\nminimize bonus * 3 - x",
		"n = 0\nrepeat 2 { n += d3 }\ngiven n != 4\nx = choose one of {0, 1}\nmaximize n + x * d2",
		"t = 3d3 seen by player\nx = choose one of [1..3]\nmaximize x == last(t)",
		"t = 3d3\nu = t\nk = choose 2 of u\nmaximize k == last(t) + streak(t, 1) + 2",
		"t = 3d2\nx = choose one of t\nmaximize x * last(t) == 2",
		"p = []\nrepeat 3 {\n  go = choose one of {yes, no}\n  if go { p = [p, d3] }\n}\nmaximize sum(p) == 4 + count(p, 1)",
		"high = 0\nrepeat 3 {\n  die = choose one of {2, 4}\n  high += d(die)\n}\nmaximize (high >= 7) * 3 - (high >= 9) * 4",
		"n = d2\nrepeat n {\n  x = choose one of [1..2]\n}\ny = opponent chooses (d2) of 2d3\nmaximize y",
		"deck = {1..3: 2}\nmine = deal(2, deck)\nswap = choose any of mine\nmore = deal(size(swap), deck)\nmaximize [without(mine, swap), more]",
		"x = choose one of [0..2]\nmaximize x\n\"Share\": 6 // x",
		"x = choose one of [0..2]\nmaximize x\ngiven x > 0\n\"Share\": 6 // x",
		"x = d2\ngiven x > 1 and x + d2 < 3\ny = choose one of [1..2]\nmaximize y",
	} {
		if !checkAgainstTree(t, src) {
			t.Errorf("%s\nis too large to check", src)
		}
	}
}

func TestGeneratedGamesAgreeWhenStaged(t *testing.T) {
	staged := 0
	rapid.Check(t, func(t *rapid.T) {
		src := plantest.Programs(plantest.Options{Choices: true, Opponent: true, Loops: true, Paths: 200}).Draw(t, "program")
		p := plantest.Plan(t, src)
		if len(p.Choices) == 0 || p.HasSecrets() {
			return
		}
		want, wantErr := Solve(background, p, Limits{Steps: 1e8})
		got, err := solveTuned(background, p, Limits{Steps: 1e9}, tuning{fractionSteps: usual.fractionSteps})
		if wantErr != nil || err != nil {
			if _, isFault := errors.AsType[*syntax.Error](cmp.Or(wantErr, err)); isFault && (err == nil || wantErr == nil) {
				t.Fatalf("%s\ngot %v, want %v", src, err, wantErr)
			}
			return
		}
		if math.Abs(got.Value-want.Value) > got.Bound+want.Bound+1e-15*math.Abs(want.Value) || got.Advice.Situations != want.Advice.Situations {
			t.Fatalf("%s\ngot %v in %d situations, want %v in %d", src, got.Value, got.Advice.Situations, want.Value, want.Advice.Situations)
		}
		if earned, kept, err := newTree(got.Plan).value(); err == nil && want.Exact != nil && earned.Quo(earned, kept).Cmp(want.Exact) != 0 {
			t.Fatalf("%s\nthe strategy earns %v, want %v", src, earned, want.Exact)
		}
		staged += int(plan.OneIf(got.Exact == nil))
	})
	if staged < 10 {
		t.Errorf("only %d games were staged", staged)
	}
}
