//go:build !race

package web

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

// ownClock gives the page a clock that only pass moves, so that minutes of a child's tapping take
// a second or two, and go the same way on any machine. No time passes while a reply is on its way.
const ownClock = `{
	let now = performance.now(), count = 1e6, replying;
	const timers = new Map(), realFetch = fetch, channel = new MessageChannel();
	performance.now = () => now;
	window.setTimeout = (run, wait = 0) => (timers.set(++count, {run, at: now + wait}), count);
	window.clearTimeout = (id) => timers.delete(id);
	window.fetch = (...request) => replying = realFetch(...request).then(async (response) => {
		const text = await response.text();
		return Object.assign(response, {blob: () => ({text: () => text})});
	});
	const settle = async () => {
		await replying;
		await new Promise((done) => { channel.port1.onmessage = done; channel.port2.postMessage(0); });
	};
	window.pass = async (milliseconds, watch) => {
		for (const end = now + milliseconds; ; ) {
			await settle();
			watch?.();
			const [id, timer] = [...timers].sort(([, a], [, b]) => a.at - b.at)[0] ?? [];
			if (!timer || timer.at > end) return void (now = end);
			now = Math.max(now, timer.at) + 0.001;
			timers.delete(id);
			timer.run();
		}
	};
	undefined }`

// drummer defines drum, which taps all over a game's buttons, unevenly, and goes on long after each game has ended.
// It returns what went wrong.
const drummer = `window.drum = async (buttons, games, seed) => {
	const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
	const gap = () => [60 + 250 * random(), 450 + 400 * random(), 450 + 400 * random(), 900 + 1800 * random()][Math.floor(4 * random())];
	const one = (selector) => document.querySelector(selector), faults = [];
	const busy = () => one("#stage").ariaBusy === "true";
	let board = one("#stage [name=move]").value, shownAt = -Infinity;
	const watch = () => { if (board !== one("#stage [name=move]").value) [board, shownAt] = [one("#stage [name=move]").value, performance.now()]; };
	addEventListener("click", (click) => {
		if (click.target.closest("a") && !click.defaultPrevented) faults.push("a tap left by " + click.target.closest("a").textContent);
		click.preventDefault();
	});
	const tap = async (clientX, clientY) => {
		const target = document.elementFromPoint(clientX, clientY), idle = !busy();
		for (const type of ["pointerdown", "click"]) {
			const event = new PointerEvent(type, {bubbles: true, cancelable: true, detail: 1, clientX, clientY});
			target?.dispatchEvent(Object.defineProperty(event, "timeStamp", {value: performance.now()}));
		}
		if (idle && busy() && performance.now() - shownAt < 650) faults.push("a board was answered after " + (performance.now() - shownAt) + " ms");
		await pass(gap(), watch);
	};
	const tapWithin = (boxes) => {
		const box = boxes[Math.floor(boxes.length * random())], stray = 10;
		return tap(box.left - stray + (box.width + 2 * stray) * random(), box.top - stray + (box.height + 2 * stray) * random());
	};
	for (let game = 1; game <= games && faults.length === 0; game++) {
		let boxes;
		for (let taps = 0; busy() || !one(".again"); taps++) {
			if (taps > 2000) return ["the taps do not finish a game"];
			if (!busy()) boxes = [...document.querySelectorAll(buttons)].map((button) => button.getBoundingClientRect());
			await (boxes ? tapWithin(boxes) : pass(500, watch));
		}
		const last = board;
		for (let taps = 0; boxes && taps < 25; taps++) await tapWithin(boxes);
		if (board !== last || busy()) return [...faults, "the result of game " + game + " was tapped away"];

		await pass(1500, watch);
		const again = one(".again .go").getBoundingClientRect();
		if (again.top < 0 || again.bottom > innerHeight) faults.push("Play again is off the screen");
		await tap(again.left + again.width / 2, again.top + again.height / 2);
		while (busy()) await pass(500, watch);
		if (board === last) faults.push("Play again does nothing after a rest");
		if (one(".mu:not(.over)") && !(one(".champion")?.getBoundingClientRect().top >= 0)) faults.push("the last winner is out of view");
	}
	return faults;
}; undefined`

func drumUnevenly(b *tab) {
	b.motion = "reduce"
	b.emulate("light")
	for i, c := range []struct {
		setup, buttons string
		width, height  int64
		games          int
	}{
		{"/mu", ".die", 360, 640, 12},
		{"/mu?miles=3&name1=Alexander&name2=Bo&name3=Christopher&seat4=computer&seat5=computer&seat6=computer", ".die", 360, 640, 3},
		{"/mu?miles=4&hints=on", ".die", 740, 340, 2},
		{"/rps?rounds=3&opponent=learner", ".choice", 360, 640, 2},
		{"/rps", ".choice", 1024, 768, 2},
		{"/guess?max=8", "button.numeral", 360, 640, 2},
		{"/reverse?max=20", ".choice", 360, 640, 2},
		{"/play/options?game=blackjack", ".option", 360, 640, 6},
	} {
		if b.inFile && i > 0 {
			break // the script is the same, and the file is slow to load
		}
		b.do(chromedp.EmulateViewport(c.width, c.height))
		b.begin(c.setup)
		eval[chromedp.Void](b, "scrollTo(0, 0);"+ownClock+";"+drummer)
		if faults := eval[[]string](b, fmt.Sprintf("drum(%q, %d, %d)", c.buttons, c.games, 1234567*(i+1))); len(faults) > 0 {
			b.t.Errorf("%s at %d by %d: %q", c.setup, c.width, c.height, faults)
		}
	}

	b.begin("/yahtzee?" + yahtzeeGuesses)
	eval[chromedp.Void](b, ownClock+";"+fingers)
	for i, gap := range []int{40, 150, 300, 580} {
		eval[chromedp.Void](b, fmt.Sprintf(`(async () => {
			for (const wait of [%d, 1000]) { tap('button[value="100"]', performance.now(), 100); await pass(wait); }
		})()`, gap))
		b.awaitText(".share", fmt.Sprintf("in %d rolls", 100*(i+1)))
	}
}
