//go:build !race

package web

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var programVisits = []visit{
	{"keeping work", keepWork},
	{"two tabs", workInTwoTabs},
	{"files", openAndSave},
	{"no storage", workWithoutStorage},
	{"lab on a phone", readLabOnAPhone},
}

// awaitStored waits until these are the texts of all stored programs, in alphabetical order.
func (b *tab) awaitStored(texts ...string) {
	b.t.Helper()
	want, _ := toJSON(append([]string{}, texts...))
	b.until(fmt.Sprintf(`JSON.stringify(Object.keys(localStorage).filter((key) => key.startsWith("fluke.program."))
		.map((key) => JSON.parse(localStorage[key]).text).sort()) === JSON.stringify(%s)`, want))
}

// typeOn adds to the end of the editor's text.
func (b *tab) typeOn(text string) {
	b.await(".lab.awake")
	eval[chromedp.Void](b, `program.focus(); program.setSelectionRange(1e9, 1e9)`)
	b.press(text)
}

func keepWork(b *tab) {
	b.visit("/lab?q=d7")
	b.awaitText("#answer", "14.29%")
	b.awaitStored()

	// The reload comes before the address has followed the last key.
	b.write("# Mine\rd4")
	b.leave(`document.execCommand("insertText", false, "0"); window.old = true; location.reload()`)
	b.until(`!window.old && document.title.startsWith("Mine · ")`)
	const mine = "# Mine\nd40"
	b.awaitProgram(mine)
	b.awaitText("#answer", "d40")

	b.click(`.examples a[href*="birthday"]`)
	b.awaitText("table", "50.73%")
	b.awaitStored(mine)
	for _, step := range []string{"undo", "redo", "undo"} {
		eval[chromedp.Void](b, fmt.Sprintf(`program.focus(); void document.execCommand(%q)`, step))
		b.awaitStored(mine)
	}
	b.awaitProgram(mine)

	b.visit("/lab?q=d7")
	b.typeOn("0")
	b.awaitStored(mine, "d70")
	b.visit("/")
	b.click(".poster-lab")
	b.awaitProgram("d70")

	b.click("#mine summary")
	b.click("#programs li:nth-child(2) .rename")
	b.press("<b>Forty" + kb.Enter)
	b.click("#programs li:nth-child(2) .title")
	b.until(`document.title.startsWith("<b>Forty · ")`)
	b.awaitText("#answer", "d40") // until then the last answer is faded
	b.audit()
	b.write("d3") // in place of a whole program
	b.awaitStored(mine, "d3", "d70")
	b.click("#programs li:nth-child(2) .delete")
	b.awaitStored(mine, "d3")
	b.click(".deleted .delete")
	b.awaitStored(mine, "d3", "d70")
}

func workInTwoTabs(b *tab) {
	b.visit("/")
	// The first is the stored form of version 1, which every later release must open.
	eval[chromedp.Void](b, `localStorage["fluke.program.1"] = '{"version":1,"name":"Old","text":"d5","edited":5,"writer":"1-2"}';
		void (localStorage["fluke.program.2"] = '{"version":2,"text":"newer","edited":9}')`)
	b.visit("/lab?q=x%3Dd6;x+>+4&chart=at-least&seed=7&other=1") // as the first release wrote links
	b.awaitText("#answer", "33.33%")
	b.visit("/lab")
	b.awaitProgram("d5")

	ctx, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	other := *b
	other.ctx = ctx
	other.visit("/lab")
	other.awaitProgram("d5")
	other.typeOn("1")
	b.awaitStored("d5", "d51", "newer")
	b.typeOn("2")
	other.typeOn("3")
	b.awaitStored("d513", "d52", "newer")
}

func openAndSave(b *tab) {
	saved := b.downloads()
	b.visit("/lab?q=")
	b.await(".lab.awake")
	pick := func(name, content string) {
		path := filepath.Join(b.t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			b.t.Fatal(err)
		}
		b.do(chromedp.SetUploadFiles(chromedp.CSS("#picker"), []string{path}))
	}
	pick("wide.fluke", "\xff\xfed\x009\x00")
	b.awaitProgram("d9")
	pick("Two dice.fluke", "\uFEFFx = 2d6\r\nx > 7\r\n")
	const text = "x = 2d6\nx > 7\n"
	b.awaitText("#answer", "41.67%")
	pick("cat.png", "\x89PNG\r\n\x00")
	b.awaitText("#file-status", "cat.png cannot be opened")
	b.awaitStored("d9", text)

	b.click("#save")
	if got := saved("Two dice.fluke"); got != text {
		b.t.Errorf("the saved file is %q", got)
	}
	eval[chromedp.Void](b, `document.addEventListener("copy", ({target}) => window.copied = target.value)`)
	b.click("#copy-link")
	b.awaitText("#file-status", "is copied")
	if got, want := eval[string](b, "copied"), b.base+labLink("/lab", text); got != want {
		b.t.Errorf("copied %s, want %s", got, want)
	}
}

func workWithoutStorage(b *tab) {
	b.visit("/lab?q=")
	b.write("d6")
	eval[chromedp.Void](b, `const {setItem} = Storage.prototype;
		void (Storage.prototype.setItem = function (...entry) {
			if (this === localStorage) throw new DOMException("", "QuotaExceededError");
			setItem.apply(this, entry);
		})`)
	b.press("0")
	b.awaitText("#unsaved-program", "Not saved")
	b.until(`location.href.endsWith("q=d60")`)
	b.do(chromedp.Reload())
	b.awaitText("#answer", "d60")

	b.beforeEachPage(`Object.defineProperty(window, "localStorage", {get() { throw new DOMException("", "SecurityError"); }})`)
	b.visit("/lab")
	b.awaitText("#unsaved-program", "Not saved")
	b.awaitText("#answer", "Three dice")
}

func readLabOnAPhone(b *tab) {
	b.do(chromedp.EmulateViewport(360, 640))
	b.visit("/lab?q=d6")
	b.click(".awake #cheats summary")
	b.write("d6 + d6 + d6 + d6 + d6 + d6 + d6 + d6 + d6 + 3d6 = 10")
	b.click("#roll")
	b.await(`#answer[aria-busy="false"] .fix`)
	b.await(`#trial[aria-busy="false"] .fault`)
	b.until(`(scrollTo(0, 0), document.querySelector("#answer .fix").getBoundingClientRect().bottom <= innerHeight)`)
	b.until(`document.querySelector("#answer pre b").getBoundingClientRect().right < innerWidth`)
	if shown := eval[int](b, `[...document.querySelectorAll(".fault")].filter((fault) => fault.checkVisibility()).length`); shown != 1 {
		b.t.Errorf("the error is shown %d times", shown)
	}

	b.write("d6; 2d6; 3d6; d8; 2d8; d10; d12; d20")
	b.until(`[...document.querySelectorAll(".figures")].some((table) => {
		table.scrollLeft = 1000;
		return table.scrollLeft > 0 && table.querySelector("tbody th").getBoundingClientRect().left >= 0;
	})`)
}
