package web

import (
	"context"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"example.com/fluke/internal/examples"
	"example.com/fluke/internal/web/worker"
)

func labLink(path, program string) string { return path + "?q=" + url.QueryEscape(program) }

func TestALinkHoldsItsAnswer(t *testing.T) {
	v := newVisitor(t)
	v.get("/lab?q=2d6+%3D%3D+7", http.StatusOK, "16.67%", "1/6", "<table", "fluke-chart", "Worked out exactly")
	v.get("/lab?q=2d6", http.StatusOK, "<title>4: 8.33%")
	v.get("/lab?q=2d6&chart=at-least", http.StatusOK, "<title>at least 4: 91.67%", `href="/lab.svg?q=2d6&amp;chart=at-least"`)
	v.get("/lab?q=2d6&chart=at-most", http.StatusOK, "<title>at most 4: 16.67%", ">at most</th>", ">58.33%</td>")
	v.get("/lab?q=x=d6;x==x&from=elsewhere", http.StatusOK, "always")
	v.get("/lab?q=", http.StatusOK, `aria-label="Answer"></section>`)
	v.get("/lab.csv?q=d2", http.StatusOK, "d2,exact,1,0.5")
	v.get("/lab.svg?q=2d6&chart=at-most", http.StatusOK, "at most 4: 16.67%")
}

func TestExamplesAndCheatsAreAnswered(t *testing.T) {
	v := newVisitor(t)
	page := v.get("/lab", http.StatusOK)
	links := regexp.MustCompile(`<li><a href="([^"]*)"`).FindAllStringSubmatch(page, -1)
	cheats := regexp.MustCompile(`(?s)<dt><code>(.*?)</code>`).FindAllStringSubmatch(page, -1)
	if len(links) != len(examples.All()) || len(cheats) == 0 {
		t.Fatalf("%d examples and %d cheats", len(links), len(cheats))
	}
	for _, link := range links {
		v.get(html.UnescapeString(link[1]), http.StatusOK, "<table")
	}
	for _, cheat := range cheats {
		v.get(labLink("/lab/answer", html.UnescapeString(cheat[1])), http.StatusOK, "<table")
	}
}

func TestFaultsArePointedAt(t *testing.T) {
	v := newVisitor(t)
	v.get(labLink("/lab", "\"🎲é\": d6\r\n3d6 = 10"), http.StatusOK, `data-start="14" data-end="15"`, "Line 2:", "==")
	v.get(labLink("/lab", "6d10!kh3"), http.StatusOK, "6d10!!kh3", "To rank each by itself:", "I meant this")
	v.get(labLink("/lab.csv", "3d6 = 10"), http.StatusUnprocessableEntity, "line 1, column 5")
	v.get("/lab?q=d%", http.StatusBadRequest, "%25")
	v.get("/lab?q=%22%E9%22:d6", http.StatusBadRequest, "not UTF-8")
	v.get("/lab?q=d6&chart=pie", http.StatusBadRequest, "chart must be")
	v.get("/lab.svg?q=d6&seed=-1", http.StatusBadRequest, "seed must be")
}

func TestColoursAreCountedAsTheEditorCounts(t *testing.T) {
	newVisitor(t).get(labLink("/lab/colours", `"🎲é": 2d6 # x`), http.StatusOK,
		`[{"start":0,"end":5,"kind":"word"},{"start":7,"end":10,"kind":"dice"},{"start":11,"end":14,"kind":"comment"}]`)
}

func TestOneRollIsShown(t *testing.T) {
	v := newVisitor(t)
	page := v.get("/lab?q=4d6kh3&roll=7", http.StatusOK, "<table")
	if dice, dropped := strings.Count(page, `"rolled-die`), strings.Count(page, `"rolled-die dropped`); dice != 4 || dropped != 1 {
		t.Errorf("%d dice, of which %d dropped", dice, dropped)
	}
	v.get(labLink("/lab/trial", "for n in 1..100; (n)d6")+"&roll=1", http.StatusOK, "n = 12", "first 12 rows")
	v.get(labLink("/lab/trial", "x = d6; 6 // (x - x)")+"&roll=1", http.StatusOK, "rolled-die", `class="fault"`)
	v.get("/lab?q=d6&roll=x", http.StatusBadRequest, "roll must be")
}

func TestAStrategyNeedsAChoice(t *testing.T) {
	v := newVisitor(t)
	v.get("/lab-strategy.csv?q=d6", http.StatusUnprocessableEntity, "no choice")
	const endless = "total = 0; repeat { total += d1000000; x = choose one of {yes, no}; if x and total % 7 == d1000 { stop } }; minimize total * total"
	v.get(labLink("/lab", endless), http.StatusUnprocessableEntity, "situations", "total")
}

