package secret

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/sim"
	"example.com/fluke/internal/lab/solve/best"
)

const (
	tiger = `tiger = d2 seen by nobody; score = 0
		repeat %s {
			move = choose one of {"listen", "left", "right"}
			if move != "listen" { score += if (move == "left") == (tiger == 1) then -100 else 10; stop }
			score -= 1
			growl = if d20 <= 17 then tiger else 3 - tiger seen by player
		}
		maximize score`

	// The keeper's dive is a secret until the kick, and a miss on both sides is taken again.
	retaken = `won = no
		repeat {
			dive = opponent chooses one of [1..2] seen by opponent
			kick = choose one of [1..2] seen by both
			again = dive != kick and d(kick + 1) == 1 seen by both
			won = dive != kick
			if not again { stop }
		}
		maximize won`
)

func TestValues(t *testing.T) {
	for name, c := range map[string]struct{ src, want string }{
		"a branch shows through what it sets": {
			"s = d2 seen by nobody; x = 0; if s == 1 { x = 0 }; g = choose one of [1..2]; maximize g == s", "1/1"},
		"but not if both ways set the same": {
			"s = d2 seen by nobody; x = 4; if s == 1 { x = 5 } else { x += 1 }; g = choose one of [1..2]; maximize g == s", "1/2"},
		"nor through which line asks": {
			"s = d2 seen by nobody; if s == 1 { g = choose one of [1..2] } else { g = choose one of [1..2] }; maximize g == s", "1/2"},
		"passes that a side cannot count tell it nothing": {
			`s = d2 seen by opponent; x = 0 seen by opponent; repeat s { x = opponent chooses one of [1..2] }
			g = choose one of [1..2] seen by player; maximize g == s and x > 0`, "1/2"},
		"options tell":         {"s = d3 seen by nobody; g = choose one of [1..s] seen by player; maximize g == s", "1/1"},
		"but not their copies": {"s = d2 seen by nobody; g = choose one of [1, 2, s] seen by player; maximize g == s", "1/2"},
		"a counter tells": {
			"s = d2 seen by nobody; n = 0 seen by player; repeat 2 { n += s * (d2 == 1) }; g = choose one of [1..2]; maximize (g == s) + 0 * n", "7/8"},
		"a pool has no order to tell": {
			"s = d2 seen by nobody; p = [s, 3 - s] seen by player; g = choose one of [1..2]; maximize g == s", "1/2"},
		"an unseen roll is made again, under a given": {
			`a = d4 seen by nobody; b = a seen by nobody; repeat until b != a { b = d4 }; hint = a + b seen by player
			given hint > 3; g = choose one of [1..4]; maximize g == a`, "2/5"},
		"a seen roll is made again": {
			`s = d3 seen by nobody; hint = 0 seen by player; repeat until hint > 0 and hint != s { hint = d3 }
			g = choose one of [1..3]; maximize g == s`, "2/3"},
		"the game goes on after the last choice": {
			"s = d2 seen by nobody; g = choose one of [1..2]; n = 0; repeat { n += 1; if d(2 + (g == s)) == 1 { stop } }; maximize n", "5/2"},
		"only the opponent chooses": {"s = d{1, 2: 2} seen by player; g = opponent chooses one of [1..2]; maximize g != s", "1/3"},
		"parts at the same time": {
			`a = choose 2 of [1..3]; b = opponent chooses any of [1..3] where size(b) == 1 at the same time
			minimize size(common(a, b))`, "2/3"},
		"ties thrown again": {
			`won = no; repeat { a = choose one of [0..2]; b = opponent chooses one of [0..2] at the same time
			won = (a - b) % 3 == 1; if a != b { stop } }; maximize won`, "1/2"},
		"listening three times at most": {fmt.Sprintf(tiger, "3"), "68/25"},
	} {
		if got := solve(t, plantest.Plan(t, c.src)); fmt.Sprint(got.Exact) != c.want {
			t.Errorf("%s: the value is %v (%v), want %s", name, got.Exact, got.Value, c.want)
		}
	}
}

func TestALargeSubgameHasItsFraction(t *testing.T) {
	src, err := os.ReadFile("../../../../examples/dudo.fluke")
	if err != nil {
		t.Fatal(err)
	}
	got, err := Solve(t.Context(), plantest.Plan(t, string(src)), best.Limits{Bare: true})
	if err != nil || fmt.Sprint(got.Exact) != "-7/258" {
		t.Errorf("Dudo is worth %+v (%v), want -7/258", got, err)
	}
}

