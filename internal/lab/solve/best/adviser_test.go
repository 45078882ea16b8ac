package best

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/advice"
)

// summary returns the rules or the ranking of a choice on one line.
func summary(choice *advice.Choice) string {
	var lines []string
	for _, rule := range choice.Rules {
		lines = append(lines, rule.Condition(choice.Names)+": "+rule.Take.String())
	}
	for _, option := range choice.Ranking {
		if option.Endless {
			lines = append(lines, option.Take.String()+" never ends")
		} else {
			lines = append(lines, option.Take.String()+" = "+option.Exact.RatString())
		}
	}
	return strings.Join(lines, "; ")
}

func TestAdvice(t *testing.T) {
	const monty = `car = d3
		opened = if car == 1 then d2 + 1 else 5 - car
		move = choose one of {"stick", "switch"}
		maximize (if move == "stick" then 1 else 5 - opened) == car`
	for _, test := range []struct {
		src, want string
		ties      bool
	}{
		{strings.Replace(endlessPig, "repeat", "repeat until total >= 100", 1), "total 0..19: roll; total 20: roll or hold; total 21..99: hold; roll = 492303203/60466176; hold = 0", true},
		{monty, "car 1: stick; car 2..3: switch", false},
		{"die = d6\nagain = choose one of {yes, no}\nif again { die = d6 }\nmaximize die", "die 1..3: yes; die 4..6: no", false},
		{"throw = 2d6\nagain = choose one of {yes, no}\nif again { throw = 2d6 }\nmaximize throw", "throw 2..6: yes; throw 7: no or yes; throw 8..12: no", true},
		{"die = d6\nkept = choose any of die\nmaximize size(kept) * (highest(die) - 3)", "die 1..2: []; die 3: [] or [3]; die 4: [4]; die 5: [5]; die 6: [6]", true},
		{
			"die = d6\nrepeat 2 {\nagain = choose one of {yes, no}\nif not again { stop }\ndie = d6\n}\nmaximize die",
			"pass 1, die 1..4: yes; pass 1, die 5..6: no; pass 2, die 1..3: yes; pass 2, die 4..6: no", false,
		},
		{"n = d4 seen by player\ngo = choose one of {yes, no}\nmaximize go == (n > 2)", "n 1..2: no; n 3..4: yes", false},
		{
			"n = 0 seen by player\nrepeat until d2 == 1 { n += 1 }\ngo = choose one of {yes, no}\nmaximize go == (n > 2)",
			"n 0..2: no; n 3 or more: yes", false,
		},
		{"coin = d{\"heads\", \"tails\"} seen by player\ngo = choose one of {yes, no}\nmaximize go == (coin == \"heads\")", "coin heads: yes; coin tails: no", false},
		{
			"c = draw(1, [card(14, \"clubs\"), card(2, \"clubs\")]) seen by player\ngo = choose one of {yes, no}\nmaximize go == (ranks(c) == 2)",
			"c 2 of clubs: yes; c ace of clubs: no", false,
		},
		{
			"ones(p) = count(p, 1)\nmine = 30d6 seen by player\ngo = choose one of {yes, no}\nmaximize go == (ones(mine) > 4)",
			"count(mine, 1) 0..4: no; count(mine, 1) 5..30: yes", false,
		},
		{"seen = d6\nx = choose one of [1..2]\nmaximize x * seen", "always: 2", false},

		// A tie is no preference.
		{"n = d3\nx = choose one of [1..3]\nmaximize n > 1 or x == 2", "n 1: 2; n 2..3: any", true},

		// What counters hold already is part of each option's worth, and the opponent's best is the lowest.
		{"gold = 10 + d6\nx = choose one of [1..2]\nmaximize gold + x", "2 = 31/2; 1 = 29/2", false},
		{"x = opponent chooses one of [1..3]\nminimize x * x", "3 = 9; 2 = 4; 1 = 1", false},
		{"kept = choose any of [1, 2]\nmaximize kept == 1 or kept == 3", "[1] = 1; [2, 1] = 1; [] = 0; [2] = 0", true},
		{
			"repeat {\nmove = choose one of {\"wait\", \"fall\", \"go\"}\nif move == \"go\" { stop }\nrepeat until move != \"fall\" { }\n}\nmaximize d2",
			"go = 3/2; wait = 3/2; fall never ends", true,
		},
	} {
		choice := mustSolve(t, test.src).Advice.Choices[0]
		if got := summary(choice); got != test.want || choice.Ties != test.ties {
			t.Errorf("%s\n got %s, ties %v\nwant %s", test.src, got, choice.Ties, test.want)
		}
	}
}

