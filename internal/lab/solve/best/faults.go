package best

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
	"example.com/fluke/internal/lab/syntax"
)

// A TooManyError says that a game has too many situations for the limits, or endlessly many.
type TooManyError struct {
	Message string // how many were found, and which names take the most values
	Hint    string // how to cap one
}

func (e *TooManyError) Error() string { return e.Message }

// errEndlessRoll halts work at a roll that has no end of outcomes.
var errEndlessRoll = errors.New("a roll has endlessly many outcomes")

// explain returns what halted the solver in the terms of the program.
func (s *Solver) explain(err error) error {
	if cycle, ok := errors.AsType[*decision.CycleError](err); ok {
		return s.listing.newWalker(unlimited()).cycleFault(cycle)
	}
	switch {
	case plan.IsOverflow(err) && s.listing != nil: // what grows by a share of itself overflows before it makes many states
		return cmp.Or(s.listing.grows(s.ctx), err)
	case errors.Is(err, errEndlessRoll):
		return &TooManyError{
			"this game has endlessly many situations, because one of its rolls can go on for ever, and best play is never estimated",
			"Cap what is read from that roll, as in: min(d6!, 30).",
		}
	case errors.Is(err, compile.ErrManyOptions):
		return &TooManyError{
			fmt.Sprintf("this game has too many situations for best play: one of its choices has over %s options", humanize.Comma(compile.MostOptions)),
			"Choose from fewer entries, or choose one entry at a time in a loop.",
		}
	case errors.Is(err, ErrUnproven):
		return &TooManyError{
			fmt.Sprintf("this game of %s situations can go round for too long, so the value of best play cannot be proven", humanize.Comma(s.found())),
			"Make it smaller, or give it a last round.",
		}
	case errors.Is(err, budget.ErrTooLong):
		return s.tooMany("the limit on steps", " The fluke command has no limit on steps.")
	case errors.Is(err, budget.ErrTooBig):
		return s.tooMany("the limit on memory", "")
	}
	return err
}

func (s *Solver) tooMany(limit, more string) error {
	message := fmt.Sprintf("this game has too many situations for best play, or endlessly many: %s were found within %s",
		humanize.Comma(s.found()), limit)
	spreads := s.spreads()
	if len(spreads) == 0 {
		return &TooManyError{message, "Roll fewer dice, or choose from fewer entries." + more}
	}
	var list []string
	for _, spread := range spreads[:min(3, len(spreads))] {
		list = append(list, fmt.Sprintf("%s (%s)", spread.v.Name, humanize.Comma(int64(spread.values))))
	}
	message += ". The names that take the most values are " + strings.Join(list, ", ")
	hint := smaller
	if widest := spreads[0]; !widest.v.Pool {
		hint = capHint(widest.v, widest.falls)
	}
	return &TooManyError{message, hint + more}
}

const smaller = "Make the game smaller, with fewer dice, cards or rounds."

// capHint says what to do about a name that takes too many values.
func capHint(v *plan.Var, falls bool) string {
	if v.Hidden || !v.Pool && !v.Kind.IsNumber() {
		return smaller
	}
	test := v.Name + " >= 100"
	if v.Pool {
		test = "size(" + v.Name + ") >= 5"
	} else if falls {
		test = v.Name + " <= -100"
	}
	return fmt.Sprintf("Cap it, by ending its loop early, as in: repeat until … or %s. If it has a cap, lower that.", test)
}

// A spread is how many values a Var takes.
type spread struct {
	v      *plan.Var
	values int
	falls  bool // it goes further below 0 than above
}

// spreads returns the spread of each Var that takes several values, the widest first.
func (s *Solver) spreads() (spreads []spread) {
	if s.listing == nil {
		return nil
	}
	const mostStates = 1 << 20 // of a point; memory may have run out
	columns, stores := map[*plan.Var][]int64{}, []*model.Store{s.listing.States}
	if s.staged != nil {
		stores = append(stores, s.staged.kept)
	}
	var batch model.Batch
	for _, store := range stores {
		for _, p := range s.Program.Points {
			if states := store.All(p.Index); len(states) > 0 {
				store.Load(&batch, states[:min(len(states), mostStates)])
				for i, v := range p.Live {
					column := slices.Concat([]int64(batch.Fields[i]), columns[v])
					slices.Sort(column)
					columns[v] = slices.Clone(slices.Compact(column))
				}
			}
		}
	}
	for v, values := range columns {
		if len(values) > 1 && (v.Index < len(s.plan.Vars) || !v.Hidden) {
			spreads = append(spreads, spread{v, len(values), values[0] < -values[len(values)-1]})
		}
	}
	slices.SortFunc(spreads, func(a, b spread) int { return cmp.Or(b.values-a.values, a.v.Index-b.v.Index) })
	seen := map[string]bool{}
	return slices.DeleteFunc(spreads, func(s spread) bool {
		again := seen[s.v.Name]
		seen[s.v.Name] = true
		return again
	})
}

