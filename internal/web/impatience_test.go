//go:build !race

package web

import (
	"fmt"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These visits are a child's fingers and a school's Wi-Fi. None depends on the machine's speed: each
// tap carries the time at which it is meant to be made, and each reply is let through by the test.
var impatientVisits = []visit{
	{"second taps", tapTwice},
	{"drumming", drumOnTheEnding},
	{"uneven taps", drumUnevenly},
	{"carrying on", carryOn},
	{"refused options", keepRefusedOptions},
	{"slow replies", typeAhead},
	{"lost replies", loseReplies},
	{"back", comeBackToNames},
}

// fingers defines tap, which taps a control at a time and a place, and reports whether a move was sent.
// The promise shown gives the time of the next board, for which it holds the clock still.
const fingers = `
	window.tap = (selector, timeStamp, clientX) => {
		const control = document.querySelector(selector);
		for (const type of ["pointerdown", "click"]) {
			const event = new PointerEvent(type, {bubbles: true, cancelable: true, clientX});
			control.dispatchEvent(Object.defineProperty(event, "timeStamp", {value: timeStamp}));
		}
		return document.querySelector("#stage").getAttribute("aria-busy") === "true";
	};
	window.shown = () => new Promise((done) => {
		const stage = document.querySelector("#stage");
		stage.replaceChildren = (...nodes) => {
			const at = performance.now();
			performance.now = () => at;
			setTimeout(() => { delete performance.now; done(at); });
			Element.prototype.replaceChildren.apply(stage, nodes);
		};
	});
	undefined`

func tapTwice(b *tab) {
	b.begin("/reverse")
	eval[chromedp.Void](b, fingers)
	if moved := eval[[]bool](b, `tap('[value="low"]', performance.now(), 100);
		shown().then((at) => [tap('[value="low"]', at + 250, 122), tap('[value="low"]', at + 450, 100), tap('[value="high"]', at + 600, 300)])`); fmt.Sprint(moved) != "[false false false]" {
		b.t.Fatalf("a guess that was never seen was answered: %v", moved)
	}
	b.ready(1)
	b.awaitText(".pending", "75")
	b.press("u")
	b.ready(2)
	b.awaitText(".pending", "50")

	eval[chromedp.Void](b, `document.querySelector('[value="correct"]').focus()`)
	b.press(kb.Enter)
	b.ready(3)
	b.press(kb.Enter)
	b.await(`[aria-busy="false"] .over [data-result]:focus`)
	b.press(kb.Tab + kb.Enter)
	b.ready(4)
	b.awaitText(".previous", "I found your number, 50")
}

func drumOnTheEnding(b *tab) {
	b.begin("/reverse")
	eval[chromedp.Void](b, fingers)
	moved := eval[[]bool](b, `tap('[value="correct"]', performance.now(), 100);
		shown().then((at) => [1, 2, 3, 4, 5, 6, 9].map((n) => tap(".again button", at + 700 * n, 100 + 20 * n)))`)
	if fmt.Sprint(moved) != "[false false false false false false true]" {
		b.t.Errorf("only the tap after a rest should play again: %v", moved)
	}
	b.ready(2)

	// A finger that has moved to the button means it, and is not kept waiting for having been early.
	moved = eval[[]bool](b, `tap('[value="correct"]', performance.now() + 60000, 500);
		shown().then((at) => [900, 1300].map((n) => tap(".again button", at + n, 900)))`)
	if fmt.Sprint(moved) != "[false true]" {
		b.t.Errorf("got %v", moved)
	}
}

// wifi holds back each reply until release is called, or loses it if losing is set.
const wifi = `{
	const real = fetch, held = [];
	Object.assign(window, {held, holding: true, losing: 0, release: () => { holding = false; held.splice(0).forEach((go) => go()); }});
	window.fetch = async (address, init) => {
		const response = await real(address, {...init, signal: undefined});
		if (losing-- > 0) throw new TypeError("lost");
		if (holding) await new Promise((go) => held.push(go));
		return response;
	};
	undefined }`

func typeAhead(b *tab) {
	b.begin("/guess?max=1000000")
	eval[chromedp.Void](b, wifi)
	b.click("#number")
	b.press("1" + kb.Enter + "2" + kb.Enter + "3")
	b.await("#waiting:not(:empty)")
	eval[chromedp.Void](b, "release()")
	b.ready(2)
	b.press("50" + kb.Enter)
	b.ready(3)
	b.awaitText(".guesses li:nth-child(3)", "350")
	b.press("q" + kb.Enter)
	b.awaitText(".guessing .problem", "You must enter")
	if b.has("#waiting:not(:empty)") {
		b.t.Error("the page is still waiting")
	}
}

func loseReplies(b *tab) {
	b.begin("/reverse")
	eval[chromedp.Void](b, wifi+"release(); losing = 1; undefined")
	b.press("l")
	b.ready(1)
	if trouble := b.text("#trouble"); trouble != "" || b.text(".pending") != "75" {
		b.t.Errorf("after one lost reply, the guess is %s and the page says %q", b.text(".pending"), trouble)
	}

	eval[int](b, "losing = 3")
	b.press("l")
	b.awaitText("#trouble", "cannot be reached")
	b.press("h")
	b.ready(2)
	b.awaitText("#trouble", "got through after all")
	b.awaitText(".pending", "88")
}

func carryOn(b *tab) {
	b.begin("/reverse?max=60")
	b.press("l")
	b.ready(1)
	for _, leave := range []func(){
		func() { b.leave("history.back()") },
		func() { b.click(`[aria-label="Options"]`); b.await(".carry-on"); b.audit() },
		func() { b.visit("/"); b.click(".poster-reverse") },
	} {
		leave()
		b.await(".carry-on")
		b.leave(`document.querySelector(".carry-on").click()`)
		b.ready(1)
		b.awaitText(".pending", "45")
	}
	b.visit("/")
	b.click(".poster-reverse")
	b.await(`.carry-on + .setup .go[aria-disabled]`)
	if eval[bool](b, `{ const go = document.querySelector(".setup .go"), {x, y} = go.getBoundingClientRect();
		const tap = (type, value) => go.dispatchEvent(Object.defineProperty(new PointerEvent(type, {bubbles: true, cancelable: true, clientX: x, clientY: y}), "timeStamp", {value}));
		Array.from({length: 5 + performance.now() / 700}, (_, n) => tap("pointerdown", 700 * n) && tap("click", 700 * n)).includes(true) }`) {
		b.t.Fatal("a finger that went on drumming started a new game")
	}
	b.begin("/reverse?max=60")
	b.awaitText(".pending", "30")
}

func keepRefusedOptions(b *tab) {
	b.excused = "400"
	b.visit("/mu?hints=on")
	b.click(`[name="seat3"][value="person"]`)
	b.await(`[name="hints"]:disabled:not(:checked)`)
	b.click(`[name="name3"]`)
	b.press("computer" + kb.Enter)
	b.awaitText(".setup .problem", "cannot be called")
	b.until(`location.href.includes("name3=computer")`)
	b.do(chromedp.Reload())
	b.await(`[name="name3"][value="computer"]`)

	b.begin("/guess?max=1,000&tries=%2B7")
	b.await(`.funnel[aria-label^="1 to 1000 "]`)
}

func comeBackToNames(b *tab) {
	b.visit("/mu?miles=30")
	b.click(`[name="seat3"][value="person"]`)
	b.click(`[name="name3"]`)
	b.press("Ann" + kb.Enter)
	b.ready(0)
	b.leave("history.back()")
	b.until(`location.href.includes("name3=Ann") && document.querySelector('[name="name3"]').value === "Ann"`)
	b.do(chromedp.Reload())
	b.await(`[name="name3"][value="Ann"]`)
	b.skipWaits()
	b.click(`[name="hand-out"]`)
	b.awaitText(".link", "/mu?miles=30&name3=Ann&seat3=person")
	b.audit()
}