func TestTheOpeningIsRanked(t *testing.T) {
	choice := mustSolve(t, "hand = [2, 3, 3, 4, 6]\nrepeat 2 {\nkept = choose any of hand\nhand = [kept, (5 - size(kept))d6]\n}\nmaximize straight(hand) == 5").Advice.Choices[0]
	if got := fmt.Sprint(choice.Opening, choice.Ranking[0].Take, choice.Ranking[0].Exact); got != "[[6, 4, 3, 3, 2]] [6, 4, 3, 2] 11/36" || len(choice.Rules) == 0 {
		t.Errorf("got %s, and %d rules", got, len(choice.Rules))
	}
}

func TestRulesAndMapAgreeWithTheWholeTable(t *testing.T) {
	choice := mustSolve(t, `score = 0
		turns = 0
		repeat until score >= 30 {
			turns += 1
			total = 0
			repeat until score + total >= 30 {
				move = choose one of {"hold", "roll"}
				if move == "hold" { stop }
				die = d6
				if die == 1 { total = 0; stop }
				total += die
			}
			score += total
		}
		minimize turns`).Advice.Choices[0]
	if !slices.Equal(choice.Names, choice.State) || choice.Cut || len(choice.Maps) != 1 {
		t.Fatalf("got names %v of %v, and rules %s", choice.Names, choice.State, summary(choice))
	}
	rows := int64(0)
	for row := range choice.Table {
		rows++
		var taken []string
		for _, rule := range choice.Rules {
			applies := true
			for i, span := range rule.When {
				n := row.State[i].Plain().(int64)
				applies = applies && (span.Any || span.First.Plain().(int64) <= n && n <= span.Last.Plain().(int64))
			}
			if applies {
				taken = append(taken, rule.Take.String())
			}
		}
		place := func(axis advice.Axis) int {
			value := row.State[slices.Index(choice.State, axis.Name)]
			return slices.IndexFunc(axis.Values, func(v advice.Value) bool { return v.Plain() == value.Plain() })
		}
		taken = append(taken, choice.Maps[0].Options[choice.Maps[0].Cells[place(choice.Maps[0].Y)][place(choice.Maps[0].X)]].String())
		if got, want := fmt.Sprint(taken), fmt.Sprint([]advice.Value{row.Best, row.Best}); got != want {
			t.Fatalf("with %v the rules and the map say %s, want %s", row.State, got, want)
		}
	}
	if rows != choice.Situations {
		t.Errorf("got %d rows for %d situations", rows, choice.Situations)
	}
}

func TestTheFirstPriorityThatFitsIsBest(t *testing.T) {
	for _, goal := range []string{"straight(hand) == 5", "matches(hand) == 5", "sum(hand)"} {
		choice := mustSolve(t, "hand = 5d6\nrepeat 2 {\nkept = choose any of hand\nhand = [kept, (5 - size(kept))d6]\n}\nmaximize "+goal).Advice.Choices[0]
		if len(choice.Priorities) == 0 != (goal == "sum(hand)") { // That would take 56 lines.
			t.Errorf("%s: got %d priorities", goal, len(choice.Priorities))
		}
		for row := range choice.Table {
			first := slices.IndexFunc(choice.Priorities, func(rule advice.Rule) bool {
				hand := slices.Clone(row.State[0].Items)
				for _, item := range rule.Take.Items {
					i := slices.Index(hand, item)
					if i < 0 {
						return false
					}
					hand = slices.Delete(hand, i, i+1)
				}
				return len(rule.When) == 1 || rule.When[0].Any || rule.When[0].First.Plain() == row.Passes[0]
			})
			if len(choice.Priorities) == 0 {
				break
			}
			rule, want := choice.Priorities[first], row.Best
			if rule.MayTie { // Any other line names just the ties of the row.
				want.Or, want.Any = nil, false
			}
			if rule.Take.String() != want.String() || len(rule.When) > 1 && goal == "straight(hand) == 5" {
				t.Fatalf("%s: priority %d fits %v, where the best is %v", goal, first, row.State, row.Best)
			}
		}
	}
}
