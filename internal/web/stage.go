package web

import (
	"html/template"
	"net/url"
	"slices"

	"example.com/fluke/internal/game"
)

// A stage is a game as its visitor sees it.
type stage struct {
	Move     int           `json:"move"`
	View     game.View     `json:"view"`
	Events   []game.Event  `json:"events"`
	Stale    bool          `json:"stale,omitempty"`
	Repeated bool          `json:"repeated,omitempty"` // stale only because this very move has just been made
	Refusal  string        `json:"refusal,omitempty"`
	HTML     template.HTML `json:"html"`

	Kind     kind       `json:"-"`
	Options  url.Values `json:"-"`
	Previous *pastGame  `json:"-"`
	Guest    bool       `json:"-"` // the visitor was sent here by someone, so the game may be another's
}

// NewGame returns the address that starts another game like this one.
func (s stage) NewGame() string { return s.Kind.address(s.Options) }

// Setup returns the address at which this game's options are changed. For a program, NewGame leads straight into a game.
func (s stage) Setup() string {
	if s.Kind.Name == "play" {
		return "/play/options" + s.Kind.query(s.Options)
	}
	return s.NewGame()
}

// HandOut returns the address of the page that shows NewGame to a class. Yahtzee's
// options are one visitor's guesses, which are not for handing out.
func (s stage) HandOut() string {
	if s.Kind.Name == "yahtzee" {
		return handOutPath + "/" + s.Kind.Name
	}
	return handOutPath + s.NewGame()
}

// Odds returns the address of the lab, with this game's rules as its program.
func (s stage) Odds() template.URL { return linkTo(s.Kind.rules(s)).Address() }

// Has reports whether the last move had an event of some kind.
func (s stage) Has(kind game.Kind) bool {
	return slices.ContainsFunc(s.Events, func(e game.Event) bool { return e.Kind == kind })
}

// Result returns the words that ended the game.
func (s stage) Result() string { return ending(s.Events) }
