package referee_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/fluke/internal/examples"
	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/referee"
)

// anyAnswer returns a legal answer, spelled as a page's buttons spell it.
func anyAnswer(c *play.Choice, random *rand.Rand) string {
	var open, part []string
	for _, piece := range c.Offered {
		if !piece.Gone {
			open = append(open, piece.Answer())
		}
	}
	switch {
	case len(c.Legal) > 0:
		return c.Legal[random.IntN(len(c.Legal))]
	case c.Typed() || c.Part && !strings.HasPrefix(c.Ways, "any of"):
		return c.Ranked[random.IntN(len(c.Ranked))].Take.String()
	case !c.Part:
		return open[random.IntN(len(open))]
	}
	for _, entry := range open {
		if random.IntN(2) == 0 {
			part = append(part, entry)
		}
	}
	if len(part) == 0 {
		return play.None
	}
	return strings.Join(part, ", ")
}

// playAtRandom checks that no move has a negative cost, and that luck averages zero. The computer plays
// its best, so whatever the person does, all that is left once their mistakes are paid for is fair.
func playAtRandom(t rapid.TB, table *referee.Table, opponent bool, games int) {
	var (
		random        = rand.New(rand.NewPCG(1, 2))
		sum, squares  float64
		lowest, ahead = math.Inf(1), math.Inf(-1)
	)
	for seed := range uint64(games) {
		g, _, err := play.New(table.Position, play.Options{Opponent: opponent, Hints: true}, game.Seeded(seed))
		for err == nil && !g.View().Over {
			_, err = g.Play(anyAnswer(board(g).Choice, random))
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		review := board(g).Review
		for _, move := range review.Moves {
			if !(move.Chosen.Cost >= 0) || move.Best.Cost != 0 || !near(math.Abs(move.Best.Value-move.Chosen.Value), move.Chosen.Cost) {
				t.Fatalf("seed %d: %+v", seed, move)
			}
		}
		sum, squares = sum+review.Luck, squares+review.Luck*review.Luck
		lowest, ahead = min(lowest, review.Result), max(ahead, review.Result, review.Goal.Expected)
	}
	// The last term allows for a rare result that these games have missed.
	n := float64(games)
	if mean := sum / n; math.Abs(mean) > 5*math.Sqrt(squares)/n+10*(1+ahead-lowest)/n {
		t.Fatalf("luck averages %v in %d games", mean, games)
	}
}

func TestRandomPlayInGeneratedGames(t *testing.T) {
	played, secret := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		options := plantest.Options{Choices: true, Opponent: true, Rich: true, Loops: rapid.Bool().Draw(t, "loops"), Paths: 200}
		src := plantest.Programs(options).Draw(t, "program")
		if marks := rapid.Uint64().Draw(t, "marks"); marks%3 > 0 {
			src = plantest.WithMarks(src, rand.New(rand.NewPCG(marks, 1)))
		}
		t.Log(src)
		program := lab.Checked(plantest.Compile(t, src))
		table, err := referee.New(t.Context(), program, 0, lab.Options{Steps: 10_000_000})
		if err != nil { // it is too large, or its givens keep no trial
			return
		}
		cover, _ := referee.Cover(program)
		opponent := cover.HasOpponent && rapid.Bool().Draw(t, "opponent")
		playAtRandom(t, table, opponent, 150)
		if played++; program.Rules(0).HasSecrets() {
			keepsSecrets(t, table, program.Rules(0), opponent)
			secret++
		}
	})
	if played < 50 || secret < 10 {
		t.Errorf("only %d programs were played, %d with secrets", played, secret)
	}
}

// keepsSecrets checks that until a game is over, its board and its story give the value of no name that the person does not see.
func keepsSecrets(t rapid.TB, table *referee.Table, p *plan.Plan, opponent bool) {
	side, seen, random := plan.Player, map[string]bool{}, rand.New(rand.NewPCG(1, 2))
	if opponent {
		side = plan.Opponent
	}
	for _, v := range p.Vars {
		seen[strings.ToLower(v.Name)] = seen[strings.ToLower(v.Name)] || v.HiddenFrom&side == 0
	}
	for seed := range uint64(10) {
		g, _, err := play.New(table.Position, play.Options{Opponent: opponent, Hints: true}, game.Seeded(seed))
		for ; err == nil && !g.View().Over; _, err = g.Play(anyAnswer(board(g).Choice, random)) {
			names := slices.Clone(board(g).Names)
			for _, beat := range board(g).Story {
				names = append(names, beat.Names...)
			}
			for _, name := range names {
				if len(name.Dice) > 0 || !seen[strings.ToLower(name.Label)] && !name.Value.Are(play.FaceDown) {
					t.Fatalf("seed %d shows %s", seed, name)
				}
			}
		}
	}
}

func TestReadyGames(t *testing.T) {
	// These come from programs in other languages. Dudo is worth -7/258 for stakes of 1.
	want := map[string]float64{"pig": 0.5306, "yahtzee": 229.6385, "shut-the-box": 11.1575, "blackjack": -0.0233, "monty-hall": 2.0 / 3, "dudo": (1 - 7.0/258) / 2}
	for _, ready := range examples.Games() {
		t.Run(ready.Name, func(t *testing.T) {
			table := solve(t, ready.Program)
			g, _ := begin(t, table, play.Options{}, 1)
			if goal := board(g).Goal; math.Abs(goal.Expected-want[ready.Name]) > 1e-4 {
				t.Errorf("best play is worth %v, want %v", goal.Expected, want[ready.Name])
			} else if goal.TwoSided {
				playAtRandom(t, table, true, 40)
			}
			games := 200
			if ready.Name == "yahtzee" || ready.Name == "pig" {
				games = 20
			}
			playAtRandom(t, table, false, games)
		})
	}
}

// BenchmarkMove reports how long each ready game takes to solve, and its mean and slowest move.
func BenchmarkMove(b *testing.B) {
	for _, ready := range examples.Games() {
		b.Run(ready.Name, func(b *testing.B) {
			start := time.Now()
			table, random := solve(b, ready.Program), rand.New(rand.NewPCG(1, 2))
			solving := time.Since(start)
			g, _ := begin(b, table, play.Options{Hints: true}, 1)
			var slowest time.Duration
			for b.Loop() {
				answer := "y"
				if choice := board(g).Choice; choice != nil {
					answer = anyAnswer(choice, random)
				}
				start = time.Now()
				if _, err := g.Play(answer); err != nil {
					b.Fatal(err)
				}
				slowest = max(slowest, time.Since(start))
			}
			b.ReportMetric(solving.Seconds(), "s-to-solve")
			b.ReportMetric(slowest.Seconds()*1000, "ms-slowest")
		})
	}
}
