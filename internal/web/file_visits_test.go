//go:build !race

package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func readFile(t testing.TB) []byte {
	page, err := os.ReadFile(buildFile(t))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

var fileVisits = []visit{
	{"static host", visitStaticHost},
	{"history", goBackAndForth},
	{"storage", loseStorage},
	{"released games", openReleasedGames},
	{"slow link", followALinkSlowly},
	{"lost worker", loseAWorker},
	{"limits", passTheLimits},
	{"old browser", bringAnOldBrowser},
	{"secrets", askAboutSecrets},
}

// askAboutSecrets logs how long each answer takes, for a run with -v.
func askAboutSecrets(b *tab) {
	for name, mean := range map[string]string{"guessing-game": "29/5", "kuhn-poker": "1/18"} {
		program, err := os.ReadFile("../../examples/" + name + ".fluke")
		if err != nil {
			b.t.Fatal(err)
		}
		start := time.Now()
		b.visit(labLink("/lab", string(program)))
		b.awaitText("#answer", mean)
		b.awaitText("#answer", "Best play for")
		b.t.Log(name, time.Since(start).Round(time.Millisecond))
	}
}

// host serves a copy of the file at an awkward path, and returns every address that has been asked for.
func (b *tab) host(page []byte) (asked func() []string) {
	var (
		mu        sync.Mutex
		addresses []string
	)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		addresses = append(addresses, r.RequestURI)
		mu.Unlock()
		_, _ = w.Write(page)
	}))
	b.t.Cleanup(server.Close)
	b.base = server.URL + "/class%204/dice.html?v=2#"
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(addresses)
	}
}

func visitStaticHost(b *tab) {
	page := readFile(b.t)
	if len(page) >= 8_000_000 {
		b.t.Errorf("the file has %d bytes", len(page))
	}
	asked := b.host(page)
	b.visit("/mu?miles=15")
	b.click(`[name="hand-out"]`)
	b.awaitText(".handouts", b.base+"/mu?miles=15")
	b.awaitText(".handouts", "put the file on a web site")
	b.click(`[aria-label="Home"]`)
	b.click(".poster-lab")
	b.awaitText("#answer", "Three dice")

	// The file's policy lets no text become a script, or reach even its own host.
	b.excused = "Content Security Policy"
	eval[chromedp.Void](b, `window.refused = [];
		document.addEventListener("securitypolicyviolation", (event) => refused.push(event.blockedURI));
		document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"}));
		new Image().src = "picture.png";
		void setTimeout(() => { try { eval("window.ran = true") } catch {} })`)
	b.until(`window.ran || refused.length >= 3`)
	if eval[bool](b, "Boolean(window.ran)") {
		b.t.Error("a script that is not the file's own ran")
	}
	if got := asked(); len(got) != 1 {
		b.t.Errorf("the host was asked for %q", got)
	}

	b.host(page[:len(page)/2])
	b.visit("/")
	b.awaitText("#failure", "part of the file is missing")
}

func goBackAndForth(b *tab) {
	step := func(n int) { b.leave(fmt.Sprintf("history.go(%d)", n)) }
	b.visit("/")
	b.click(".poster-reverse")
	b.ready(0)
	b.click(`[value="low"]`)
	b.ready(1)
	b.click(`[aria-label="Home"]`)
	b.click(".poster-lab")
	b.write("d7")
	b.awaitText("#answer", "14.29%")
	b.until(`location.hash === "#/lab?q=d7"`)
	step(-2)
	b.ready(1)
	b.press("l") // which only this page's script may hear
	b.ready(2)
	step(-1)
	b.await(".tiles")
	step(3)
	b.awaitText("#answer", "14.29%")

	b.leave(`location.hash = "/lab.csv?q=d6%2B"`)
	b.awaitText("#failure", "line 1")
	b.leave(`location.hash = "/nothing"`)
	b.awaitText("main", "nothing at this address")
}

func loseStorage(b *tab) {
	play := func() {
		b.begin("/reverse")
		b.press("l")
		b.ready(1)
		b.press("l")
		b.ready(2)
	}
	play()
	const key = `"fluke.game." + location.hash.split("/")[2]`
	if record := eval[string](b, "localStorage["+key+"]"); !strings.Contains(record, `"version":1`) || !strings.Contains(record, `["low","low"]`) {
		b.t.Errorf("the stored game is %s", record)
	}
	eval[chromedp.Void](b, `void (localStorage[`+key+`] = localStorage[`+key+`].replace('"version":1', '"version":2'))`)
	b.do(chromedp.Reload())
	b.awaitText("main", "cannot be opened")

	b.beforeEachPage(`Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); }`)
	play()
	b.awaitText("#unsaved", "Not saved")
	b.beforeEachPage(`Object.defineProperty(window, "localStorage", {get() { throw new DOMException("", "SecurityError"); }})`)
	play()
	b.awaitText("#unsaved", "Not saved")
	b.audit()
	b.click(`[aria-label="Options"]`)
	b.click(".carry-on")
	b.ready(2)
}

