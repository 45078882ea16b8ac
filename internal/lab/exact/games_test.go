package exact

import (
	"context"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/sim"
)

func TestGamesMatchEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rich, choices := rapid.Bool().Draw(t, "rich"), rapid.IntRange(0, 3).Draw(t, "choices") == 0
		options := plantest.Options{Loops: true, Paths: 2000, Faults: rapid.Bool().Draw(t, "faults"), Rich: rich, Tuples: rich, Choices: choices}
		src := plantest.Programs(options).Draw(t, "program")
		p := plantest.Plan(t, src).Following(plantest.Arbitrary{})
		c, complete := enumerate(p, 50_000)
		if !complete {
			t.Skip("too many paths")
		}
		mustMatchCensus(t, src, p, c)
	})
}

// Each of these takes a different way through the compiler.
func TestGamesAgainstEnumeration(t *testing.T) {
	for _, src := range []string{
		// Chunks
		"a = 0; b = 0; repeat 3 { x = d3; y = d3; if x > y { a += x }; if y > x { b -= y } }; a * b; a > b + 4; (a, b)",
		"n = 2; repeat 2 { p = (n)d3; m = min(n, 1); q = (m)d3; n += sum([a > b for a, b in pairs(p, q)]) - 1; n = max(n, 1) }; n",
		"a = 0; b = 0; repeat 4 { x = d4; y = d3; if a > 2 { b = a } else { b = b + 2 }; if x > y { a += x } }; a * b",
		"x = 0; repeat 3 { if d2 == 1 { x = 5 }; x += d2 }; x",
		"a = 1; b = 1; repeat 4 { if d(a + b) <= a { a += d2 } else { b += 1 } }; a; a - b",
		"a = 1; b = 2; repeat 3 { r = a - 2 >= d(a + b); a += 2 - r; if d(b) != a { b += 1 } }; (a, b)",
		"a = 1; b = 2; repeat 3 { if d(b) > a { b += 1 } else { b -= 1 }; a += 6 // d(b) }; a",
		"x = 1; repeat 2 { x += d(x + 1); x -= count(2d3, >= x) }; x",
		"x = 0; repeat 2 { x -= count([-1, x, d2 - 2]kh, d2 - 1) }; x",
		"x = 1; repeat 2 { x = 2 - d2 * x + x - d2 + d(x * x + 1) % 2 }; x",
		"p = 2d3; repeat 2 { p = [x + d2 for x in p if x < 4] }; faces(p); sum(p)",
		"x = 0; repeat 2 { t = roll d2 until last(t) == 1 or size(t) > x + 1; x += size(t) }; x",
		"deck = {1..3: 2}; s = 0; repeat 2 { h = deal(3, deck); s += matches(h) * highest(h) }; s",
		"deck = {1..4}; s = 0; repeat d3 { h = deal(1, deck); s = s * 2 + h }; (s, size(deck))",
		"bag = [1, 2]; repeat 3 { bag = [bag, draw(2, bag)] }; faces(bag)",
		// Pools that are cut down
		"p = []; repeat 4 { p = [p, d3] }; distinct(p); matches(p); highest(p); nth(p, 2); straight(p); sum(p) + distinct(p); shape(p, 2, 2)",
		"p = []; repeat 2 { p = [p, 2d3] }; distinct(p); matches(p) * size(p); lowest(p) * highest(p)",
		"p = []; s = 0; repeat 3 { x = d3; p = [p, x]; s += x }; distinct(p) * s",
		"p = [1]; repeat 3 { p = [p, d3] }; distinct(p); p = [p, d2]; matches(p)",
		"p = []; n = 0; repeat 4 { n += 1; if distinct(p) < 2 { p = [p, d{5..7}] } }; size(p) * 10 + distinct(p)",
		"f() { p = []; repeat 3 { p = [p, d2] }; p }\nh = f(); count(h, 1) * h",
		// Pools of which only the faces matter
		"h = 3d4; repeat 2 { k = [f for f, n in sets(h) if f > 2]; h = [k, (3 - size(k))d4] }; straight(h); distinct(h)",
		"h = []; repeat 2 { k = [f for f, n in sets(h) if f > 1]; h = [k, (2 - size(k))d{1, 2, 2, 5}] }; straight(h); highest([h, 0])",
		"h = d150; repeat 1 { k = [f for f, n in sets(h) if f % 3 > 0]; h = [k, d150] }; straight(h); distinct(h)",
		// Decks that are lumped, and some that must not be
		"deck = {1..6}; n = 0; repeat { c = deal(1, deck); n += 1; if c <= 2 { stop } }; n; (n, count(deck, 6)); faces(deck); highest(deck)",
		"deck = {1..5}; s = 0; repeat 2 { a = deal(1, deck); b = deal(1, deck); v = a // 3; s += v + (b == 1) }; s",
		"deck = {1..5}; s = 0; repeat 2 { a = deal(1, deck); b = deal(1, deck); s += a > b }; s; s + sum([x % 2 for x in deck])",
		"deck = {1..5}; h = []; repeat 2 { c = deal(2, deck); h = [h, c] }; count(h, > 3); straight(h); sum([count(h, x + 1) for x in h])",
		"deck = {1..4}; old = 0; s = 0; repeat 3 { c = deal(1, deck); s += c == old + 1; old = sum(c); deck = [deck, 1] }; s",
		"deck = {0..3}; s = 0; repeat 2 { c = deal(1, deck); if c > 0 { s += 3 // c } }; s; c = deal(1, deck); c % 2; faces([c, 1])",
		"deck = {1..6}; h = []; repeat until matches([x % 3 for x in h]) == 2 { c = deal(1, deck); h = [h, c] }; size(h); h",
		// Order
		"x = 0; p = 3d2; repeat 2 { x += streak(p, x % 2 + 1) }; x; x + last(p)",
		"x = 0; p = times(3, d2); repeat 2 { x += sum(times(2, streak(p, d2))) }; x",
		"x = 1; t = roll d2 until size(t) == 3; repeat 2 { x = count(t, x) + streak(t, x) + last(t) }; x",
		// Loops inside expressions
		"f() { n = 0; repeat d2 { n += d2 }; n }\ntimes(2, f()); highest(times(2, f())); last(times(2, f())) + 1",
		"f(k) { n = 0; repeat k { n += d2 }; n }\nsum([f(x) for x in 2d2]); faces([f(n) for x, n in sets(2d2)]); sum([f(a) - b for a, b in pairs(2d2, [1])])",
		"f() { n = 0; repeat d2 { n += 1 }; n }\nt = roll f() until t >= 3; size(t); last(t); streak(t, 1)",
		// Inner loops that are summarised, and some that cannot be for every input
		"a = 0; b = 0; repeat 2 { t = 0; repeat until t >= (if a < b then 3 else 2) { x = d3; if x == 1 { t = 0; stop }; t += x }; a += t; b += d2 }; a * b; a > b",
		"a = 0; n = 0; repeat 2 { k = 0; repeat 2 { a += d2; n += 1; if d2 == 1 { k = a; stop } }; a -= k % 2 }; n; a * n; (a, n)",
		"a = d2; p = []; repeat 2 { p = [p, d2] }; q = [a]; repeat a { q = [q, d3] }; faces([p, q]); last(times(2, d2)) + a",
		"a = 0; repeat 2 { b = d2; repeat b { repeat 2 { a += d2 * b } } }; a * a",
		"a = 1; b = d2; repeat 2 { repeat 2 { a -= d2 - 1; c = 6 // (a + 2) } }; a * b",
		// Counters and caps
		"a = 0; b = 3; repeat 3 { a = if d2 == 1 then a + 1 else a; b -= d2 }; 2 * a - b + 1; a > b; a + b >= 0; a >= 2 and b < 0",
		"a = 0; s = 0; repeat 2 { n = 0; repeat d2 { n += 2 }; s += n; if d2 == 1 { a = 0 } else { a += 1 } }; s; s + a",
		"n = d3; c = 1; given n > 1; repeat n { c += d2 }; c; given c > 3; c; c >= 5",
		"x = 50 + d3; y = 20; repeat 2 { y += d2; x -= d2 }; x + y >= 72 or x < 49; min(y, 23) + max(x, 50) > 73",
		// Faults that no question reads
		"x = 2; y = 0; repeat 2 { x -= d2 - 1; y += 6 // x }; 1",
		"x = 1; repeat 2 { x -= 1; p = (x)d2 }; x",
		"x = 1; repeat d3 - 2 { x += 1 }; d2",
		"x = 0; repeat 2 { x += d2 }; x; given x > 4",
	} {
		p := plantest.Plan(t, src)
		c, complete := enumerate(p, 100_000)
		if !complete {
			t.Fatalf("%s is too large to enumerate", src)
		}
		mustMatchCensus(t, src, p, c)
	}
}

