package web

import (
	"context"
	"fmt"
	"html/template"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report/chart"
)

const (
	yahtzeeSides = 8
	yahtzeeChart = 300 // pixels wide
	maxBatch     = 20_000

	askRolls game.Ask = "rolls"
)

// A hand describes one of the questions of lab.Yahtzee, in their order.
type hand struct {
	Option     string // holds the guess
	Name, Rule string
	Example    []int64
	question   string // of a pool called hand
}

var hands = [...]hand{
	{"low", "Low roll", "Every die is a 1 or a 2.", []int64{1, 2, 2, 1, 2}, "highest(hand) <= 2"},
	{"three", "Three of a kind", "Three alike, and two others that differ.", []int64{4, 4, 4, 7, 2}, "shape(hand, 3, 1, 1)"},
	{"straight", "Large straight", "Five numbers in a row, in any order.", []int64{3, 4, 5, 6, 7}, "straight(hand) == 5"},
}

type yahtzeeOdds struct {
	program *lab.Program
	exact   []*answer.Result
}

var solveYahtzee = sync.OnceValues(func() (yahtzeeOdds, error) {
	program, err := lab.Parse(lab.Yahtzee(yahtzeeSides, false))
	if err != nil {
		return yahtzeeOdds{}, err
	}
	answers, err := program.Odds(context.Background(), lab.Options{Exact: true})
	if err != nil {
		return yahtzeeOdds{}, err
	}
	return yahtzeeOdds{program, answers.Results}, nil
})

// An experiment rolls for as long as it is asked to. It takes the shape of a
// game, so that it is kept, reloaded and guarded from second clicks as one.
type experiment struct {
	yahtzeeOdds
	source game.Source
	board  yahtzeeBoard

	nextSample uint64 // samples thin out as rolls add up, so they stay few
}

type yahtzeeBoard struct {
	Rolls    uint64              `json:"rolls"`
	Dice     []int64             `json:"dice,omitempty"` // of the last roll
	Outcomes [len(hands)]outcome `json:"outcomes"`
}

type outcome struct {
	Count   uint64  `json:"count"`
	Percent float64 `json:"guess"`

	Hand     hand           `json:"-"`
	Hit      bool           `json:"-"` // by the last roll
	Now      chart.Sample   `json:"-"`
	Settling chart.Settling `json:"-"`
}

// Chart draws the outcome's share so far.
func (o outcome) Chart() (template.HTML, error) {
	if o.Now.Trials > 0 {
		o.Settling.Samples = append(slices.Clip(o.Settling.Samples), o.Now)
	}
	var svg strings.Builder
	err := o.Settling.SVG(&svg, yahtzeeChart)
	return template.HTML(svg.String()), err
}

func startYahtzee(options url.Values, source game.Source) (game.Game, []game.Event, error) {
	odds, err := solveYahtzee()
	if err != nil {
		return nil, nil, err
	}
	e := &experiment{yahtzeeOdds: odds, source: source, nextSample: 1}
	for i, h := range hands {
		percent, err := strconv.ParseFloat(options.Get(h.Option), 64)
		if inRange := percent >= 0 && percent <= 100; err != nil || !inRange {
			return nil, nil, fmt.Errorf("the guess for %s must be a number from 0 to 100", strings.ToLower(h.Name))
		}
		e.board.Outcomes[i] = outcome{Percent: percent, Hand: h, Settling: chart.Settling{Exact: odds.exact[i], Guess: percent / 100}}
	}
	return e, nil, nil
}

func (e *experiment) View() game.View {
	choices := []game.Choice{{Answer: "1", Label: "1"}, {Answer: "100", Label: "100"}, {Answer: "20000", Label: "20,000"}}
	return game.View{Ask: askRolls, Prompt: "How many rolls?", Choices: choices, Board: e.board}
}

// Play simulates all but the last of the rolls, and rolls that one die by die to be shown.
func (e *experiment) Play(answer string) ([]game.Event, error) {
	rolls, ok := game.Number(answer)
	if !ok || rolls < 1 || rolls > maxBatch {
		return nil, game.Refuse("You must enter a whole number from 1 to %d.", maxBatch)
	}
	for end := e.board.Rolls + uint64(rolls) - 1; e.board.Rolls < end; {
		if err := e.simulate(min(end, e.nextSample) - e.board.Rolls); err != nil {
			return nil, err
		}
	}
	if err := e.rollOnce(); err != nil {
		return nil, err
	}
	var events []game.Event
	for _, o := range e.board.Outcomes {
		events = append(events, game.Say(game.Note, "%s: %s, %s", o.Hand.Name, o.Now.Tally(), o.Now.Percent()))
	}
	return events, nil
}

func (e *experiment) simulate(trials uint64) error {
	seed, err := e.source.Draw(math.MaxInt64)
	if err != nil {
		return err
	}
	answers, err := e.program.Simulate(context.Background(), lab.Options{Trials: trials, Seed: uint64(seed), Threads: 1})
	if err != nil {
		return err
	}
	e.record(trials, func(question int) uint64 { return answers.Results[question].Yes().Num.Uint64() })
	return nil
}

func (e *experiment) rollOnce() error {
	seed, err := e.source.Draw(math.MaxInt64)
	if err != nil {
		return err
	}
	for trial, err := range e.program.Roll(context.Background(), lab.Options{Seed: uint64(seed)}) {
		if err != nil {
			return err
		}
		dice, answers := trial.Steps[0], trial.Steps[1:]
		e.board.Dice = dice.Faces
		for i, answer := range answers {
			e.board.Outcomes[i].Hit = answer.Value == 1
		}
		e.record(1, func(question int) uint64 { return uint64(answers[question].Value) })
	}
	return nil
}

func (e *experiment) record(trials uint64, count func(question int) uint64) {
	e.board.Rolls += trials
	sampled := e.board.Rolls == e.nextSample
	if sampled {
		e.nextSample += 1 + e.nextSample/8
	}
	for i := range e.board.Outcomes {
		o := &e.board.Outcomes[i]
		o.Count += count(i)
		o.Now = chart.Sample{Trials: e.board.Rolls, Count: o.Count}
		if sampled {
			o.Settling.Samples = append(o.Settling.Samples, o.Now)
		}
	}
}
