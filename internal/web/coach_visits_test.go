//go:build !race

package web

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"example.com/fluke/internal/examples"
	"example.com/fluke/internal/web/worker"
)

var coachVisits = []visit{
	{"a program", playAProgram},
	{"cards", playBlackjack},
	{"typed moves", typeMoves},
}

// playAProgram goes from the lab to a game, keeps dice by tap and by key, and tries its mistake again.
func playAProgram(b *tab) {
	const program = "hand = [d6, 7, 8]\nkept = choose any of hand where size(kept) != 1\n" +
		"last = choose one of {\"low\", \"high\"}\nmaximize \"Total\": kept + (last == \"high\")"
	b.visit(string(linkTo(program).Address()))
	b.await(".awake #play-it")
	// A tap that leaves the editor has the lab write its address just after the link is followed.
	b.leave(`{ const lab = location.href; document.querySelector("#play-it").click(); history.replaceState(null, "", lab) }`)
	b.ready(0)
	b.audit()
	b.click(".hold:last-child input")
	b.await("#take:disabled")
	eval[chromedp.Void](b, `document.activeElement.blur()`)
	b.press("2")
	b.awaitText("#take", "7 8")
	b.press("\r")
	b.ready(1)
	b.visit(eval[string](b, `location.hash.slice(1) || location.pathname + location.search`))
	b.ready(1)
	b.click("#hint")
	b.ready(2)
	b.awaitText(".ranking", "high 16")
	b.audit()
	b.press("l")
	b.ready(3)
	b.awaitText(".verdict", "Total: 15")
	b.await(".course .slip")
	b.audit()
	b.click(`.lessons [value="try 2"]`)
	b.ready(4)
	b.press("h")
	b.ready(5)
	b.awaitText(".beats", "That is the best move.")
}

func playBlackjack(b *tab) {
	b.visit("/")
	b.click(".tile-more a")
	b.await(".shelf")
	b.audit()
	b.click(`.shelf [href$=blackjack]`)
	b.ready(0)
	b.await(`.names .is-card[aria-label*=" of "]`)
	b.audit()
	b.visit("/play?game=pig")
	b.await("select")
	b.audit()
}

// typeMoves plays a choice that has too many options for buttons.
func typeMoves(b *tab) {
	b.visit(playLink("n = choose one of [1..100]\nmaximize \"Picked\": n"))
	b.ready(0)
	b.click("#answer")
	b.press("q\r")
	b.awaitText("#stage", "You must enter 1 to 100.")
	b.ready(0)
	b.click("#answer")
	b.press("99\r")
	b.awaitText("#stage", "Picked: 99")
}

// BenchmarkStartInFile times each ready game from its link to its board, once the single file has loaded.
func BenchmarkStartInFile(b *testing.B) {
	newTab, base := openBrowser(b), fileBase(b)
	for _, ready := range examples.Games() {
		b.Run(ready.Name, func(b *testing.B) {
			var took time.Duration
			for b.Loop() {
				tab := newTab(b, base)
				tab.visit("/play")
				start := time.Now()
				eval[string](tab, fmt.Sprintf(`location.hash = "/play?game=%s&row=1"`, ready.Name))
				tab.await("#stage")
				took += time.Since(start)
			}
			b.ReportMetric(took.Seconds()/float64(b.N), "s-to-start")
		})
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
