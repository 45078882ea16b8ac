package web

import (
	"html"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
)

// programs returns the lab programs that a page links to.
func programs(t *testing.T, page string) (texts []string) {
	t.Helper()
	for _, found := range regexp.MustCompile(`href="/lab\?q=([^"]*)"`).FindAllStringSubmatch(page, -1) {
		text, err := url.QueryUnescape(html.UnescapeString(found[1]))
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, text)
	}
	return texts
}

// expectOdds answers a program within the lab's limits, and checks the chance or the mean of each question in want.
func expectOdds(t *testing.T, text string, maySimulate bool, want map[string]float64) {
	t.Helper()
	program, err := lab.Parse(text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	answers, err := program.Odds(t.Context(), lab.Options{Seed: defaultSeed, Threads: 1, Steps: labSteps, Rolls: labRolls, Bytes: labBytes, PlayBytes: labPlayBytes})
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, r := range answers.Results {
		wanted, ok := want[r.Label]
		if !ok {
			continue
		}
		checked++
		got, margin := r.Mean, 1e-4
		if r.Form == answer.Chance {
			got = r.Yes()
		}
		if r.Method == answer.Simulated && maySimulate {
			margin = 5 * max(r.SD, 0.5) / math.Sqrt(float64(r.Trials))
		} else if r.Method == answer.Simulated {
			t.Errorf("%s was simulated", r.Label)
		}
		if math.Abs(got.Float64()-wanted) > margin {
			t.Errorf("%s: got %g, want %g", r.Label, got.Float64(), wanted)
		}
	}
	if checked != len(want) {
		t.Errorf("%d of the %d questions are in\n%s", checked, len(want), text)
	}
}

func TestAnEndedGameLeadsToItsOdds(t *testing.T) {
	const six = "&seat3=person&seat4=computer&seat5=person&seat6=person"
	for _, c := range []struct {
		kind, options string
		maySimulate   bool
		want          map[string]float64
	}{
		// No seat has an edge, and a round of two is decided with chance 505/648.
		{"mu", "", false, map[string]float64{"You win": 0.5, "Computer wins": 0.5, "Rounds": 3.50498}},
		{"mu", "miles=1", false, map[string]float64{"Rounds": 648.0 / 505}},
		{"mu", "miles=30&name1=" + url.QueryEscape(`"Zoë": # “\`), false, map[string]float64{`'Zoë': # “\ wins`: 0.5}},
		{"mu", "seat3=person", false, map[string]float64{"Frog wins": 1.0 / 3}},
		{"mu", "miles=30" + six, true, map[string]float64{"Computer 2 wins": 1.0 / 6}},

		{"rps", "", false, map[string]float64{"You win": 0.5, "Throws": 1.5}},
		{"rps", "rounds=1", false, map[string]float64{"You win": 1.0 / 3}},
		{"rps", "rounds=3&opponent=learner", false, map[string]float64{"You win": 10.0 / 27, "A draw": 7.0 / 27}},
		{"rps", "rounds=50", false, map[string]float64{"Your lead": 0, "A draw": 0.068839}},
		{"rps", "rounds=1000", false, map[string]float64{"A draw": math.Sqrt(3 / (4 * math.Pi * 1000)), "Your lead": 0}},

		// Halving finds 1 number with its first guess, 2 with its second, 4 with its third, and so on.
		{"guess", "", false, map[string]float64{"You win": 1, "Guesses needed": 8.987}},
		{"guess", "max=1&tries=1", false, map[string]float64{"You win": 1}},
		{"guess", "max=20&tries=3", false, map[string]float64{"You win": 7.0 / 20}},
		{"guess", "max=1000000&tries=19", true, map[string]float64{"You win": 0.524287}},
		{"reverse", "", false, map[string]float64{"Guesses": 5.8}},
	} {
		t.Run(c.kind+" "+c.options, func(t *testing.T) {
			v := newVisitor(t)
			path := v.start(c.kind, c.options)
			now := v.look(path)
			for !now.View.Over {
				now = v.move(path, now.Move, now.sensible())
			}
			expectOdds(t, programs(t, now.HTML)[0], c.maySimulate, c.want)
		})
	}
}

func TestYahtzeeLeadsOnToHolds(t *testing.T) {
	v := newVisitor(t)
	texts := programs(t, v.get(v.start("yahtzee", yahtzeeGuesses), http.StatusOK))
	// Each die has three chances to be low. The others were worked out by backward induction over the 792 hands.
	for i, chance := range []float64{math.Pow(1-0.75*0.75*0.75, 5), 0.510105, 0.178380} {
		expectOdds(t, texts[i], false, map[string]float64{hands[i].Name: chance})
	}
}
