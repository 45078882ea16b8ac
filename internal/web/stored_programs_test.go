package web

import (
	"fmt"
	"strings"
	"testing"
)

// A stored game names a ready program and a seed. If the program, the order of its rolls or the computer's
// ties change, such a record would open as another game, and so needs a migration.
func TestStoredReadyGamesStayTheSame(t *testing.T) {
	for _, test := range []struct{ game, answers, want string }{
		{"pig", `"roll", "roll", "roll"`, "You choose roll. Die: 5. Pot: 8."},
		{"yahtzee", `"none", "none", "chance"`, "You choose chance. Score: 24. Dice: 3 4 4 4 5."},
		{"shut-the-box", `"none", "y"`, "Throw: 10 (rolled 5 5)."},
		{"blackjack", `"stand"`, "Dealer gets: 9♠. Dealer total: 23 (+9)."},
		{"monty-hall", `"1", "switch"`, "Door with the car: 1. Behind your door: a goat."},
		{"dudo", `"one 2", "doubt"`, "Computer die: 1. The claim was: true."},
	} {
		const record = `{"version": 1, "kind": "play", "seed": "7", "answers": [%s],
			"options": {"game": [%q], "q": [""], "row": ["1"], "as": ["player"], "hints": [""]}}`
		v := visitWith(t, shelf{"ID": fmt.Appendf(nil, record, test.answers, test.game)})
		var story []string
		for _, event := range v.look(v.settle("/play/ID")).Events {
			if event.Kind == "happened" {
				story = append(story, event.Text)
			}
		}
		if got := strings.Join(story, " "); !strings.HasSuffix(got, test.want) {
			t.Errorf("%s: got %q, want it to end %q", test.game, got, test.want)
		}
	}
}
