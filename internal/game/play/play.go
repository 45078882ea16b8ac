// Package play is the dialogue for any program with a choice: a person takes one side, best play
// takes the other, and each game ends with a review.
//
// It knows no program. A [Referee] turns a seed and the person's moves into a position, and
// may be in another process. The dialogue keeps the moves, and words what the referee finds.
package play

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/fluke/internal/game"
)

// AskMove is the question of a [Choice].
const AskMove game.Ask = "move"

// The kinds of event, besides those that all games share.
const (
	Happened game.Kind = "happened" // a Beat
	Finished game.Kind = "finished" // a game that nobody wins or loses has ended
	Reviewed game.Kind = "reviewed"
)

// The answers that are no move.
const (
	Hint  = "?"   // ranks the options
	Retry = "try" // and the number of a move, once the game is over, plays on from there with the same dice
)

// Options vary a game.
type Options struct {
	Cover    Cover
	Opponent bool // the person takes the opponent's side
	Hints    bool

	// Finished, if set, is told of each game but a second try. Its error closes the dialogue.
	Finished func(*Review) error
}

// A Board is the state of a game. It has a Choice or a Review.
type Board struct {
	Goal     Goal     `json:"goal"`
	Cover    Cover    `json:"-"`
	Earlier  []string `json:"-"` // the lines before Story, the latest first
	Story    []Beat   `json:"story"`
	Names    []Name   `json:"names"`
	Choice   *Choice  `json:"choice,omitempty"`
	Review   *Review  `json:"review,omitempty"`
	Totals   string   `json:"totals,omitempty"`
	Retrying bool     `json:"retrying,omitempty"`
}

// New starts a dialogue and returns it with its opening events.
func New(referee Referee, options Options, source game.Source) (game.Game, []game.Event, error) {
	r := &rules{referee: referee, options: options, source: source}
	dialogue, events, err := game.Start(r)
	if err != nil {
		return nil, nil, err
	}
	return coached{dialogue, r}, events, nil
}

// coached takes the answers that the shared dialogue would keep from the rules.
type coached struct {
	game.Game
	rules *rules
}

// View tells how to have a second try, as a move's number is not that of its turn.
func (c coached) View() game.View {
	view := c.Game.View()
	if view.Ask == game.AskAgain {
		if lessons := c.rules.review.Costliest(); len(lessons) > 0 {
			view.Menu = []string{fmt.Sprintf("Type %s %d to play on from your costliest move, with the same dice.", Retry, lessons[0].Number)}
		}
	}
	return view
}

func (c coached) Play(answer string) ([]game.Event, error) {
	tidy, view := game.Tidy(answer), c.View()
	number, retries := strings.CutPrefix(tidy, Retry+" ")
	switch {
	case view.Closed:
	case view.Over && retries:
		return c.rules.retry(number)
	case !view.Over && game.IsQuit(tidy): // which may be one of the program's options
		if events, err := c.rules.Play(tidy); !errors.As(err, new(game.Refusal)) {
			return events, err
		}
	}
	return c.Game.Play(answer)
}

type rules struct {
	referee Referee
	options Options
	source  game.Source

	seed    uint64
	next    uint64 // the seed of a game that could not begin, so that a refusal uses up no draw
	moves   []Move
	now     Position
	earlier []string
	hinted  bool
	review  *Review
	totals  Totals
	retried int // the number of the move that is being tried again, or 0
}

func (r *rules) Begin() ([]game.Event, error) {
	if r.next == 0 {
		seed, err := r.source.Draw(math.MaxInt64)
		if err != nil {
			return nil, err
		}
		r.next = uint64(seed)
	}
	now, err := r.referee(Record{Opponent: r.options.Opponent, Seed: r.next})
	if err != nil {
		return nil, err
	}
	r.seed, r.next, r.moves, r.retried, r.earlier = r.next, 0, nil, 0, nil
	return r.arrive(now)
}

func (r *rules) record(moves []Move, answer *string) Record {
	record := Record{Opponent: r.options.Opponent, Seed: r.seed, Answer: answer}
	for _, move := range moves {
		record.Taken = append(record.Taken, move.Entries)
	}
	return record
}

func (r *rules) Play(answer string) ([]game.Event, error) {
	now, err := r.referee(r.record(r.moves, &answer))
	switch {
	case errors.As(err, new(game.Refusal)) && (answer == Hint || answer == "hint"):
		r.hinted = true
		return []game.Event{r.hint()}, nil
	case err != nil:
		return nil, err
	}
	r.moves = append(r.moves, *now.Move)
	for _, beat := range r.now.Story {
		const remembered = 40
		r.earlier = append([]string{beat.String()}, r.earlier[:min(len(r.earlier), remembered-1)]...)
	}
	var verdict []game.Event
	if len(r.moves) == r.retried {
		verdict = []game.Event{game.Say(game.Note, "That is the best move.")}
		if now.Move.Mistake() {
			verdict[0].Text = now.Goal.better(*now.Move)
		}
	}
	events, err := r.arrive(now)
	return append(verdict, events...), err
}

