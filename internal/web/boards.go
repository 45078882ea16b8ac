package web

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/game/guess"
	"example.com/fluke/internal/game/mu"
	"example.com/fluke/internal/game/play"
)

// A race is a board of Going to MU, laid out for its template.
type race struct {
	mu.Board
	Racers  []racer
	Squares [][]racer // those on each square, from the start to MU
	Star    racer     // the one in turn, or the winner
}

type racer struct {
	mu.Seat
	Lane   int
	Colour int
	Art    string
}

func newRace(board mu.Board, options url.Values) race {
	r := race{Board: board, Squares: make([][]racer, board.Miles+1)}
	for i, animal := range animals {
		if options.Get(seatOption(i)) == "" {
			continue
		}
		lane := len(r.Racers)
		one := racer{Seat: board.Seats[lane], Lane: lane, Colour: i, Art: animal}
		if one.Computer {
			one.Art = "robot"
		}
		square := min(one.Score, board.Miles)
		r.Racers, r.Squares[square] = append(r.Racers, one), append(r.Squares[square], one)
		if lane == board.Turn || lane == board.Winner {
			r.Star = one
		}
	}
	return r
}

// maxTiles is the most numbers that are each shown on a tile of their own.
const maxTiles = 10

// A numberLine is a board of either guessing game, laid out for its template:
// the whole line and, magnified below it, the part that is still possible.
type numberLine struct {
	guess.Board
	Tiles []int64 // every number still possible, once they are few
}

func newNumberLine(board guess.Board) numberLine {
	line := numberLine{Board: board}
	if board.Number != 0 {
		line.Low, line.High = board.Number, board.Number
	}
	if line.High-line.Low < maxTiles {
		line.Tiles = between(line.Low, line.High)
	}
	return line
}

func between(low, high int64) (numbers []int64) {
	for n := low; n <= high; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// Start returns where the stretch of the line that stands for n starts, in percent.
func (l numberLine) Start(n int64) string { return l.percent(float64(n) - 1) }

// Middle is like Start, for the middle of the stretch.
func (l numberLine) Middle(n int64) string { return l.percent(float64(n) - 0.5) }

// End is like Start, for the end of the stretch.
func (l numberLine) End(n int64) string { return l.percent(float64(n)) }

func (l numberLine) percent(along float64) string {
	return strconv.FormatFloat(100*along/float64(l.Max), 'f', 2, 64)
}

// Short reports whether every number can be written along the whole line.
func (l numberLine) Short() bool { return l.Max <= maxTiles }

// Ticks returns the numbers that are written along the whole line: all of a
// short one, or else a few round ones between its ends.
func (l numberLine) Ticks() []int64 {
	if l.Short() {
		return between(1, l.Max)
	}
	most := int64(5)
	if l.Max >= 1000 {
		most = 2
	}
	step := int64(1)
	for i := 0; l.Max/step > most; i++ {
		step = step * [...]int64{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20, ...
	}
	var ticks []int64
	for n := step; l.Max-n >= step; n += step {
		ticks = append(ticks, n)
	}
	return ticks
}

// Unused has an element for each guess that the player has left.
func (l numberLine) Unused() []struct{} { return make([]struct{}, max(l.Tries-len(l.Guesses), 0)) }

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
