package sight_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/mend"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/syntax"
)

const (
	guess = "guess = choose one of [1..6]; "
	mine  = "mine = choose one of {1, 2}; "
	reply = "theirs = opponent chooses one of {1, 2}"
)

func TestOpenGamesNeedNoMark(t *testing.T) {
	for _, src := range []string{
		"die = d6; again = choose one of {yes, no}; if again { die = d6 }; maximize die > d6",
		"hand = 5d6; box = choose one of [1..6]; maximize box * count(hand, box)",
		"hand = 3d6; kept = choose 2 of hand; maximize kept >= hand - 2",
		"a = d6; b = d6; both = [a, b]; pick = choose one of both; maximize pick > a",
		"throw = 2d6; shut = choose any of [1..9] where shut == throw; maximize shut == throw",
		`shown = d13; right = 0
		 repeat 3 { up = choose one of {yes, no}; next = d13; if up != (next > shown) { stop }; right += 1; shown = next }
		 maximize right`,
		`you = 0; rival = 0
		 repeat 3 { offer = d6; take = choose one of {yes, no}; if take { you += offer } else { rival += offer } }
		 maximize you > rival`,
		`pile = 7; last = 0
		 repeat until pile <= 0 {
		   take = choose one of [1..2]; pile -= take; last = 1
		   if pile > 0 { answer = opponent chooses one of [1..2]; pile -= answer; last = 2 }
		 }
		 maximize last == 1`,
		`you = 0; rival = 0
		 repeat 3 { bold = choose one of {yes, no}; you += if bold then d12 - 3 else d6; die = d6; rival += die }
		 maximize you > rival`,
		"target = d6 seen by player; " + guess + "maximize guess == target",
		guess + "target = d6 seen by nobody; near = abs(guess - target); minimize near",
		"roll = d6; best(p) { top = highest(p); top + d2 }; x = best(2d6); " + guess + "maximize guess * x + roll",
	} {
		if plantest.Plan(t, src).HasSecrets() {
			t.Errorf("%s\nhas secrets", src)
		}
	}
}

func TestDoubtsOfferEachReading(t *testing.T) {
	for _, test := range []struct {
		src, says string
		open      bool // the first rewrite has no secrets
		rewrites  int
	}{
		{"target = d6; " + guess + "maximize guess == target", "target is rolled before a choice", true, 2},
		{"target = d6; " + guess + "minimize abs(guess - target)", "target is rolled", true, 2},
		{"target = d6; " + guess + "minimize (guess - target) * (guess - target)", "target is rolled", true, 2},
		{"target = 0; repeat 2 { target += d3 }; " + guess + "maximize guess == target", "target is rolled", true, 2},
		{"if d2 == 1 { side = 1 } else { side = 2 }; " + guess + "maximize guess == side", "side is rolled", true, 2},
		{"at = 0; hits = 0; repeat 2 { at += d3; " + guess + "hits += guess == at }; maximize hits", "at is rolled", true, 2},
		{"dice = 3d6; " + guess + "maximize count(dice, guess) > 0", "dice is rolled", true, 2},
		{"balls = draw(2, [1..5]); ticket = choose 2 of [1..5]; maximize size(common(balls, ticket))", "balls is rolled", true, 2},
		{"a = d3; b = d3; total = a + b; " + guess + "maximize guess == total", "a and b are rolled", true, 6},
		{"a = d6; b = d6; bet = choose one of {1, 2}; call = opponent chooses one of [0..bet]; maximize (a > b) * call", "a and b", true, 4},
		{"car = d3; pick = choose one of [1..3]; opened = lowest(without([1..3], [car, pick])); " +
			"final = choose one of without([1..3], opened); maximize final == car", "car is rolled", true, 3},
		{"repeat d3 { go = choose one of {yes, no}; if go { stop } }; maximize d2", "number of passes", true, 2},
		{mine + reply + "; maximize mine == theirs", "at the same time", true, 3},
		{"pick() { x = choose one of {1, 2}; x }; mine = pick() seen by player; " + reply + "; maximize mine == theirs", "choice of x", false, 2},
		{"n = d6 seen by nobody; high = n > 3; " + guess + "maximize guess == n + high", "high is worked out from a secret", false, 2},
		{"n = d6 seen by nobody; if n > 3 { hint = 1 } else { hint = 0 }; " + guess + "maximize guess == n + hint", "hint is worked out", false, 2},
		{"deck = {1..4}; down = deal(1, deck) seen by nobody; up = deal(1, deck); " + guess + "maximize (guess == down) + up", "up is worked", false, 2},
		{"deck = {1..2}; card[1..2] = 0 seen by nobody; for i in [1..2] { top = deal(1, deck); card[i] = top }; " +
			mine + "maximize card[mine]", "top is put into the secret row card", false, 2},
		{"x = choose one of {1, 2} seen by opponent; maximize x", "sees their own choice", true, 1},
		{"x = 0; repeat 2 { x += d2 seen by nobody }; " + guess + "maximize guess == x", "where x is first given", false, 1},
		{"x = choose one of {1, 2} at the same time; maximize x", "statement just above", false, 0},
		{mine + "theirs = opponent chooses one of [1..mine] at the same time; maximize theirs", "cannot depend on mine", false, 0},
		{"x = choose one of [1..6] where x > d6; maximize x", "cannot roll", false, 0},
		{"y = d6; x = choose one of [1..6] where y > 2; maximize x", "does not mention x", false, 0},
		{"y = d6 seen by nobody; x = choose any of [1..6] where x == y; maximize x", "always sees their options", false, 0},
	} {
		_, err := mend.Check(t.Context(), test.src)
		fault, refused := errors.AsType[*syntax.Error](err)
		if !refused || !strings.Contains(fault.Message, test.says) || len(fault.Rewrites) != test.rewrites {
			t.Errorf("%s\ngot %v, %+v; want %q with %d rewrites", test.src, err, fault, test.says, test.rewrites)
			continue
		}
		for i, rewrite := range fault.Rewrites {
			if open := !plantest.Plan(t, rewrite.Program).HasSecrets(); open != (test.open && i == 0) {
				t.Errorf("rewrite %d, %s\nis open: %v", i, rewrite.Program, open)
			}
		}
	}
}

