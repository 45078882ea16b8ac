package fluke_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"example.com/fluke"
)

// TestExamples holds each file of the examples folder against textbook values, or ones worked out from its rules by other means.
func TestExamples(t *testing.T) {
	chances := func(values ...any) (answers []known) {
		for _, value := range values {
			answers = append(answers, known{Chance: value})
		}
		return answers
	}
	blades := func(bad, critical string) known {
		return known{Outcomes: [][2]any{{"Bad", bad}, {"Critical", critical}}}
	}
	var birthdays, explosions []any
	for people, apart := 2, 1.0; people <= 60; people++ {
		apart *= float64(366-people) / 365
		birthdays = append(birthdays, 1-apart)
	}
	explosions = append(explosions, 1.0/4*3/4, 1.0/5)
	for sides := 6.0; sides <= 12; sides++ {
		explosions = append(explosions, (sides-5)/sides)
	}
	want := map[string][]known{
		"two-dice":       {{Mean: "7/1"}},
		"de-mere":        chances("671/1296", 1-math.Pow(35.0/36, 24)),
		"birthdays":      chances(birthdays...),
		"monty-hall":     chances("1/3", "2/3"),
		"ability-scores": {{Mean: "21/2"}, {Mean: "15869/1296"}},
		"advantage":      {{Mean: "553/40"}, {Mean: "21/2"}, {Mean: "287/40"}},
		"risk": {{Outcomes: [][2]any{
			{"The defender loses two", "1445/3888"}, {"Each loses one", "2611/7776"}, {"The attacker loses two", "2275/7776"},
		}}},
		"craps":        chances("244/495"),
		"poker":        chances("352/833", "198/4165", "88/4165", "6/4165", "1/4165"),
		"lottery":      chances("4654/249711", "1/13983816"),
		"medical-test": chances("19/118"),
		"spinner":      {{Outcomes: [][2]any{{"red", "1/2"}, {"blue", "3/10"}, {"green", "1/5"}}}, {Chance: "19/50"}},
		"raffle":       {{Mean: "-9/20"}, {Chance: "2478143/10755360"}},
		"sample-means": {
			{Mean: "7/2"}, {Chance: "71/216"}, {Mean: "7/2"}, {Chance: 0.5156311496540679}, {Mean: "7/2"}, {Chance: 0.8644917947366721},
		},
		"horse-race":     {{Mean: "4/1", Outcomes: [][2]any{{4, "4023856167529/7625597484987"}}}},
		"collector":      {{Mean: "147/10"}},
		"coin-streak":    {{Mean: meanLongestStreak(100)}},
		"exploding-dice": chances(explosions...),

		"attack": {{Mean: "117/20"}, {Mean: "3463/400"}},
		"blades": {
			blades("3/4", "0/1"), blades("1/2", "0/1"), blades("1/4", "1/36"), blades("1/8", "2/27"), blades("1/16", "19/144"),
		},
		"symbol-dice":  {{Outcomes: [][2]any{{[]int{0, 0}, "13/432"}, {[]int{2, 1}, "55/432"}}}, {Chance: "179/216"}},
		"flush":        chances("33/3920", "19371/302680", "378/1081"),
		"opening-hand": append(chances("125902/162545", "14759422/48275865"), known{Mean: "14/5"}),

		"mu":                 {{Chance: "1/2"}, {Mean: 3.504980080456276}},
		"snakes-and-ladders": {{Mean: 39.22512230823496}},
		"risk-battle":        {{Chance: 0.5675928721351304}, {Mean: 2.6922004885309785}},
		"duel":               {{Chance: 0.5518555187849108}, {Mean: "1326511460842397495729875/285012237778247871627264"}},
		"tennis":             chances("29889/40625"),
		"penney":             {{Outcomes: [][2]any{{"Ann", "3/4"}, {"Ben", "1/4"}}}},

		"pig":           {{Mean: "492303203/60466176"}},
		"yahtzee-hand":  {{Mean: "43/6"}},
		"yahtzee-holds": chances("319695199/1224440064"),
		"shut-the-box":  chances("466473281/6530347008"),
		"bold-betting":  chances("52731/121321"),
		"secretary":     chances("3349/8400"),

		"monty-hall-host": chances("2/3"),
		"guessing-game":   {{Mean: "29/5"}},
		"penalty-kick":    chances("1581/2060"),
		"kuhn-poker":      {{Mean: "-1/18"}},
		"dudo":            {{Mean: -7.0 / 258}},
	}
	files, err := filepath.Glob("examples/*.fluke")
	if err != nil || len(files) != len(want) {
		t.Fatalf("found %d examples, want %d (%v)", len(files), len(want), err)
	}
	for name, answers := range want {
		program, err := os.ReadFile("examples/" + name + ".fluke")
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, question{Program: string(program), Answers: answers}.run)
	}
}

// meanLongestStreak sums the chances of at least k heads in a row. A sequence
// first has such a streak where a tail and k heads follow flips that have none.
func meanLongestStreak(flips int) (mean float64) {
	for k := 1; k <= flips; k++ {
		has := make([]float64, flips+1)
		has[k] = math.Ldexp(1, -k)
		for n := k + 1; n <= flips; n++ {
			has[n] = has[n-1] + math.Ldexp(1-has[n-k-1], -k-1)
		}
		mean += has[flips]
	}
	return mean
}

// TestManualPrograms answers each program that the manual shows without its output.
func TestManualPrograms(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	found := 0
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?ms)^```fluke\r?\n(.*?)^```").FindAllSubmatch(text, -1) {
			found++
			program, err := fluke.Parse(string(block[1]))
			if err == nil {
				_, err = program.Odds(t.Context(), fluke.OddsOptions{Exact: true})
			}
			if err != nil {
				t.Errorf("%s has a fault (%v) in\n%s", page, err, block[1])
			}
		}
	}
	if found == 0 {
		t.Error("found no programs in the manual")
	}
}