// cycleFault shows a cycle that leaves the game with no value.
func (w *walker) cycleFault(cycle *decision.CycleError) error {
	g, tour := w.game, w.tour(cycle.Cycle)
	switch {
	case cycle.Reason == decision.Unbounded:
		direction := "high"
		if g.goal.Goal == plan.Minimize {
			direction = "low"
		}
		return g.goal.Span.Errorf("there is no best play, as the goal can be made as %s as one likes by going round again and again: %s",
			direction, tour.story()).WithHint("Give the loop a limit, or a risk or a cost for each time round.")
	case len(tour.choices) == 0:
		return tour.loop.NeverEnds(tour.head)
	case cycle.Reason == decision.Stalled:
		return tour.first.Span.Errorf("with an opponent every way of playing must end, but this can go on for ever: %s", tour.story()).
			WithHint("Add a rule against stalling, such as a limit on the number of rounds.")
	}
	if tour.head != "" {
		tour.head = "with " + tour.head + ", "
	}
	return tour.loop.Span.Errorf("no way of playing is sure to end: %sthe loop can never end, whatever is chosen", tour.head).
		WithHint("Give it a way out from there. If a total can jump past its target, test it with >= rather than ==.")
}

// A tour is what happens once round a cycle.
type tour struct {
	loop    *plan.Repeat // the outermost that starts a pass
	head    string       // the situation when it does
	first   *plan.Choose
	choices []string
}

func (w *walker) tour(cycle []decision.Move) *tour {
	const mostHeads = 64
	g, t, depth := w.game, &tour{}, math.MaxInt
	for _, edge := range cycle {
		w.machine.Heads = false
		row := w.Row(edge.State)
		move := w.moveTo(edge.State, row.To[edge.Edge])
		point := w.load(edge.State)
		if choice := point.Choose; point.Kind == compile.Choice {
			move = row.At(int(edge.Edge))
			text := fmt.Sprintf("the player chooses %s", g.value(choice.Var, move[0]))
			if choice.Opponent {
				text = strings.Replace(text, "player", "opponent", 1)
			}
			if state := g.Program.Describe(point, w.frame, g.Pools); state != "" {
				text = "with " + state + ", " + text
			}
			t.first, t.choices = cmp.Or(t.first, choice), append(t.choices, fmt.Sprintf("%s (line %d)", text, choice.Span.Line()))
		}
		w.machine.Heads = true
		p, _ := w.machine.Follow(point, w.frame, move)
		for heads := 0; p.Kind == compile.Head && heads <= mostHeads; heads++ {
			if p.Depth() < depth {
				depth, t.loop, t.head = p.Depth(), p.Loop, g.Program.Describe(p, w.frame, g.Pools)
			}
			p, _ = w.machine.Follow(p, w.frame, nil)
		}
	}
	return t
}

func (t *tour) story() string {
	const most = 4
	if len(t.choices) == 0 {
		return fmt.Sprintf("the loop on line %d", t.loop.Span.Line())
	}
	story := strings.Join(t.choices[:min(most, len(t.choices))], "; then ")
	if len(t.choices) > most {
		story += fmt.Sprintf("; then %d more choices", len(t.choices)-most)
	}
	return story + "; and the game can be back where it was"
}

// faultElsewhere looks for a fault that some way of playing can reach in what the goal does not need:
// the other questions, and the steps below it. Those may read counters, which makes the situations
// endless, so the search is a short one. The evaluators still meet any fault that best play can.
func faultElsewhere(ctx context.Context, p *plan.Plan) error {
	const steps = 100_000_000
	goal := p.Goal()
	checked, elsewhere := *p, []plan.Step{goal}
	checked.Steps, checked.Vars = nil, slices.Clone(p.Vars)
	for i, step := range p.Steps {
		same := []plan.Step{step}
		ask, isQuestion := step.(*plan.Ask)
		if isQuestion {
			same = bindsOf(&checked, ask)
		}
		checked.Steps = append(checked.Steps, same...)
		if _, isGiven := step.(*plan.Given); !isGiven && step != goal && (isQuestion || i > slices.Index(p.Steps, plan.Step(goal))) {
			elsewhere = append(elsewhere, same...)
		}
	}
	if _, risky := compile.Needs(&plan.Plan{Steps: elsewhere, Vars: checked.Vars}, goal); !risky {
		return nil
	}
	g := newGame(&checked, nil, false)
	g.goal = goal
	err := budget.Catch(func() {
		newListing(g, budget.NewMeter(ctx, budget.New(budget.Limits{Steps: steps}))).explore(math.MaxInt)
	})
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return fault
	}
	return nil
}

// bindsOf returns steps that work out what a question does, into new Vars of p.
func bindsOf(p *plan.Plan, ask *plan.Ask) (binds []plan.Step) {
	for _, value := range plan.Operands(ask) {
		_, isPool := value.(plan.Pool)
		v := &plan.Var{Name: ask.Label, Index: len(p.Vars), Span: ask.Span, Pool: isPool, Hidden: true}
		p.Vars, binds = append(p.Vars, v), append(binds, &plan.Bind{Var: v, Value: value})
	}
	return binds
}
