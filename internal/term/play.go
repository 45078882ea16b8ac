package term

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/guess"
	"example.com/fluke/internal/game/mu"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/game/rps"
)

const (
	// beat is the pause that lets a child take in one thing before the next.
	beat = 500 * time.Millisecond

	// longestWait shortens the beats when much happens between two questions,
	// as it does at a table of computers.
	longestWait = 15 * time.Second
)

// Play holds a dialogue, from its opening events until it closes.
func (t *Terminal) Play(ctx context.Context, g game.Game, opening []game.Event) error {
	err := t.play(ctx, g, opening)
	return cmp.Or(t.out.Flush(), err)
}

// Tell shows the events of a game that broke off before its first question.
func (t *Terminal) Tell(ctx context.Context, events []game.Event) error {
	err := t.show(ctx, events)
	return cmp.Or(t.out.Flush(), err)
}

func (t *Terminal) play(ctx context.Context, g game.Game, events []game.Event) error {
	var failure error // is reported after the events that came before it
	for {
		view := g.View()
		if t.Pictures {
			t.draw(t.openingPicture(events, view))
		}
		if err := cmp.Or(t.show(ctx, events), failure); err != nil || view.Closed {
			return err
		}
		if t.Pictures {
			t.draw(t.boardPicture(view))
			t.gap()
		}
		if len(view.Menu) > 0 {
			t.say(normal, strings.Join(view.Menu, "\n"))
		}
		for {
			answer, err := t.ask(view.Prompt)
			if errors.Is(err, io.EOF) { // which is no answer: a program may have an option called quit
				return t.show(ctx, []game.Event{game.Say(game.Note, game.Farewell)})
			} else if err != nil {
				return err
			}
			events, failure = g.Play(answer)
			if !errors.As(failure, new(game.Refusal)) {
				break
			}
			t.say(warning, failure.Error())
		}
	}
}

func (t *Terminal) show(ctx context.Context, events []game.Event) error {
	if !t.Pictures {
		for _, event := range events {
			t.say(normal, event.Text)
		}
		return nil
	}
	tempo := min(beat, longestWait/time.Duration(len(events)+1))
	var move *mu.Move // of this round
	for i, event := range events {
		if i > 0 && (startsScene(event) || event.Kind == play.Happened) {
			if err := t.pause(ctx, tempo); err != nil {
				return err
			}
		}
		if i == 0 || startsScene(event) {
			t.gap()
		}
		t.say(styleOf(event), event.Text)

		switch data := event.Data.(type) {
		case mu.Move:
			move = &data
		case mu.Board:
			if err := t.travel(ctx, data, move, tempo/2); err != nil {
				return err
			}
			move = nil
		default:
			t.draw(eventPicture(event))
		}
	}
	return nil
}

// startsScene reports whether a pause and a blank line come before an event.
func startsScene(event game.Event) bool {
	return slices.Contains([]game.Kind{mu.Rolled, mu.Moved, mu.Tied, game.Won, game.Lost, play.Finished, play.Reviewed}, event.Kind)
}

// openingPicture returns the empty road if events start a race. Only then does
// the first seat's roll come first: any later one follows the scores.
func (t *Terminal) openingPicture(events []game.Event, view game.View) string {
	if len(events) == 0 || events[0].Kind != mu.Rolled || events[0].Data.(mu.Roll).Seat != 0 {
		return ""
	}
	road := newRoad(view.Board.(mu.Board), t.Width)
	clear(road.squares)
	return road.picture()
}

// eventPicture returns what is drawn after an event's text, if anything.
func eventPicture(event game.Event) string {
	switch event.Kind {
	case mu.Rolled:
		return dicePicture(event.Data.(mu.Roll))
	case rps.Thrown:
		return "\n" + roundPicture(event.Data.(rps.Round)) + "\n"
	case game.Won:
		return "\n" + trophyPicture() + "\n"
	case game.Note, game.Hint, game.Lost: // words alone, like each game's other kinds
	}
	return ""
}

// boardPicture returns what is drawn before a question, if anything.
func (t *Terminal) boardPicture(view game.View) string {
	switch board := view.Board.(type) {
	case guess.Board:
		return numberLine(board, t.Width)
	case play.Board:
		if !view.Over {
			return namesPicture(board.Names, t.Width)
		}
	case rps.Board:
		if board.Played == 0 {
			return "\n" + throwsPicture()
		}
	}
	return ""
}

// travel draws the road after a round. Where the cursor may be moved, the token
// hops there square by square, so that a child can count along.
func (t *Terminal) travel(ctx context.Context, board mu.Board, move *mu.Move, hop time.Duration) error {
	road := newRoad(board, t.Width)
	if move != nil && t.Pauses && t.coloured() {
		for square := move.From; square < move.To; square++ {
			road.squares[move.Seat] = square
			height := t.draw(road.picture())
			if err := t.pause(ctx, hop); err != nil {
				return err
			}
			if height > 0 {
				t.write("\r" + ansi.CursorUp(height) + ansi.EraseScreenBelow) // also wipes keys pressed meanwhile
			}
		}
		road.squares[move.Seat] = move.To
	}
	t.draw(road.picture())
	return nil
}
