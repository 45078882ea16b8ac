package fluke_test

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/fluke"
)

// A question is a line of a file in testdata: a program, and either its answers (from Icepool,
// closed forms, enumeration and each game's rules) or a pattern that its refusal must match.
type question struct {
	Name    string
	Program string
	Error   string
	Answers []known
}

// A known value is a string if it is an exact fraction, or else a number good to nine digits.
type known struct {
	Label        *string
	Chance, Mean any
	Outcomes     [][2]any // some values with their chances, and words in their right order
	SHA256       string   // the start of the hash of a whole distribution, as ascending "value a/b" lines
}

func (k known) check(t *testing.T, got fluke.Result) {
	t.Helper()
	if k.Label != nil && got.Label != *k.Label {
		t.Errorf("the label is %q, want %q", got.Label, *k.Label)
	}
	if k.Chance != nil {
		checkChance(t, got, "the chance", k.Chance, fluke.Outcome{Probability: got.Probability, Fraction: got.Fraction})
	}
	if k.Mean != nil {
		checkValue(t, got, "the mean", k.Mean, got.Mean, got.MeanFraction, got.SD)
	}
	latestWord := -1
	for _, want := range k.Outcomes {
		outcome := fluke.Outcome{Fraction: new(big.Rat)}
		if i := find(got, want[0]); i >= 0 {
			outcome = got.Outcomes[i]
			if got.Form == fluke.Words && i < latestWord {
				t.Errorf("%s has %v out of order in %v", got.Label, want[0], got.Items)
			}
			latestWord = i
		}
		checkChance(t, got, fmt.Sprint("the chance of ", want[0]), want[1], outcome)
	}
	if k.SHA256 != "" && got.Method != fluke.Simulated {
		var lines []byte
		for _, o := range got.Outcomes {
			lines = fmt.Appendln(lines, o.Value, o.Fraction)
		}
		if !strings.HasPrefix(fmt.Sprintf("%x", sha256.Sum256(lines)), k.SHA256) {
			t.Errorf("%s has the wrong distribution:\n%s", got.Label, lines)
		}
	}
}

// find returns the index of the outcome with a value as JSON has it, or -1.
func find(got fluke.Result, value any) int {
	want, _ := json.Marshal(value)
	return slices.IndexFunc(got.Outcomes, func(o fluke.Outcome) bool {
		var value any = o.Value
		if got.Fractional {
			value, _ = o.ValueFraction.Float64()
		}
		if got.Form == fluke.Words {
			value = got.Items[o.Value][0]
		} else if got.Items != nil {
			value = append([]any{}, got.Items[o.Value]...)
		}
		text, _ := json.Marshal(value)
		return bytes.Equal(text, want)
	})
}

func approximate(value any) float64 {
	if fraction, ok := value.(string); ok {
		rat, _ := new(big.Rat).SetString(fraction)
		value, _ = rat.Float64()
	}
	return value.(float64)
}

func checkChance(t *testing.T, in fluke.Result, what string, want any, got fluke.Outcome) {
	t.Helper()
	p := approximate(want)
	checkValue(t, in, what, want, got.Probability, got.Fraction, math.Sqrt(p*(1-p)))
}

// checkValue holds a simulated value to five standard errors, of which one trial's is spread.
func checkValue(t *testing.T, in fluke.Result, what string, want any, got float64, fraction *big.Rat, spread float64) {
	t.Helper()
	within := 1e-8*math.Abs(approximate(want)) + max(in.ErrorBound, 1e-11)
	if in.Method == fluke.Simulated {
		within = 5*spread/math.Sqrt(float64(in.Trials)) + 1e-12
	} else if _, exact := want.(string); exact && fmt.Sprint(fraction) != want {
		t.Errorf("for %s, %s is %v, want %s", in.Label, what, fraction, want)
	}
	if math.Abs(got-approximate(want)) > within || in.ErrorBound > 1e-9 {
		t.Errorf("for %s, %s is %v (%s, within %g), want %v", in.Label, what, got, in.Method, in.ErrorBound, approximate(want))
	}
}

func (q question) run(t *testing.T) {
	t.Run("odds", q.askOdds)
	t.Run("sim", q.askSim)
}

func (q question) askOdds(t *testing.T) {
	q.ask(t, func(p *fluke.Program) ([]fluke.Result, error) {
		results, err := p.Odds(t.Context(), fluke.OddsOptions{})
		if slices.ContainsFunc(results, func(r fluke.Result) bool { return r.Method == fluke.Simulated }) {
			t.Error("an answer was simulated")
		}
		return results, err
	})
}

func (q question) askSim(t *testing.T) {
	q.ask(t, func(p *fluke.Program) ([]fluke.Result, error) {
		return p.Simulate(t.Context(), fluke.SimOptions{Trials: 50_000, Seed: 1})
	})
}

type engine = func(*fluke.Program) ([]fluke.Result, error)

func (q question) ask(t *testing.T, answer engine) {
	var results []fluke.Result
	program, err := fluke.Parse(q.Program)
	if err == nil {
		results, err = answer(program)
	}
	if q.Error != "" {
		fault, ok := errors.AsType[*fluke.Error](err)
		if !ok || !says(fault, q.Error) {
			t.Fatalf("the error is %#v, want one that matches %s", err, q.Error)
		}
		return
	}
	if err != nil || len(results) != len(q.Answers) {
		t.Fatalf("%d results and the error %v, want %d results", len(results), err, len(q.Answers))
	}
	for i, want := range q.Answers {
		want.check(t, results[i])
	}
}

func says(fault *fluke.Error, pattern string) bool {
	return regexp.MustCompile("(?i)" + pattern).MatchString(fault.Message + "\n" + fault.Hint)
}

func readQuestions(t *testing.T, path string) (questions []question) {
	t.Helper()
	lines, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var q question
		if err := json.Unmarshal(line, &q); err != nil {
			t.Fatal(err)
		}
		questions = append(questions, q)
	}
	return questions
}

func TestQuestions(t *testing.T) {
	for _, topic := range []string{"questions", "rolls", "games", "choices", "numbers", "secrets"} {
		t.Run(topic, func(t *testing.T) {
			for _, q := range readQuestions(t, "testdata/"+topic+".jsonl") {
				t.Run(cmp.Or(q.Name, q.Program), q.run)
			}
		})
	}
}
