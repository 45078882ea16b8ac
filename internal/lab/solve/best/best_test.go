package best

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

var background = context.Background()

func TestMain(m *testing.M) {
	plantest.Seed()
	os.Exit(m.Run())
}

func mustSolve(t *testing.T, src string) *Solution {
	t.Helper()
	solution, err := Solve(t.Context(), plantest.Plan(t, src), Limits{Steps: budget.DefaultSteps})
	if err != nil {
		t.Fatalf("%s\n%v", src, err)
	}
	return solution
}

func solveTuned(ctx context.Context, p *plan.Plan, limits Limits, t tuning) (*Solution, error) {
	s := NewSolver(ctx, p, limits)
	s.tuning = t
	return s.solve()
}

func TestGamesWithCycles(t *testing.T) {
	for _, test := range []struct{ name, src, want string }{
		{"a roll of no dice to choose from", `kept = choose any of 0d6; maximize kept + d2`, "3/2"},
		{"waiting for ever does not count", `fell = no
			repeat {
				move = choose one of {"wait", "ford", "bridge"}
				if move == "ford" { fell = d4 == 1; stop }
				if move == "bridge" { fell = d6 == 1; stop }
			}
			minimize fell`, "1/6"},
		{"a stake of nothing", `money = 3
			repeat until money == 0 or money >= 10 {
				bet = choose one of [0..money]
				if d38 <= 18 { money += bet } else { money -= bet }
			}
			maximize money >= 10`, "621189/2322199"},
		{"a trap is avoided", `square = 0
			repeat until square == 4 {
				step = choose one of {1, 3}
				square = min(square + step + d2 - 1, 5)
				if square == 3 { square = 4 }
			}
			maximize square`, "4"},
		{"a fair bet gains nothing however often it is made", `gold = 5
			repeat {
				more = choose one of {yes, no}
				if not more { stop }
				gold += d3 - 2
			}
			maximize gold`, "5"},
		{"a gain that only a trap leads to", `gold = 0
			risk = choose one of {yes, no}
			if risk {
				stuck = d2 == 1
				repeat {
					dig = choose one of {yes, no}
					if not dig and not stuck { stop }
					gold += 1
				}
			}
			maximize gold`, "0"},
		{"an exploding die is a counter's business", `gold = 0
			repeat 2 {
				safe = choose one of {yes, no}
				if safe { gold += 4 } else { gold += d6! }
			}
			maximize gold`, "42/5"},
		{"a wait whose length is a counter", "m = choose one of [1..6]\nt = roll d6 until last(t) >= m\nmaximize 2 * last(t) - size(t)", "8"},
		{"an endless roll that is capped", "x = min(d6!, 8)\nagain = choose one of {yes, no}\nif again { x = 4 }\nmaximize x", "173/36"},
		{"a draw of five after a choice", `deck = {1..13: 4}
			kept = choose any of [14, 14, 15]
			new = deal(5 - size(kept), deck)
			maximize matches([kept, new]) >= 2 and size(kept) < 2`, "2053/4165"},
		{"which die to explode", "x = choose one of {4, 6, 8}\nmaximize d(x)! >= 6", "3/8"},
		{"which dice to compound", "x = choose one of {2, 4}\nminimize 2d(x)!!", "6"},
		{"a rare given", "given 20d6 == 120\nx = choose one of [1..2]\nmaximize x * d2", "3"},
		{"many dice that are only added", "x = 100d6\nagain = choose one of {yes, no}\nif again { x = 350 }\nminimize x < 100", "0"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := mustSolve(t, test.src); got.Exact == nil || got.Exact.RatString() != test.want {
				t.Errorf("got %v (%v), want %s", got.Exact, got.Value, test.want)
			}
		})
	}
}

