//go:build !race

package web

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var tabletVisits = []visit{
	{"old iPad", playOnAnOldIPad},
	{"small screens", fitSmallScreens},
	{"short race", watchAShortRace},
}

// tooNew matches what Safari 15.4 lacks, and a page might well be tempted to use.
var tooNew = regexp.MustCompile(`AbortSignal\.(timeout|any)\(|\(\?<[=!]|\bstatic \{|\.requestSubmit\(|\.to(Sorted|Reversed|Spliced)\(|` +
	`\.(groupBy|withResolvers|canParse|fromAsync|checkVisibility|showPopover)\(|importmap|adoptedStyleSheets|` +
	`color-mix\(|light-dark\(|subgrid|@property --|@starting-style|@media not \(|\((width|height) *[<>]|[{;] *&`)

func TestPagesSuitIPadOS15(t *testing.T) {
	names, err := fs.Glob(files, "*/*")
	if err != nil || len(names) == 0 {
		t.Fatal("no files:", err)
	}
	for _, name := range names {
		text, _ := fs.ReadFile(files, name)
		for _, found := range tooNew.FindAll(text, -1) {
			t.Errorf("%s uses %s", name, found)
		}
	}
}

// oldIPad stands in for Safari on iPadOS 15.4. It ignores speech until some is asked for inside a tap,
// marks every voice as the default, and lacks AbortSignal.timeout.
const oldIPad = `{
	delete AbortSignal.timeout;
	delete AbortSignal.any;
	Object.defineProperty(SubmitEvent.prototype, "submitter", {value: null});
	let unlocked = false;
	window.heard = [];
	window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
	Object.defineProperty(window, "speechSynthesis", {value: {
		speaking: false,
		pending: false,
		cancel() {},
		getVoices: () => ["Albert", "Bad News", "Samantha", "Zarvox"].map((name) => ({name, lang: "en-US", localService: true, default: true})),
		speak(utterance) {
			unlocked ||= window.event?.isTrusted && window.event.type === "click";
			if (!unlocked) return;
			heard.push(utterance.voice.name + ": " + utterance.text);
			setTimeout(() => { utterance.onstart?.(); utterance.onend?.(); });
		},
	}});
}`

func playOnAnOldIPad(b *tab) {
	b.beforeEachPage(oldIPad)
	const race = "/mu?miles=1&name1=Ann&name2=Bob"
	for b.begin(race); !b.has(`.tray.colour-0`) || b.has(".over"); { // until Ann has the first choice
		b.begin(race)
	}
	heard := func(words string) bool {
		return slices.ContainsFunc(eval[[]string](b, "heard"), func(said string) bool { return strings.Contains(said, words) })
	}
	for moves := 1; !b.has(".over"); moves++ {
		b.click(".die")
		b.await(fmt.Sprintf(`[aria-busy="false"] [name=move][value="%d"]`, moves))
		b.ready(moves)
	}
	winner := b.text(".active .name")
	for _, words := range []string{"Samantha: Bob’s turn", "Samantha: " + winner + " won this round", "Samantha: 1", "Congratulations, " + winner + " won"} {
		if !heard(words) {
			b.t.Errorf("%q is not among %q", words, eval[[]string](b, "heard"))
		}
	}
}

func fitSmallScreens(b *tab) {
	b.motion = "reduce"
	b.emulate("light")
	fits := func(controls string) {
		b.t.Helper()
		for _, screen := range [][2]int64{{740, 340}, {360, 640}} {
			b.do(chromedp.EmulateViewport(screen[0], screen[1]))
			eval[float64](b, `new Promise(requestAnimationFrame)`) // a page hears of its new size only with the next frame
			faults := eval[[]string](b, fmt.Sprintf(`scrollTo(0, 0); [
				...[...document.querySelectorAll(%q)].filter((control) => control.getBoundingClientRect().bottom > innerHeight),
				...[...document.querySelectorAll(".name")].filter((name) => name.scrollWidth > name.clientWidth),
			].map((part) => part.outerHTML)`, controls))
			if len(faults) > 0 || !b.has(controls) {
				b.t.Errorf("at %v, %s is missing or these are cut off: %q", screen, controls, faults)
			}
		}
	}
	for _, game := range []struct{ setup, controls string }{
		{"/mu?hints=on&miles=30", ".die"},
		{"/mu?miles=1&name1=Alexander&name2=Alexandra&name3=Bo&name4=Christopher&seat5=computer&seat6=computer", ".die"},
		{"/rps?rounds=1&opponent=learner", ".choice"},
		{"/guess?max=10&tries=1", ".numeral, #try"},
		{"/reverse?max=1", ".choice"},
	} {
		b.visit(game.setup)
		b.await(".go")
		fits(".go")
		b.begin(game.setup)
		for moves := 1; !b.has(".over") && !b.has(".long"); moves++ {
			fits(game.controls)
			b.click(game.controls)
			b.ready(moves)
		}
		if b.has(".over") {
			fits(".again .go")
		} else {
			fits(game.controls)
		}
	}
	b.do(chromedp.EmulateViewport(740, 340))
	b.visit("/yahtzee")
	b.until(`document.querySelector(".go").getBoundingClientRect().bottom <= innerHeight`)
}

// watchAShortRace looks at a race between computers, which is over before its page is drawn.
func watchAShortRace(b *tab) {
	b.begin("/mu?miles=1&seat1=computer")
	b.until(`document.querySelector(".verdict").checkVisibility({visibilityProperty: true})`)
	unplayed := `document.querySelector("#stage").removeAttribute("aria-busy"); document.querySelector(".verdict").checkVisibility({visibilityProperty: true})`
	if eval[bool](b, unplayed) {
		b.t.Error("the ending shows until the script arrives")
	}
	if b.inFile {
		return // the single file needs scripts
	}
	if _, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		b.t.Fatal(err)
	}
	b.do(chromedp.Reload())
	if shown := eval[string](b, "document.body.innerText"); !strings.Contains(shown, "won this round") || !strings.Contains(shown, "won the game") {
		b.t.Errorf("without scripts, the page shows %q", shown)
	}
}
