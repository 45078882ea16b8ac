package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
)

// ChartOptions say how to draw.
type ChartOptions struct {
	Mode  Mode
	Width int // in pixels, at least 280; 0 means 720

	// Bare leaves out the background and the notes, for a page that has its own.
	Bare bool
}

// chartBins is the most values or ranges that a chart of a distribution tells apart.
const chartBins = 120

// SVG draws the answers as one picture, to stand alone or inside an HTML page.
//
// It has no style, script or id. Each colour is a `color` attribute that a style sheet
// can override, on the classes fluke-chart (the text), paper, grid, faint, on-tint and on-dark
// (text on a middling and a strong tint), and series-0 to series-9. Each element of the class
// hover has a <title> that gives its values in words, and the same in data-x and data-y, one y
// for each series.
func SVG(w io.Writer, a *answer.Answers, o ChartOptions) error {
	c := newCanvas(max(cmp.Or(o.Width, 720), 280))
	for _, s := range sections(a) {
		c.section(s, cmp.Or(o.Mode, Exactly))
		if !s.hasRows() && !o.Bare {
			c.notes(givenNotes(s.results()))
		}
	}
	c.advice(a.Plays, o.Bare)
	if !o.Bare {
		c.height += margin / 2
		c.notes(slices.Concat(each(a.Readings, printable.Line), Notes(a)))
	}
	return c.finish(w, chartTitle(a), o.Bare)
}

func chartTitle(a *answer.Answers) string {
	return "Chart of " + strings.Join(each(a.Results[:min(a.Questions, len(a.Results), maxSeries)], label), "; ")
}

func (c *canvas) section(s section, mode Mode) {
	switch s.form {
	case answer.Chance:
		c.chances(s)
	case answer.MeanOnly:
		c.means(s)
	case answer.Distribution:
		if s.isGrid() || s.hasRows() && len(s.questions[0]) > maxSeries {
			c.means(s)
		}
		for _, p := range distributionPlots(s, mode) {
			c.plot(p)
		}
	case answer.Words, answer.Combinations, answer.Hands:
		c.categories(s)
	default:
		panic("report: unknown form " + s.form)
	}
}

func (c *canvas) chances(s section) {
	chance := func(r *answer.Result) point { return point{y: r.Yes().Float64(), text: yesInFull(r)} }
	caption := "Chance for each value of " + s.rowsName()
	switch {
	case !s.hasRows():
		c.chanceBars(s.results())
	case s.isGrid():
		c.heatMap(rowsGrid(s))
	case s.isRange():
		p := overRows(s, chance)
		p.caption, p.percent = caption, true
		c.plot(p)
	default:
		for _, rows := range s.questions {
			c.barList(barList{title: label(rows[0]), caption: caption, full: 1, bars: each(rows, func(r *answer.Result) labelledBar {
				return labelledBar{name: rowValues(r.Row), point: chance(r), figure: percent(r, r.Yes(), coarse)}
			})})
		}
	}
}

func (c *canvas) means(s section) {
	average := func(r *answer.Result) point {
		if r.UnknownMean {
			return point{text: "mean " + mean(r), absent: true}
		}
		return point{y: r.Mean.Float64(), text: "mean " + mean(r)}
	}
	rows, caption := s.questions[0], "Mean for each value of "+s.rowsName()
	switch {
	case !s.hasRows():
		c.heading(label(rows[0]), "")
		c.lines("Mean "+meanInFull(rows[0]), glyphWidth, `class="figure"`)
	case s.isGrid():
		c.heatMap(rowsGrid(s))
	case s.isRange():
		p := overRows(s, average)
		p.caption = caption
		c.plot(p)
	default:
		c.barList(barList{title: s.title(), caption: caption, bars: each(rows, func(r *answer.Result) labelledBar {
			return labelledBar{name: rowValues(r.Row), point: average(r), figure: mean(r)}
		})})
	}
}

func (c *canvas) categories(s section) {
	rows := s.questions[0]
	if categories, few := fewCategories(rows); few && s.hasRows() {
		if g := categoriesGrid(s, categories); s.isRange() && len(rows) > maxSeries {
			c.plot(columnCurves(s, g))
		} else {
			c.heatMap(g)
		}
		return
	}
	for _, r := range sample(rows) {
		if g, ok := pairGrid(r, true); ok {
			c.heatMap(g)
			continue
		}
		outcomes := outcomesOf(r, false)
		list := barList{title: fullLabel(r), caption: "Chance of each " + categoriesName(r)}
		if rest := outcomes[len(outcomes)-1]; rest.rest {
			list.caption += ", for the likeliest. The " + rest.name + " have " + percent(r, rest.chance, coarse) + " between them."
			outcomes = outcomes[:len(outcomes)-1]
		}
		list.bars = each(outcomes, func(o outcome) labelledBar {
			at := point{y: o.chance.Float64(), text: chanceInFull(r, o.chance)}
			return labelledBar{name: o.name, point: at, figure: percent(r, o.chance, coarse)}
		})
		c.barList(list)
	}
	if len(rows) > maxSeries {
		c.notes([]string{"This is a sample of the " + counted(uint64(len(rows)), "row") + "."})
	}
}

// rowsPlot has a stop for each row of a `for` that counts up evenly.
func rowsPlot(s section) plot {
	first := s.axes[0].Values[0]
	return plot{title: s.title(), kind: first.Kind, percentages: first.IsPercentage(), xName: s.rowsName(), stops: each(s.questions[0], func(r *answer.Result) stop {
		return stop{bin{low: r.Row[0].N, high: r.Row[0].N}, rowName(r.Row)}
	})}
}

// overRows plots one figure of each question against the rows.
func overRows(s section, figure func(*answer.Result) point) plot {
	p := rowsPlot(s)
	for _, rows := range s.questions {
		p.addCurve(label(rows[0]), each(rows, func(r *answer.Result) point {
			at := figure(r)
			if r.Method == answer.Simulated && r.Trials > 1 {
				at.low, at.high = r.Interval()
			}
			return at
		}))
	}
	return p
}

// columnCurves plots each column of a grid that has a line for each row.
func columnCurves(s section, g grid) plot {
	p := rowsPlot(s)
	p.caption, p.percent = g.caption, true
	for x, name := range g.across.labels {
		p.addCurve(name, each(g.cells, func(line []gridCell) point { return point{y: line[x].value, text: line[x].detail} }))
	}
	if len(p.curves) == 1 {
		p.caption += ": " + p.curves[0].name
	}
	return p
}
