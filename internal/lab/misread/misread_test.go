package misread_test

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

func TestMain(m *testing.M) {
	plantest.Seed()
	os.Exit(m.Run())
}

type row struct{ kind, program, want string }

func rows(t testing.TB) (rows []row) {
	text, err := os.ReadFile("testdata/meant.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); !strings.HasPrefix(line, "#") {
			rows = append(rows, row{fields[0], strings.ReplaceAll(fields[1], `\n`, "\n"), fields[2]})
		}
	}
	return rows
}

// refusal returns the fault of src, or nil.
func refusal(src string) *fluke.Error {
	_, err := fluke.Parse(src)
	fault, _ := errors.AsType[*fluke.Error](err)
	return fault
}

// gives reports whether the last question of src has this mean or chance.
func gives(src, want string) bool {
	program, err := fluke.Parse(src)
	if err != nil {
		return false
	}
	results, err := program.Odds(context.Background(), fluke.OddsOptions{})
	if err != nil {
		return false
	}
	last := results[len(results)-1]
	exact, _ := new(big.Rat).SetString(want)
	value, _ := exact.Float64()
	return math.Abs(map[bool]float64{true: last.Probability, false: last.Mean}[last.YesNo]-value) < 1e-7
}

func TestNoAnswerToAnotherQuestion(t *testing.T) {
	for _, r := range rows(t) {
		switch fault := refusal(r.program); {
		case fault == nil && (r.want == "-" || !gives(r.program, r.want)):
			t.Errorf("%s\nis answered, but not with %s", r.program, r.want)
		case fault != nil && r.kind == "keeps":
			t.Errorf("%s\nis refused: %v", r.program, fault)
		case fault != nil && r.want != "-" && !slices.ContainsFunc(fault.Fixes, func(fix fluke.Fix) bool { return gives(fix.Program, r.want) }):
			t.Errorf("%s\nis offered nothing that gives %s:\n%s", r.program, r.want, fault.Hint)
		}
	}
}

// means returns the mean of each question of src, taken at its word, over every way in which the dice can fall.
func means(t *rapid.T, src string) []string {
	p := plantest.Plan(t, src)
	roller, answers := roll.New(p), make([]int64, len(p.Questions()))
	sums, counted := make([]big.Rat, len(answers)), make([]big.Rat, len(answers))
	var dice plantest.Odometer
	for more := true; more; more = dice.Next() {
		answered, err := roller.Trial(&dice, answers)
		if err != nil {
			t.Fatalf("%s: %v", src, err)
		}
		for i, n := range answers[:answered] {
			sums[i].Add(&sums[i], new(big.Rat).Mul(dice.Chance(), big.NewRat(n, 1)))
			counted[i].Add(&counted[i], dice.Chance())
		}
	}
	var means []string
	for i := range sums {
		if counted[i].Sign() == 0 {
			t.Skip("a given never holds")
		}
		means = append(means, sums[i].Quo(&sums[i], &counted[i]).String())
	}
	return means
}

// Whatever a rule refuses must have a spelling that keeps its answer.
func TestLastRewriteKeepsTheAnswer(t *testing.T) {
	refused := 0
	programs := plantest.Programs(plantest.Options{Paths: 200, Rich: true, Loops: true})
	rapid.Check(t, func(t *rapid.T) {
		src := rapid.OneOf(programs, plantest.Programs(plantest.Options{Paths: 200})).Draw(t, "program")
		fault := refusal(src)
		if fault == nil {
			return
		}
		if refused++; len(fault.Fixes) == 0 {
			t.Fatalf("%s\ngets no rewrite: %v", src, fault)
		}
		kept := fault.Fixes[len(fault.Fixes)-1].Program
		if before, after := means(t, src), means(t, kept); !slices.Equal(before, after) {
			t.Fatalf("%s\ngives %v, but its last rewrite gives %v:\n%s", src, before, after, kept)
		}
	})
	if refused < 10 {
		t.Errorf("only %d programs were refused", refused)
	}
}

// No rule or edit may panic, whatever pieces of the cases are put together.
func TestSplicedPrograms(t *testing.T) {
	var programs [][]string
	for _, r := range rows(t) {
		programs = append(programs, token.FindAllString(r.program, -1))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range *splices {
		into, from := programs[random.IntN(len(programs))], programs[random.IntN(len(programs))]
		at, start := random.IntN(len(into)), random.IntN(len(from))
		piece := from[start:min(len(from), start+random.IntN(4))]
		src := strings.Join(slices.Concat(into[:at], piece, into[min(len(into), at+random.IntN(4)):]), "")
		func() {
			defer func() {
				if fault := recover(); fault != nil {
					t.Errorf("%q: %v", src, fault)
				}
			}()
			_, _ = fluke.Parse(src)
		}()
	}
}

var (
	token   = regexp.MustCompile(`\s*("[^"]*"|\w+|[-+<>=!]=|\.\.|\S)`)
	splices = flag.Int("splices", 3000, "how many programs TestSplicedPrograms tries")
)