func TestGamesMatchSimulation(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		src := plantest.Programs(plantest.Options{Loops: true, Endless: true, Rich: rapid.Bool().Draw(t, "rich"), Paths: 1 << 20}).Draw(t, "program")
		p := plantest.Plan(t, src)
		answers, err := solveWithin(p, 20_000_000, true)
		seen, simErr := sim.Run(t.Context(), p, sim.Options{Trials: 4000, Seed: 1, Threads: 1})
		if err != nil && simErr == nil {
			t.Fatalf("%s: refused, but simulated without a fault: %v", src, err)
		}
		for i, answer := range answers {
			if answer != nil && simErr == nil {
				if answer.Bound > 1e-9 {
					t.Fatalf("%s: the bound %g is too loose", src, answer.Bound)
				}
				answer.Bound = 0 // a game's may be wider than mustFit allows
				mustFit(t, src, answer, seen.Tallies[i])
				compared++
			}
		}
	})
	if compared < 50 {
		t.Errorf("only %d answers were compared", compared)
	}
}

func TestRefinedAnswersKeepToTheBounds(t *testing.T) {
	means := 0
	rapid.Check(t, func(t *rapid.T) {
		src := plantest.Programs(plantest.Options{Endless: true, Paths: 1 << 10}).Draw(t, "program")
		p := plantest.Plan(t, src)
		refined, err := solveWithin(p, 20_000_000, true)
		plain, plainErr := solveWithin(p, 20_000_000, false)
		for i := 0; err == nil && plainErr == nil && i < len(plain); i++ {
			if refined[i] == nil || plain[i] == nil {
				continue
			}
			if mustAgree(t, src, refined[i], plain[i]); refined[i].Mean != nil {
				means++
				got, _ := refined[i].Mean.Float64()
				if want, _ := mean(plain[i]).Float64(); math.Abs(got-want) > 1e-9*max(1, math.Abs(want)) {
					t.Fatalf("%s: got the mean %v, but the weights give %v", src, got, want)
				}
			}
		}
	})
	if means == 0 {
		t.Error("no exact mean was compared")
	}
}

