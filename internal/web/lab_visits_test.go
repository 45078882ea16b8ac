//go:build !race

package web

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var labVisits = []visit{
	{"lab", useLab},
	{"editor", useEditor},
	{"slow lab", waitForSlowLab},
	{"downloads", downloadTwice},
	{"best play", askForBestPlay},
	{"every value", listEveryValue},
}

// write types a program in place of the editor's.
func (b *tab) write(program string) {
	b.t.Helper()
	b.await(".lab.awake")
	eval[chromedp.Void](b, `program.focus(); program.select()`)
	b.press(program)
}

func (b *tab) awaitProgram(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("program.value === %q", text))
}

// holdReplies makes the replies to the lab's questions and downloads wait for release(). While lose is set, they are lost.
const holdReplies = `window.held = [];
	window.release = () => { window.fetch = real; held.splice(0).forEach((go) => go()); };
	window.real ??= fetch;
	void (window.fetch = (address, init) => new Promise((resolve, reject) => {
		if (window.lose) return reject(new TypeError());
		init.signal.addEventListener("abort", () => reject(new DOMException("", "AbortError")));
		const go = () => real(address, init).then(resolve, reject);
		if (address.includes("colours")) go(); else held.push(go);
	}))`

func useLab(b *tab) {
	b.visit("/lab")
	b.awaitText("#answer", "Three dice")
	b.audit()

	b.write("2d6; d12")
	b.awaitText(`#answer[aria-busy="false"] table`, "d12")
	b.click("#at-least")
	b.await(`[aria-busy="false"] #at-least[aria-current="true"]`)
	b.click(`.wide .hover[data-x="4"]`)
	b.awaitText("#tip:not([hidden])", "2d6: 91.67%")
	b.click("#at-most")
	b.awaitText("#answer", "at most")

	b.click("#roll")
	b.until(`document.querySelectorAll("#trial .rolled-die").length === 3 && location.href.includes("roll=")`)
	rolled := b.text("#trial")
	b.do(chromedp.Reload())
	b.await(`#at-most[aria-current="true"]`)
	b.awaitProgram("2d6; d12")
	b.awaitText("#trial", rolled)
	b.audit()

	// Equal chances in a grid have the same shade, whichever row they are in.
	b.write("for a in 0..1; for b in 0..1; d4 > a + b")
	b.await(`#answer[aria-busy="false"] [class*="shade-"]`)
	b.until(`new Set([...document.querySelectorAll("tbody tr")].map((row) => getComputedStyle(row).backgroundColor)).size === 1`)

	b.click(`.examples a[href*="birthday"]`)
	b.awaitText("table", "50.73%")

	// On a phone the cheat sheet is one tap from the editor, however long the answer.
	b.do(chromedp.EmulateViewport(360, 640), chromedp.Reload())
	b.awaitText("table", "50.73%")
	b.until(`(scrollTo(0, 0), document.querySelector("#cheats summary").getBoundingClientRect().bottom < innerHeight)`)
	b.click("#cheats summary")
	b.awaitText("#cheats[open]", "drop")
	b.audit()
}

func useEditor(b *tab) {
	b.visit("/lab?q=")
	b.write("x = d6\rif x == 6 {\rx += d6 # again\r}\rx = 10")
	const typed = "x = d6\nif x == 6 {\n  x += d6 # again\n}\n"
	b.awaitProgram(typed + "x = 10")
	b.awaitText("#marks div:nth-child(2) .keyword", "if")
	b.awaitText("#marks div:nth-child(3) .comment", "# again")

	b.write("d6\r3d6 = 10")
	b.awaitText("#marks .mark", "=")
	b.audit()
	b.press(kb.F8)
	b.until(`document.activeElement === program && program.selectionStart === 7 && program.selectionEnd === 8`)
	b.click(".fix")
	b.awaitProgram("d6\n3d6 == 10")
	b.awaitText("#answer", "12.50%")
	eval[chromedp.Void](b, `void document.execCommand("undo")`)
	b.awaitProgram("d6\n3d6 = 10")

	// Each reading has its button, and a rewrite of several lines is one step to undo.
	const stale = "die = d6\nt = 0\nrepeat 3 {\n  t += die\n}\nt == 10"
	b.write("die = d6\rt = 0\rrepeat 3 {\rt += die\r}\rt == 10")
	b.await(`#answer[aria-busy="false"] .reading ~ .reading`)
	b.audit()
	b.click(".fix")
	b.awaitProgram("# die = d6\nt = 0\nrepeat 3 {\n  die = d6\n  t += die\n}\nt == 10")
	b.awaitText("#answer", "12.50%")
	eval[chromedp.Void](b, `void document.execCommand("undo")`)
	b.awaitProgram(stale)
	b.await(`#answer[aria-busy="false"] .reading ~ .reading`)
	b.click(".reading ~ .reading .fix")
	b.awaitProgram("die = d6\nt = 0\nsame_die = die\nrepeat 3 {\n  t += same_die\n}\nt == 10")

	eval[chromedp.Void](b, `void (program.value = '\uFEFF"<b>Me\u0301re\u0301🎲": d6 + oop')`)
	b.press("s")
	b.until(`document.querySelector("#marks .mark").textContent === "oops" && document.querySelector("#marks .dice").textContent === "d6"`)
	b.awaitText("#marks .word", "<b>")
}

