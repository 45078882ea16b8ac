package web

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/fluke/internal/web/worker"
)

func playLink(program string) string { return "/play?q=" + url.QueryEscape(program) }

// follow goes from a link to its game, however long that takes to solve.
func (v visitor) follow(link string, headers ...string) string {
	v.t.Helper()
	for {
		w := v.send(http.MethodGet, link, "", headers...)
		if w.Code != http.StatusAccepted {
			expect(v.t, w, http.StatusSeeOther)
			if link = w.Header().Get("Location"); strings.HasPrefix(link, "/play/") {
				return link
			}
		}
	}
}

// settle waits until the program of a link has been solved, or has failed.
func (v visitor) settle(link string) string {
	eventually(v.t, "the program is solved", func() bool {
		return v.send(http.MethodGet, link, "", "Accept", "text/plain").Code != http.StatusAccepted
	})
	return link
}

func TestAClassSharesOneWorker(t *testing.T) {
	v := newVisitor(t)
	var hired atomic.Int32
	v.site.coaches.hire = func(ctx context.Context) (worker.Func, error) {
		hired.Add(1)
		return worker.Processes(testWorker())(ctx)
	}
	t.Cleanup(v.site.coaches.dismissAll)
	var class sync.WaitGroup
	paths := make([]string, 30)
	for pupil := range paths {
		class.Go(func() {
			paths[pupil] = v.follow(playLink(firstGame))
			refused, now := v.move(paths[pupil], 0, "stik"), v.move(paths[pupil], 0, "again")
			if refused.Refusal != "You must enter stick or again." || now.Move != 1 {
				t.Errorf("got %q, and then move %d", refused.Refusal, now.Move)
			}
		})
	}
	if class.Wait(); hired.Load() != 1 {
		t.Errorf("%d workers were hired", hired.Load())
	}

	// A game outlasts its worker.
	v.site.coaches.dismissAll()
	if now := v.move(v.settle(paths[0]), 1, "stick"); !now.View.Over || !strings.Contains(now.HTML, "Best play averages 4.67") {
		t.Errorf("got %+v", now)
	}
}

func TestSolutionsMakeRoomForOthers(t *testing.T) {
	v := newVisitor(t)
	var working atomic.Int32
	v.site.coaches.hire = func(ctx context.Context) (worker.Func, error) {
		working.Add(1)
		context.AfterFunc(ctx, func() { working.Add(-1) })
		return func(_ context.Context, _ worker.Task, w io.Writer) error {
			_, err := fmt.Fprintf(w, "{\"Bytes\": %d}\n", 100<<20)
			return err
		}, nil
	}
	books := []rulebook{{"a", 0}, {"a", 1}, {"a", 0}, {"b", 0}}
	for _, book := range books {
		if _, ready, err := v.site.coaches.await(t.Context(), book, patience); !ready {
			t.Fatal(err)
		}
	}
	eventually(t, "a worker is dismissed", func() bool { return working.Load() == 2 })
	if c, _ := v.site.coaches.ready(books[1]); c != nil {
		t.Error("the game that was wanted longest ago is still there")
	}
}

func TestProgressIsShown(t *testing.T) {
	v := newVisitor(t)
	v.site.coaches.hire = func(context.Context) (worker.Func, error) {
		return func(ctx context.Context, _ worker.Task, w io.Writer) error {
			_, _ = io.WriteString(w, `{"Situations": 12345}`+"\n")
			<-ctx.Done()
			return ctx.Err()
		}, nil
	}
	t.Cleanup(v.site.coaches.dismissAll)
	v.get("/play?game=pig&row=1", http.StatusAccepted, "12,345 situations", `http-equiv="refresh"`)
	v.get("/play?game=pig&row=2", http.StatusAccepted, "12,345 situations")
	v.get("/play?game=yahtzee&row=1", http.StatusAccepted, "Waiting to start")
}

func TestALinkThatCannotBePlayedKeepsItsText(t *testing.T) {
	v := newVisitor(t)
	for link, want := range map[string][]string{
		playLink("2d6 + 17"):                       {"Add a choice and a goal", "2d6 &#43; 17"},
		playLink("x = choose one of [1..3\nmax x"): {"line ", "x = choose one of [1..3\nmax x"},
		"/play?q=x+%3D+d6+%+2%0Amaximize+x%2":      {"the link is damaged", "x = d6 % 2\nmaximize x%2"},
		playLink(firstGame) + "&row=2":             {"row must be from 1 to 1", "Stick or roll again"},
		playLink(firstGame) + "&as=opponent":       {"has no opponent", "Stick or roll again"},
		playLink(firstGame) + "&as=banker":         {"must be player or opponent"},
		"/play?game=chess":                         {"there is no game &#34;chess&#34;"},
		"/play?q=":                                 {"has lost its program"},
		"/play?game=pig&for=7":                     {"You must enter 100 or 50."},
		"/play/GONE?game=blackjack":                {"has expired", `href="/play?game=blackjack"`},
	} {
		w := v.send(http.MethodGet, v.settle(link), "")
		if expect(t, w, w.Code, want...); w.Code/100 != 4 {
			t.Errorf("%s: status %d", link, w.Code)
		}
	}
}

