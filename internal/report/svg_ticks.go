package report

import (
	"math"
	"slices"
	"strconv"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
)

// A tick is a place on an axis and its label.
type tick struct {
	at   float64
	text string
}

// yTicks returns round heights, from one at or below every point and 0 to one at or above them.
func (p plot) yTicks() []tick {
	var low, high float64
	for _, curve := range p.curves {
		for _, at := range curve.points {
			low, high = min(low, at.y), max(high, at.y, at.high)
		}
		for _, v := range curve.line {
			high = max(high, v.y)
		}
	}
	if high-low < 1e-300 {
		high = 1
	}
	const steps = 5
	step := roundStep((high - low) / steps)
	scale, suffix := 1.0, ""
	if p.percent {
		scale, suffix = 100, "%"
	}
	var ticks []tick
	for i := math.Floor(low / step); i <= math.Ceil(high/step-1e-9); i++ {
		ticks = append(ticks, tick{i * step, tickText(i*step*scale, step*scale) + suffix})
	}
	return ticks
}

func tickText(at, step float64) string {
	switch {
	case at == 0:
		return "0"
	case step < 1e-4 || step >= 1e6:
		return strconv.FormatFloat(at, 'e', 1, 64)
	}
	return decimal(answer.FromFloat(at), max(0, -magnitude(step)))
}

func (c *canvas) yAxis(f viewport, ticks []tick) {
	for _, t := range ticks {
		y := math.Round(f.y(t.at)) + 0.5
		c.add(`<path %s stroke="currentColor" d="M%.1f %.1fH%.1f"/>`, gridLines, f.left, y, f.right)
		c.add(`<text %s x="%.1f" y="%.1f" text-anchor="end">%s</text>`, faint, f.left-6, y+4, t.text)
	}
}

// xAxis labels round values, as many as have room, and moves the canvas below the plot.
func (c *canvas) xAxis(f viewport, p plot) {
	for _, t := range p.xTicks(f) {
		half := float64(len(t.text)) * glyphWidth / 2
		c.add(`<path %s stroke="currentColor" d="M%.1f %.1fv5"/>`, gridLines, t.at, f.bottom)
		inView := min(max(t.at, half+2), c.width-half-2)
		c.add(`<text %s x="%.1f" y="%.1f" text-anchor="middle">%s</text>`, faint, inView, f.bottom+18, t.text)
	}
	c.height = f.bottom + 24
	if p.xName != "" {
		c.height += lineHeight
		c.add(`<text x="%.1f" y="%.1f" text-anchor="middle">%s</text>`, (f.left+f.right)/2, c.height-6, escape(p.xName))
	}
}

// xTicks returns the labels of the axis and their places in pixels: one for each stop if there is room, and otherwise round values.
func (p plot) xTicks(f viewport) (ticks []tick) {
	times, suffix := int64(1), ""
	if p.percentages {
		times, suffix = 100, "%"
	}
	label := func(v int64) tick { return tick{f.x(v), number(p.kind, v*times) + suffix} }
	last := p.stops[len(p.stops)-1].high
	longest := max(len(label(f.first).text), len(label(last).text))
	for _, s := range p.stops {
		if !s.empty && p.kind != plan.Numeric {
			longest = max(longest, len(label(s.low).text))
		}
	}
	room := float64(longest+1) * glyphWidth
	if f.spacing >= room && !slices.ContainsFunc(p.stops, func(s stop) bool { return !s.empty && s.low != s.high }) {
		for _, s := range p.stops {
			if !s.empty || s.low == s.high && f.unit() >= room {
				ticks = append(ticks, label(s.low))
			}
		}
		return ticks
	}
	if p.kind == plan.Numeric {
		return each(roundValues(f.first, last, (room+2*glyphWidth)/(f.right-f.left)*f.span), label)
	}
	// Round decimals need not be whole units.
	units := float64(p.kind.Scale()) / float64(times)
	low, high := float64(f.first)/units, float64(last)/units
	room = float64(max(len(whole(int64(low))), len(whole(int64(high))))+len(".00%   ")) * glyphWidth
	step := roundStep((high - low) * room / (f.right - f.left))
	for i := math.Ceil(low/step - 1e-9); i <= high/step+1e-9 && len(ticks) < chartBins; i++ {
		ticks = append(ticks, tick{f.x(f.first) + (i*step-low)*units*f.unit(), trimZeros(decimal(answer.FromFloat(i*step), max(0, -magnitude(step)))) + suffix})
	}
	return ticks
}

// roundStep returns the first of 1, 2 or 5 times a power of ten that is at least gap.
func roundStep(gap float64) (step float64) {
	for times := range roundNumbers(1) {
		if step = float64(times) * math.Pow10(magnitude(gap)); step*(1+1e-9) >= gap {
			break
		}
	}
	return step
}

// roundValues returns the multiples from low to high of the first round number
// that is at least gap, or low if there is none.
func roundValues(low, high int64, gap float64) []int64 {
	var values []int64
	for step := range roundNumbers(1) {
		if float64(step) < gap {
			continue
		}
		for n := low / step; n <= high/step && len(values) < chartBins; n++ {
			if v := n * step; low <= v && v <= high {
				values = append(values, v)
			}
			if n == math.MaxInt64 {
				break
			}
		}
		break
	}
	if values == nil {
		return []int64{low}
	}
	return values
}
