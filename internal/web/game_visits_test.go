//go:build !race

package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var gameVisits = slices.Concat(wholeGames, impatientVisits, tabletVisits)

var wholeGames = []visit{
	{"mu", playMU},
	{"mu for six", playMUForSix},
	{"rps", playRPS},
	{"guess", playGuess},
	{"reverse", playReverse},
	{"expired", meetExpiredGame},
	{"yahtzee", rollYahtzee},
}

// ready waits for the board that follows so many moves, skipping what is acted out.
func (b *tab) ready(moves int) {
	b.t.Helper()
	b.until(fmt.Sprintf(loaded+` && document.dispatchEvent(new KeyboardEvent("keydown", {key: "Escape"})) &&
		document.querySelector('[aria-busy="false"] [name=move][value="%d"]') && !document.querySelector("#stage [aria-disabled]")`, moves))
}

func (b *tab) begin(setup string) {
	b.t.Helper()
	b.visit(setup)
	b.await(".go")
	b.until(`!document.querySelector(".carry-on + .setup") || document.getAnimations().every((a) => a.animationName !== "lull") && !document.querySelector(".go[aria-disabled]")`)
	b.click(".go")
	b.ready(0)
}

// skipWaits wakes the buttons that sleep while a new page appears.
func (b *tab) skipWaits() {
	eval[chromedp.Void](b, `document.getAnimations().forEach((animation) => animation.finish())`)
}

// higherDie returns the face that a player who wants to win keeps.
func (b *tab) higherDie() string {
	return eval[string](b, `[...document.querySelectorAll(".die")].map((die) => die.value).sort().at(-1)`)
}

// listen gives the browser a voice that writes down what it is asked to say.
const listen = `window.said = [];
	speechSynthesis.getVoices = () => [{localService: true, lang: "en-GB"}];
	window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
	speechSynthesis.speak = (utterance) => { said.push(utterance.text); utterance.onend(); };`

// playMU goes from the home page to a second game by pictures alone.
func playMU(b *tab) {
	b.visit("/")
	b.audit()
	b.click(".poster-mu")
	b.ready(0)
	for b.has(".over") { // doubles alone can finish a game
		b.begin("/mu")
	}
	b.audit()
	eval[chromedp.Void](b, listen)

	scores := func() []int {
		return eval[[]int](b, `[0, 1].map((lane) => Number(document.querySelector(".token.lane-" + lane).parentElement.textContent))`)
	}
	moves, counted := 0, false
	for ; !b.has(".over"); moves++ {
		before := scores()
		// The page makes the second half of a double click, which from here might come seconds late.
		eval[chromedp.Void](b, `addEventListener("click", ({target}) => setTimeout(() => target.closest(".die").click()), {once: true})`)
		b.click(`.die[value="` + b.higherDie() + `"]`)
		if counted {
			b.ready(moves + 1)
			continue
		}
		b.await(fmt.Sprintf(`[aria-busy="false"] [name=move][value="%d"]`, moves+1))
		b.ready(moves + 1)
		said := eval[[]string](b, "said.splice(0)")
		for lane, square := range scores() {
			for n := before[lane] + 1; n <= square; n++ {
				if counted = true; !slices.Contains(said, strconv.Itoa(n)) {
					b.t.Errorf("from %d to %d, the page said %q", before[lane], square, said)
				}
			}
		}
	}
	if !slices.Contains(scores(), 10) || !strings.Contains(b.text(".verdict"), "won") {
		b.t.Errorf("the game ended at %v with %q", scores(), b.text(".verdict"))
	}
	b.audit()

	b.click("#mute")
	eval[chromedp.Void](b, "said.length = 0")
	b.click(".again button")
	b.ready(moves + 1)
	if said := eval[[]string](b, "said"); len(said) > 0 {
		b.t.Errorf("muted, the page said %q", said)
	}
	before := scores()
	b.do(chromedp.Reload())
	b.ready(moves + 1)
	if !slices.Equal(scores(), before) || !b.has(`#mute[aria-pressed="true"]`) {
		b.t.Error("a reload lost the game or the muting")
	}
}

