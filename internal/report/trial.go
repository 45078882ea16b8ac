package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/roll"
	"example.com/fluke/internal/printable"
)

// Roll rolls each row of the program once, and writes every statement's value over the dice that gave it.
func Roll(ctx context.Context, w io.Writer, program *lab.Program, run lab.Options, o Options) error {
	p := newPage(w)
	for trial, err := range program.Roll(ctx, run) {
		if err != nil {
			return cmp.Or(p.Flush(), err)
		}
		if !p.started {
			p.paragraphs(program.Readings())
		}
		p.block()
		if len(trial.Row) > 0 {
			p.wrapped("for " + rowName(trial.Row))
		}
		if run.Trials > 1 {
			p.line(fmt.Sprintf("Trial %d", trial.Number))
		}
		for _, line := range Tell(trial, o.All) {
			p.storyLine(line, o.All)
		}
	}
	p.paragraphs([]string{fmt.Sprintf("Rolled with seed %d.", run.Seed)})
	return p.Flush()
}

// storyLine writes a line indented, with no die split between lines.
func (p *page) storyLine(l Line, all bool) {
	const longestHeading, deepest = 40, 15
	indent, offer := strings.Repeat("  ", min(l.Depth, deepest)), " (--all shows them)"
	if all {
		offer = ""
	}
	line := indent
	add := func(text string) {
		for _, piece := range wrap(printable.Line(text), screenWidth-len(indent)-2) {
			switch {
			case line == indent:
			case textWidth(line)+1+textWidth(piece) > screenWidth:
				p.line(line)
				line = indent + "  "
			default:
				line += " "
			}
			line += piece
		}
	}
	switch {
	case l.Role == DiceLine:
		add(displaywidth.TruncateString(printable.Line(l.Text), longestHeading, "...") + ":")
	case l.Role == GapLine:
		add(l.Text + offer)
	case l.Value == "":
		add(l.Text)
	default:
		add(l.Text + " → " + l.Value)
	}
	for i, die := range l.Dice {
		add(die.String() + strings.Repeat(",", min(len(l.Dice)+l.More-1-i, 1)))
	}
	if l.More > 0 {
		add("and " + whole(int64(l.More)) + " more" + offer)
	} else if l.Role == DiceLine && len(l.Dice) == 0 {
		add("nothing")
	}
	p.line(line)
}

// A Die is one entry of a pool, in words.
type Die struct {
	Face    string   `json:"face"`
	Dropped bool     `json:"dropped,omitempty"`
	Notes   []string `json:"notes,omitempty"` // what happened to it, in order
}

// String shows the face, and in brackets what happened to it.
func (d Die) String() string {
	if d.Notes == nil {
		return d.Face
	}
	return d.Face + " (" + strings.Join(d.Notes, ", ") + ")"
}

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
	return each(values, func(n int64) string { return t.plan.Words.Show(kind, n) })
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
		t.add(depth, GapLine, "and "+counted(uint64(left), "more roll"), "")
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
			texts = append(texts, counted(uint64(len(faces)-2*ends), "other"))
		}
	}
	return strings.Join(texts, separator)
}