// A yes/no's mean is its chance.
func TestExactMeans(t *testing.T) {
	for src, want := range map[string]string{
		"d6!":        "21/5",
		"d6rr1!":     "121/25",
		"d6ro1!!":    "71/15",
		"d6rr1! > 8": "2/15",
		"[d6!, d8!]": "327/35",
		"n = 0; repeat { n += 1; h = draw(5, cards); if shape(ranks(h), 3, 2) { stop } }; n": "4165/6",
		"x = d{4, 6}; d(x)!":      "113/30",
		"p = [d6!, d8!]; p >= 10": "37/96",
		"w = 0; l = 0; repeat until d20 == 1 { w += d20; l += d12 }; w - l": "76",
		"n = 0; x = 0; repeat until d4 == 1 { x = d6; n += 1 }; x - 0 * n":  "21/8",
		"d6! > 20":                    "1/324",
		"max(d10!!, d6!!) >= 12":      "83/720",
		"2d6!! >= 8":                  "17/36",
		"3d10!>8 - 2 * d4!!":          "335/24",
		"count(5d10!, >= 8)":          "5/3",
		"if d2 == 1 then d6! else 0":  "21/10",
		"n = d6; given n > 4; (n)d2!": "33/2",

		"t = roll d6 until streak(t, 6) == 3; size(t)":      "258",
		"t = roll d6 until last(t) == 6; t":                 "21",
		"t = roll d6 until distinct(t) == 6; sum(t)":        "1029/20",
		"t = roll d20 until last(t) == 20; distinct(t)":     "21/2",
		"t = roll 2d6 until last(t) == 7; matches(t) >= 2":  "1730378051/3673320192",
		"t = roll d{-1, 1} until abs(t) == 9; 2 * size(t)":  "162",
		"t = roll d6 until highest(t) == 6; count(t, <= 2)": "2",

		"hp = 8; repeat until hp <= 0 { hp -= d2!; if d2 == 1 { stop } }; hp > 0":           "11773/16384",
		"a = 0; n = 0; repeat until a >= 2 { repeat until d3 == 1 { n += 1 }; a += d2 }; n": "3",
		"gold = 0; repeat until d6 == 6 { gold += d6! }; gold":                              "21",
		"n = 0; repeat until d2 == 1 { n += 1 }; n >= 3 and n <= 4":                         "3/32",
		"a = 0; b = 0; repeat until d3 == 1 { a += 1; b += d2 }; a + b >= 3":                "5/9",
		"n = 0; k = d4; given k > 2; repeat until d(k) == 1 { n += 1 }; n":                  "5/2",
		"x = 0; repeat until d2 == 1 { x += d{-1, 3} }; x":                                  "1",
		"p = []; repeat until distinct(p) == 4 { p = [p, d4] }; size(p)":                    "25/3",
		"wait() { n = 1; repeat until d4 == 1 { n += 1 }; n }\ntimes(30, wait())":           "120",
		"x = 5; y = 0; repeat until x == 0 { z = d(x); y += z; x -= d2 - 1 }; y < 6":        "1/3840",
	} {
		answer := mustSolve(t, src, true)[0]
		got := answer.Mean
		if answer.Bound == 0 {
			got = mean(answer)
		}
		if got == nil || got.RatString() != want {
			t.Errorf("%s: got %v with the bound %g, want %s", src, got, answer.Bound, want)
		}
	}
}

