package report

import (
	"slices"
	"strings"

	"example.com/fluke/internal/lab/answer"
)

// distributionPlots overlays distributions where their ranges allow. Of many rows it shows a sample.
func distributionPlots(s section, mode Mode) []plot {
	results, sampled := s.results(), ""
	if rows := len(results); s.hasRows() && rows > maxSeries {
		results, sampled = sample(results), ", in a sample of the "+counted(uint64(rows), "row")
	}
	return each(shareAxes(s.series(results), maxSeries, chartAxis), func(values axis) plot {
		p := distributionPlot(values, mode)
		p.title, p.caption = s.title(), p.caption+sampled
		if len(values.series) == 1 {
			only := values.series[0]
			p.title = joinTitle(p.title, only.name)
			p.caption += ". " + strings.Join(summaryNotes(only.Result), " ")
		}
		return p
	})
}

func distributionPlot(values axis, mode Mode) plot {
	p := plot{percent: true, kind: values.kind, caption: mode.caption(values)}
	if values.min < values.low || values.high < values.max {
		p.caption += ", without the rarest extremes"
	}
	bins := slices.Collect(values.core(chartBins))
	p.stops = each(bins, func(b bin) stop { return stop{b, mode.name(values, b)} })

	// A running total is not level across a bin, so it follows the outcomes one by one.
	stepwise := mode != Exactly && slices.ContainsFunc(bins, func(b bin) bool { return b.low < b.high })
	shown := values.series
	if only := shown[0]; len(shown) == 1 {
		if p.first = asBars; stepwise {
			p.first = asArea
		}
		if exactOutcomes(only.Result) != nil {
			shown = []series{{Result: only.Result, name: "simulated"}, {Result: only.Check.Exact, name: "exact"}}
		}
	}
	for i, s := range shown {
		scan := s.Scan()
		p.addCurve(s.name, each(bins, func(b bin) point {
			share := scan.Between(b.low, b.high)
			beyond := share.AtLeast.IsZero() || share.AtMost.IsZero()
			// A line joins the values that its own series can take, and does not drop to 0 between them.
			beyond = beyond || s.step > 1 && b.low%s.step != 0 && values.width == 1
			return point{y: mode.of(share).Float64(), text: mode.percent(s.Result, b, share), absent: mode == Exactly && beyond}
		}))
		c := &p.curves[i]
		if stepwise {
			c.line = runningTotal(s.Result, mode, bins[0].low, bins[len(bins)-1].high)
		}
		for k, v := range c.line {
			c.line[k].marked = v.marked && (mode != Exactly || v.y > 0)
		}
	}
	return p
}

// runningTotal returns the line of r's chance of at least or at most each value from low to high.
// The line is level between outcomes. It leaves out corners that are too close to be seen.
func runningTotal(r *answer.Result, mode Mode, low, high int64) []vertex {
	const unseen = 1.0 / 2000 // of the height
	var line []vertex
	add := func(from, to int64, below float64) {
		y := min(below, 1)
		if mode == AtLeast {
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
		case mode == AtMost:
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
