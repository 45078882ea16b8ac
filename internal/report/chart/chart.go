// Package chart draws answers and advice as SVG, with no style sheet, script or font of its own.
package chart

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/show"
)

// Options say how to draw.
type Options struct {
	Mode  report.Mode
	Width int // in pixels, at least 280; 0 means 720

	// Bare leaves out the background and the notes, for a page that has its own.
	Bare bool
}

// SVG draws the answers as one picture, to stand alone or inside an HTML page.
//
// It has no style, script or id. Each colour is a `color` attribute that a style sheet
// can override, on the classes fluke-chart (the text), paper, grid, faint, on-tint and on-dark
// (text on a middling and a strong tint), and series-0 to series-9. Each element of the class
// hover has a <title> that gives its values in words, and the same in data-x and data-y, one y
// for each series.
func SVG(w io.Writer, a *answer.Answers, o Options) error {
	c := &canvas{width: float64(max(cmp.Or(o.Width, 720), 280))}
	for _, s := range report.Sections(a) {
		c.section(s, cmp.Or(o.Mode, report.Exactly))
		if !s.HasRows() && !o.Bare {
			c.notes(report.GivenNotes(s.Results())...)
		}
	}
	c.advice(a.Plays, o.Bare)
	if !o.Bare {
		c.height += margin / 2
		c.notes(slices.Concat(show.Each(a.Readings, printable.Line), report.Notes(a))...)
	}
	return c.finish(w, chartTitle(a), o.Bare)
}

func chartTitle(a *answer.Answers) string {
	return "Chart of " + strings.Join(show.Each(a.Results[:min(a.Questions, len(a.Results), report.MaxSeries)], show.Label), "; ")
}

func (c *canvas) section(s report.Section, mode report.Mode) {
	switch s.Form {
	case answer.Chance:
		c.chances(s)
	case answer.MeanOnly:
		c.means(s)
	case answer.Distribution:
		if s.IsGrid() || s.HasRows() && len(s.Questions[0]) > report.MaxSeries {
			c.means(s)
		}
		for _, p := range distributionPlots(s, mode) {
			c.plot(p)
		}
	case answer.Words, answer.Combinations, answer.Hands:
		c.categories(s)
	default:
		panic("chart: unknown form " + s.Form)
	}
}

func (c *canvas) chances(s report.Section) {
	if !s.HasRows() {
		c.chanceBars(s.Results())
		return
	}
	c.byRow(s, "Chance", 1, func(r *answer.Result) labelledBar {
		return labelledBar{point: point{y: r.Yes().Float64(), text: show.YesInFull(r)}, figure: show.Percent(r, r.Yes(), show.Coarse)}
	})
}

func (c *canvas) means(s report.Section) {
	if only := s.Questions[0][0]; !s.HasRows() {
		c.heading(show.Label(only), "")
		c.lines("Mean "+show.MeanInFull(only), glyphWidth, `class="figure"`)
		return
	}
	c.byRow(s, "Mean", 0, func(r *answer.Result) labelledBar {
		b := labelledBar{point: point{text: "mean " + show.Mean(r), absent: r.UnknownMean}, figure: show.Mean(r)}
		if !r.UnknownMean {
			b.y = r.Mean.Float64()
		}
		return b
	})
}

// byRow draws one figure of each question against the rows. Full is the most that it can be: 1 for a chance, or 0 if it has no limit.
func (c *canvas) byRow(s report.Section, what string, full float64, figure func(*answer.Result) labelledBar) {
	caption := what + " for each value of " + s.RowsName()
	switch {
	case s.IsGrid():
		c.heatMap(report.RowsGrid(s))
	case s.IsRange():
		p := rowsPlot(s, caption, full == 1)
		for _, rows := range s.Questions {
			p.addCurve(show.Label(rows[0]), show.Each(rows, func(r *answer.Result) point {
				at := figure(r).point
				if r.Method == answer.Simulated && r.Trials > 1 {
					at.low, at.high = r.Interval()
				}
				return at
			}))
		}
		c.plot(p)
	default:
		for _, rows := range s.Questions {
			c.barList(barList{title: show.Label(rows[0]), caption: caption, full: full, bars: show.Each(rows, func(r *answer.Result) labelledBar {
				b := figure(r)
				b.name = show.RowValues(r.Row)
				return b
			})})
		}
	}
}

func (c *canvas) categories(s report.Section) {
	rows := s.Questions[0]
	if g, few := report.CategoriesGrid(s); few && s.IsRange() && len(rows) > report.MaxSeries {
		c.plot(columnCurves(s, g))
		return
	} else if few {
		c.heatMap(g)
		return
	}
	for _, r := range report.Sample(rows) {
		if g, ok := report.PairGrid(r, true); ok {
			c.heatMap(g)
			continue
		}
		outcomes := report.OutcomesOf(r, false)
		list := barList{title: show.FullLabel(r), caption: "Chance of each " + show.CategoriesName(r)}
		if rest := outcomes[len(outcomes)-1]; rest.Rest {
			list.caption += ", for the likeliest. The " + rest.Name + " have " + show.Percent(r, rest.Chance, show.Coarse) + " between them."
			outcomes = outcomes[:len(outcomes)-1]
		}
		list.bars = show.Each(outcomes, func(o report.Outcome) labelledBar {
			at := point{y: o.Chance.Float64(), text: show.ChanceInFull(r, o.Chance)}
			return labelledBar{name: o.Name, point: at, figure: show.Percent(r, o.Chance, show.Coarse)}
		})
		c.barList(list)
	}
	if len(rows) > report.MaxSeries {
		c.notes("This is a sample of the " + show.Counted(len(rows), "row") + ".")
	}
}

