package check_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/check"
	"example.com/fluke/internal/lab/mend"
	"example.com/fluke/internal/lab/plan"
)

func TestEachFunctionHasAnExample(t *testing.T) {
	for _, f := range check.Functions() {
		if _, err := mend.Check(context.Background(), f.Example); err != nil || !strings.Contains(f.Example, f.Name+"(") {
			t.Errorf("the example of %s, %s: %v", f.Name, f.Example, err)
		}
	}
	for _, kind := range plan.Statistics {
		if !slices.ContainsFunc(check.Functions(), func(f check.Function) bool { return f.Name == kind.Name }) {
			t.Errorf("the statistic %s is not a function", kind.Name)
		}
	}
}

func TestManualListsTheFunctions(t *testing.T) {
	const manual, heading = "../../../docs/language.md", "| Function | Example | Gives |\n| --- | --- | --- |\n"
	file, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{heading}
	for _, f := range check.Functions() {
		lines = append(lines, fmt.Sprintf("| `%s` | `%s` | %s |\n", f.Name, f.Example, strings.ToUpper(f.Means[:1])+f.Means[1:]))
	}
	want := strings.Join(lines, "")
	text := strings.ReplaceAll(string(file), "\r\n", "\n")
	switch table := regexp.MustCompile(regexp.QuoteMeta(heading) + `(\|.*\n)*`).FindString(text); {
	case table == "":
		t.Fatalf("the manual has no table that starts with\n%s", heading)
	case *update:
		if err := os.WriteFile(manual, []byte(strings.Replace(text, table, want, 1)), 0o644); err != nil {
			t.Fatal(err)
		}
	case table != want:
		t.Error("the manual's table of functions is stale: run go generate ./internal/lab/check")
	}
}
