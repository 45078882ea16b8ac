package web

import (
	"html/template"
	"io"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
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
