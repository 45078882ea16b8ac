//go:build !race

// The race detector cannot watch a browser, so the tests that drive one are left out of its builds.

package web

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
)

const axePath = "../../node_modules/axe-core/axe.min.js"

// missing skips a test for want of a tool, except in CI, which must have them all.
func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(what)
	}
	t.Skip(what)
}

func findBrowser(t testing.TB) string {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	if chosen := os.Getenv("FLUKE_CHROMIUM"); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	missing(t, "no browser: install Chromium, or set FLUKE_CHROMIUM to its path")
	return ""
}

// A tab is a page in a real browser. Anything that it writes to the console fails the test.
type tab struct {
	t      testing.TB
	ctx    context.Context
	base   string // what an address follows
	inFile bool
	axe    string

	excused string // a part of a console message that the test provokes
	motion  string // the value of prefers-reduced-motion
}

// openBrowser starts a browser, and returns what opens a tab on a server or on the single file.
func openBrowser(t testing.TB, extra ...chromedp.ExecAllocatorOption) func(t testing.TB, base string) *tab {
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], extra, []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(findBrowser(t)),
		chromedp.WSURLReadTimeout(patience),
		chromedp.DisableGPU,
		chromedp.NoFirstRun,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})
	axe, err := os.ReadFile(axePath)
	if err != nil {
		missing(t, "no axe-core: run npm ci at the top of the repository")
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopAllocator)
	browser, stopBrowser := chromedp.NewContext(allocator)
	t.Cleanup(stopBrowser)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}

	return func(t testing.TB, base string) *tab {
		ctx, closeTab := chromedp.NewContext(browser)
		ctx, cancel := context.WithTimeout(ctx, patience)
		b := &tab{t: t, ctx: ctx, base: base, inFile: strings.HasSuffix(base, "#"), axe: string(axe), motion: "no-preference"}
		messages, logged := chromedp.Console(ctx), make(chan []string)
		go func() {
			var all []string
			for message, err := range messages {
				if err == nil {
					all = append(all, message.String())
				}
			}
			logged <- all
		}()
		t.Cleanup(func() {
			closeTab()
			cancel()
			for _, message := range <-logged {
				if b.excused == "" || !strings.Contains(message, b.excused) {
					t.Errorf("console: %s", message)
				}
			}
		})
		b.do(chromedp.EmulateViewport(1280, 800))
		b.forget()
		return b
	}
}

// forget clears what earlier visits left in the browser.
func (b *tab) forget() {
	origin := "file://"
	if !b.inFile {
		origin = b.base
	}
	if _, err := chromedp.Call(b.ctx, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: "cookies,local_storage"}); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func eval[T any](b *tab, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%.80s: %v", script, err)
	}
	return value
}

// leave runs a script that leads to another page. If that page comes first, Chromium drops the script's reply and
// reports an error of its own, so only an exception is a failure. The caller goes on to wait for the new page.
func (b *tab) leave(script string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[chromedp.Void](script))
	if thrown, ok := errors.AsType[*chromedp.ExceptionError](err); ok {
		b.t.Fatalf("%.80s: %v", script, thrown)
	}
}

// visit loads a page afresh.
func (b *tab) visit(address string) {
	b.t.Helper()
	if !b.inFile {
		b.do(chromedp.Navigate(b.base + address))
		return
	}
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.base+address))
	b.until(fmt.Sprintf(`document.body.matches(".page-home") === %t`, address == "/"))
}

// setAddress changes the address bar, and nothing else.
func (b *tab) setAddress(address string) {
	eval[chromedp.Void](b, fmt.Sprintf(`history.replaceState(null, "", %q)`, b.base+address))
}

// beforeEachPage runs a script ahead of those of every page that loads from now on.
func (b *tab) beforeEachPage(script string) {
	if _, err := chromedp.Call(b.ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script}); err != nil {
		b.t.Fatal(err)
	}
}

// loaded holds once a page has its styles and scripts. Its elements can be found before that.
const loaded = `document.readyState === "complete"`

// click aims again if the page redraws the element before the mouse is pressed.
func (b *tab) click(selector string) {
	b.t.Helper()
	eventually(b.t, selector+" is clicked", func() bool {
		b.until(fmt.Sprintf("%s && document.querySelector(%q)", loaded, selector))
		return chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(selector))) == nil
	})
}

func (b *tab) press(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

func (b *tab) has(selector string) bool {
	return eval[bool](b, fmt.Sprintf("document.querySelector(%q) !== null", selector))
}

func (b *tab) text(selector string) string {
	return eval[string](b, fmt.Sprintf("document.querySelector(%q)?.textContent ?? ''", selector))
}

// until waits for a condition to hold, also on a page that has yet to load.
func (b *tab) until(condition string) {
	b.t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")"))
		if holds {
			return
		}
		if time.Since(start) > patience/5 {
			b.t.Fatalf("never true: %s (%v)\n%s", condition, err, eval[string](b, "document.body.innerText"))
		}
	}
}

func (b *tab) await(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)", selector))
}

func (b *tab) awaitText(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q).textContent.includes(%q)", selector, text))
}

func (b *tab) emulate(scheme string) {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: b.motion}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.t.Fatal(err)
	}
}

// audit checks the page as it stands, on a dark phone and on a light laptop.
func (b *tab) audit() {
	b.t.Helper()
	b.until(loaded)
	eval[chromedp.Void](b, b.axe)
	for _, screen := range []struct {
		width  int64
		scheme string
	}{{360, "dark"}, {1280, "light"}} {
		b.do(chromedp.EmulateViewport(screen.width, 800))
		b.emulate(screen.scheme)
		faults := eval[[]string](b, `document.getAnimations().forEach((a) => a.cancel());
			axe.run({preload: false}).then((r) => r.violations.flatMap((v) => v.nodes.map((n) => v.id + ": " + n.html + " " + n.failureSummary)))`)
		if eval[bool](b, "document.documentElement.scrollWidth > innerWidth") {
			faults = append(faults, "the page scrolls sideways")
		}
		for _, fault := range faults {
			b.t.Errorf("%d px, %s: %s", screen.width, screen.scheme, fault)
		}
	}
}
