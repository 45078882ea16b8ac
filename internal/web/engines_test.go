//go:build !race

package web

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// TestInOtherEngines plays one game, asks one question and plays one program in each engine that is not Chromium's.
func TestInOtherEngines(t *testing.T) {
	for name, open := range map[string]func(*testing.T) driver{"Firefox": openFirefox, "WebKit": openWebKit} {
		t.Run(name, func(t *testing.T) {
			d := open(t)
			base, _ := serve(t, patientSite().serve)
			t.Run("server", func(t *testing.T) { playAndAsk(window{t, d}, base) })
			t.Run("file", func(t *testing.T) { playAndAsk(window{t, d}, fileBase(t)) })
		})
	}
}

func playAndAsk(w window, base string) {
	w.visit(base + "/mu?miles=2")
	w.click(".setup .go")
	for moves := 0; ; moves++ {
		w.until(fmt.Sprintf(`document.dispatchEvent(new KeyboardEvent("keydown", {key: "Escape"})) &&
			document.querySelector('[aria-busy="false"] [name=move][value="%d"]') && !document.querySelector("#stage [aria-disabled]")`, moves))
		if w.holds(`document.querySelector(".over")`) {
			break
		}
		w.click(".die")
	}
	w.until(`document.querySelector(".verdict").innerText.includes("won") && document.querySelector(".square:last-child .token")`)

	w.visit(base + "/lab?q=")
	w.send("ElementSendKeys", "/element/"+w.find("#program")+"/value", map[string]any{"id": w.find("#program"), "text": "2d6 >= 7"})
	w.until(`document.querySelector("#answer").innerText.includes("58.33%")`)

	// Undo brings back what an example replaced, and the lab opens on it again.
	w.until(`(document.querySelector('.examples a[href*="birthday"]').click(), program.value.includes("birthday"))`)
	w.until(`(program.focus(), document.execCommand("undo"), program.value === "2d6 >= 7")`)
	w.visit(base + "/")
	w.find(".tiles")
	w.visit(base + "/lab")
	w.until(`program.value === "2d6 >= 7" && Object.keys(localStorage).filter((key) => key.startsWith("fluke.program.")).length === 1`)

	w.visit(base + string(linkTo("kept = choose any of [7, 8]\nmaximize \"Total\": kept").Address()))
	w.click(".awake #play-it")
	w.click(`[aria-busy="false"] .hold:last-child input`)
	w.click("#take:not([aria-disabled])")
	w.until(`document.querySelector(".verdict").innerText === "Total: 8" && document.querySelector(".course .slip")`)
}

// A window is a browser under WebDriver.
type window struct {
	t      *testing.T
	driver driver
}

func (w window) send(name, path string, params map[string]any) any {
	w.t.Helper()
	value, err := w.driver(name, path, params)
	if err != nil {
		w.t.Fatalf("%s: %v", name, err)
	}
	return value
}

func (w window) visit(address string) {
	w.t.Helper()
	w.send("Navigate", "/url", map[string]any{"url": address})
}

func (w window) run(script string) (any, error) {
	return w.driver("ExecuteScript", "/execute/sync", map[string]any{"script": "return " + script, "args": []any{}})
}

func (w window) holds(condition string) bool {
	value, _ := w.run("Boolean(" + condition + ")") // it fails while a page loads
	return value == true
}

func (w window) until(condition string) {
	w.t.Helper()
	for start := time.Now(); !w.holds(condition); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > patience/2 {
			text, err := w.run("document.body.innerText")
			w.t.Fatalf("never true: %s (%v)\n%s", condition, err, strings.TrimSpace(fmt.Sprint(text)))
		}
	}
}

// find waits for an element, and returns WebDriver's id for it.
func (w window) find(selector string) string {
	w.t.Helper()
	const idKey = "element-6066-11e4-a52e-4f735466cecf" // fixed by the standard
	w.until(fmt.Sprintf("document.querySelector(%q)", selector))
	return w.send("FindElement", "/element", map[string]any{"using": "css selector", "value": selector}).(map[string]any)[idKey].(string)
}

func (w window) click(selector string) {
	w.t.Helper()
	id := w.find(selector)
	w.send("ElementClick", "/element/"+id+"/click", map[string]any{"id": id})
}