func TestAProgramsTextStaysText(t *testing.T) {
	v := newVisitor(t)
	const program = "# <i>Title\n# <i>Rules\nfor w in {\"<i>a\", \"b\"}\n\"<i>Prompt\": m = choose one of {\"<i>x\", \"quit\"}\nmaximize \"<i>Goal\": 2 * (m == \"quit\") + (w == \"b\")"
	path := v.follow(playLink(program) + "&hints=on&for=" + url.QueryEscape("<i>a"))
	pages := v.get(playLink(program), http.StatusOK, "&lt;i&gt;Rules") + v.get(path, http.StatusOK, "&lt;i&gt;Prompt", `value="&#34;quit&#34;"`)
	v.move(path, 0, "<i>x")
	if pages += v.get(path, http.StatusOK, "&lt;i&gt;Goal: 0"); strings.Contains(pages, "<i>") {
		t.Error("a page holds the program's markup")
	}
}

func TestTheOddsAreForTheRowThatWasPlayed(t *testing.T) {
	v := newVisitor(t)
	const rules = "for w in {\"a\", \"b\"}\nfor n in %s\nx = choose one of [0..n]\nmaximize x + (w == \"a\")"
	path := v.follow(playLink(fmt.Sprintf(rules, "1..3")) + "&for=b&for=2")
	v.move(path, 0, "2")
	v.get(path, http.StatusOK, "Your game, w\u00a0b, n\u00a02", strings.ReplaceAll(url.QueryEscape(fmt.Sprintf(rules, "{2}")), "+", "&#43;"))
}

func TestAProgramCanBeHandedOut(t *testing.T) {
	v := newVisitor(t)
	const link = "/play?game=shut-the-box&amp;hints=on"
	v.get(v.follow("/play?game=shut-the-box&hints=on"), http.StatusOK, `href="/hand-out`+link)
	v.get("/hand-out/play?game=shut-the-box&hints=on", http.StatusOK, "http://localhost:6174"+link)
}

func TestPiecesAreKeptWithoutAScript(t *testing.T) {
	v := newVisitor(t)
	path := v.follow(playLink("kept = choose any of [2, 3, 3]\nmore = choose any of kept\nmaximize kept + more"))
	expect(t, v.send(http.MethodPost, path, "move=0&part=&entry=3&entry=3&answer="), http.StatusSeeOther)
	expect(t, v.send(http.MethodPost, path, "move=1&part=&answer="), http.StatusSeeOther)
	v.get(path, http.StatusOK, "You scored 6.")
}

func TestALinkLeadsBackToItsUnfinishedGame(t *testing.T) {
	v := newVisitor(t)
	link := playLink(firstGame)
	path := v.follow(link)
	id, _, _ := strings.Cut(strings.TrimPrefix(path, "/play/"), "?")
	cookie := []string{"Cookie", "fluke-play=" + id}
	if v.follow(link, cookie...) != path || v.follow(link+"&anew", cookie...) == path || v.follow(link+"&hints=on", cookie...) == path || v.follow(link) == path {
		t.Error("only the same link on the same device should carry on")
	}
	v.move(path, 0, "again")
	expect(t, v.send(http.MethodGet, "/play", "", cookie...), http.StatusOK, "Stick or roll again", `carry-on" href="/play/`+id)
}

func TestAStoredProgramIsReplayed(t *testing.T) {
	store := shelf{}
	v := visitWith(t, store)
	path := v.follow(playLink(firstGame))
	var now turn
	for move, answer := range []string{"?", "again", "stick", "try 1", "stick", "y", "again"} {
		now = v.move(path, move, answer)
	}
	bare, _, _ := strings.Cut(path, "?")
	if v = visitWith(t, store); now.Move != 7 || !reflect.DeepEqual(v.look(v.settle(bare)), now) {
		t.Errorf("after a reload, got %+v, want %+v", v.look(bare), now)
	}

	for _, damage := range [][3]string{{`"try 1"`, `"try 9"`, "can no longer be replayed"}, {"maximize", "maximum", "cannot be played"}} {
		damaged := shelf{}
		for id, record := range store {
			damaged[id] = bytes.Replace(record, []byte(damage[0]), []byte(damage[1]), 1)
		}
		v = visitWith(t, damaged)
		w := v.send(http.MethodGet, v.settle(bare), "")
		expect(t, w, w.Code, damage[2], "You may roll the die again")
	}
}
