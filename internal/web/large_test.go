package web

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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

// BenchmarkLargeInLab times the lab's answer to large games, in a server's worker and in the single file once it has loaded.
func BenchmarkLargeInLab(b *testing.B) {
	lanes, newTab, base := worker.NewLanes(testWorker()), openBrowser(b), fileBase(b)
	for _, path := range []string{"bench/choices/pig", "bench/choices/yahtzee-card", "examples/guessing-game", "examples/kuhn-poker"} {
		program, err := os.ReadFile("../../" + path + ".fluke")
		if err != nil {
			b.Fatal(err)
		}
		b.Run(filepath.Base(path), func(b *testing.B) {
			var served, inFile time.Duration
			for b.Loop() {
				start := time.Now()
				if err := lanes.Run(b.Context(), worker.Task{Program: string(program), Format: string(asAnswer)}, io.Discard); err != nil {
					b.Fatal(err)
				}
				served += time.Since(start)
				tab := newTab(b, base)
				tab.visit("/play")
				start = time.Now()
				eval[string](tab, fmt.Sprintf("location.hash = %q", labLink("/lab", string(program))))
				tab.awaitText("#answer", "Best play for")
				inFile += time.Since(start)
			}
			b.ReportMetric(served.Seconds()/float64(b.N), "s-served")
			b.ReportMetric(inFile.Seconds()/float64(b.N), "s-in-file")
		})
	}
}