func TestWhoSeesEachName(t *testing.T) {
	for src, want := range map[string]string{
		// A deck is hidden from whoever missed a card.
		"deck = {1..4}; a = deal(1, deck) seen by player; b = deal(1, deck) seen by opponent; " + guess +
			"maximize guess + a + b": "a player, b opponent, deck both, deck nobody, deck player, guess both",
		// A deck that one Var holds throughout was in view when it was rolled.
		"deck = 3d2; repeat 2 { a = deal(1, deck) seen by nobody; " + guess +
			"if guess == a { stop } }; maximize d2": "a nobody, deck both, deck nobody, guess both",
		// Nobody sees inside a function without a choice, and a parameter is as secret as its argument.
		"f(n) { m = n + d2; m }; g(k) { " + guess + "guess == k }; x = d2 seen by nobody; y = f(x) seen by player; " +
			"maximize g(x + y)": "guess both, k nobody, m nobody, x nobody, y player",
		"if d2 == 1 { x = d6 seen by nobody } else { x = 0 }; " + guess + "maximize guess == x": "guess both, x nobody",
	} {
		var got []string
		for _, v := range plantest.Plan(t, src).Vars {
			if !v.Hidden {
				got = append(got, fmt.Sprint(v.Name, " ", v.SeenBy()))
			}
		}
		if slices.Sort(got); strings.Join(slices.Compact(got), ", ") != want {
			t.Errorf("%s\ngot  %v\nwant %s", src, got, want)
		}
	}
}

func TestARollWithNoNameIsNotSeen(t *testing.T) {
	const call = "call() { " + guess + "guess }; "
	if !plantest.Plan(t, call+"maximize d6 == call()").HasSecrets() || plantest.Plan(t, call+"maximize call() == d6").HasSecrets() {
		t.Error("only the roll that comes before the choice is a secret")
	}
}

func TestChoicesAtTheSameTimeAreNeighbours(t *testing.T) {
	steps := plantest.Plan(t, "mine = choose 2 of 3d2; theirs = opponent chooses one of 2d6 at the same time; maximize mine > theirs").Steps
	i := slices.IndexFunc(steps, func(step plan.Step) bool { return plan.IsChoice(step) })
	if second, ok := steps[i+1].(*plan.Choose); !ok || !second.Simultaneous {
		t.Errorf("the first choice is followed by %T", steps[i+1])
	}
}
