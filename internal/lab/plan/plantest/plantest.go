// Package plantest helps to test what reads a plan. It compiles programs, writes
// random ones for property tests, and scripts dice.
package plantest

import (
	"context"
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/check"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

// Options say which programs to write. The zero value gives programs with no blocks,
// which always end and raise no fault, with up to a few dozen dice.
type Options struct {
	// Paths, if set, bounds the number of ways in which a trial's dice can fall,
	// so that a test can go through them all. Endless rolls count by their first few dice.
	Paths int

	// Endless allows explosions, `rr`, and an `until` with no bound on its length.
	// Each still ends soon in nearly all trials.
	Endless bool

	// Columns leaves out `until`, `draw`, and rolled counts and sides.
	Columns bool

	// Faults allows programs that may overflow, divide by zero and so on while rolling.
	Faults bool

	// Rich allows functions, lists, words, cards, `lookup`, `deal` and the pools made from
	// other pools. Like Loops and Choices, it also allows `if` blocks and names that change.
	Rich bool

	// Tuples allows questions about combinations and hands.
	Tuples bool

	// Loops gives every program a `repeat`. Each makes at most three passes, unless Endless
	// is set: then some have cycles, over a few situations, and a counter.
	Loops bool

	// Choices gives every program from one to three choices, of a few options each, and a goal.
	// Every way of playing ends.
	Choices bool

	// Opponent lets an opponent make some of the choices.
	Opponent bool
}

// Everything allows every form of the language, but no faults.
var Everything = Options{Endless: true, Rich: true, Tuples: true, Loops: true, Choices: true, Opponent: true}

// blocks reports whether programs may have blocks and names that change.
func (o Options) blocks() bool { return o.Rich || o.Loops || o.Choices }

// Programs generates the text of programs that pass [Check].
// Some have a `for`, and some a `given`, which may keep few trials or none.
func Programs(options Options) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		for range 50 {
			src := newWriter(t, options).program()
			// The facts of a name that changes are too wide to rule out a fault. There the writer keeps numbers small.
			if program, err := Check(src); err == nil && (options.Faults || options.blocks() || !mayFail(program)) {
				return src
			}
		}
		t.Skip("every program drawn had a fault")
		return ""
	})
}

// Seed makes property tests draw the same programs on every run, unless -rapid.seed is given.
// TestMain calls it.
func Seed() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Compile parses and checks src, and ends the test if it is refused.
func Compile(t rapid.TB, src string) *plan.Program {
	t.Helper()
	program, err := Check(src)
	if err != nil {
		t.Fatalf("%.200q was refused: %v", src, err)
	}
	return program
}

// Plan is Compile for a test that wants only the first row.
func Plan(t rapid.TB, src string) *plan.Plan {
	t.Helper()
	return Compile(t, src).Row(0)
}

// Check parses and checks src.
func Check(src string) (*plan.Program, error) {
	file, err := syntax.Parse(src)
	if err != nil {
		return nil, err
	}
	return check.File(context.Background(), file)
}

func mayFail(program *plan.Program) (may bool) {
	for row := range program.Rows() {
		plan.InspectSteps(program.Row(row).Steps, func(item any) bool {
			node, isNode := item.(plan.Node)
			may = may || isNode && node.About().MayFail
			return !isNode
		})
	}
	return may
}

// Nodes returns the expressions that a step evaluates, with those of the steps in its blocks.
func Nodes(step plan.Step) (nodes []plan.Node) {
	plan.Inspect(step, func(item any) bool {
		node, isNode := item.(plan.Node)
		if isNode {
			nodes = append(nodes, node)
		}
		return !isNode
	})
	return nodes
}

var (
	seenBy  = regexp.MustCompile(`seen by \w+`)
	newName = regexp.MustCompile(`^\s*\w+ = [^{}]*(\{[^{}=]*\}[^{}]*)?$`)
)

// WithMarks gives each new name of a program a random mark. If the checker refuses that, it returns the program as it was.
func WithMarks(src string, random *rand.Rand) string {
	lines := strings.Split(seenBy.ReplaceAllString(src, ""), "\n")
	for i, line := range lines {
		if newName.MatchString(line) {
			mark := []string{"nobody", "player", "opponent", "both"}[random.IntN(4)]
			lines[i] += " seen by " + mark
			if _, err := Check(strings.Join(lines, "\n")); err != nil && strings.Contains(err.Error(), "mark holds") || strings.Contains(line, "choose") && mark != "both" {
				lines[i] = line
			}
		}
	}
	marked := strings.Join(lines, "\n")
	if _, err := Check(marked); err != nil {
		return src
	}
	return marked
}