func TestBoundedGames(t *testing.T) {
	for src, want := range map[string]*big.Rat{
		// Endlessly many situations
		"a = 0; b = 0; repeat until abs(a - b) >= 2 { if d5 <= 3 { a += 1 } else { b += 1 } }; a > b": big.NewRat(9, 13),
		"x = 0; repeat until x < 0 { x += d{-1: 3, 1} }; x * x":                                       big.NewRat(1, 1),
		"x = 1; repeat until d6 < 6 { x = x * 2 }; x":                                                 big.NewRat(5, 4),
		"x = 1; s = 2; repeat until d6 < 6 { x = x * 2; s = sum((min(x * 1000, 2))d{0, 2}) }; x + s":  big.NewRat(13, 4),
		"n = 0; repeat until d2 == 1 { n += 1 }; given n % 2 == 0; n":                                 big.NewRat(2, 3),
		"n = 1; g = 0; repeat until n == 0 or g == 12 { n = (n)d{0: 2, 1, 2}; g += 1 }; n":            big.NewRat(531441, 1<<24),
		// Fractions that are too long
		"x = 0; y = 0; repeat until max(abs(x), abs(y)) == 40 { k = d4; x += (k == 1) - (k == 2); y += (k == 3) - (k == 4) }; x == 40": big.NewRat(1, 4),
		"x = 0; repeat until abs(x) == 20000 { x += if x == 0 then d{-1, 1} else x // abs(x) * d{-1: 1000, 1: 1001} }; x > 0":          big.NewRat(1, 2),
	} {
		answer := mustSolve(t, src, true)[0]
		miss, _ := new(big.Rat).Sub(mean(answer), want).Float64()
		if isChance := len(answer.Values) <= 2; answer.Bound == 0 || answer.Bound > 1e-9 || math.Abs(miss) > 1e-9 || isChance && math.Abs(miss) > answer.Bound {
			t.Errorf("%s: off by %g with the bound %g", src, miss, answer.Bound)
		}
	}
}