func TestASecretThatEndsEachRound(t *testing.T) {
	// With the value v, a kick of 1 past the keeper is worth (1+v)/2, and one of 2 is worth (2+v)/3. So 1/v is the sum of their inverses.
	want := 0.5
	for range 100 {
		want = 1 / (2/(1+want) + 3/(2+want))
	}
	if got := solve(t, plantest.Plan(t, retaken)); got.Exact != nil || math.Abs(got.Value-want) > got.Bound || got.Bound > 1e-9 {
		t.Errorf("the value is %v within %g, want %v", got.Value, got.Bound, want)
	}
}

func TestASideThatCannotLoseBreaksTheTie(t *testing.T) {
	got := solve(t, plantest.Plan(t, `won = no; repeat until won { a = choose one of [1..3]
		b = opponent chooses one of [1..3] at the same time; won = a != b }; maximize won`))
	if 1-got.Value > got.Bound || got.Bound > 1e-8 || !got.Advice.Choices[0].Mixed {
		t.Errorf("the value is %v within %g, by %+v", got.Value, got.Bound, got.Advice.Choices[0])
	}
}

// rethrown is Rock, Paper, Scissors with some throws for each side, until one has won so many times.
const rethrown = `wins = 0; losses = 0
	repeat until max(wins, losses) == %d {
		a = choose one of %s; b = opponent chooses one of %s at the same time
		wins += (a - b) %% 3 == 1; losses += (a - b) %% 3 == 2
	}
	maximize wins > losses`

// Without a rock, the best hope is to match scissors for ever. The other side gets as near to a sure win as it likes, by a rare rock.
func TestAStandoffThatOneSideCanEndForNextToNothing(t *testing.T) {
	for src, want := range map[string]float64{
		fmt.Sprintf(rethrown, 1, "[0..2]", "[1..2]"): 1,
		fmt.Sprintf(rethrown, 1, "[1..2]", "[0..2]"): 0,
		fmt.Sprintf(rethrown, 3, "[0..2]", "[1..2]"): 1,
		fmt.Sprintf(rethrown, 2, "[1..2]", "[0..2]"): 0,
		`won = 0; repeat { a = choose one of [1..3]; b = opponent chooses one of [1..3] at the same time
		if a != b { won = if (a + b) % 2 == 1 then 7 else -20; stop } }; maximize won`: 7,
		// The rare way out is itself a risk.
		`won = 0; repeat until won != 0 { a = choose one of [1..2]; b = opponent chooses one of [1..2] at the same time
		won = lookup(a + b, 2: 0, 3: -1, else: 4) }; maximize won`: -1,
		// It must be taken more than once.
		`x = 0; repeat until abs(x) >= 2 { a = choose one of [1..2]; b = opponent chooses one of [1..2] at the same time
		x += lookup(a + b, 2: 0, 3: -1, else: 2) }; maximize x`: -2,
	} {
		got := solve(t, plantest.Plan(t, src))
		if math.Abs(got.Value-want) > got.Bound {
			t.Errorf("%s\nthe value is %v within %g, want %v", src, got.Value, got.Bound, want)
		}
		if mean := average(t, got.Plan, 100); mean != want {
			t.Errorf("%s\nthe trials average %v, want %v", src, mean, want)
		}
	}
}

func TestAdviceNamesTheRareThrowThatEndsAStandoff(t *testing.T) {
	for row := range solve(t, plantest.Plan(t, fmt.Sprintf(rethrown, 1, "[0..2]", "[1..2]"))).Advice.Choices[0].Table {
		if got, want := row.Best.String(), "0 (under 0.1%), 2 (over 99.9%)"; got != want {
			t.Errorf("the advice is %q, want %q", got, want)
		}
	}
}

// The cards are never shown, but a tie leaves nothing of them. The value is from iterating a linear program for one round.
func TestSecretsThatAreDealtAgain(t *testing.T) {
	got := solve(t, plantest.Plan(t, `won = 0
		repeat {
			mine = d3 seen by player; theirs = d3 seen by opponent
			bet = choose one of {1, 2} seen by both; call = opponent chooses one of {yes, no}
			if not call { won = 1; stop }
			if mine != theirs { won = if mine > theirs then bet else -bet; stop }
		}
		maximize won`))
	if want := 2.0 / 19; math.Abs(got.Value-want) > got.Bound+1e-15 || math.Abs(average(t, got.Plan, 50_000)-want) > 0.03 {
		t.Errorf("the value is %v within %g, want %v in trials too", got.Value, got.Bound, want)
	}
}

