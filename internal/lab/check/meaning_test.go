package check_test

import (
	"math/big"
	"testing"

	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

// meanOverAllPaths goes through every way in which the dice can fall.
func meanOverAllPaths(t *testing.T, src string) *big.Rat {
	roller, mean := roll.New(plantest.Plan(t, src)), new(big.Rat)
	var dice plantest.Odometer
	for more := true; more; more = dice.Next() {
		answer := make([]int64, 1)
		if _, err := roller.Trial(&dice, answer); err != nil {
			t.Fatalf("%s: %v", src, err)
		}
		mean.Add(mean, new(big.Rat).Mul(dice.Chance(), big.NewRat(answer[0], 1)))
	}
	return mean
}

func TestMeaningOfNamesAndBlocks(t *testing.T) {
	for src, want := range map[string]string{
		// Scopes
		"x = 1; g() = x; f() { x = g() + 10; x }; f() + x":                         "12",
		"x = 1; f(x) { x += 5; x }; f(x) + x":                                      "7",
		"x = 1; f() = x; x += 1; f()":                                              "2",
		"x = d2; sum([x for x in [5, 6]]) + x":                                     "25/2",
		"f(n) = d{1..n}; f(2 + 1)":                                                 "2",
		"b() = {1, 3}; roll_two(list) = 2d{list}; roll_two(b())":                   "4",
		"if d2 == 1 { x = 1 } else if d2 == 1 { x = 2 } else { x = 4 }; x":         "2",
		"n = 0; repeat { if d2 == 1 or n > 0 { stop } else { y = 3 }; n += y }; n": "3/2",

		"roll(x) = x + 1; n = 2; k = 0; repeat (n) { k = roll(k) }; roll(k)": "3",

		// Built-in functions are an outer scope
		"roll = 2d2; count = count(roll, 2); count + count(roll, 1)": "2",
		"sum(x) = x + 1; size(best) = best * 2; size(sum(d2))":       "5",

		// Sets of values
		"2d2 in {2, 4}":                               "1/2",
		"d6 not in 2..5":                              "1/3",
		"d4 in (1, d2)":                               "3/8",
		"n = d2; d4 in n..n + 1":                      "1/2",
		"d2 in 2d2":                                   "3/4",
		"odd = {1, 3}; count(2d4, odd)":               "1",
		"count(2d4, [d2, 4])":                         "1",
		"x = 2d2; count(times(2, 2d2), x)":            "3/4",
		`count(2d{"a", "b", "c"}, {"a", "c"})`:        "4/3",
		`card(2, "clubs") in draw(1, cards)`:          "1/52",
		"lookup(d4, {1, 3}: 10, else: 0)":             "5",
		"straight(draw(2, cards)) == 2":               "8/51",
		`straight([card(r, "clubs") for r in 2..14])`: "13",

		// An if keeps pools
		"size(if d2 == 1 then 3d2 else 0)":               "2",
		"highest([d2, lookup(d2, 1: 2d2, else: 0)])":     "27/16",
		"(if d2 == 1 then 2d2 else 1) + 1":               "3",
		"draw(1, if d2 == 1 then {1, 2} else {3: 3, 7})": "11/4",

		// Pools that become numbers
		"p = 2d2; if d2 == 1 { p = highest(p) }; p":           "19/8",
		"p = 0; if d2 == 1 { p = 2d2; p = [p, 1]kh2 }; p":     "3/2",
		"p = 2d2; repeat d2 - 1 { p -= 1 }; sum([sum(p), 1])": "7/2",
		"p = 2d2; repeat 2 { repeat 2 { p += 1 } }; p":        "7",
		"x = d2 == 1; repeat 1 { x += 1 }; x":                 "3/2",

		// An empty pool takes the kind that a loop gives it
		`deck = [card(2, "clubs"), card(5, "hearts")]; hand = []
		 repeat until sum([rank for rank, suit in hand]) >= 5 { c = deal(1, deck); hand = [hand, c] }; size(hand)`: "3/2",
		`urn = []; n = 0; repeat 2 { if size(urn) > 0 { n += draw(1, urn) == "a" }; urn = [urn, "a"] }; n`:       "1",
		`seen = []; n = 0; repeat 2 { n += size([w for w in seen if w == "a"]); seen = [seen, d{"a", "b"}] }; n`: "1/2",

		// Lists, words and cards
		`count(times(2, d2 == 1), yes)`:                                     "1",
		`d{"Heads"} == "HEADS"`:                                             "1",
		`size({cards, cards}) + size({{1, 2: 2}: 3})`:                       "113",
		`size(without([1..10], [3..20, 1])) + common({1..4: 2}, [2, 2, 2])`: "5",
		`ranks(card(d2 + 9, d{"clubs", "spades"}))`:                         "21/2",
		`count(suits(card(2, d{"clubs", "spades"})), "spades")`:             "1/2",
		`size(common(draw(1, cards), [c for c in cards]))`:                  "1",
		`lookup(d4, < d2: 10, 2..3: 1, 1: 2, 4: 3)`:                         "11/4",
		`count(d{"a", ["a", "a"], []}, "a")`:                                "1",

		// Loops inside expressions keep the order of rolling and the skipped branch
		"f(n) { x = 0; repeat n { x += d2 }; x }; d2 + f(2) * (if d2 == 1 then f(1) else 0)":  "15/4",
		"f(n) { x = 0; repeat n { x += 1 }; x }; sum([f(x) for x in 2d2]) + times(2, f(d2))":  "6",
		"f(n) { x = 0; repeat n { x += 1 }; x }; k = 0; repeat until f(k) >= 3 { k += 1 }; k": "3",
	} {
		if got := meanOverAllPaths(t, src); got.RatString() != want {
			t.Errorf("%s: got %s, want %s", src, got.RatString(), want)
		}
	}
}
