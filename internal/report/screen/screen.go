// Package screen writes answers, strategies and trials as text for a terminal of 80 columns.
package screen

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/advice"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/show"
	"example.com/fluke/internal/report/story"
)

// screenWidth is the most columns that a line of text takes.
const screenWidth = 80

// A page is text in blocks, with a blank line between them. Flush reports a failed write.
type page struct {
	*bufio.Writer
	started bool
}

func newPage(w io.Writer) *page { return &page{Writer: bufio.NewWriterSize(w, 1<<15)} }

func (p *page) block() {
	if p.started {
		p.line("")
	}
	p.started = true
}

func (p *page) line(text string) {
	_, _ = p.WriteString(strings.TrimRight(text, " "))
	_ = p.WriteByte('\n')
}

// wrapped writes text on as many lines as it needs.
func (p *page) wrapped(text string) {
	for _, line := range show.Wrap(printable.Line(text), screenWidth) {
		p.line(line)
	}
}

func (p *page) paragraphs(texts []string) {
	if len(texts) > 0 {
		p.block()
	}
	for _, text := range texts {
		p.wrapped(text)
	}
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Answers writes the answers for a terminal: the readings, the tables and the notes.
func Answers(w io.Writer, a *answer.Answers, o report.Options) error {
	p := newPage(w)
	p.paragraphs(a.Readings)
	for _, t := range report.Tables(a, o) {
		p.table(t)
	}
	p.paragraphs(report.Notes(a))
	return p.Flush()
}

// Yahtzee writes a simulation of [lab.Yahtzee] in the words of the classroom exercise.
func Yahtzee(w io.Writer, a *answer.Answers) error {
	p := newPage(w)
	p.line(fmt.Sprintf("Number of Rolls: %d", a.Done))
	p.line("---------------------")
	for i, name := range []string{"Low Rolls", "Three of a Kinds", "Large Straights"} {
		r := a.Results[i]
		count := r.Yes().Num.Uint64()
		p.block()
		p.line(fmt.Sprintf("Number of %s: %d", name, count))
		p.line(fmt.Sprintf("Percent: %.2f%%", float64(count)*100/float64(a.Done)))
		switch {
		case r.Check != nil:
			p.wrapped("Exact: " + show.YesInFull(r.Check.Exact) + "; the difference is " + show.Verdict(r))
		case a.Compared:
			p.line("Exact: would take too long to work out")
		}
	}
	if a.Partial {
		p.paragraphs([]string{fmt.Sprintf("These counts are partial: stopped after %d of %d rolls.", a.Done, a.Trials)})
	}
	return p.Flush()
}

// Roll rolls each row of the program once, and writes every statement's value over the dice that gave it.
func Roll(ctx context.Context, w io.Writer, program *lab.Program, run lab.Options, o report.Options) error {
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
			p.wrapped("for " + show.RowName(trial.Row))
		}
		if run.Trials > 1 {
			p.line(fmt.Sprintf("Trial %d", trial.Number))
		}
		for _, line := range story.Tell(trial, o.All) {
			p.storyLine(line, o.All)
		}
	}
	p.paragraphs([]string{fmt.Sprintf("Rolled with seed %d.", run.Seed)})
	return p.Flush()
}

// Strategy writes a line for each situation of each choice.
func Strategy(w io.Writer, plays []answer.Play) error {
	p := newPage(w)
	for _, c := range report.Counsels(plays) {
		p.block()
		p.wrapped(c.Title() + ", in " + show.Counted(c.Situations, "situation"))
		for row := range c.Table {
			p.line("  " + situationName(c, row) + ": " + show.OptionName(row.Best) + " (" + c.Value(row.Value) + ")")
			if _, err := p.WriteString(""); err != nil {
				return err
			}
		}
	}
	p.paragraphs([]string{
		"In brackets is the goal's value from there, leaving out what counters have gathered so far.",
		report.KnowledgeNote(plays),
	})
	return p.Flush()
}

func situationName(c report.Counsel, row advice.Row) string {
	parts := show.Each(row.Passes, func(pass int64) string { return "pass " + show.Integer(pass) })
	for i, v := range row.State {
		parts = append(parts, c.State[i]+" "+v.String())
	}
	if len(parts) == 0 {
		return "always"
	}
	return printable.Line(strings.Join(parts, ", "))
}

// storyLine writes a line indented, with no die split between lines.
func (p *page) storyLine(l story.Line, all bool) {
	const longestHeading, deepest = 40, 15
	indent, offer := strings.Repeat("  ", min(l.Depth, deepest)), " (--all shows them)"
	if all {
		offer = ""
	}
	line := indent
	add := func(text string) {
		for _, piece := range show.Wrap(printable.Line(text), screenWidth-len(indent)-2) {
			switch {
			case line == indent:
			case show.Width(line)+1+show.Width(piece) > screenWidth:
				p.line(line)
				line = indent + "  "
			default:
				line += " "
			}
			line += piece
		}
	}
	switch {
	case l.Role == story.DiceLine:
		add(displaywidth.TruncateString(printable.Line(l.Text), longestHeading, "...") + ":")
	case l.Role == story.GapLine:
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
		add("and " + show.Whole(int64(l.More)) + " more" + offer)
	} else if l.Role == story.DiceLine && len(l.Dice) == 0 {
		add("nothing")
	}
	p.line(line)
}
