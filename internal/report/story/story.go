// Package story tells one trial step by step, for a terminal or a page to lay out.
package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/roll"
	"example.com/fluke/internal/report/show"
)

// A Line is part of the story of one trial. It reads "Text → Value", or for dice "Text: die, die".
// The lines below it that are deeper say how it came about. Its words may be users' text.
type Line struct {
	Depth int    `json:"depth"`
	Role  Role   `json:"role"`
	Text  string `json:"text"`
	Value string `json:"value,omitempty"`
	Dice  []Die  `json:"dice,omitempty"`
	More  int    `json:"more,omitempty"` // dice that are left out
}

// A Role says what a Line tells.
type Role string

// The roles.
const (
	StatementLine Role = "statement"
	QuestionLine  Role = "question"
	ChoiceLine    Role = "choice"
	PassLine      Role = "pass"
	CallLine      Role = "call"
	DiceLine      Role = "dice"
	GapLine       Role = "gap" // stands for lines that are left out
)

// How much of a trial is told, unless all of it is asked for.
const (
	shownTerms   = 30  // of a statement
	shownDice    = 200 // of a term
	shownEntries = 8   // of a pool, in a line's Value
	fitLines     = 100 // loops show fewer passes until the story is this short
	mostLines    = 2000
)

// Tell returns the story of a trial: every statement's value, over the dice that gave it.
// Unless all is set, long loops and large pools are cut to fit.
func Tell(trial lab.Trial, all bool) []Line {
	t := teller{plan: trial.Plan, all: all, held: map[*plan.Var]int64{}}
	for _, passes := range []int{30, 20, 12, 8, 6, 4, 3, 2} {
		t.passes, t.lines = passes, nil
		if t.steps(0, trial.Steps); all || len(t.lines) <= fitLines || len(trial.Plan.Loops) == 0 {
			break
		}
	}
	return t.lines
}

type teller struct {
	plan   *plan.Plan
	all    bool
	passes int // the most to show of each loop
	lines  []Line
	held   map[*plan.Var]int64 // the latest value of each hidden name
}

func (t *teller) shown(n, limit int) int {
	if t.all {
		return n
	}
	return min(n, limit)
}

func (t *teller) add(depth int, role Role, text, value string) {
	t.lines = append(t.lines, Line{Depth: depth, Role: role, Text: text, Value: value})
}

func (t *teller) steps(depth int, steps []roll.Step) {
	for i, s := range steps {
		// Calls within calls can multiply. The top level is always told, as it holds the answers.
		if depth > 0 && !t.all && len(t.lines) > mostLines {
			t.add(depth, GapLine, "and "+show.Counted(len(steps)-i, "more step"), "")
			return
		}
		if !t.joinsRow(steps[:i], s) {
			t.step(depth, s)
		}
	}
}

// joinsRow tells s on the line before, and reports true, if they give neighbouring places of a row their values.
func (t *teller) joinsRow(before []roll.Step, s roll.Step) bool {
	bind, ok := s.Step.(*plan.Bind)
	if !ok || bind.Var.Row == "" || len(before) == 0 || !isWritten(s) || !isWritten(before[len(before)-1]) {
		return false
	}
	last, ok := before[len(before)-1].Step.(*plan.Bind)
	if !ok || last.Var.Row != bind.Var.Row || last.Var.Place+1 != bind.Var.Place || len(s.Terms)+len(before[len(before)-1].Terms) > 0 {
		return false
	}
	line := &t.lines[len(t.lines)-1]
	first, _, _ := strings.Cut(strings.TrimSuffix(line.Text, "]"), "..")
	line.Text, line.Value = first+".."+show.Integer(bind.Var.Place)+"]", line.Value+", "+t.number(bind.Var.Kind, s.Value)
	return true
}

