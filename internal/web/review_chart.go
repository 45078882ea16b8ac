package web

import (
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/game/play"
)

// A reviewChart draws what a game was worth to the person, move by move. Luck moves the line
// between one choice and the next, and a mistake drops it on the spot.
type reviewChart struct {
	Luck     string // a path
	Mistakes []chartDrop
	Levels   []chartLevel
	Expected float64 // its height
	End      chartPoint
}

type chartPoint struct{ X, Y float64 }

type chartDrop struct{ X, From, To float64 }

type chartLevel struct {
	Y    float64
	Text string
}

// Course returns the chart of a game that was a program, and is over.
func (s stage) Course() reviewChart {
	const left, right, top, bottom = 48, 310, 10, 130
	review := s.View.Board.(play.Board).Review
	goal := review.Goal
	values := []float64{goal.Expected, review.Result}
	for _, move := range review.Moves {
		values = append(values, move.Best.Value, move.Chosen.Value)
	}
	if goal.YesNo {
		values = append(values, 0, 1)
	}
	worst, best := slices.Min(values), slices.Max(values)
	if goal.Lower {
		worst, best = best, worst
	}
	x := func(step int) float64 { return left + float64(step*(right-left)/(len(review.Moves)+1)) }
	y := func(value float64) float64 {
		if best == worst {
			return (top + bottom) / 2
		}
		return float64(int(10*(bottom-(bottom-top)*(value-worst)/(best-worst)))) / 10
	}

	chart := reviewChart{Expected: y(goal.Expected), End: chartPoint{right, y(review.Result)}}
	for _, value := range []float64{goal.Expected, best, worst} {
		const lettering = 13
		if !slices.ContainsFunc(chart.Levels, func(l chartLevel) bool { return max(l.Y-y(value), y(value)-l.Y) < lettering }) {
			chart.Levels = append(chart.Levels, chartLevel{y(value), goal.Worth(value)})
		}
	}
	var luck strings.Builder
	fmt.Fprintf(&luck, "M%d %v", left, chart.Expected)
	for i, move := range review.Moves {
		if fmt.Fprintf(&luck, "L%v %v", x(i+1), y(move.Best.Value)); move.Mistake() {
			fmt.Fprintf(&luck, "M%v %v", x(i+1), y(move.Chosen.Value))
			chart.Mistakes = append(chart.Mistakes, chartDrop{x(i + 1), y(move.Best.Value), y(move.Chosen.Value)})
		}
	}
	fmt.Fprintf(&luck, "L%v %v", chart.End.X, chart.End.Y)
	chart.Luck = luck.String()
	return chart
}