// rowsPlot has a stop for each row of a `for` that counts up evenly.
func rowsPlot(s report.Section, caption string, percent bool) plot {
	first := s.Axes[0].Values[0]
	stops := show.Each(s.Questions[0], func(r *answer.Result) stop {
		return stop{report.Bin{Low: r.Row[0].N, High: r.Row[0].N}, show.RowName(r.Row)}
	})
	return plot{
		title: s.Title(), caption: caption, xName: s.RowsName(), stops: stops,
		kind: first.Kind, percentages: first.IsPercentage(), percent: percent,
	}
}

// columnCurves plots each column of a grid that has a line for each row.
func columnCurves(s report.Section, g report.Grid) plot {
	p := rowsPlot(s, g.Caption, true)
	for x, name := range g.Across.Labels {
		p.addCurve(name, show.Each(g.Cells, func(line []report.GridCell) point { return point{y: line[x].Value, text: line[x].Detail} }))
	}
	if len(p.curves) == 1 {
		p.caption += ": " + p.curves[0].name
	}
	return p
}

// distributionPlots overlays distributions where their ranges allow. Of many rows it shows a sample.
func distributionPlots(s report.Section, mode report.Mode) []plot {
	results, sampled := s.Results(), ""
	if rows := len(results); s.HasRows() && rows > report.MaxSeries {
		results, sampled = report.Sample(results), ", in a sample of the "+show.Counted(rows, "row")
	}
	return show.Each(report.ShareAxes(s.Series(results), report.MaxSeries, report.ChartAxis), func(values report.Axis) plot {
		p := distributionPlot(values, mode)
		p.title, p.caption = s.Title(), p.caption+sampled
		if len(values.Series) == 1 {
			only := values.Series[0]
			p.title = show.JoinTitle(p.title, only.Name)
			p.caption += ". " + strings.Join(report.SummaryNotes(only.Result), " ")
		}
		return p
	})
}

func distributionPlot(values report.Axis, mode report.Mode) plot {
	p := plot{percent: true, kind: values.Kind, caption: mode.Caption(values)}
	if values.Min < values.Low || values.High < values.Max {
		p.caption += ", without the rarest extremes"
	}
	bins := values.Core()
	p.stops = show.Each(bins, func(b report.Bin) stop { return stop{b, mode.Name(values, b)} })

	// A running total is not level across a bin, so it follows the outcomes one by one.
	stepwise := mode != report.Exactly && slices.ContainsFunc(bins, func(b report.Bin) bool { return b.Low < b.High })
	shown := values.Series
	if only := shown[0]; len(shown) == 1 {
		if p.first = asBars; stepwise {
			p.first = asArea
		}
		if report.ExactOutcomes(only.Result) != nil {
			shown = []report.Series{{Result: only.Result, Name: "simulated"}, {Result: only.Check.Exact, Name: "exact"}}
		}
	}
	for i, s := range shown {
		scan := s.Scan()
		p.addCurve(s.Name, show.Each(bins, func(b report.Bin) point {
			share := scan.Between(b.Low, b.High)
			beyond := share.AtLeast.IsZero() || share.AtMost.IsZero()
			// A line joins the values that its own series can take, and does not drop to 0 between them.
			beyond = beyond || s.Step > 1 && b.Low%s.Step != 0 && values.Width == 1
			return point{y: mode.Of(share).Float64(), text: mode.Percent(s.Result, b, share), absent: mode == report.Exactly && beyond}
		}))
		c := &p.curves[i]
		if stepwise {
			c.line = runningTotal(s.Result, mode, bins[0].Low, bins[len(bins)-1].High)
		}
		for k, v := range c.line {
			c.line[k].marked = v.marked && (mode != report.Exactly || v.y > 0)
		}
	}
	return p
}

// runningTotal returns the line of r's chance of at least or at most each value from low to high.
// The line is level between outcomes. It leaves out corners that are too close to be seen.
func runningTotal(r *answer.Result, mode report.Mode, low, high int64) []vertex {
	const unseen = 1.0 / 2000 // of the height
	var line []vertex
	add := func(from, to int64, below float64) {
		y := min(below, 1)
		if mode == report.AtLeast {
			y = 1 - y
		}
		if from, to = max(from, low), min(to, high); from > to {
			return
		}
		for _, v := range []vertex{{from, y, true}, {to, y, true}} {
			// The line only rises or only falls, so all that lies between two close heights is close to both.
			if n := len(line); n > 1 && max(line[n-2].y-v.y, v.y-line[n-2].y) < unseen {
				line[n-1] = v
			} else {
				line = append(line, v)
			}
		}
	}
	from, below := low, 0.0
	for i, v := range r.Values {
		// "At least" steps down after an outcome, and "at most" steps up at it.
		switch end := r.BinEnd(v); {
		case mode == report.AtMost:
			if v > low {
				add(from, v-1, below)
			}
			from = end
		case end >= high:
			add(from, v, below)
			return line
		default:
			add(from, v, below)
			from = end + 1
		}
		below += r.Roughly(i)
	}
	add(from, high, below)
	return line
}