func (t *teller) step(depth int, s roll.Step) {
	switch step := s.Step.(type) {
	case *plan.Bind:
		if !isWritten(s) {
			if t.held[step.Var] = s.Value; !step.Implied {
				t.terms(depth, s)
			}
			return
		}
		if _, list := step.Value.(*plan.List); list {
			t.add(depth, StatementLine, step.Var.Name, show.Counted(s.Size, "entry"))
			return
		}
		t.value(depth, StatementLine, step.Var.Name, step.Var.Kind, s, remarked(step.Var))
	case *plan.Until:
		t.value(depth, StatementLine, step.Var.Name, step.Var.Kind, s, ", after "+show.Counted(s.Size, "roll")+remarked(step.Var))
	case *plan.Deal:
		t.value(depth, StatementLine, step.Hand.Name, step.Hand.Kind, s, remarked(step.Hand, "dealt from "+step.Rest.Name))
	case *plan.Choose:
		t.choice(depth, step, s)
	case *plan.Branch:
		t.branch(depth, step, s)
	case *plan.Repeat:
		t.loop(depth, step, s)
	case *plan.Stop:
		t.add(depth, StatementLine, "stop", "")
	case *plan.Given:
		t.add(depth, StatementLine, step.Span.Plain(), []string{"no, so this trial ends here and would not count", "yes"}[s.Value])
		t.terms(depth+1, s)
	case *plan.Ask:
		t.question(depth, step, s)
	default:
		panic(fmt.Sprintf("story: unknown step %T", step))
	}
}

// remarked puts remarks in brackets, with who saw a value unless that goes without saying.
func remarked(v *plan.Var, remarks ...string) string {
	if v.Marked {
		remarks = append(remarks, "seen by "+v.SeenBy().String())
	}
	return show.Bracketed(strings.Join(remarks, ", "))
}

func (t *teller) number(kind plan.Kind, n int64) string {
	if kind.IsNumber() {
		return show.Number(kind, n)
	}
	return t.plan.Words.Show(kind, n)
}

// brief lists a pool's entries, and reports whether they were few enough for that.
func (t *teller) brief(kind plan.Kind, s roll.Step) (text string, listed bool) {
	switch {
	case s.Size == 0:
		return "nothing", true
	case s.Size > shownEntries:
		return show.Counted(s.Size, "entry"), false
	}
	return strings.Join(t.showAll(kind, s.Faces), ", "), true
}

// value tells a step that gives a number or a pool.
func (t *teller) value(depth int, role Role, text string, kind plan.Kind, s roll.Step, after string) {
	value, listed := "", false
	switch {
	case !s.IsPool:
		value, listed = t.number(kind, s.Value), true
	case kind == plan.Word || kind == plan.Card || s.Size <= 1:
		value, listed = t.brief(kind, s)
	case s.Overflows:
		value = "a total too large for 64 bits"
	default:
		value = show.Number(plan.Scaled(kind.Scale()), s.Value) + " in total"
	}
	t.add(depth, role, text, value+after)
	t.steps(depth+1, s.Inner)
	terms := t.terms(depth+1, s)
	sameFace := func(d roll.Die, face int64) bool { return d.Face == face && d.Symbols == nil }
	if !listed && (len(terms) != 1 || terms[0].Call == nil && !slices.EqualFunc(terms[0].Dice, s.Faces, sameFace) ||
		terms[0].Call != nil && !slices.Equal(terms[0].Call.Faces, s.Faces)) {
		t.entries(depth+1, "holds", kind, s.Faces, s.Size)
	}
}

func (t *teller) call(depth int, term roll.Term) {
	facts, inside := term.Node.About(), *term.Call
	if facts.Rolls.Max == 0 && !t.all {
		inside.Inner, inside.Terms = nil, nil // it is only arithmetic
	}
	if function(term.Node) == "" {
		t.steps(depth, inside.Inner)
		t.terms(depth, inside)
		return
	}
	t.value(depth, CallLine, facts.Span.Plain(), facts.Kind, inside, "")
}

func (t *teller) choice(depth int, step *plan.Choose, s roll.Step) {
	kind, remarks := step.Var.Kind, []string{"best play"}
	if step.Opponent {
		remarks[0] = "the opponent's best play"
	}
	if s.Share > 0 {
		remarks[0] += " " + advice.Share{Chance: s.Share}.Percent() + " of the time"
	}
	if step.Simultaneous {
		remarks = append(remarks, "at the same time")
	}
	value, listed := "", true
	if s.IsPool {
		value, listed = t.brief(kind, s)
	} else {
		value = t.number(kind, s.Value)
	}
	t.add(depth, ChoiceLine, step.Var.Name, value+remarked(step.Var, remarks...))
	t.terms(depth+1, s)
	t.entries(depth+1, "chosen from", kind, s.Options, s.Offered)
	if !listed {
		t.entries(depth+1, "holds", kind, s.Faces, s.Size)
	}
}