func TestProgramsStayText(t *testing.T) {
	v := newVisitor(t)
	const (
		word  = `"=1+1</textarea></title></svg><img src=x>"`
		label = word + ": "
	)
	for _, program := range []string{label + "d6", label + "d6 > 1", "for n in 1..2;" + label + "d6 > n", label + "d6 +",
		"d{" + word + `, "b"}`, "(d2, d{" + word + `, "b"})`, "for w in {" + word + `, "b"}; for n in 1..2; w == "b"`,
		"x = d2; y = d2; w = choose one of {" + word + `, "b"}; maximize if w == "b" then x else y`} {
		for _, path := range []string{"/lab", "/lab.svg"} {
			w := v.send(http.MethodGet, labLink(path, program)+"&roll=1", "")
			if !strings.HasPrefix(w.Header().Get("Content-Type"), "text/plain") && strings.Contains(w.Body.String(), "<img") {
				t.Errorf("%s makes markup of %s", path, program)
			}
		}
	}
	v.get(labLink("/lab.csv", label+"d6"), http.StatusOK, "\n'=1+1")
}

func TestASimulatedLinkRepeatsItsNumbers(t *testing.T) {
	// This is out of the exact engine's reach, and quick to simulate.
	const program = "d1000000 * d1000000 > 250000000000"
	page := newVisitor(t).get(labLink("/lab", program), http.StatusOK, "Simulated")
	linked := func(pattern string) string {
		return html.UnescapeString(regexp.MustCompile(pattern).FindStringSubmatch(page)[1])
	}
	download := linked(`href="(/lab.csv[^"]*)"`)
	if first := newVisitor(t).get(download, http.StatusOK); first != newVisitor(t).get(download, http.StatusOK) {
		t.Error("two servers gave different downloads")
	}
	newVisitor(t).get(linked(`id="reroll" href="([^"]*)"`), http.StatusOK, "seed 2", "&amp;seed=2")
}

func TestTheLongestProgramFitsALink(t *testing.T) {
	base, _ := serve(t, patientSite().serve)
	longest := "d6" + strings.Repeat("\r\n", 64<<10-2)
	for program, want := range map[string]string{longest: "<table", longest + "1": "64 KiB"} {
		if status, body, err := fetch(t.Context(), labLink(base+"/lab", program)); status != http.StatusOK || !strings.Contains(body, want) {
			t.Errorf("%d bytes: status %d, %v, and no %q", len(program), status, err, want)
		}
	}
}

func TestWhateverIsShownDownloads(t *testing.T) {
	v := newVisitor(t)
	program := `"` + strings.Repeat("x", 15_000) + `": d1000`
	v.get(labLink("/lab", program), http.StatusOK, "<table")
	if lines := strings.Count(v.get(labLink("/lab.csv", program), http.StatusOK), "\n"); lines != 1001 {
		t.Errorf("the CSV has %d lines", lines)
	}
}

func TestOnlyThePagesCSVHasAByteOrderMark(t *testing.T) {
	v := newVisitor(t)
	v.get("/lab?q=d2", http.StatusOK, `href="/lab.csv?q=d2&amp;bom=1"`)
	if plain, marked := v.get("/lab.csv?q=d2", http.StatusOK), v.get("/lab.csv?q=d2&bom=1", http.StatusOK); marked != "\uFEFF"+plain {
		t.Errorf("got %q and %q", plain, marked)
	}
	v.get("/lab.csv?q=d2&bom=yes", http.StatusBadRequest, "bom must be")
}

func TestAnUnansweredQuestionKeepsItsText(t *testing.T) {
	for err, status := range map[error]int{
		worker.ErrBusy:    http.StatusServiceUnavailable,
		worker.ErrTooBig:  http.StatusUnprocessableEntity,
		worker.ErrTooLong: http.StatusUnprocessableEntity,
		worker.ErrCrashed: http.StatusInternalServerError,
	} {
		s := newSite(worker.NewSolver(func(context.Context, worker.Task, io.Writer) error { return err }, patience))
		v := visitor{t, s, s.routes()}
		w := v.send(http.MethodGet, "/lab?q=d6", "")
		expect(t, w, status, err.Error(), ">\nd6</textarea>")
		if retry := w.Header().Get("Retry-After"); (retry != "") != (status == http.StatusServiceUnavailable) {
			t.Errorf("%v: Retry-After is %q", err, retry)
		}
		v.get("/lab.csv?q=d6", status, err.Error())
	}
}

func TestStoppingEndsTheLabsWork(t *testing.T) {
	started, ended := make(chan struct{}), make(chan struct{})
	base, stop := serve(t, newSite(worker.NewSolver(func(ctx context.Context, _ worker.Task, _ io.Writer) error {
		defer close(ended)
		close(started)
		<-ctx.Done()
		return ctx.Err()
	}, patience)).serve)
	var asker sync.WaitGroup
	defer asker.Wait()
	asker.Go(func() {
		if status, body, err := fetch(t.Context(), base+"/lab?q=d6"); !strings.Contains(body, "the server is stopping") {
			t.Errorf("status %d, %v", status, err)
		}
	})
	templates() // the reply has only a moment, which must not go on reading the templates
	<-started
	stop()
	<-ended
}

// BenchmarkExamples times each example as a server answers it, in a new process.
func BenchmarkExamples(b *testing.B) {
	lanes := worker.NewLanes(testWorker())
	for _, example := range examples.All() {
		b.Run(example.Name, func(b *testing.B) {
			for b.Loop() {
				if err := lanes.Run(b.Context(), worker.Task{Program: example.Program, Format: string(asAnswer)}, io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
