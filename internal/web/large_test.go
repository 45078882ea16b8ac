package web

import (
	"os"
	"strings"
	"testing"

	"example.com/fluke/internal/web/worker"
)

func TestTheLabHasRoomForPigAndYahtzee(t *testing.T) {
	for game, want := range map[string]string{"pig": "53.06%", "yahtzee-card": "229.6"} {
		program, err := os.ReadFile("../../bench/choices/" + game + ".fluke")
		if err != nil {
			t.Fatal(err)
		}
		var page strings.Builder
		if err := Perform(t.Context(), worker.Task{Program: string(program), Format: string(asAnswer)}, &page); err != nil || !strings.Contains(page.String(), want) {
			t.Errorf("%s: the answer lacks %s, and the error is %v", game, want, err)
		}
	}
}