func (t *teller) branch(depth int, step *plan.Branch, s roll.Step) {
	if step.Implied {
		t.terms(depth, s)
		t.steps(depth, s.Inner)
		return
	}
	text := "if " + step.Cond.About().Span.Plain()
	elseIf := false
	if s.Value == 0 && len(s.Inner) > 0 && !slices.ContainsFunc(s.Inner[1:], isWritten) {
		_, elseIf = s.Inner[0].Step.(*plan.Branch)
	}
	switch {
	case s.Value != 0:
		t.add(depth, StatementLine, text, "yes")
	case !elseIf && slices.ContainsFunc(s.Inner, isWritten):
		t.add(depth, StatementLine, text, "no, so else")
	case step.Cond.About().Rolls.Max > 0:
		t.add(depth, StatementLine, text, "no")
	default:
		s.Terms = nil // nothing was rolled and nothing changed
	}
	if t.terms(depth+1, s); !elseIf {
		depth++
	}
	t.steps(depth, s.Inner)
}

func (t *teller) loop(depth int, step *plan.Repeat, s roll.Step) {
	if s.IsTest {
		t.add(depth, StatementLine, "until "+step.Until.About().Span.Plain(), t.plan.Words.Show(plan.YesNo, s.Value))
		t.terms(depth+1, s)
		return
	}
	text := "repeat"
	switch {
	case step.For:
		text = step.Span.Plain()
	case step.Count != nil:
		text += " " + step.Count.About().Span.Plain()
	case step.Until != nil:
		text += " until " + step.Until.About().Span.Plain()
	}
	t.add(depth, StatementLine, text, show.Counted(s.Value, "pass"))
	t.terms(depth+1, s)

	shown := s.Passes
	if n := len(shown); !t.all && n > t.passes+1 {
		last := min(3, (t.passes+2)/3)
		shown = slices.Concat(shown[:t.passes-last], shown[n-last:])
	}
	next := int64(1)
	for _, pass := range shown {
		if pass.Number > next {
			t.add(depth+1, GapLine, "passes "+show.Whole(next)+" to "+show.Whole(pass.Number-1)+" are left out", "")
		}
		t.add(depth+1, PassLine, "pass "+show.Whole(pass.Number), "")
		t.steps(depth+2, pass.Steps)
		next = pass.Number + 1
	}
	t.steps(depth+1, s.Inner)
}

func (t *teller) question(depth int, ask *plan.Ask, s roll.Step) {
	switch {
	case ask.Only != nil && t.held[ask.Only] == 0:
		t.add(depth, QuestionLine, ask.Label, "not counted, as its given does not hold")
	case ask.Hand != nil:
		if s.Faces = slices.Clone(s.Faces); ask.Kinds[0] == plan.Word {
			slices.Sort(s.Faces) // in the order first written
		}
		value, listed := t.brief(ask.Kinds[0], s)
		t.add(depth, QuestionLine, ask.Label, value)
		if t.terms(depth+1, s); !listed {
			t.entries(depth+1, "holds", ask.Kinds[0], s.Faces, s.Size)
		}
	case ask.Parts != nil:
		parts := make([]string, len(s.Faces))
		for i, part := range s.Faces {
			parts[i] = t.plan.Words.Show(ask.Kinds[i], part)
		}
		t.add(depth, QuestionLine, ask.Label, "("+strings.Join(parts, ", ")+")")
		t.terms(depth+1, s)
	default:
		t.value(depth, QuestionLine, ask.Label, ask.Kinds[0], s, "")
	}
}

// A Die is one entry of a pool, in words.
type Die struct {
	Face    string   `json:"face"`
	Dropped bool     `json:"dropped,omitempty"`
	Notes   []string `json:"notes,omitempty"` // what happened to it, in order
}

// String shows the face, and in brackets what happened to it.
func (d Die) String() string { return d.Face + show.Bracketed(strings.Join(d.Notes, ", ")) }

