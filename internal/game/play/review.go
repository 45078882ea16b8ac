package play

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/fluke/internal/game"
)

// A Goal is what a game is played for, from the person's side.
type Goal struct {
	Label    string  `json:"label"`
	Expected float64 `json:"expected"`
	Lower    bool    `json:"lower,omitempty"`  // the person wants it low
	YesNo    bool    `json:"yes_no,omitempty"` // so its values are chances
	Stakes   bool    `json:"stakes,omitempty"` // it is won or lost by its sign
	TwoSided bool    `json:"two_sided,omitempty"`
}

// Own returns a value as the person counts it: their own chance to win, or their own winnings.
func (g Goal) Own(value float64) float64 {
	switch {
	case g.Lower && g.YesNo:
		return 1 - value
	case g.Lower && g.Stakes:
		return -value
	}
	return value
}

// Worth writes a value as the person counts it.
func (g Goal) Worth(value float64) string { return g.Amount(g.Own(value)) }

// Measure heads a ranking of options.
func (g Goal) Measure() string {
	if g.YesNo {
		return "Your chance to win, best first"
	}
	return "The average result, best first"
}

// Rate writes what an option is worth.
func (g Goal) Rate(option Option) string {
	if option.Share > 0 {
		return fmt.Sprintf("%s (play it %.0f%% of the time)", g.Worth(option.Value), 100*option.Share)
	}
	return g.Worth(option.Value)
}

// Shift writes a change in value as the person counts it, with its sign.
func (g Goal) Shift(change float64) string {
	text := g.Amount(g.Own(change) - g.Own(0))
	if text[0] == '-' || text == g.Amount(0) {
		return text
	}
	return "+" + text
}

