package best

import (
	"fmt"
	"math"
	"testing"

	games "example.com/fluke/internal/game"
	"example.com/fluke/internal/game/mu"
)

// The playable game works out its hints by a formula of its own, which takes it that the higher die is best.
func TestTheHintsOfMUAgreeWithItsRules(t *testing.T) {
	const rules = `you = 0
		rival = 0
		first = choose one of [%d, %d] seen by both
		opening = yes
		repeat until you >= %[3]d or rival >= %[3]d {
			mine = first seen by both
			if not opening { mine = choose one of 2d6 }
			theirs = opponent chooses one of 2d6
			if mine > theirs { you += mine }
			if theirs > mine { rival += theirs }
			opening = no
			first = 0
		}
		maximize you >= %[3]d`
	for _, test := range []struct{ high, low, miles int64 }{{6, 1, 1}, {4, 2, 5}, {5, 3, 10}} {
		options := mu.Options{Miles: int(test.miles), Hints: true}
		race, _, err := mu.New(options, games.Listed(test.high, test.low))
		if err != nil {
			t.Fatal(err)
		}
		hints := race.View().Board.(mu.Board).Hints
		ranking := mustSolve(t, fmt.Sprintf(rules, test.high, test.low, test.miles)).Advice.Choices[0].Ranking
		if len(hints) != 2 || len(ranking) != 2 {
			t.Fatalf("got hints %v and options %v", hints, ranking)
		}
		for i, hint := range hints {
			if option := ranking[i]; option.Take.Plain() != int64(hint.Die) || math.Abs(option.Worth-hint.Chance) > 1e-12 {
				t.Errorf("%+v: the hint is %+v, but %v is worth %v", test, hint, option.Take, option.Worth)
			}
		}
	}
}
