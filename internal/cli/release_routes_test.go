package cli

import (
	"bufio"
	"html"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// A site is the address of a running `fluke serve`.
type site string

func startSite(t *testing.T) site {
	t.Helper()
	server := exec.CommandContext(t.Context(), "fluke", "serve", "--addr", "127.0.0.1:0")
	out, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it by then
	address, _ := bufio.NewReader(out).ReadString('\n')
	return site(strings.TrimSuffix(address, "/\n"))
}

type reply struct {
	status           int
	path, kind, body string // the path is where redirects led
}

// visit posts the form, or without one gets the path.
func (s site) visit(t *testing.T, path, form, accept string) (r reply) {
	t.Helper()
	method := http.MethodGet
	if form != "" {
		method = http.MethodPost
	}
	// Workers give way to every other process, so other tests can keep one from finishing in time.
	for range 20 {
		request, err := http.NewRequestWithContext(t.Context(), method, string(s)+path, strings.NewReader(form))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("Accept", accept)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		if _ = response.Body.Close(); err != nil {
			t.Fatal(err)
		}
		r = reply{response.StatusCode, response.Request.URL.Path, response.Header.Get("Content-Type"), string(body)}
		if r.status != http.StatusServiceUnavailable && !strings.Contains(r.body, "takes too long") {
			break
		}
	}
	return r
}

func TestReleasedLinks(t *testing.T) {
	s := startSite(t)
	for _, link := range []struct {
		path   string
		status int
		kind   string
		shows  []string
	}{
		{"/", 200, "text/html", nil},
		{"/mu?miles=15&seat1=person&name1=Ann&seat2=computer&hints=on", 200, "text/html", []string{`"15"`, "Ann"}},
		{"/mu?miles=31", 400, "text/html", nil},
		{"/rps?opponent=learner&rounds=137", 200, "text/html", []string{`"137"`}},
		{"/guess?max=237&tries=53", 200, "text/html", []string{`"237"`, `"53"`}},
		{"/reverse?max=237", 200, "text/html", []string{`"237"`}},
		{"/yahtzee?low=37&three=41&straight=43", 200, "text/html", []string{`"37"`, `"41"`, `"43"`}},
		{"/nowhere", 404, "text/html", nil},
		{"/lab", 200, "text/html", nil},
		{"/lab?q=2d6%2B1%3D%3D8", 200, "text/html", []string{"2d6+1==8", "16.67%"}},
		{"/lab?q=x%3Dd6;x+>+4&other=1", 200, "text/html", []string{"x=d6;x > 4", "33.33%"}},
		{"/lab?q=repeat+%3D+d8%0D%0Arepeat+-1+>+6%23note", 200, "text/html", []string{"repeat -1 > 6#note", "my_repeat = d8"}},
		{"/lab?q=2d4&chart=at-least&seed=18446744073709551615", 200, "text/html", []string{"93.75%"}},
		{"/lab?q=2d4&chart=at-most", 200, "text/html", []string{"18.75%"}},
		{"/lab?q=2d4&chart=exactly&seed=0", 200, "text/html", []string{"18.75%"}},
		{"/lab?q=2d", 200, "text/html", nil},
		{"/lab?q=%", 400, "text/html", nil},
		{"/lab?q=d2&chart=pie", 400, "text/html", nil},
		{"/lab.svg?q=2d4&chart=at-least", 200, "image/svg+xml", []string{"<svg", "2d4"}},
		{"/lab.svg?q=2d", 422, "", nil},
		{"/lab.csv?q=2d", 422, "", nil},
	} {
		got := s.visit(t, link.path, "", "*/*")
		if got.status != link.status || !strings.HasPrefix(got.kind, link.kind) {
			t.Errorf("%s gives %d %s, want %d %s", link.path, got.status, got.kind, link.status, link.kind)
		}
		for _, text := range link.shows {
			if !strings.Contains(html.UnescapeString(got.body), text) {
				t.Errorf("%s does not show %s", link.path, text)
			}
		}
	}

	const released = "label,method,value,probability,at_least,numerator,denominator\nd2,exact,1,0.5,1,1,2\nd2,exact,2,0.5,0.5,1,2\n"
	readCSV(t, s.visit(t, "/lab.csv?q=d2", "", "*/*").body).mustHold(t, readCSV(t, released))
}

func TestReleasedGamesOverHTTP(t *testing.T) {
	const (
		common = "move html events.kind events.text view.ask view.prompt view.over view.closed view.choices.answer view.choices.label"
		search = "max tries low high guesses.number guesses.verdict found "
	)
	s := startSite(t)
	for _, game := range []struct{ kind, options, answers, board string }{
		{"mu", "miles=30&hints=on", "first", "miles turn winner seats.name seats.computer seats.score seats.dice seats.kept"},
		{"rps", "rounds=2&opponent=learner", "r p", "opponent rounds played wins losses ties result last.player last.computer last.result"},
		{"guess", "max=20&tries=1", "7", search + "number"},
		{"reverse", "max=20", "first l c", search + "pending"},
		{"yahtzee", "low=1&three=10&straight=2", "100", "rolls dice outcomes.count outcomes.guess"},
	} {
		t.Run(game.kind, func(t *testing.T) {
			path := s.visit(t, "/"+game.kind, game.options, "text/html").path
			if !strings.HasPrefix(path, "/"+game.kind+"/") {
				t.Fatalf("the new game is at %s", path)
			}
			send := func(form string) fields { return readJSON(t, s.visit(t, path, form, "application/json").body) }
			seen := send("")
			send("move=99&answer=1").mustHave(t, "stale")
			send("move=0&answer=zz").mustHave(t, "refusal")
			for move, answer := range strings.Fields(game.answers) {
				if answer == "first" {
					answer, _ = strconv.Unquote(seen["view.choices.answer"][0])
				}
				maps.Copy(seen, send(url.Values{"move": {strconv.Itoa(move)}, "answer": {answer}}.Encode()))
			}
			seen.mustHave(t, common+" view.board."+strings.Join(strings.Fields(game.board), " view.board."))
		})
	}
}
