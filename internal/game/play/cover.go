package play

import (
	"errors"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/fluke/internal/game"
)

// A Cover is what a program says of itself: its opening comment, and what the person picks before a game.
type Cover struct {
	Title, Rules string
	HasOpponent  bool
	Settings     []Setting // one for each `for`, the outermost first
}

// Rows returns how many ways there are to pick the settings.
func (c Cover) Rows() int {
	rows := 1
	for _, setting := range c.Settings {
		rows *= len(setting.Values)
	}
	return rows
}

// Places returns the place of each setting's value in a row, which is counted from 0.
func (c Cover) Places(row int) []int {
	places := make([]int, len(c.Settings))
	for i, setting := range slices.Backward(c.Settings) {
		places[i], row = row%len(setting.Values), row/len(setting.Values)
	}
	return places
}

// OfRow returns the cover of one row: each setting has only its value there, which the title names.
func (c Cover) OfRow(row int) Cover {
	c.Settings = slices.Clone(c.Settings)
	for i, place := range c.Places(row) {
		setting := &c.Settings[i]
		setting.Values = setting.Values[place : place+1]
		c.Title += ", " + strings.ToLower(setting.Label) + "\u00a0" + setting.Values[0]
	}
	return c
}

// ErrNoOpponent is for a person who would take a side that is not there.
var ErrNoOpponent = errors.New("this game has no opponent, so there is no other side to take")

// A Setting is a name that the person picks a value for.
type Setting struct {
	Label  string
	Values []string
}

// Ways lists the values, or the first and last of many.
func (s Setting) Ways() string {
	const few = 12
	if len(s.Values) > few {
		return strings.Join(s.Values[:3], ", ") + " … " + s.Values[len(s.Values)-1]
	}
	return english.WordSeries(s.Values, "or")
}

// Pick takes the row that the settings before s come to, and returns the one that follows
// from an answer to s. A word may be cut short. Any other answer is a [game.Refusal].
func (s Setting) Pick(row int, answer string) (int, error) {
	answer = game.Tidy(answer)
	starts := func(value string) bool { return strings.HasPrefix(game.Tidy(value), answer) }
	i := slices.IndexFunc(s.Values, func(value string) bool { return game.Tidy(value) == answer })
	if first := slices.IndexFunc(s.Values, starts); i < 0 && strings.Trim(answer, "0123456789.-/") != "" && !slices.ContainsFunc(s.Values[first+1:], starts) {
		i = first
	}
	if i < 0 {
		return 0, game.Refuse("You must enter %s.", s.Ways())
	}
	return row*len(s.Values) + i, nil
}
