package term

import (
	"charm.land/lipgloss/v2"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/guess"
	"example.com/fluke/internal/game/mu"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/game/rps"
)

// Each colour has a contrast of 3 or more with both black and white, so the
// background need not be known.
const (
	blue   = lipgloss.ANSIColor(32)
	orange = lipgloss.ANSIColor(166)
	green  = lipgloss.ANSIColor(64)
	pink   = lipgloss.ANSIColor(163)
	teal   = lipgloss.ANSIColor(30)
	purple = lipgloss.ANSIColor(98)
	gold   = lipgloss.ANSIColor(136)
	grey   = lipgloss.ANSIColor(244)
)

var (
	normal  = lipgloss.NewStyle()
	strong  = normal.Bold(true)
	faint   = ink(grey)
	warning = ink(orange)
)

func ink(colour lipgloss.ANSIColor) lipgloss.Style { return normal.Foreground(colour) }

// Each seat has a shape as well as a colour. Against the computer, the person
// has the first and the computer the second.
var seats = [mu.MaxPlayers]struct {
	token  string
	colour lipgloss.ANSIColor
}{{"●", blue}, {"▲", orange}, {"■", green}, {"♥", pink}, {"◆", teal}, {"★", purple}}

func seatInk(seat int) lipgloss.Style { return ink(seats[seat].colour) }

func styleOf(event game.Event) lipgloss.Style {
	switch event.Kind {
	case mu.Rolled, mu.Chose:
		return seatInk(event.Data.(mu.Roll).Seat)
	case mu.Moved:
		return seatInk(event.Data.(mu.Move).Seat).Bold(true)
	case play.Happened:
		if event.Data.(play.Beat).Computer {
			return seatInk(1)
		}
	case game.Won:
		return ink(green).Bold(true)
	case game.Hint, rps.Habit:
		return ink(teal)
	case game.Lost, mu.Tied, rps.Decided, guess.Judged, guess.Proposed, play.Finished:
		return strong
	case game.Note: // plain, like each game's other kinds
	}
	return normal
}