func (r *rules) retry(text string) ([]game.Event, error) {
	number, ok := game.Number(text)
	if !ok || number < 1 || number > int64(len(r.moves)) {
		return nil, game.Refuse("There is no such move to try again: you made %d.", len(r.moves))
	}
	moves := slices.Clone(r.moves[:number-1])
	now, err := r.referee(r.record(moves, nil))
	if err != nil {
		return nil, err
	}
	note := game.Say(game.Note, "Here is that move again. Last time you chose %s.", r.moves[number-1].Chosen.Take)
	r.moves, r.retried, r.earlier = moves, int(number), nil
	events, err := r.arrive(now)
	return append([]game.Event{note}, events...), err
}

// arrive moves on to a position, and returns all that there is to tell of it.
func (r *rules) arrive(now Position) (events []game.Event, err error) {
	r.now, r.hinted, r.review = now, r.options.Hints, nil
	for _, beat := range now.Story {
		events = append(events, game.Say(Happened, "%s", beat).With(beat))
	}
	if now.End == nil {
		if r.hinted {
			events = append(events, r.hint())
		}
		return events, nil
	}

	r.review = newReview(now.Goal, now.End.Result, r.moves)
	events = append(events, r.review.verdict(now.End.Shown), game.Say(Reviewed, "%s", r.review))
	if r.retried > 0 {
		return events, nil
	}
	if r.totals.add(r.review); r.totals.Games > 1 {
		events = append(events, game.Say(Reviewed, "%s", r.totals.text(now.Goal)))
	}
	if r.options.Finished != nil {
		err = r.options.Finished(r.review)
	}
	return events, err
}

func (r *rules) hint() game.Event {
	text, width := r.now.Goal.Measure()+":", 0
	for _, option := range r.now.Choice.Ranked {
		width = max(width, len([]rune(option.Take.String())))
	}
	for _, option := range r.now.Choice.Ranked {
		text += fmt.Sprintf("\n  %-*s  %s", width, option.Take, r.now.Goal.Rate(option))
	}
	return game.Say(game.Hint, "%s", text)
}

func (r *rules) View() game.View {
	board := Board{Goal: r.now.Goal, Story: r.now.Story, Names: r.now.Names, Review: r.review, Retrying: r.retried > 0}
	board.Cover, board.Earlier, board.Totals = r.options.Cover, r.earlier, r.totals.text(r.now.Goal)
	if r.review != nil {
		return game.View{Over: true, Board: board}
	}
	choice := *r.now.Choice
	if board.Choice = &choice; !r.hinted {
		choice.Ranked = nil
	}
	view := game.View{Ask: AskMove, Menu: board.menu(), Prompt: choice.Prompt + " ==> ", Board: board}
	const short = 60
	switch {
	case len(choice.Prompt)+len(choice.Ways) <= short:
		view.Prompt = fmt.Sprintf("%s (%s) ==> ", choice.Prompt, choice.Ways)
	case choice.Part || !choice.Offered.IsCard():
		view.Menu = append(view.Menu, "Type "+choice.Ways+".")
	}
	for _, piece := range choice.Offered {
		if !choice.Part && !piece.Gone {
			view.Choices = append(view.Choices, game.Choice{Answer: piece.Answer(), Label: piece.Text})
		}
	}
	return view
}

// IsCard reports whether the pieces are a score card: words that are used up one by one.
func (p Pieces) IsCard() bool { return p.Are(Box) }

// Shown returns the names that a page draws on its board, which leaves out what it draws as the options.
func (b Board) Shown() []Name {
	return slices.DeleteFunc(slices.Clone(b.Names), func(n Name) bool { return n.Offered && !b.Choice.Typed() && !b.Choice.Forced() })
}

// HasSecrets reports whether something is face down, so that earlier moves are clues.
func (b Board) HasSecrets() bool {
	return slices.ContainsFunc(b.Names, func(n Name) bool { return n.Value.Are(FaceDown) })
}

// menu writes the board as lines of text.
func (b Board) menu() (lines []string) {
	var names []string
	if b.Choice.Round != "" {
		names = append(names, b.Choice.Round)
	}
	for _, name := range b.Names {
		if (!name.Offered || b.Choice.Part) && !name.Value.IsCard() {
			names = append(names, name.String())
		}
	}
	const between, width = "  |  ", 80
	for _, name := range names {
		if last := len(lines) - 1; last >= 0 && len([]rune(lines[last]+between+name)) <= width {
			lines[last] += between + name
		} else {
			lines = append(lines, name)
		}
	}
	if b.Choice.Offered.IsCard() {
		lines = append(lines, card(b.Choice.Offered)...)
	}
	return lines
}

// card writes a score card in two columns. An open box shows what it would score now.
func card(boxes Pieces) []string {
	lines, width := make([]string, (len(boxes)+1)/2), 0
	for _, box := range boxes {
		width = max(width, len([]rune(box.Text)))
	}
	for i, box := range boxes {
		mark := "[ ]"
		if box.Gone {
			mark = "[x]"
		}
		lines[i%len(lines)] += fmt.Sprintf("  %s %-*s %4s  ", mark, width, box.Text, box.Note)
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}
