package web

import (
	"context"
	"errors"
	"fmt"
	"html"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
	"example.com/fluke/internal/report/story"
)

// A chart is drawn at two widths, in pixels, so that its lettering suits any screen.
const (
	narrowChart = 320
	wideChart   = 480
)

// mostListed is the most values that a page lists one by one. More would stall a browser.
const mostListed = 10_000

// An answerView is an answer, laid out for its template.
type answerView struct {
	Link           link
	Advice, Tables []report.Table
	Notes          []string
	Narrow         template.HTML
	Wide           template.HTML
	HasModes       bool // some chart changes with the mode
	Simulated      bool
	HasStrategy    bool
	Abridged       bool // the tables leave out or join values, unless the link asks for all
	TooManyToList  bool
}

// answerBreak parts the answers for the several charts. No HTML holds it.
const answerBreak = "\x00"

// writeAnswers writes the answer once for each chart, so that changing charts needs no more work.
func writeAnswers(w io.Writer, l link, a *answer.Answers) error {
	err := writeAnswer(w, l.WithChart(charts[0]), a)
	for _, chart := range charts[1:] {
		if err != nil || !report.HasModes(a) {
			break
		}
		if _, err = io.WriteString(w, answerBreak); err == nil {
			err = writeAnswer(w, l.WithChart(chart), a)
		}
	}
	return err
}

// pickAnswer returns one chart's part of what a task wrote. A lone part serves for all.
func pickAnswer(written string, chart report.Mode) template.HTML {
	parts := strings.Split(written, answerBreak)
	return template.HTML(parts[min(slices.Index(charts[:], chart), len(parts)-1)])
}

func writeAnswer(w io.Writer, l link, a *answer.Answers) error {
	view := answerView{
		Link:        l,
		Notes:       slices.Concat(a.Readings, report.Notes(a)),
		HasModes:    report.HasModes(a),
		Simulated:   a.Trials > 0,
		HasStrategy: len(a.Plays) > 0,
	}
	values, abridged := report.Abridged(a)
	view.Abridged, view.TooManyToList = abridged, values > mostListed
	for _, table := range report.Tables(a, report.Options{Mode: l.Chart, Page: true, AllValues: l.All && !view.TooManyToList}) {
		if table.Advice {
			view.Advice = append(view.Advice, table)
		} else {
			view.Tables = append(view.Tables, table)
		}
	}
	for width, picture := range map[int]*template.HTML{narrowChart: &view.Narrow, wideChart: &view.Wide} {
		var svg strings.Builder
		if err := chart.SVG(&svg, a, chart.Options{Mode: l.Chart, Width: width, Bare: true}); err != nil {
			return err
		}
		*picture = template.HTML(svg.String()) // chart escapes the labels
	}
	return templates().ExecuteTemplate(w, "answer", view)
}

// shades is how many tints a grid's cells have in the style sheet.
const shades = 4

// tableBody draws a table's rows. A template would take twice as long over them as all the rest of a small answer.
func tableBody(t report.Table) template.HTML {
	var b strings.Builder
	for row := range t.Rows {
		b.WriteString("<tr>")
		for i, cell := range row {
			kind, tag, scope := t.Columns[i].Kind, "td", ""
			if i == 0 {
				tag, scope = "th", ` scope="row"`
			}
			b.WriteString("<" + tag + scope + ` class="` + cellClass(kind, cell) + `">` + cellContent(kind, cell) + "</" + tag + ">")
		}
		b.WriteString("</tr>\n")
	}
	return template.HTML(b.String())
}

func cellClass(kind report.Kind, cell report.Cell) string {
	class := "is-" + string(kind)
	if cell.Best {
		class += " best"
	}
	if shade := math.Round(cell.Shade * shades); shade > 0 {
		class += fmt.Sprint(" shade-", shade)
	}
	return class
}

func cellContent(kind report.Kind, cell report.Cell) string {
	switch kind {
	case report.LabelKind, report.WordsKind, report.FigureKind, report.DecimalKind:
		return html.EscapeString(cell.Text)
	case report.BarKind:
		return fmt.Sprintf(`<progress aria-hidden="true" value="%.3f"></progress>`, cell.Bar)
	case report.ShapeKind:
		var path strings.Builder
		for _, height := range cell.Shape {
			fmt.Fprintf(&path, "V-%.2fh1", height)
		}
		return fmt.Sprintf(`<svg aria-hidden="true" viewBox="0 -1 %d 1" preserveAspectRatio="none"><path d="M0 0%sV0z"/></svg>`, len(cell.Shape), &path)
	}
	panic(fmt.Sprintf("unknown kind of column %q", kind))
}

const (
	maxTrialRows  = 12 // of a `for`
	maxTrialDepth = 4  // past which lines are indented no further
)

// A trialView is a program rolled once, laid out for its template.
type trialView struct {
	Rows  []trialRow
	Cut   bool // there are more rows
	Fault *fault
}

type trialRow struct {
	Title string
	Lines []story.Line
}

// writeTrial shows the dice that led up to a fault as well as the fault.
func writeTrial(ctx context.Context, w io.Writer, program *lab.Program, text string, o lab.Options) error {
	var view trialView
	for trial, err := range program.Roll(ctx, o) {
		if view.Cut = len(view.Rows) == maxTrialRows; view.Cut {
			break
		}
		if wrong, ok := errors.AsType[*syntax.Error](err); ok {
			view.Fault = newFault(wrong, text)
		} else if err != nil {
			return err
		}
		lines := story.Tell(trial, false)
		for i := range lines {
			lines[i].Depth = min(lines[i].Depth, maxTrialDepth)
		}
		view.Rows = append(view.Rows, trialRow{trial.Row.String(), lines})
	}
	return templates().ExecuteTemplate(w, "trial", view)
}
