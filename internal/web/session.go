package web

import (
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