func (t *teller) die(kind plan.Kind, d roll.Die) Die {
	die := Die{Face: t.plan.Words.Show(kind, d.Face), Dropped: d.Dropped}
	if d.Symbols != nil {
		die.Face = cmp.Or(strings.Join(t.showAll(kind, d.Symbols), " + "), "blank")
	}
	note := func(happened bool, what string) {
		if happened {
			die.Notes = append(die.Notes, what)
		}
	}
	note(d.Added, "added")
	note(d.Rerolled != nil, "rerolled from "+join(kind, d.Rerolled, " and "))
	note(d.Parts != nil, join(kind, d.Parts, " + "))
	note(d.Exploded, "exploded")
	note(d.Dropped, "dropped")
	return die
}

func (t *teller) showAll(kind plan.Kind, values []int64) []string {
	return show.Each(values, func(n int64) string { return t.plan.Words.Show(kind, n) })
}

// list adds a line of n dice, of which the first known were recorded.
func (t *teller) list(depth int, heading string, n, known int, die func(int) Die) {
	line := Line{Depth: depth, Role: DiceLine, Text: heading, Dice: make([]Die, t.shown(known, shownDice))}
	for i := range line.Dice {
		line.Dice[i] = die(i)
	}
	line.More = n - len(line.Dice)
	t.lines = append(t.lines, line)
}

// entries adds a line of n entries, which start with faces.
func (t *teller) entries(depth int, heading string, kind plan.Kind, faces []int64, n int) {
	t.list(depth, heading, n, len(faces), func(i int) Die { return Die{Face: t.plan.Words.Show(kind, faces[i])} })
}

// terms tells the dice that a step rolled and the functions that it called.
func (t *teller) terms(depth int, s roll.Step) []roll.Term {
	terms := joinSingles(withoutWorkings(nil, s.Terms))
	shown := t.shown(len(terms), shownTerms)
	for _, term := range terms[:shown] {
		facts := term.Node.About()
		if term.Call != nil {
			t.call(depth, term)
			continue
		}
		t.list(depth, facts.Span.Plain(), len(term.Dice), len(term.Dice), func(i int) Die { return t.die(facts.Kind, term.Dice[i]) })
	}
	if left := len(terms) - shown + s.Omitted; left > 0 {
		t.add(depth, GapLine, "and "+show.Counted(left, "more roll"), "")
	}
	return terms
}

// withoutWorkings appends terms to flat, with each part of an expression that the checker
// named for itself, such as the subject of a lookup, replaced by the dice that it rolled.
func withoutWorkings(flat, terms []*roll.Term) []*roll.Term {
	for _, term := range terms {
		if term.Call == nil || function(term.Node) != "" || slices.ContainsFunc(term.Call.Inner, isWritten) {
			flat = append(flat, term)
			continue
		}
		for _, working := range term.Call.Inner {
			flat = withoutWorkings(flat, working.Terms)
		}
		flat = withoutWorkings(flat, term.Call.Terms)
	}
	return flat
}

// isWritten reports whether the step is a statement of the program, and not one of the checker's workings.
func isWritten(s roll.Step) bool {
	bind, ok := s.Step.(*plan.Bind)
	if !ok {
		return true
	}
	return !bind.Var.Hidden && !bind.Implied
}

// function returns the name of the function that x calls, if it is a call.
func function(x plan.Node) string {
	if let, ok := x.(*plan.Let); ok {
		return let.Func
	}
	if let, ok := x.(*plan.PoolLet); ok {
		return let.Func
	}
	return ""
}

// joinSingles puts the turns of a loop that rolls one die on one line.
func joinSingles(terms []*roll.Term) []roll.Term {
	var joined []roll.Term
	for i, term := range terms {
		if i > 0 && term.Node == terms[i-1].Node && len(term.Dice) == 1 && len(terms[i-1].Dice) == 1 {
			last := &joined[len(joined)-1]
			last.Dice = append(last.Dice, term.Dice...)
		} else {
			joined = append(joined, roll.Term{Node: term.Node, Dice: slices.Clip(term.Dice), Call: term.Call})
		}
	}
	return joined
}

// join shows one die's earlier rolls. A very long run is cut short in the middle.
func join(kind plan.Kind, faces []int64, separator string) string {
	const ends = 10
	var texts []string
	for i, face := range faces {
		switch {
		case i < ends || i >= len(faces)-ends || len(faces) == 2*ends+1:
			texts = append(texts, plan.Scaled(kind.Scale()).Fraction(face).String())
		case i == ends:
			texts = append(texts, show.Counted(len(faces)-2*ends, "other"))
		}
	}
	return strings.Join(texts, separator)
}
