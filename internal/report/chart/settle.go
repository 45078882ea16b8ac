package chart

import (
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report/show"
)

// A Settling is how the share of trials that say yes has moved as they added up.
type Settling struct {
	Exact   *answer.Result // of the yes/no; its chance is not 0
	Guess   float64        // someone's guess at that chance, from 0 to 1
	Samples []Sample       // by ascending Trials; none before the first trial
}

// A Sample is the count of yeses after some trials.
type Sample struct{ Trials, Count uint64 }

func (s Sample) share() answer.Fraction {
	return answer.Fraction{Num: new(big.Int).SetUint64(s.Count), Den: new(big.Int).SetUint64(s.Trials)}
}

// Percent shows the share that was seen. It is a count, not an estimate, so it has no interval.
func (s Sample) Percent() string { return show.Coarse.Percent(s.share()) }

// Tally shows the count, as in "2,061 in 20,000 rolls".
func (s Sample) Tally() string {
	return humanize.Comma(int64(s.Count)) + " in " + show.Counted(s.Trials, "roll")
}

// Truth shows the exact chance.
func (s Settling) Truth() string { return show.YesInFull(s.Exact) }

// SVG draws the share against the trials, on a scale of powers of ten, with a
// dashed line at the exact chance and a dotted one at the guess, which stands above a
// break in the axis if it is far higher. The picture is bare, with the classes that [SVG] describes. The curve
// has the class seen, and ends in a circle.
func (s Settling) SVG(w io.Writer, width int) error {
	const height, breakHeight, leastDecades = 190, 30, 5
	exact := s.Exact.Yes().Float64()
	ticks := plot{percent: true, curves: []curve{{points: []point{{y: 2.5 * exact}}}}}.yTicks()
	c := &canvas{width: float64(width)}
	f := viewport{left: 46, right: c.width - margin, top: margin, bottom: height, yHigh: ticks[len(ticks)-1].at}
	offScale := s.Guess > f.yHigh
	if offScale {
		f.top += breakHeight
	}
	c.yAxis(f, ticks)

	decades := leastDecades
	if n := len(s.Samples); n > 0 {
		decades = max(decades, show.Magnitude(float64(s.Samples[n-1].Trials))+1)
	}
	x := func(trials float64) float64 { return f.left + math.Log10(trials)/float64(decades)*(f.right-f.left) }
	for decade := 0; decade < decades; decade += 2 + decades/7 {
		trials := math.Pow10(decade)
		c.add(`<path %s stroke="currentColor" d="M%.1f %.1fV%.1f"/>`, gridLines, x(trials), f.top, f.bottom+5)
		c.text(x(trials), f.bottom+18, "middle", faint, show.Whole(int64(trials)))
	}
	c.height = f.bottom + 18 + lineHeight
	c.text((f.left+f.right)/2, c.height, "middle", faint, "rolls")

	level := func(y float64, attributes string) {
		c.add(`<path %s stroke="currentColor" stroke-width="2" d="M%.1f %.1fH%.1f"/>`, attributes, f.left, y, f.right)
	}
	level(f.y(exact), `stroke-dasharray="6 5"`)
	guess := f.y(s.Guess)
	if offScale {
		guess = margin
		c.text(f.left-6, guess+4, "end", faint, strconv.FormatFloat(100*s.Guess, 'g', 3, 64)+"%")
		c.text(f.right, guess+15, "end", faint, "your guess, off the scale")
		c.add(`<path %s stroke="currentColor" fill-opacity="0" d="M%.1f %.1fv9l-5 3l10 5l-5 3v10"/>`, faint, f.left, guess)
	}
	level(guess, faint+` stroke-dasharray="1 5" stroke-linecap="round"`)
	if len(s.Samples) > 0 {
		c.settlingCurve(f, x, s.Samples)
	}
	return c.finish(w, "The share of rolls so far, against the exact chance: "+show.Label(s.Exact), true)
}

// settlingCurve lets a wild early share run off the top, where an inner picture cuts it.
func (c *canvas) settlingCurve(f viewport, x func(float64) float64, samples []Sample) {
	var (
		line         strings.Builder
		lastX, lastY float64
	)
	for _, sample := range samples {
		lastX = x(float64(sample.Trials))
		lastY = f.bottom - sample.share().Float64()/f.yHigh*(f.bottom-f.top)
		fmt.Fprintf(&line, "%.1f,%.1f ", lastX, lastY)
	}
	c.openSeries(0)
	edge := f.top - margin
	c.add(`<svg y="%[1]g" width="%[2]g" height="%[3]g" viewBox="0 %[1]g %[2]g %[3]g"><polyline class="seen" points="%[4]s" `+
		`fill="none" stroke="currentColor" stroke-width="2.5" stroke-linejoin="round"/></svg>`, edge, c.width, c.height, line.String())
	if lastY >= f.top {
		c.add(`<circle cx="%.1f" cy="%.1f" r="5"/>`, lastX, lastY)
	} else {
		c.add(`<path d="M%.1f %gl6 10h-12z"/>`, lastX, edge+1)
	}
	c.add("</g>")
}
