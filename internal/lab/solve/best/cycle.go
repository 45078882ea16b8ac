package best

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// cycleFault shows a cycle that leaves the game with no value.
func (e *explorer) cycleFault(cycle *decision.CycleError) error {
	g, tour := e.walker.game, e.tour(cycle.Cycle)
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

func (e *explorer) tour(cycle []decision.Move) *tour {
	w, t := e.walker, &tour{}
	w.machine.Heads = true
	g, depth := w.game, math.MaxInt
	for _, edge := range cycle {
		move := e.movesOf(edge.Node).at(int(edge.Edge))
		site, _ := e.situationOf(edge.Node)
		if choice := site.point.Choose; site.point.Kind == compile.Choice {
			text := fmt.Sprintf("the player chooses %s", g.value(choice.Var, move[0]))
			if choice.Opponent {
				text = strings.Replace(text, "player", "opponent", 1)
			}
			if state := g.program.Describe(site.point, w.frame, g.pools); state != "" {
				text = "with " + state + ", " + text
			}
			t.first, t.choices = cmp.Or(t.first, choice), append(t.choices, fmt.Sprintf("%s (line %d)", text, choice.Span.Line()))
		}
		p, _ := w.step(site.point, move)
		for heads := 0; p.Kind == compile.Head && heads <= mostHeads; heads++ {
			if p.Depth() < depth {
				depth, t.loop, t.head = p.Depth(), p.Loop, g.program.Describe(p, w.frame, g.pools)
			}
			p, _ = w.step(p, nil)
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