// Amount writes about three digits of x, which is a percentage if the goal is a yes/no.
func (g Goal) Amount(x float64) string {
	unit, decimals := "", 1
	if math.Abs(x) < negligible {
		x = 0
	}
	if g.YesNo {
		x, unit = 100*x, "%"
	} else if math.Abs(x) < 10 {
		decimals = 2
	}
	if x != 0 {
		decimals = max(decimals, 1-int(math.Floor(math.Log10(math.Abs(x)))))
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', decimals, 64), "0"), ".") + unit
}

// negligible is below what bounded values can tell apart.
const negligible = 1e-5

// Mistake reports whether a better option was to be had.
func (m Move) Mistake() bool { return m.Chosen.Cost >= negligible }

// A Review splits what a game came to into what was expected, luck, and the person's choices.
// All are in the goal's own units, so Result = Expected + Luck + Choices.
type Review struct {
	Goal    Goal    `json:"goal"`
	Result  float64 `json:"result"`
	Luck    float64 `json:"luck"`
	Choices float64 `json:"choices"`
	Moves   []Move  `json:"-"`
}

func newReview(goal Goal, result float64, moves []Move) *Review {
	r := &Review{Goal: goal, Result: result, Moves: moves}
	for _, move := range moves {
		r.Choices -= move.Chosen.Cost
	}
	if goal.Lower {
		r.Choices = -r.Choices
	}
	r.Luck = result - goal.Expected - r.Choices
	return r
}

// Won reports whether the person has won a game that can be won.
func (r *Review) Won() bool { return (r.Goal.YesNo || r.Goal.Stakes) && r.Goal.Own(r.Result) > 0 }

// verdict says who won, or else what the result is.
func (r *Review) verdict(shown string) game.Event {
	switch {
	case r.Won():
		return game.Say(game.Won, "You win!")
	case !r.Goal.YesNo && !r.Goal.Stakes:
		return game.Say(Finished, "%s: %s", r.Goal.Label, shown)
	case r.Goal.Stakes && r.Result == 0:
		return game.Say(game.Lost, "It's a draw.")
	case r.Goal.TwoSided:
		return game.Say(game.Lost, "The computer wins.")
	}
	return game.Say(game.Lost, "You lose.")
}

// Summary holds the result against best play.
func (r *Review) Summary() string {
	result, expected := r.Goal.Worth(r.Result), r.Goal.Worth(r.Goal.Expected)
	switch {
	case r.Goal.YesNo:
		return fmt.Sprintf("With best play you win %s of games.", expected)
	case r.Goal.Lower && !r.Goal.Stakes:
		return fmt.Sprintf("You got %s, where less is better. Best play averages %s.", result, expected)
	}
	return fmt.Sprintf("You scored %s. Best play averages %s.", result, expected)
}

// Slips says in how many moves the person did worse than they could have.
func (r *Review) Slips() string {
	mistakes := len(r.mistakes())
	switch {
	case len(r.Moves) == 0:
		return "as you had no move to make"
	case mistakes == 0:
		return "with no mistake in " + game.Count(len(r.Moves), "move", "moves")
	}
	return fmt.Sprintf("in %d of %s", mistakes, game.Count(len(r.Moves), "move", "moves"))
}

// A Lesson is a costly move.
type Lesson struct {
	Number int // of the move, from 1
	Text   string
}

func (r *Review) mistakes() (places []int) {
	for i, move := range r.Moves {
		if move.Mistake() {
			places = append(places, i)
		}
	}
	return places
}

// Costliest returns the few moves that cost the most.
func (r *Review) Costliest() (lessons []Lesson) {
	const few = 3
	worst := r.mistakes()
	slices.SortStableFunc(worst, func(a, b int) int { return cmp.Compare(r.Moves[b].Chosen.Cost, r.Moves[a].Chosen.Cost) })
	for _, i := range worst[:min(len(worst), few)] {
		move := r.Moves[i]
		where := fmt.Sprintf("turn %d", move.Turn)
		if move.With != "" {
			where += ", with " + move.With
		}
		lessons = append(lessons, Lesson{i + 1, where + ". " + r.Goal.better(move)})
	}
	return lessons
}

// better says what would have been better than a move.
func (g Goal) better(m Move) string {
	did, doing, gain := "chose", "choosing", "worth "+g.Amount(m.Chosen.Cost)+" more"
	if m.Keeps {
		did, doing = "kept", "keeping"
	}
	switch {
	case g.YesNo && g.Worth(m.Chosen.Value) != g.Worth(m.Best.Value):
		return fmt.Sprintf("You %s %s, which wins %s; %s %s wins %s.",
			did, m.Chosen.Take, g.Worth(m.Chosen.Value), doing, m.Best.Take, g.Worth(m.Best.Value))
	case g.Lower && !g.Stakes && !g.YesNo:
		gain = "better by " + g.Amount(m.Chosen.Cost)
	}
	return fmt.Sprintf("You %s %s; %s %s was %s.", did, m.Chosen.Take, doing, m.Best.Take, gain)
}

func (r *Review) String() string {
	lines := []string{r.Summary(), "Luck      " + r.Goal.Shift(r.Luck), "Choices   " + r.Goal.Shift(r.Choices) + ", " + r.Slips()}
	for i, lesson := range r.Costliest() {
		lines = append(lines, [...]string{"Costliest: ", "Next: "}[min(i, 1)]+lesson.Text)
	}
	return strings.Join(lines, "\n")
}

// Log returns the review as one line of JSON.
func (r *Review) Log() []byte {
	type move struct {
		Name   string  `json:"name"`
		Chosen string  `json:"chosen"`
		Best   string  `json:"best"`
		Cost   float64 `json:"cost"`
	}
	moves := make([]move, len(r.Moves))
	for i, m := range r.Moves {
		moves[i] = move{m.Name, m.Chosen.Take.String(), m.Best.Take.String(), m.Chosen.Cost}
	}
	line, _ := json.Marshal(struct { // its numbers are all finite
		Result   float64 `json:"result"`
		Expected float64 `json:"expected"`
		Luck     float64 `json:"luck"`
		Moves    []move  `json:"moves"`
	}{r.Result, r.Goal.Expected, r.Luck, moves})
	return append(line, '\n')
}

// Totals add up the games of one dialogue, leaving out second tries.
type Totals struct {
	Games, Won            int
	Result, Luck, Choices float64
}

func (t *Totals) add(r *Review) {
	t.Games, t.Result, t.Luck, t.Choices = t.Games+1, t.Result+r.Result, t.Luck+r.Luck, t.Choices+r.Choices
	if r.Won() {
		t.Won++
	}
}

// text is empty until there is something to add up.
func (t Totals) text(goal Goal) string {
	if t.Games < 2 {
		return ""
	}
	games := float64(t.Games)
	outcome := "average " + goal.Worth(t.Result/games)
	if goal.YesNo {
		outcome = fmt.Sprintf("have won %d", t.Won)
	}
	return fmt.Sprintf("In %d games you %s. On average: luck %s, choices %s.", t.Games, outcome, goal.Shift(t.Luck/games), goal.Shift(t.Choices/games))
}
