package secret

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// These halt the work, and are then put in the terms of the program.
var (
	errEndlessBeliefs = errors.New("the beliefs have no end")
	errEndlessTree    = errors.New("a subgame can go on for ever")
	errHiddenCount    = errors.New("a loop changes the goal on each pass, while nobody sees anything")
)

// explain returns what halted the solver in the terms of the program.
func (w *world) explain(err error) error {
	const lastRound = "Give the loop a last round, as in: repeat 10 { … }"
	cycle, isCycle := errors.AsType[*decision.CycleError](err)
	switch {
	case isCycle && cycle.Reason == decision.Unbounded:
		return w.Goal().Span.Errorf("there is no best play, as the goal can be improved without limit by going round %s again and again", w.loop()).
			WithHint("Give the loop a limit, or a risk or a cost for each time round.")
	case isCycle:
		return w.Goal().Span.Errorf("no way of playing is sure to end: with what the chooser can see, %s may go on for ever", w.loop()).
			WithHint("Give it a way out, or show the chooser more.")
	case errors.Is(err, errEndlessBeliefs):
		return &best.TooManyError{Hint: lastRound, Message: fmt.Sprintf(
			"this game has endlessly many situations, because each time round %s can make the %s a little surer of a secret", w.loop(), w.choosers)}
	case errors.Is(err, errEndlessTree):
		return &best.TooManyError{Hint: lastRound, Message: fmt.Sprintf(
			"this game has endlessly many situations, because %s can go round and round while there is a secret, and each side remembers every round", w.loop())}
	case errors.Is(err, errHiddenCount):
		return &best.TooManyError{Hint: lastRound, Message: fmt.Sprintf(
			"this game has endlessly many situations, because %s can add to the goal again and again while nobody sees it", w.loop())}
	case errors.Is(err, best.ErrUnproven):
		return &best.TooManyError{
			Message: fmt.Sprintf("the value of best play cannot be proven to within %g", wantedBound),
			Hint:    "Make the game shorter, or its largest stakes smaller.",
		}
	case errors.Is(err, budget.ErrTooLong):
		return w.tooMany("the limit on steps", " The fluke command has no limit on steps.")
	case errors.Is(err, budget.ErrTooBig):
		return w.tooMany("the limit on memory", "")
	}
	return err
}

// loop names the loop that has no count, if there is just one.
func (w *world) loop() string {
	open := slices.DeleteFunc(slices.Clone(w.Loops), func(loop *plan.Repeat) bool { return loop.Count != nil })
	if len(open) != 1 {
		return "a loop"
	}
	return fmt.Sprintf("the loop on line %d", open[0].Span.Line())
}

func (w *world) tooMany(limit, more string) error {
	values := map[string]int{}
	for _, signal := range w.signals {
		if signal.offer == "" {
			values[signal.name]++
		}
	}
	names := slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Or(values[b]-values[a], strings.Compare(a, b)) })
	var list []string
	for _, name := range names[:min(3, len(names))] {
		list = append(list, fmt.Sprintf("%s (%s)", name, humanize.Comma(int64(values[name]))))
	}
	message := "this game has too many situations for best play within " + limit
	if list != nil {
		message += ". A chooser remembers all that it has seen, and the names that show the most values are " + strings.Join(list, ", ")
	}
	return &best.TooManyError{Message: message, Hint: "Give those names fewer values, or the game fewer rounds." + more}
}

// neverEnds is the fault of a state from which the game cannot end.
func (w *world) neverEnds(state int32) error {
	loop, situation := w.describe(state)
	return loop.NeverEnds(situation)
}

// standoff is the fault of a cycle of subgames that best play need not leave.
func (d *duel) standoff(subgames []*subgame) error {
	chooses := slices.IndexFunc(subgames, func(s *subgame) bool { return len(s.Sets) > 0 })
	if chooses < 0 {
		return d.neverEnds(subgames[0].start)
	}
	loop, situation := d.describe(subgames[chooses].start)
	if situation != "" {
		situation = "with " + situation + ", "
	}
	return loop.Span.Errorf("with an opponent the game must end, but %sbest play can keep this loop going for ever, or nearly", situation).
		WithHint("Add a rule against stalling, such as a limit on the number of rounds.")
}

// describe returns the loop around a state, and the values of its names.
func (w *world) describe(state int32) (*plan.Repeat, string) {
	p, frame := w.Point(state), w.Program.NewFrame()
	p.Load(frame, w.States.Values(state, nil))
	return cmp.Or(p.Loop, w.Loops[0]), w.Program.Describe(p, frame, w.Pools)
}
