package term

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/fluke/internal/game/guess"
	"example.com/fluke/internal/game/mu"
)

const (
	nameWidth  = 10 // the least room for a name
	widestStep = 5
)

// A road is the picture of a race: a numbered lane for each seat. Names follow
// the lanes, so that no name can push a lane out of line, whatever width the
// terminal gives its letters.
type road struct {
	board   mu.Board
	squares []int // where each token stands
	step    int   // columns to a mile
	width   int
}

func newRoad(board mu.Board, width int) road {
	r := road{board: board, width: width}
	r.step = min(max((width-ansi.StringWidth(margin+"● MU ● ")-nameWidth)/board.Miles, 2), widestStep)
	for _, seat := range board.Seats {
		r.squares = append(r.squares, min(seat.Score, board.Miles))
	}
	return r
}

func (r road) picture() string {
	lines := r.numbers()
	for seat := range r.squares {
		lines = append(lines, r.lane(seat))
	}
	return "\n" + strings.Join(lines, "\n")
}

// numbers labels every square, on two lines in turn where they would touch.
func (r road) numbers() []string {
	lines := make([]string, 1)
	if r.step < 3 && r.board.Miles > 9 {
		lines = make([]string, 2)
	}
	for square := range r.board.Miles + 1 {
		line := &lines[square%len(lines)]
		*line += fmt.Sprintf("%*d", len(margin)+square*r.step+1-len(*line), square)
	}
	return lines
}

func (r road) lane(seat int) string {
	style, square := seatInk(seat), r.squares[seat]
	token := style.Bold(true).Render(seats[seat].token)
	lane := margin + style.Render(strings.Repeat("━", square*r.step)) + token +
		faint.Render(strings.Repeat(strings.Repeat("─", r.step-1)+"·", r.board.Miles-square)) +
		" " + strong.Render("MU") + " " + token + " "
	return lane + style.Render(shorten(r.board.Seats[seat].Name, r.width-ansi.StringWidth(lane)))
}

// shorten cuts a name to fit. Terminals differ on whether joined characters
// take their room together or one by one, so it fits both reckonings.
func shorten(name string, room int) string {
	for limit := room; limit > 1; limit-- {
		if short := ansi.Truncate(name, limit, "…"); ansi.StringWidthWc(short) <= room {
			return short
		}
	}
	return "…"
}

// shortestLine is the fewest cells of a number line that are worth drawing.
const shortestLine = 20

// numberLine draws the numbers from 1 to the largest, with those still possible
// as a solid band, and points at the latest guess or at the number itself.
func numberLine(board guess.Board, width int) string {
	start, end := margin+"1 ", fmt.Sprint(" ", board.Max)
	cells := width - len(start) - len(end) - len(margin)
	if cells < shortestLine || board.Low > board.High {
		return ""
	}
	// Each number has an equal share of the line, from edge(n-1) to edge(n).
	edge := func(n float64) int { return int(n / float64(board.Max) * float64(cells)) }
	first := min(edge(float64(board.Low-1)), cells-1)
	last := max(edge(float64(board.High))-1, first)
	centred := func(label string, cell int) string {
		return strings.Repeat(" ", max(min(len(start)+cell-len(label)/2, width-len(label)), 0)) + label
	}

	lines := []string{""}
	if number, mark := pointer(board); number != 0 {
		cell := min(edge(float64(number)-0.5), cells-1)
		switch { // where numbers share a cell, keep the mark on its own side of the band
		case number < board.Low:
			cell = min(cell, max(first-1, 0))
		case number > board.High:
			cell = max(cell, min(last+1, cells-1))
		default:
			cell = min(max(cell, first), last)
		}
		label := strconv.FormatInt(number, 10)
		lines = []string{strong.Render(centred(label, cell)), strings.Repeat(" ", len(start)+cell) + mark}
	}
	lines = append(lines, start+faint.Render(strings.Repeat("─", first))+
		ink(blue).Render(strings.Repeat("█", last-first+1))+faint.Render(strings.Repeat("─", cells-1-last))+end)
	if len(board.Guesses) > 0 && board.Number == 0 {
		lines = append(lines, ink(blue).Render(centred(describeRange(board), (first+last)/2)))
	}
	return strings.Join(lines, "\n")
}

// pointer returns the number to point at, or 0, and the mark to point with.
func pointer(board guess.Board) (number int64, mark string) {
	switch {
	case board.Number != 0:
		return board.Number, ink(green).Render("★")
	case board.Pending != 0:
		number = board.Pending
	case len(board.Guesses) > 0:
		number = board.Guesses[len(board.Guesses)-1].Number
	}
	return number, ink(orange).Render("▼")
}

// describeRange names the numbers still possible: each one, once they are so
// few that the band can hardly show them.
func describeRange(board guess.Board) string {
	const longestList = 36
	var list []byte
	for n := board.Low; n <= board.High; n++ {
		if list = fmt.Append(list, " ", n); len(list) > longestList {
			return fmt.Sprintf("%d to %d", board.Low, board.High)
		}
	}
	return string(list[1:])
}
