package plantest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/check"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/roll"
)

func TestMain(m *testing.M) {
	Seed()
	m.Run()
}

// TestNothingIsMissed fails when the language gains a function, a statement or a node that is never written.
func TestNothingIsMissed(t *testing.T) {
	var text strings.Builder
	seen := map[string]bool{}
	for seed := range 600 {
		src := Programs(Everything).Example(seed)
		text.WriteString(src + "\n")
		plan.InspectSteps(Plan(t, src).Steps, func(item any) bool {
			seen[fmt.Sprintf("%T", item)] = true
			return true
		})
	}
	for _, f := range check.Functions() {
		if name := f.Name; !regexp.MustCompile(`\b` + name + `\(`).MatchString(text.String()) {
			t.Errorf("no program calls %s", name)
		}
	}
	seen["*plan.Fail"] = true // only a program with faults has one
	for _, name := range planTypes(t) {
		if !seen["*plan."+name] {
			t.Errorf("no plan has a %s", name)
		}
	}
}

// planTypes finds the kinds of step, number and pool in package plan's source, by their marker methods.
func planTypes(t *testing.T) (names []string) {
	t.Helper()
	paths, _ := filepath.Glob("../*.go")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if ok && f.Recv != nil && len(f.Body.List) == 0 && !f.Name.IsExported() {
				names = append(names, f.Recv.List[0].Type.(*ast.StarExpr).X.(*ast.Ident).Name)
			}
		}
	}
	if len(names) < 30 {
		t.Fatalf("found only %v", names)
	}
	return names
}

var optionSets = []Options{
	{},
	{Rich: true, Tuples: true, Paths: 2000},
	{Rich: true, Columns: true},
	{Loops: true, Paths: 2000},
	{Loops: true, Rich: true, Endless: true},
	{Choices: true, Paths: 500},
	Everything,
}

// TestFewProgramsAreRefused catches a form that is always written wrongly, which Programs would hide by trying again.
func TestFewProgramsAreRefused(t *testing.T) {
	const programs = 200
	for _, options := range optionSets {
		var refusals []string
		unchecked := rapid.Custom(func(t *rapid.T) string { return newWriter(t, options).program() })
		for seed := range programs {
			src := unchecked.Example(seed)
			if _, err := Check(src); err != nil {
				refusals = append(refusals, fmt.Sprintf("%v in\n%s", err, src))
			}
		}
		if len(refusals) > programs/5 {
			t.Errorf("with %+v, %d programs of %d were refused:\n%s", options, len(refusals), programs, strings.Join(refusals[:5], "\n\n"))
		}
	}
}

func TestOptionsAreKept(t *testing.T) {
	for _, options := range optionSets {
		rapid.Check(t, func(t *rapid.T) {
			p := Plan(t, Programs(options).Draw(t, "program")).Following(Arbitrary{})
			if len(p.Loops) > 0 && !options.Loops || len(p.Choices) > 0 && !options.Choices {
				t.Fatalf("%d loops and %d choices with %+v", len(p.Loops), len(p.Choices), options)
			}
			roller, answers := roll.New(p), make([]int64, len(p.Questions()))
			for seed := range uint64(10) {
				if _, err := roller.Trial(rand.New(rand.NewPCG(seed, 0)), answers); err != nil {
					t.Fatal(err)
				}
			}
			if options.Paths == 0 {
				return
			}
			for paths, dice := 1, new(Odometer); ; paths++ {
				if _, err := roller.Trial(dice, answers); err != nil || paths > options.Paths {
					t.Fatalf("on path %d: %v", paths, err)
				}
				if !dice.Next() {
					break
				}
			}
		})
	}
}
