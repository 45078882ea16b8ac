package fluke_test

import (
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"example.com/fluke"
	"example.com/fluke/internal/game/guess"
)

func goalOf(t *testing.T, example string, edits ...string) fluke.Result {
	t.Helper()
	text, err := os.ReadFile("examples/" + example + ".fluke")
	if err != nil {
		t.Fatal(err)
	}
	program, err := fluke.Parse(strings.NewReplacer(edits...).Replace(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	results, err := program.Odds(t.Context(), fluke.OddsOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func TestBestGuessingAgreesWithTheReversedGame(t *testing.T) {
	for _, highest := range []int64{2, 7, 12, 33, 100} {
		var guesses int64
		for number := int64(1); number <= highest; number++ {
			game, _, err := guess.NewReverse(highest)
			for ; err == nil && !game.View().Over; guesses++ {
				verdict := guess.Correct
				if pending := game.View().Board.(guess.Board).Pending; pending < number {
					verdict = guess.TooLow
				} else if pending > number {
					verdict = guess.TooHigh
				}
				_, err = game.Play(string(verdict))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		if got, want := goalOf(t, "guessing-game", "100", fmt.Sprint(highest)).MeanFraction, big.NewRat(guesses, highest); got.Cmp(want) != 0 {
			t.Errorf("up to %d, best play takes %v guesses and the reversed game %v", highest, got, want)
		}
	}
}

func TestAdviceHasShares(t *testing.T) {
	opening := goalOf(t, "kuhn-poker").Advice[0]
	const want = "map[mine:1] [{check 0.67 2/3} {bet 0.33 1/3}] map[mine:2] check map[mine:3] bet "
	var got strings.Builder
	for situation := range opening.Table {
		if situation.Mix == nil {
			fmt.Fprint(&got, situation.State, " ", situation.Best, " ")
			continue
		}
		var shares []string
		for _, share := range situation.Mix {
			shares = append(shares, fmt.Sprintf("{%v %.2f %v}", share.Take, share.Chance, share.Fraction))
		}
		fmt.Fprint(&got, situation.State, " ", shares, " ")
	}
	if got.String() != want || !opening.Mixed || len(opening.Rules[0].Mix) != 2 {
		t.Errorf("the opening is %s, with the rules %v", &got, opening.Rules)
	}
	if first := goalOf(t, "penalty-kick").Advice[0].Options[0]; first.Take != "left" || first.Share != 51.0/103 {
		t.Errorf("the first option of a penalty is %+v", first)
	}
}