func TestRefusalsComeEarly(t *testing.T) {
	const guessing = `repeat { guess = choose one of [1..%d]; guesses += 1; if guess == number { stop }; higher = number > guess seen by player }
		minimize guesses`
	for want, src := range map[string]string{
		"make the player a little surer":  fmt.Sprintf(tiger, ""),
		"each side remembers every round": "number = opponent chooses one of [1..3] seen by opponent; guesses = 0\n" + fmt.Sprintf(guessing, 3),
		"most values are guess (400)":     "number = d400 seen by nobody; guesses = 0\n" + fmt.Sprintf(guessing, 400),
		"may go on for ever":              "s = d3 seen by nobody; n = 0; repeat { g = choose one of [1..2]; n += 1; if g == s { stop } }; minimize n",
		"keep this loop going": `won = no; repeat { a = choose one of [0..2]; b = opponent chooses one of [0..2] at the same time
			won = a == b; if b > 0 { stop } }; maximize won`,
		"for ever, or nearly": `won = no; repeat { a = choose one of [1..3]; b = opponent chooses one of [1..3] at the same time
			won = d(a + b) <= a; if a != b { stop } }; maximize won`,
		"improved without limit": `s = d2 seen by nobody; n = 0
			repeat { g = choose one of [0..2]; if g == 0 { stop }; n += 1 }; h = choose one of [1..2]; maximize n + (h == s)`,
		"rests on the secret s": "s = d3 seen by nobody; a = choose any of [1..s] where a >= 1 seen by player; minimize sum(a)",
		"most values are move (41)": `mine = d6 seen by player; theirs = d6 seen by opponent; claim = 0; my_turn = yes
			repeat {
				if my_turn { move = choose one of [(claim + 1)..40, 0] } else { move = opponent chooses one of [(claim + 1)..40, 0] }
				if move == 0 { stop }
				claim = move; my_turn = not my_turn
			}
			maximize (mine * theirs >= claim) == my_turn`,
	} {
		var steps int64
		_, err := Solve(t.Context(), plantest.Plan(t, src), best.Limits{Steps: 1e9, Progress: func(taken, _ int64) { steps = taken }})
		if err == nil || !strings.Contains(err.Error(), want) || steps > 3e8 {
			t.Errorf("after %d steps the error is %v, want one that says %q", steps, err, want)
		}
	}
}

func TestGoroutinesShareASolution(t *testing.T) {
	got, err := Solve(t.Context(), plantest.Plan(t, fmt.Sprintf(tiger, "6")), best.Limits{Bare: true})
	if err != nil {
		t.Fatal(err)
	}
	if mean := average(t, got.Plan, 50_000); math.Abs(mean-got.Value) > 0.3 {
		t.Errorf("the trials average %v, want %v", mean, got.Value)
	}
}

// average returns the mean of the first question over some trials, on several threads.
func average(t *testing.T, p *plan.Plan, trials uint64) (mean float64) {
	t.Helper()
	counts, err := sim.Run(t.Context(), p, sim.Options{Trials: trials, Seed: 1, Threads: 4})
	if err != nil {
		t.Fatal(err)
	}
	for _, outcome := range counts.Tallies[0].Outcomes {
		mean += float64(outcome.Value) * float64(outcome.Count)
	}
	return mean / float64(trials)
}

func TestCancellingStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Solve(ctx, plantest.Plan(t, retaken), best.Limits{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

// With one box left, both sides know the state again, and the story starts afresh.
func TestOnlyTheFirstChoiceHasSeenNothing(t *testing.T) {
	got := solve(t, plantest.Plan(t, `spot = opponent chooses one of [1..4] seen by opponent; boxes = [1..4]; cost = 0
		repeat { box = choose one of boxes; cost += box; if box == spot { stop }; boxes = without(boxes, box) }; minimize cost`))
	stories := map[string]int{}
	for row := range got.Advice.Choices[1].Table {
		stories[row.State[0].String()]++
	}
	if stories["nothing"] != 1 || stories["nothing new"] != 4 {
		t.Errorf("the stories are %v", stories)
	}
}

func TestAdviceNamesNoSecret(t *testing.T) {
	eachGame(t, 100, func(_ string, p *plan.Plan) {
		for _, choice := range solve(t, p).Advice.Choices {
			side := plan.Player << plan.OneIf(choice.Opponent)
			seen := func(name string) bool {
				name = strings.TrimSuffix(name, " up by")
				return name == "has seen" || slices.ContainsFunc(p.Vars, func(v *plan.Var) bool { return v.Name == name && v.SeenBy()&side != 0 })
			}
			for _, name := range choice.State {
				if !seen(name) {
					t.Errorf("the advice for %s rests on %s", choice.Name, name)
				}
			}
		}
	})
}