func waitForSlowLab(b *tab) {
	b.visit("/lab?q=d7")
	b.awaitText("#answer", "14.29%")
	eval[chromedp.Void](b, holdReplies)
	b.write("d2")
	b.until(`held.length > 0 && getComputedStyle(document.querySelector(".working")).visibility === "visible"`)
	b.click("#at-least")
	eval[chromedp.Void](b, "program.focus()")
	b.press("5")
	eval[chromedp.Void](b, "release()")
	b.await(`[aria-busy="false"] #at-least[aria-current="true"][href*="q=d25&"]`)
	b.awaitProgram("d25")

	eval[chromedp.Void](b, "window.lose = true;"+holdReplies)
	b.write("d9")
	b.awaitText("#answer", "Trying again")
	eval[chromedp.Void](b, "window.lose = false; release()")
	b.awaitText("#answer", "11.11%")

	// A reply that never comes is given up, here after a hundredth of the time.
	eval[chromedp.Void](b, `const wait = setTimeout; window.setTimeout = (f, ms) => wait(f, ms > 10000 ? ms / 100 : ms);`+holdReplies)
	b.write("d8")
	b.awaitText("#answer", "No reply has come")
	eval[chromedp.Void](b, "window.setTimeout = wait; release()")
	b.awaitText("#answer", "12.50%")
}

// downloads returns what waits for a file that the browser saves, and reads it.
func (b *tab) downloads() func(name string) string {
	folder := b.t.TempDir()
	if _, err := chromedp.Call(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}); err != nil {
		b.t.Fatal(err)
	}
	return func(name string) string {
		var text []byte
		eventually(b.t, name+" is saved", func() bool {
			text, _ = os.ReadFile(filepath.Join(folder, name))
			return len(text) > 0
		})
		return string(text)
	}
}

func downloadTwice(b *tab) {
	saved := b.downloads()
	b.visit(labLink("/lab", "for n in 1..100; (n)d20"))
	b.await("#csv")
	eval[chromedp.Void](b, holdReplies)
	b.click("#csv")
	b.click("#svg")
	b.await("#csv.fetching ~ #svg.fetching")
	b.click(`.examples a[href*="birthday"]`)
	eval[chromedp.Void](b, "release()")
	const outcomes = 19*5050 + 100
	if csv := saved("fluke.csv"); !strings.HasPrefix(csv, "\uFEFF") || strings.Count(csv, "\n") != 1+outcomes {
		b.t.Errorf("the CSV starts %.20q, and has %d lines", csv, strings.Count(csv, "\n"))
	}
	if svg := saved("fluke.svg"); !strings.HasSuffix(strings.TrimSpace(svg), "</svg>") {
		b.t.Errorf("the SVG is %.100q", svg)
	}

	b.awaitText(`#answer[aria-busy="false"] table`, "50.73%")
	eval[chromedp.Void](b, "window.lose = true;"+holdReplies)
	b.click("#csv")
	b.awaitText("#download-trouble", "The download failed")

	eval[chromedp.Void](b, "window.lose = false; release()")
	b.write("d7")
	b.awaitText("#answer", "14.29%")
	b.await("#download-trouble:empty")
}

func askForBestPlay(b *tab) {
	saved := b.downloads()
	b.visit(labLink("/lab", `x = d6; move = choose one of {"<i>stay", "again"}; maximize if move == "again" then d6 else x`))
	b.awaitText(".how-to-play", "<i>stay")
	b.awaitText("#answer", "4.25")
	b.click("#roll")
	b.await("#trial .is-choice")
	b.audit()
	b.click("#strategy")
	if csv := saved("fluke-strategy.csv"); strings.Count(csv, "\n") != 1+6 {
		b.t.Errorf("the strategy is %q", csv)
	}
}

func listEveryValue(b *tab) {
	const rows = `Math.max(0, ...[...document.querySelectorAll('#answer[aria-busy="false"] tbody')].map((body) => body.rows.length))`
	b.visit("/lab")
	b.write("d100; d6 > 2; 2d50")
	b.awaitText(`#answer[aria-busy="false"] .wide svg`, "2d50")
	b.until(rows + ` < 40`)
	b.click("#values")
	b.until(rows + ` === 100 && location.href.includes("values=all")`)
	b.do(chromedp.Reload())
	b.awaitText("#values", "List fewer values")
	b.click("#values")
	b.awaitText("#values", "List every value")
}
