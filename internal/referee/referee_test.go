package referee_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/gametest"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/referee"
)

func TestMain(m *testing.M) {
	plantest.Seed()
	m.Run()
}

const (
	stick = `die = d6
repeat 2 {
  move = choose one of {"stick", "again"}
  if move == "stick" { stop }
  die = d6
}
maximize "Payout": die`

	nim = `pile = 10
won = no
repeat until pile == 0 {
  "How many do you take?": mine = choose one of [1..3] where mine <= pile
  pile -= mine
  if pile == 0 { won = yes; stop }
  theirs = opponent chooses one of [1..3] where theirs <= pile
  pile -= theirs
}
maximize "You take the last": won`

	hold = `hand = [2, 3, 3, 4, 6]
kept = choose any of hand
final = [kept, (5 - size(kept))d6]
maximize if matches(final) >= 3 then sum(final) else 0`

	kuhn = `deck = {1..3}
mine = deal(1, deck) seen by player
theirs = deal(1, deck) seen by opponent
showdown(stake) = if mine > theirs then stake else -stake
opening = choose one of {"check", "bet"}
won = showdown(1) seen by nobody
if opening == "bet" {
  reply = opponent chooses one of {"fold", "call"}
  won = if reply == "fold" then 1 else showdown(2)
}
maximize "Winnings": won`

	doubleRock = `throws = {"rock", "paper", "scissors"}
gain(a, b) = if b != lookup(a, "rock": "scissors", "paper": "rock", "scissors": "paper") then 0 else if a == "rock" then 2 else 1
mine = choose one of throws
theirs = opponent chooses one of throws at the same time
maximize "Points": gain(mine, theirs) - gain(theirs, mine)`
)