func TestGamesWithNoValue(t *testing.T) {
	const dig = "gold = 0\nrepeat {\nmove = choose one of {\"wait\", \"dig\", \"leave\"}\nif move == \"leave\" { stop }\nif move == \"dig\" { %s }\n}\n%s gold"
	for _, test := range []struct{ src, want string }{
		{fmt.Sprintf(dig, "gold += d6", "maximize"), `^line 7.*as high as one likes.*the player chooses dig \(line 3\)`},
		{fmt.Sprintf(dig, "gold += d6 - 4", "minimize"), `as low as one likes.*chooses dig`},
		{
			"at = 0\nrepeat until at == 2 {\nstep = opponent chooses one of {-1, 1}\nat = max(0, at + step)\n}\nmaximize at",
			`^line 3.*every way of playing must end.*with at = 0, the opponent chooses -1`,
		},
		{
			"at = 0\nrepeat until at == 4 {\nstep = choose one of {2, 3}\nat = min(5, at + step * d2)\n}\nmaximize at",
			`^line 2.*no way of playing is sure to end: with at (>=|=) 5, the loop can never end`,
		},
		{"x = choose one of {1, 3}\nrepeat until x == 0 { x = (x + 2) % 4 }\nmaximize x", `^line 2.*with x = [13], the loop can never end`},
		{"x = choose 3 of [d6, (d2)d6]\nmaximize x", "too few entries"},
	} {
		_, err := Solve(t.Context(), plantest.Plan(t, test.src), Limits{})
		if err == nil || !regexp.MustCompile(test.want).MatchString(err.Error()) {
			t.Errorf("%s\ngot %v, want %s", test.src, err, test.want)
		}
	}
}

const endlessPig = `total = 0
	repeat {
		move = choose one of {"roll", "hold"}
		if move == "hold" { stop }
		die = d6
		if die == 1 { total = 0; stop }
		total += die
	}
	maximize total`

func TestTooManySituations(t *testing.T) {
	for _, limits := range []Limits{{Steps: 1e7}, {Bytes: 1 << 22}} {
		_, err := Solve(t.Context(), plantest.Plan(t, endlessPig), limits)
		got, ok := errors.AsType[*TooManyError](err)
		if !ok || !regexp.MustCompile(`[\d,]{5} were found.*total \(`).MatchString(got.Message) || !strings.Contains(got.Hint, "or total >= 100") {
			t.Errorf("within %+v: got %#v", limits, err)
		}
	}
}

func TestWhereLeavesLegalMoves(t *testing.T) {
	const box = "tiles = [1..7]\nrepeat until size(tiles) == 0 {\nthrow = sum(2d6) seen by player\nshut = choose any of tiles %s\n" +
		"if sum(shut) != throw { stop }\ntiles = without(tiles, shut)\n}\nmaximize size(tiles) == 0"
	want, got := mustSolve(t, fmt.Sprintf(box, "")), mustSolve(t, fmt.Sprintf(box, "where shut == throw or size(shut) == 0"))
	if got.Exact.Cmp(want.Exact) != 0 {
		t.Errorf("got %v, want %v", got.Exact, want.Exact)
	}
	if got := mustSolve(t, "k = choose any of [1..5] where sum(k) < 8 and size(k) == 3\nmaximize k"); got.Value != 7 {
		t.Errorf("got %v, want 7", got.Value)
	}
	_, err := Solve(t.Context(), plantest.Plan(t, "k = choose 2 of 3d6 where sum(k) > 2\nmaximize k"), Limits{})
	if err == nil || !strings.Contains(err.Error(), "nothing to choose") {
		t.Errorf("got %v", err)
	}
}

func TestTooManyOptions(t *testing.T) {
	_, err := Solve(t.Context(), plantest.Plan(t, "k = choose any of [1..40]\nmaximize k"), Limits{})
	if err == nil || !strings.Contains(err.Error(), "over 5,000,000 options") {
		t.Errorf("got %v", err)
	}
}