// openReleasedGames finds a game again as the first release stored it.
func openReleasedGames(b *tab) {
	b.visit("/")
	eval[chromedp.Void](b, `localStorage.setItem("fluke.games", "OLD");
		localStorage.setItem("fluke.game.OLD", '{"version":1,"kind":"reverse","options":{"max":["100"]},"seed":"8410937","answers":["low","high"]}')`)
	b.click(".poster-reverse")
	b.click(".carry-on")
	b.ready(2)
	b.awaitText(".pending", "62")
}

// followALinkSlowly looks at the file while the second half of it has yet to arrive.
func followALinkSlowly(b *tab) {
	page, rest := readFile(b.t), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(page[:len(page)/2])
		select {
		case <-rest:
			_, _ = w.Write(page[len(page)/2:])
		case <-r.Context().Done():
		}
	}))
	b.t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	b.leave(fmt.Sprintf("location.href = %q", server.URL+"#/mu?miles=15"))
	b.until(`document.querySelector("#engine") && document.querySelector("#loading").checkVisibility()`)
	if live := eval[int](b, `[...document.querySelectorAll("a, button")].filter((control) => control.checkVisibility()).length`); live > 0 {
		b.t.Errorf("%d controls would drop the link", live)
	}
	close(rest)
	b.await(`[name="miles"][value="15"]`)
	b.click(`[aria-label="Home"]`)
	b.until(`document.querySelector(".tiles").checkVisibility()`)
}

func loseAWorker(b *tab) {
	b.beforeEachPage(watchWorkers + "window.broken = true")
	b.visit("/lab?q=d7")
	b.awaitText("#answer", "the lab failed on this question")
	b.until("ended === 1")
	eval[chromedp.Void](b, "void (broken = false)")
	b.write("8") // one key, so that the very next task must find a worker
	b.awaitText("#answer", "100%")

	for i, crash := range [][2]string{{"RuntimeError: unreachable", "the lab failed on this question"}, {"RangeError: out of memory", "too big for the page"}} {
		eval[chromedp.Void](b, fmt.Sprintf("void (window.crash = %q)", crash[0]))
		b.write(fmt.Sprint("d", 3+i))
		b.awaitText("#answer", crash[1])
	}
}

// slowQuestion keeps a worker busy for many seconds, in little memory.
const slowQuestion = "for n in 1..900; x = (n+100)d30; straight(x) * matches(x) + sum(x) + distinct(x) > 1700"

// watchWorkers counts the workers that are ended. It can make the memory of new ones small, keep them from starting, or crash them.
const watchWorkers = `window.ended = 0; window.tasks = 0;
	const {terminate, postMessage} = Worker.prototype;
	Worker.prototype.terminate = function () { ended++; terminate.call(this); };
	Worker.prototype.postMessage = function (message) {
		if (message.name === "perform") tasks++;
		if (message.name === "perform" && window.crash) return void setTimeout(() => this.dispatchEvent(new ErrorEvent("error", {message: crash})));
		if (message.name === "start" && window.maxBytes) message.value.maxBytes = maxBytes;
		if (message.name === "start" && window.broken && !message.value.origin) message.value.module = null;
		postMessage.call(this, message);
	};`

func passTheLimits(b *tab) {
	b.beforeEachPage(watchWorkers)
	b.visit(labLink("/lab", slowQuestion))
	b.until("tasks === 1")
	eval[chromedp.Void](b, "void (window.maxBytes = 32 << 20)")
	b.write("d7")
	b.awaitText("#answer", "14.29%")
	b.until("ended >= 1")

	const hungry = "d1000 * d1000"
	b.write(hungry)
	b.awaitText("#answer", "too big for the page")
	b.until(fmt.Sprintf(`program.value === %q`, hungry))
	b.write("d8")
	b.awaitText("#answer", "12.50%")
}

func bringAnOldBrowser(b *tab) {
	// iPadOS 15.4 is let in.
	b.beforeEachPage(`delete window.DecompressionStream; delete AbortSignal.timeout; delete AbortSignal.any`)
	b.visit("/lab?q=d7")
	b.awaitText("#answer", "14.29%")

	b.beforeEachPage(`delete Array.prototype.at`)
	b.visit("/")
	b.awaitText("#too-old:not([hidden])", "iPadOS 15.4")
}
