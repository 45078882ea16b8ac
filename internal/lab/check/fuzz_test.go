package check_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
	"example.com/fluke/internal/lab/syntax"
)

// FuzzProgram wants an answer or a fault that is fit to print, whatever the text.
func FuzzProgram(f *testing.F) {
	for _, example := range messageExamples(f) {
		f.Add(example.program)
	}
	for seed := range 50 {
		f.Add(plantest.Programs(plantest.Everything).Example(seed))
	}
	f.Fuzz(func(t *testing.T, src string) {
		end := 0
		for _, token := range syntax.Highlight(src) {
			if token.Start < end || token.End < token.Start || token.End > len(src) {
				t.Fatalf("the token %+v is out of place", token)
			}
			end = token.End
		}
		program, err := plantest.Check(src)
		if err == nil {
			checkText(t, program.Readings...)
			checkText(t, program.Words...)
			p := program.Row(program.Rows() - 1)
			for _, ask := range p.Questions() {
				checkText(t, ask.Label)
			}
			err = rollWithinFacts(t, p)
		}
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			checkPrintable(t, fault)
		} else if err != nil && !errors.Is(err, context.Canceled) {
			t.Fatalf("not a fault of the program: %v", err)
		}
	})
}

func rollWithinFacts(t *testing.T, p *plan.Plan) error {
	// With its context done, a long trial stops after a fixed amount of work.
	done, cancel := context.WithCancel(t.Context())
	cancel()
	steps, err := roll.New(p.Following(plantest.Arbitrary{})).Watch(done).Trace(rand.New(rand.NewPCG(1, 1)))
	for _, step := range steps {
		if ask, ok := step.Step.(*plan.Ask); ok && ask.Value != nil && !ask.Value.About().Value.Contains(step.Value) {
			t.Fatalf("%s is %d, outside %v", ask.Label, step.Value, ask.Value.About().Value)
		}
	}
	return err
}

func checkPrintable(t *testing.T, fault *syntax.Error) {
	line, carets := fault.Excerpt()
	checkText(t, fault.Error(), fault.Hint, line)
	if displaywidth.String(line) > 80 || len(carets) > 80 || !strings.HasSuffix(carets, "^") {
		t.Fatalf("bad excerpt:\n%s\n%s", line, carets)
	}
	if text := fault.Message + fault.Hint; strings.Contains(text, "%!") && !strings.Contains(fault.Span.Source.Text, "%") {
		t.Fatalf("bad format: %s", text)
	}
}

func checkText(t *testing.T, texts ...string) {
	for _, text := range texts {
		steers := strings.ContainsFunc(text, unicode.IsControl) || strings.ContainsAny(text, "\u202d\u202e\u2066\u2067\u2028")
		if steers || !utf8.ValidString(text) {
			t.Fatalf("not safe to print: %q", text)
		}
	}
}