func TestProgressAndCancellation(t *testing.T) {
	for _, src := range []string{endlessPig, card("[1..13]", "")} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := solveTuned(ctx, plantest.Plan(t, src), Limits{Progress: func(steps, situations int64) {
			if steps > 2e7 && situations > 1000 {
				cancel()
			}
		}}, tuning{listedEdges: 1000})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

// card returns a small Yahtzee with a bonus.
func card(boxes, more string) string {
	return `open = ` + boxes + `
		score = 0
		upper = 0
		repeat until size(open) == 0 {
			hand = 3d4
			repeat 2 {
				kept = choose any of hand
				hand = [kept, (3 - size(kept))d4]
			}
			box = choose one of open
			open = without(open, [box])
			score += if box == 5 then 5 * matches(hand) else box * count(hand, box)
			if box <= 4 { upper += box * count(hand, box) }
			` + more + `
		}
		maximize score + (if upper >= 12 then 10 else 0)`
}

// pig returns a small Pig for two, with more rules for a roll.
func pig(more string) string {
	return `turn(score, mine) {
			repeat {
				start = score
				` + more + `
				if score >= 16 { stop }
				if mine { hold = choose one of {yes, no} } else { hold = opponent chooses one of {yes, no} }
				if hold { stop }
			}
			score
		}
		a = 0; b = 0
		repeat until a >= 16 or b >= 16 {
			a = turn(a, yes)
			if a < 16 { b = turn(b, no) }
		}
		maximize a >= 16`
}

func TestStagesAgreeWithTheWholeGraph(t *testing.T) {
	for _, test := range []struct {
		src    string
		staged bool
	}{
		{card("[2..5]", ""), true},
		{card("[2..5]", "if size(open) > 2 { lost = opponent chooses one of open; open = without(open, [lost]) }"), true},
		{card("[2..5]", "if d3 == 1 { open = [without(open, [5]), 5]; score -= 20 }"), true}, // a cycle
		{strings.ReplaceAll(card("[2..5]", ""), "hand = [kept, (3 - size(kept))d4]", "if size(kept) == 0 { stop }; hand = [without(hand, kept), (size(kept))d4]"), true},
		{ // The box is named first.
			"open = [2..5]; score = 0\nrepeat 4 {\nbox = choose one of open\nhand = 3d4\nrepeat 2 { kept = choose any of hand; hand = [kept, (3 - size(kept))d4] }\n" +
				"open = without(open, [box]); score += box * count(hand, box - 1)\n}\nminimize score", true,
		},
		{strings.ReplaceAll(source(t, "pig"), "100", "20"), true},
		{strings.ReplaceAll(source(t, "pig-one-loop"), "100", "20"), true},
		{strings.ReplaceAll(source(t, "pig-running-total"), "100", "20"), true},
		{strings.NewReplacer("100", "20", " * (turn == 1)", "", " * (turn == 2)", "").Replace(source(t, "pig-running-total")), true},
		{strings.NewReplacer("100", "20", "total = 0\n    turn", "total = total // 9\n    turn").Replace(source(t, "pig-one-loop")), false}, // sheets overlap
		{strings.NewReplacer("100", "20", "score[turn] + total", "(if turn == 1 then score[1] + total else score[2] + 2 * total)").Replace(source(t, "pig-one-loop")), true},
		{pig("die = d6; if die == 1 { score = start // 2; stop }; score += die"), true}, // sheets share states
		{pig("die = d6; if die == 1 { score = 0; stop }; score += die // 3"), false},    // a turn has a cycle
	} {
		p := plantest.Plan(t, test.src)
		want, err := Solve(t.Context(), p, Limits{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := solveTuned(t.Context(), p, Limits{}, tuning{10, 100, usual.fractionSteps})
		if err != nil {
			t.Fatal(err)
		}
		if staged := got.Exact == nil; staged != test.staged || math.Abs(got.Value-want.Value) > got.Bound || got.Bound > 1e-10 {
			t.Errorf("%s: got %v (%v) within %v, want %v", test.src, got.Value, got.Exact, got.Bound, want.Value)
		}
		for i, choice := range got.Advice.Choices {
			whole := want.Advice.Choices[i]
			if choice.Situations != whole.Situations || choice.Ties != whole.Ties {
				t.Errorf("%s: %s has %d situations, want %d", test.src, choice.Name, choice.Situations, whole.Situations)
			}
			rows := map[string]float64{}
			for row := range whole.Table {
				rows[fmt.Sprint(row.State, row.Passes, row.Best)] = row.Value
			}
			for row := range choice.Table {
				key := fmt.Sprint(row.State, row.Passes, row.Best)
				if value, ok := rows[key]; !ok || math.Abs(value-row.Value) > 1e-10 {
					t.Fatalf("%s: %s is worth %v, want %v (%v)", test.src, key, row.Value, value, ok)
				}
				delete(rows, key)
			}
			if len(rows) > 0 {
				t.Errorf("%s: %d rows are missing", test.src, len(rows))
			}
		}

		// With the same dice, goroutines that share either strategy play the same games.
		var players sync.WaitGroup
		for seed := range uint64(3) {
			players.Go(func() {
				scores := [2][]int64{{0}, {0}}
				rollers := [2]*roll.Roller{roll.New(got.Plan), roll.New(want.Plan)}
				for game := range uint64(100) {
					for i, roller := range rollers {
						if _, err := roller.Trial(rand.New(rand.NewPCG(seed, game)), scores[i]); err != nil {
							t.Error(err)
						}
					}
					if scores[0][0] != scores[1][0] {
						t.Errorf("%s: game %d scores %v", test.src, game, scores)
					}
				}
			})
		}
		players.Wait()
	}
}

func TestLongFractionsAreBounded(t *testing.T) {
	p := plantest.Plan(t, strings.ReplaceAll(source(t, "pig"), "100", "30"))
	exact, err := Solve(t.Context(), p, Limits{})
	if err != nil {
		t.Fatal(err)
	}
	bounded, err := solveTuned(t.Context(), p, Limits{}, tuning{usual.listedEdges, 100, 1000})
	if err != nil {
		t.Fatal(err)
	}
	if exact.Exact == nil || bounded.Exact != nil || math.Abs(bounded.Value-exact.Value) > bounded.Bound || bounded.Bound > 1e-12 {
		t.Errorf("got %v within %v, and exactly %v", bounded.Value, bounded.Bound, exact.Exact)
	}
}

func TestEndlessGrowthIsSeenEarly(t *testing.T) {
	for src, want := range map[string]string{
		endlessPig: "total can keep growing",
		"all = []\nrepeat {\ngo = choose one of {yes, no}\nif not go { stop }\nall = [all, d6]\n}\nmaximize matches(all) == 2 and straight(all) > 3":       "all can keep growing",
		"cash = 5\nrepeat until cash == 0 {\nbet = choose one of [1..cash]\ncash += bet * (2 * d2 - 3)\n}\nmaximize cash":                                  "cash can keep growing",
		"cash = 5\nrepeat until cash == 0 or cash >= 600 {\nbet = choose one of [1..cash]\ncash += if d3 == 1 then bet else -bet\n}\nmaximize cash >= 600": "",
		"x = 0\nrepeat until x >= 5 {\nstep = choose one of {1, 2}\nx += step * (d3 - 2)\n}\nmaximize x":                                                   "x can keep falling",
		strings.Replace(endlessPig, "repeat", "repeat until total >= 160000", 1):                                                                           "",
	} {
		_, err := Solve(t.Context(), plantest.Plan(t, src), Limits{Bytes: 100 << 20, Bare: true})
		if got := fmt.Sprint(err); want == "" && err != nil || !strings.Contains(got, want) {
			t.Errorf("%s\ngot %s", src, got)
		}
	}
}

// A search for growth repeats a move thousands of times, so looking for it among a large die's faces must count as work.
func TestRetracingAMoveIsCharged(t *testing.T) {
	const sides = 50_000
	p := plantest.Plan(t, fmt.Sprintf("n = d%d\ngo = choose one of {yes, no}\nmaximize if go then n else -n", sides))
	l := newListing(NewSolver(t.Context(), p, Limits{}).Game, unlimited())
	l.explore(sides)
	from := int32(0)
	for len(l.Next(from)) < sides {
		from++
	}
	w := l.newWalker(unlimited())
	path, moves := []int32{from, l.Next(from)[sides-1]}, [][]int64{nil}
	for _, retrace := range []func(){
		func() { moves[0] = w.moveTo(path[0], path[1]) },
		func() { w.load(from); w.replay(path, moves) },
	} {
		retrace() // which pays for the die's odds
		before := w.meter.Left()
		if retrace(); before-w.meter.Left() < sides {
			t.Errorf("a search of %d faces cost %d steps", sides, before-w.meter.Left())
		}
	}
}

func TestOnlyEndlessGrowthIsCalledSo(t *testing.T) {
	const game = "n = %s\nrepeat {\ngo = choose one of {yes, no} %s\nif not go or d9 == 1 { stop }\n%s\n}\nmaximize %s"
	for _, test := range [][5]string{
		{"100", "", "n += n // 4", "n", "n can keep growing"},
		{"1", "", "n = round(n * 1.25, 2)", "n", "n can keep growing"},
		{"1", "", "n = 2 * n + d6", "n % 7", "n can keep growing"},
		{"-1", "", "n = n * 3", "n", "n can keep falling"},
		{"0", "", "n += 1; if n % 3 == 0 { n += 1 }", "n * n", "n can keep growing"},
		{"1", "", "n = n * 2; if n == 3 * 3074457345618258602 { stop }", "n", "overflow"},
		{"0", "", "n += 1; if n == 3000001 { stop }", "n * n", "<nil>"},
		{"3000001", "", "n -= 1; if n == 0 { stop }", "n * n", "<nil>"},
		{"0", "", "n += 1; if n // 3000001 == 5 { stop }", "n * n", "<nil>"},
		{"0", "", "n = (n + 1) % 3000001", "n * n", "<nil>"},
		{"0", "", "n = lowest([n + 1, 3000001])", "n * n", "<nil>"},
		{"0", "", "n += 1; if abs(n - 3000001) > 9000000 { stop }", "n * n", "<nil>"},
		{"0", "where not go or n != 3000001", "n += 1", "n * n", "<nil>"},
		{"0", "", "n += 1", "n == 3000001", "<nil>"},
		{"[]", "", "n = [n, 1]; if size(n) == 3000 { stop }", "matches([n, 20d2])", "<nil>"},
	} {
		src := fmt.Sprintf(game, test[0], test[1], test[2], test[3])
		p := plantest.Plan(t, src)
		s := NewSolver(t.Context(), p, Limits{})
		s.listing = newListing(s.Game, unlimited())
		err := s.explain(budget.Catch(func() {
			s.listing.explore(10_000)
			budget.Must(s.listing.grows(s.ctx))
		}))
		if got := fmt.Sprint(err); !regexp.MustCompile(test[4]).MatchString(got) {
			t.Errorf("%s\ngot %s, want %s", src, got, test[4])
		}
	}
}

func TestALargeDieThatIsOnlyCompared(t *testing.T) {
	for test, want := range map[string]string{"== 1": "1/30", "<= 7": "7/30", "> n": "0", "!= n": "29/30", "< 50": "1", "<= 2 * n - 50": "1/3", "> n - 99": "1"} {
		if got := mustSolve(t, "n = choose one of [30, 2000]\nmaximize d(n) "+test+" and n == 30").Exact.RatString(); got != want {
			t.Errorf("%s: got %s, want %s", test, got, want)
		}
	}
	const hiring = "win = no\nfor n in 1..10000 { if %s { hire = choose one of {yes, no}; if hire { win = %s; stop } } }\nmaximize win"
	for _, src := range []string{
		source(t, "secretary-10000"), fmt.Sprintf(hiring, "d(n) == 1", "d10000 <= n"), fmt.Sprintf(hiring, "chance(1 / n)", "chance(n / 10000)"),
	} {
		if got, err := Solve(t.Context(), plantest.Plan(t, src), Limits{Steps: 3e8, Bare: true}); err != nil || math.Abs(got.Value-0.367911047556) > 1e-11 {
			t.Errorf("%s: got %v, %v", src, got, err)
		}
	}
}