func solve(t testing.TB, src string) *referee.Table {
	t.Helper()
	program, err := lab.Parse(src)
	if err != nil {
		t.Fatal(err)
	}
	table, err := referee.New(t.Context(), program, 0, lab.Options{Exact: true})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func begin(t testing.TB, table *referee.Table, options play.Options, seed uint64) (game.Game, []game.Event) {
	t.Helper()
	g, events, err := play.New(table.Position, options, game.Seeded(seed))
	if err != nil {
		t.Fatal(err)
	}
	return g, events
}

func board(g game.Game) play.Board { return g.View().Board.(play.Board) }

func near(got, want float64) bool { return math.Abs(got-want) < 1e-6 }

func TestLuckAndCost(t *testing.T) {
	table, results := solve(t, stick), map[float64]bool{}
	for seed := range uint64(60) {
		g, _ := begin(t, table, play.Options{}, seed)
		gametest.Play(t, g, "stick")
		r := board(g).Review
		// Rolling again, with one more roll in hand, is worth 4.25.
		if results[r.Result] = true; !near(r.Goal.Expected, 14.0/3) || !near(r.Choices, min(0, r.Result-4.25)) || !near(r.Luck, max(4.25, r.Result)-14.0/3) {
			t.Fatalf("seed %d: %s", seed, r.Log())
		}
	}
	if len(results) != 6 {
		t.Errorf("the results are %v", results)
	}
}

func TestReviews(t *testing.T) {
	for _, test := range []struct {
		name, src string
		opponent  bool
		answers   []string
		want      []string
	}{
		{"a mistake is punished", nim, false, []string{"1", "1", "1"}, []string{
			"You choose 1. Pile: 9 (-1).\nThe computer chooses 1. Pile: 8 (-1).", "The computer wins.", "Luck      0%", "Choices   -100%, in 1 of 3 moves",
			"Costliest: turn 1, with pile 10. You chose 1, which wins 0%; choosing 2 wins 100%.",
		}},
		{"the other side", strings.Replace(nim, "10", "4", 1), true, []string{"3"}, []string{"You win!", "With best play you win 100% of games."}},
		{"names as the other side says them", `you = choose one of [1..2] seen by both
theirs = opponent chooses one of [1..2]
computer = theirs + 5
won = you < computer
maximize won`, true, []string{"1"}, []string{"You choose 1. You: 6. Computer won: yes.", "The computer wins."}},
		{"stakes that grow in a loop", `pot = 1
repeat { m = choose one of {"raise", "call"}; if m == "call" or d2 == 1 { stop }; pot += 1; if pot >= 9 { stop } }
maximize if d6 > 2 then pot else -pot`, false, []string{"call"}, []string{"Rolled 1.\nYou lose."}},
		{"a total that only grows", "s = 0\nrepeat 9 { n = choose one of [1..2]; s += n; if n == 1 { stop } }\nmaximize \"Sum\": s", false, []string{"1"}, []string{"Sum: 1"}},
		{"an unlabelled goal", "my_score = choose one of [1..2]\nmaximize my_score", false, []string{"1"}, []string{"My score: 1\n"}},
		{"dithering", `fell = no
repeat {
  move = choose one of {"wait", "ford", "bridge"}
  if move == "ford" { fell = d4 == 1; stop }
  if move == "bridge" { fell = d6 == 1; stop }
}
minimize "Falls in": fell`, false, []string{"wait", "w", "w", "ford"}, []string{"you win 83.3% of games", "Choices   -8.3%, in 1 of 4 moves"}},
		{"less is better", "n = choose one of [3..5]\nminimize \"Strokes\": n", false, []string{"5"}, []string{"Strokes: 5", "Choices   +2", "better by 2."}},
		{"fractions", "bet = choose one of [0.5, 1.5]\nmaximize bet / 2", false, []string{"0.50"}, []string{"You scored 0.25. Best play averages 0.75.", "worth 0.5 more"}},
		{"a given deals again", "die = d20\ngiven die == 20\nn = choose one of [0..1]\nmaximize die + n", false, []string{"1"}, []string{"You scored 21.", "Luck      0"}},
		{"an option called quit", "m = choose one of {\"go\", \"quit\"}\nmaximize m == \"quit\"", false, []string{"quit"}, []string{"You win!"}},
		{"a clue is told, even if it repeats", `n = d8 seen by nobody
higher = yes
repeat 2 {
  guess = choose one of [0..8]
  if n > guess { higher = yes } else { higher = no }
}
maximize higher`, false, []string{"0"}, []string{"You choose 0. Higher: yes."}},
		{"a row", "at[1..2] = 0\nrepeat 2 { p = choose one of [1..2]; at[p] += 5 }\nmaximize lowest(at)", false, []string{"2", "1"}, []string{"You choose 2. At[2]: 5.\nYou choose 1. At[1]: 5.\n"}},
	} {
		g, _ := begin(t, solve(t, test.src), play.Options{Opponent: test.opponent}, 1)
		told := gametest.Text(gametest.Play(t, g, test.answers...))
		for _, want := range test.want {
			if !strings.Contains(told, want) {
				t.Errorf("%s: no %q in\n%s", test.name, want, told)
			}
		}
	}
}

func TestBoards(t *testing.T) {
	for _, test := range []struct {
		src      string
		opponent bool
		answers  []string
		want     string
	}{
		{"s = 0\nrepeat 3 { repeat 2 { n = choose one of [1..2]; s += n } }\nmaximize s", false, []string{"1"}, "Round 1 of 3, step 2 of 2  |  S: 1"},
		{"deck = {1..3}\na = deal(1, deck) seen by nobody\nn = choose one of [1..3]\nb = deal(1, deck) seen by nobody\nmaximize n == a or n == b", false, nil, "A: ?"},
		{"your_score = d2 + 9\nopponent_score = 1\ntheirs = opponent chooses one of [1..2]\nopponent_score += theirs\nmaximize your_score - opponent_score", true, nil, "Your score: 1\nMine? "},
		{nim, false, []string{"2", "1", "1"}, "Type try 2 "},
	} {
		g, _ := begin(t, solve(t, test.src), play.Options{Opponent: test.opponent}, 1)
		gametest.Play(t, g, test.answers...)
		if shown := strings.Join(append(g.View().Menu, g.View().Prompt), "\n"); !strings.Contains(shown, test.want) || strings.Contains(shown, "Deck") {
			t.Errorf("want %q and no deck in\n%s", test.want, shown)
		}
	}
}

func TestAnswers(t *testing.T) {
	const (
		words = `p = choose any of ["red hat", "red sock", "Blue", "crème"]; maximize size(p)`
		cards = `c = choose 2 of [card(14, "spades"), card(10, "hearts"), card(10, "clubs")]; maximize sum(ranks(c))`
		tens  = `n = choose one of [10, 200]; maximize n`
	)
	for _, test := range []struct{ src, answer, want string }{ // which is empty for a refusal
		{stick, " AGAIN ", "again"}, {stick, "s", "stick"}, {stick, "", ""}, {stick, "7", ""}, {stick, "aggain", ""}, {stick, "stick again", ""},
		{hold, "3 3", "3 3"}, {hold, "6, 2", "2 6"}, {hold, "none", "none"}, {hold, "all", "2 3 3 4 6"}, {hold, "6 6", ""}, {hold, "", ""}, {hold, ",", ""},
		{words, "red h blue", "red hat, Blue"}, {words, "CRE\u0300ME, red sock", "red sock, crème"}, {words, "red", ""},
		{cards, "as 10♥", "10♥ A♠"}, {cards, "ace of spades, 10c", "10♣ A♠"}, {cards, "a 10", ""}, {cards, "as", ""},
		{tens, "200", "200"}, {tens, "2", ""}, {nim, "4", ""},
	} {
		table := solve(t, test.src)
		answer := game.Tidy(test.answer)
		now, err := table.Position(play.Record{Answer: &answer})
		if test.want == "" && !errors.As(err, new(game.Refusal)) || test.want != "" && (err != nil || now.Move.Chosen.Take.String() != test.want) {
			t.Errorf("%q to %.20q: got %+v, %v; want %q", test.answer, test.src, now.Move, err, test.want)
		}
	}
}

func TestAWrongAnswerOrAHintCostsNothing(t *testing.T) {
	table := solve(t, stick)
	clean, _ := begin(t, table, play.Options{}, 7)
	clumsy, _ := begin(t, table, play.Options{}, 7)
	for range 2 {
		if _, err := clumsy.Play("aggain"); err == nil || board(clumsy).Choice.Ranked != nil {
			t.Fatal("a slip was taken, or a hint given unasked")
		}
		if hint := gametest.Text(gametest.Play(t, clumsy, "?")); !strings.Contains(hint, "best first") {
			t.Fatalf("the hint is %q", hint)
		}
		if got, want := gametest.Text(gametest.Play(t, clumsy, "a")), gametest.Text(gametest.Play(t, clean, "again")); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestASecondTryIsNotCounted(t *testing.T) {
	logged := 0
	g, _ := begin(t, solve(t, nim), play.Options{Finished: func(*play.Review) error { logged++; return nil }}, 1)
	gametest.Play(t, g, "1", "1", "1")
	if _, err := g.Play("try 4"); err == nil {
		t.Error("a move that was never made can be tried again")
	}
	told := gametest.Text(gametest.Play(t, g, "try 1", "2", "3", "3", "y", "1", "1", "1"))
	for _, want := range []string{"Last time you chose 1.", "That is the best move.", "You win!", "In 2 games you have won 0. On average: luck 0%, choices -100%."} {
		if !strings.Contains(told, want) || logged != 2 {
			t.Errorf("%d games were logged, and there should be a %q in\n%s", logged, want, told)
		}
	}
}

func TestSecretsStaySecret(t *testing.T) {
	const guess = "number = d8 seen by nobody\nif number > 4 { extra = d6 seen by nobody }\nguess = choose one of [1..8]\nmaximize guess == number"
	for _, test := range []struct {
		src      string
		opponent bool
		want     int // different openings
	}{{guess, false, 1}, {kuhn, false, 3}, {doubleRock, true, 1}} {
		table, openings := solve(t, test.src), map[string]bool{}
		for seed := range uint64(60) {
			g, events := begin(t, table, play.Options{Opponent: test.opponent, Hints: true}, seed)
			shown, _ := json.Marshal([]any{g.View(), events})
			openings[string(shown)] = true
		}
		if len(openings) != test.want {
			t.Errorf("%.20q opens in %d ways, want %d", test.src, len(openings), test.want)
		}
	}
	g, _ := begin(t, solve(t, kuhn), play.Options{}, 1)
	if told := gametest.Text(gametest.Play(t, g, "check")); !strings.Contains(told, "The secrets are out. Theirs: ") {
		t.Errorf("the end reveals nothing:\n%s", told)
	}
}

func TestTheComputerMixes(t *testing.T) {
	table, results := solve(t, doubleRock), map[float64]int{}
	for seed := range uint64(1000) {
		g, _ := begin(t, table, play.Options{}, seed)
		gametest.Play(t, g, "scissors")
		results[board(g).Review.Result]++
	}
	// It throws rock a quarter of the time, and paper half.
	if math.Abs(float64(results[-2]-250)) > 60 || math.Abs(float64(results[1]-500)) > 70 {
		t.Errorf("the results are %v", results)
	}
}

func TestCover(t *testing.T) {
	program, err := lab.Parse("\ufeff\r\n## <b>Pick\x1b\r\n# One\r\n#  or two.\r\n\r\n# not this\r\nfor a in 1..2\r\nfor size_of_it in {\"small\", \"smaller\", \"big\"}\r\n" +
		"n = opponent chooses one of [0..a]\r\nmaximize n + (size_of_it == \"big\")")
	if err != nil {
		t.Fatal(err)
	}
	cover, err := referee.Cover(program)
	if err != nil || cover.Title != "<b>Pick\ufffd" || cover.Rules != "One or two." || !cover.HasOpponent || cover.Rows() != 6 {
		t.Fatalf("got %+v, %v", cover, err)
	}
	for answer, want := range map[string]int{"Small": 3, "smalle": 4, "b": 5, "sm": -1, "": -1, "huge": -1} {
		if row, err := cover.Settings[1].Pick(1, answer); (err != nil) != (want < 0) || err == nil && row != want {
			t.Errorf("%q picks row %d (%v), want %d", answer, row, err, want)
		}
	}
}
