package web

import (
	"html/template"
	"net/url"
	"slices"
	"strings"
	"sync"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/game/rps"
)

// A session is a game being played, and the games that follow it at the same address.
type session struct {
	kind    string
	options url.Values
	taken   func(answer string) // if not nil, it is told of each move, under the lock

	mu       sync.Mutex
	game     game.Game
	moves    int
	answer   string       // the last move, tidied
	events   []game.Event // of the last move
	previous *pastGame    // nil in the first game
}

// A pastGame is how a game ended, to be shown through the next one.
type pastGame struct {
	Result string
	Board  any
}

func newSession(k kind, options url.Values, seed uint64) (*session, error) {
	g, events, err := k.start(options, game.Seeded(seed))
	if err != nil {
		return nil, err
	}
	return &session{kind: k.Name, options: options, game: g, events: events}, nil
}

// stage needs the lock.
func (s *session) stage() stage {
	return stage{Move: s.moves, View: s.game.View(), Events: append([]game.Event{}, s.events...), Options: s.options, Previous: s.previous}
}

func (s *session) look() stage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stage()
}

// play takes an answer only if it is to the game as it stood after so many
// moves. A second click, or a tab that has fallen behind, changes nothing.
func (s *session) play(moves int, answer string) stage {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, tidy := s.stage(), game.Tidy(answer)
	if moves != s.moves {
		now.Stale, now.Repeated = true, moves == s.moves-1 && tidy == s.answer
		return now
	}
	events, err := s.game.Play(answer)
	if err != nil {
		now.Refusal = err.Error()
		return now
	}
	if now.View.Over && tidy != game.Undo {
		s.previous = &pastGame{ending(s.events), now.View.Board}
	}
	s.moves, s.answer, s.events = s.moves+1, strings.Clone(tidy), events // without a clone, it would keep the whole request in memory
	if s.taken != nil {
		s.taken(answer)
	}
	return s.stage()
}

// ending returns the words that ended a game.
func ending(events []game.Event) string {
	for _, event := range slices.Backward(events) {
		if event.Kind == game.Won || event.Kind == game.Lost || event.Kind == rps.Decided || event.Kind == play.Finished {
			return event.Text
		}
	}
	return ""
}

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