// playMUForSix uses a road that scrolls, a phone and the keyboard, without motion.
func playMUForSix(b *tab) {
	b.visit("/mu?hints=on")
	b.audit()
	b.begin("/mu?hints=on&miles=30")
	b.awaitText(".hint", "% to win")
	b.do(chromedp.EmulateViewport(640, 360))
	b.until(`[".scene", ".die"].every((part) => document.querySelector(part).getBoundingClientRect().bottom <= innerHeight)`)

	b.motion = "reduce"
	b.begin("/mu?miles=16&name1=%3Cb%3EZo%C3%AB&seat3=computer&seat4=computer&seat5=computer&seat6=person")
	b.audit()
	b.do(chromedp.EmulateViewport(360, 640))
	for moves := 1; !b.has(".over"); moves++ {
		b.press(b.higherDie())
		b.ready(moves)
		if n := eval[int](b, "document.getAnimations().length"); n > 0 {
			b.t.Fatalf("%d things move", n)
		}
		b.until(`((box) => box.left >= 0 && box.right <= innerWidth)(document.querySelector(".token.lane-" +
			[...document.querySelectorAll(".seat")].indexOf(document.querySelector(".active"))).getBoundingClientRect())`)
	}
	b.awaitText(".seats", "<b>Zoë")
}

func playRPS(b *tab) {
	b.visit("/rps")
	b.audit()
	b.begin("/rps")
	for moves := 1; !b.has(".over"); moves++ {
		b.click(`[value="paper"]`)
		b.ready(moves)
	}
	b.awaitText(".verdict", "win")

	b.begin("/rps?opponent=learner&rounds=3")
	b.audit()
	for i, key := range []string{"r", "2", "s"} {
		b.press(key)
		b.ready(i + 1)
	}
	b.awaitText(".outcome", "Luck alone")
	b.until(`document.querySelector(".outcome").innerText.includes("of the time\n(either side")`)
	b.audit()
	b.press("y")
	b.ready(4)
	b.awaitText(".previous", "match")
}

func playGuess(b *tab) {
	b.begin("/guess")
	b.click("#number")
	b.press("many" + kb.Enter)
	b.awaitText(".guessing", "You must enter")
	b.audit()
	for low, high, moves := 1, 1000, 1; !b.has(".again"); moves++ {
		middle := (low + high) / 2
		if tile := fmt.Sprintf(`.numeral[value="%d"]`, middle); b.has(tile) {
			b.click(tile)
		} else {
			b.press(strconv.Itoa(middle) + kb.Enter)
		}
		b.ready(moves)
		if strings.Contains(b.text(".bubble"), "Too low") {
			low = middle + 1
		} else {
			high = middle - 1
		}
		if !b.has(".again") {
			b.await(fmt.Sprintf(`.funnel[aria-label^="%d to %d "]`, low, high))
		}
	}
	b.awaitText(".bubble", "Excellent")
	b.audit()
}

func playReverse(b *tab) {
	const secret = 37
	b.begin("/reverse")
	b.audit()
	for moves := 1; !b.has(".again"); moves++ {
		verdict := "correct"
		if guess, _ := strconv.Atoi(b.text(".pending")); guess < secret {
			verdict = "low"
		} else if guess > secret {
			verdict = "high"
		}
		b.click(`[value="` + verdict + `"]`)
		b.ready(moves)
	}
	b.awaitText(".bubble", "I found your number, 37")
	b.audit()
	b.click(".undo")
	b.awaitText(".pending", "37")
	b.until(`!document.querySelector("#stage [aria-disabled]")`)
	b.press("c")
	b.await(`.again a:not([aria-disabled])`)
	b.click(".again a")
	b.awaitText("#answer", "5.8")
}

func meetExpiredGame(b *tab) {
	b.excused = "410"
	b.begin("/rps?rounds=7")
	b.setAddress("/rps/GONE?rounds=7")
	b.press("r")
	b.awaitText("main", map[bool]string{false: "has expired", true: "is not on this device"}[b.inFile])
	b.audit()
	b.click(".go")
	b.ready(0)
	b.awaitText(".match", "0 of 7")
}

func rollYahtzee(b *tab) {
	b.visit("/yahtzee")
	b.audit()
	b.click(`[name="low"]`)
	b.press("1\t25\t2.5" + kb.Enter)
	b.ready(0)
	for i, rolls := range []string{"1", "100", "20000"} {
		b.click(`button[value="` + rolls + `"]`)
		b.ready(i + 1)
	}
	b.awaitText(".share", "in 20,101 rolls")
	b.awaitText(".outcomes", "105/1024")
	b.await(".seen")
	b.audit()
}