func TestGamesThatAreRefused(t *testing.T) {
	for src, want := range map[string]string{
		"s = 0; repeat until s == 20 { a = s + 2d6; if a <= 20 { s = a } }; s":                                         "with s = 19, the loop can never end",
		"total = 0; repeat until total == 20 { total += d6 }; total":                                                   "with total >= 21, the loop can never end",
		"hp = 9; n = 0; repeat until hp == 0 { hp -= d6!; n += 1 }; n":                                                 "with hp <= -1, the loop can never end",
		"x = d2; repeat until x == 1 { x = 2 }; d6":                                                                    "the loop can never end",
		"a = 0; b = \"on\"; repeat until a == 2 and b == \"off\" { repeat d2 { a = 1 }; if a > 1 { b = \"off\" } }; a": "with a = 1 and b = on, the loop",
		"p = [1, 2]; repeat until size(p) == 0 { p = without(p, [2]) }; p":                                             "with p = [1], the loop",
		"x = 0; repeat 2 { t = roll 2 * d2 until t == 3; x += t }; x":                                                  "may never stop",
		"pot = 1; repeat until d6 == 1 { pot = pot * 2 }; pot":                                                         "overflow",
		"x = 0; repeat 3 { x += d2 }; given x > 2; given x > 6; given x > 7; x":                                        "never holds",
	} {
		_, err := solveWithin(plantest.Plan(t, src), budget.DefaultSteps, true)
		if !isFault(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", src, err, want)
		}
	}
}

const endlessWalk = "x = 0; y = 0; repeat until x == 3 and y == 3 { x += d{-1, 1}; y += d{-1, 1} }; x * y"

func TestGamesKeepToTheLimits(t *testing.T) {
	p := plantest.Plan(t, endlessWalk)
	if answers, err := Solve(t.Context(), p, budget.New(budget.Limits{Steps: 50_000_000})); err != nil || answers[0] != nil {
		t.Errorf("with few steps, got %v and %v", answers, err)
	}
	if _, err := Solve(t.Context(), p, budget.New(budget.Limits{Bytes: 8 << 20})); !errors.Is(err, budget.ErrTooBig) {
		t.Errorf("with little memory, got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Solve(ctx, p, budget.New(budget.Limits{Progress: func(int64) { cancel() }})); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled, got %v", err)
	}
}

// The steps show that the dice of a pass are not worked out for each situation, and that counters and pools do not multiply them.
func TestGamesAreCheap(t *testing.T) {
	const most = 20_000_000
	for _, src := range []string{
		"a = 0; b = 0; n = 0; repeat until max(a, b) >= 30 { x = highest(9d6); y = highest(9d6); if x > y { a += x }; if y > x { b += y }; n += 1 }; a > b",
		"a = 40; b = 40; repeat until a == 0 or b == 0 { w = [x > y for x, y in pairs((min(a, 3))d6, (min(b, 2))d6)]; b -= count(w, 1); a -= count(w, 0) }; a",
		"p = []; repeat until p >= 60 { p = [p, d20] }; highest(p)",
		"p = []; repeat until matches(p) == 2 { p = [p, d40] }; size(p)",
		"deck = cards; n = 0; repeat { c = deal(1, deck); n += 1; if ranks(c) == 14 { stop } }; n",
		"deck = cards; h = []; repeat until distinct(suits(h)) == 3 { c = deal(1, deck); h = [h, c] }; size(h)",
		"n = 0; repeat until n == 3 { p = 6d10; q = 6d10; if sum([a > b for a, b in pairs(p, q)]) > 4 { stop }; n += 1 }; n",
		"x = 0; repeat 9 { x = (x + d6 + d8 - d10 + d12 + d20 + d4 + d6) % 7 }; x",
		"a = 0; b = 0; repeat until max(a, b) >= 100 { t = 0; repeat until t >= 20 or a + t >= 100 { x = d6; if x == 1 { t = 0; stop }; t += x }; a += t; b += d6 + 5 }; a > b",
		"a = 1; b = 1; repeat 60 { if d(a + b) <= a { a += 1 } else { b += 1 } }; a",
		"a = 0; b = 0; repeat 30 { a += d6; b += d6 }; a > b",
		"s = 0; repeat 3 { deck = cards; h = deal(5, deck); s += matches(ranks(h)) }; s",
	} {
		allowance := budget.New(budget.Limits{Steps: budget.DefaultSteps})
		answers, err := Solve(t.Context(), plantest.Plan(t, src), allowance)
		if err != nil || answers[0] == nil || answers[0].Bound > 0 || allowance.Spent() > most {
			t.Errorf("%s: took %d steps, error %v", src, allowance.Spent(), err)
		}
	}
}
