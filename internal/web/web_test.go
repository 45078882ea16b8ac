package web

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/fluke/internal/web/worker"
)

func testWorker() []string { return []string{os.Args[0], "worker"} }

// TestMain lets the test binary be its own worker.
func TestMain(m *testing.M) {
	if !slices.Equal(os.Args, testWorker()) {
		m.Run()
		removeFile()
	} else if err := Work(os.Stdin, os.Stdout); err != nil {
		panic(err)
	}
}

// A visitor sends requests straight to a site's handlers.
type visitor struct {
	t       *testing.T
	site    *site
	handler http.Handler
}

// patience is longer than any test should take, even on a crowded machine under the race detector.
const patience = 5 * time.Minute

// patientSite returns a site on which no outcome depends on the machine's speed. Its lab works in this process.
func patientSite() *site {
	s := newSite(worker.NewSolver(new(Performer).Perform, patience))
	s.coaches.hire = func(context.Context) (worker.Func, error) { return new(Performer).Perform, nil }
	return s
}

func newVisitor(t *testing.T) visitor {
	s := patientSite()
	return visitor{t, s, guard(s.routes(), true)}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience/5 {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// send takes headers as a name, a value, a name and so on.
func (v visitor) send(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(v.t.Context(), method, "http://localhost:6174"+path, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	w := httptest.NewRecorder()
	v.handler.ServeHTTP(w, r)
	return w
}

// get returns the body of a page that must have the given status and texts.
func (v visitor) get(path string, status int, texts ...string) string {
	v.t.Helper()
	return expect(v.t, v.send(http.MethodGet, path, ""), status, texts...)
}

func expect(t *testing.T, w *httptest.ResponseRecorder, status int, texts ...string) string {
	t.Helper()
	body := w.Body.String()
	_, shown, _ := strings.Cut(body, "<main>")
	if w.Code != status {
		t.Fatalf("status %d, want %d\n%.2000s", w.Code, status, shown)
	}
	for _, text := range texts {
		if !strings.Contains(body, text) {
			t.Errorf("the reply lacks %q\n%.2000s", text, shown)
		}
	}
	return body
}

// serve runs a real server on loopback, and returns its address and what stops it.
func serve(t testing.TB, run func(context.Context, net.Listener) error) (base string, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := run(ctx, listener); err != nil {
			t.Errorf("Serve: %v", err)
		}
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return "http://" + listener.Addr().String(), stop
}

// fetch is for a real server.
func fetch(ctx context.Context, address string) (status int, body string, err error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, "", err
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return 0, "", err
	}
	defer func() { _ = response.Body.Close() }()
	all, err := io.ReadAll(response.Body)
	return response.StatusCode, string(all), err
}

func TestPagesNeedNothingInlineOrForeign(t *testing.T) {
	v := newVisitor(t)
	paths := []string{"/", "/lab"}
	for _, k := range kinds() {
		v.get("/", http.StatusOK, `href="/`+k.Name+`"`)
		paths = append(paths, "/"+k.Name, v.start(k.Name, yahtzeeGuesses))
	}
	forbidden := regexp.MustCompile(`<style|<script>| style=| on\w+=|(src|href|action)="(\w+:)?//|ZgotmplZ`)
	for _, path := range paths {
		w := v.send(http.MethodGet, path, "")
		body := expect(t, w, http.StatusOK)
		if found := forbidden.FindString(body); found != "" {
			t.Errorf("%s has %s", path, found)
		}
		if policy := w.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
		for _, asset := range regexp.MustCompile(`/static/[^"]+`).FindAllString(body, -1) {
			v.get(asset, http.StatusOK)
		}
		for _, picture := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(body, -1) {
			if !strings.Contains(body, `id="`+picture[1]+`"`) {
				t.Errorf("%s lacks the picture %q", path, picture[1])
			}
		}
	}
	for _, path := range []string{"/nothing", "/static/nothing.js", "/static/..%2Ftemplates%2Flab.html"} {
		v.get(path, http.StatusNotFound, "nothing at this address")
	}
}

func TestForeignHostIsRefusedOnLoopback(t *testing.T) {
	v := newVisitor(t)
	for _, host := range []string{"localhost", "LocalHost:80", "127.0.0.1:6174", "[::1]:6174", "[::1]"} {
		expect(t, v.send(http.MethodGet, "/", "", "Host", host), http.StatusOK)
	}
	for _, host := range []string{"example.com", "localhost.example.com:6174", "127.0.0.1.example.com", "192.0.2.1:6174"} {
		expect(t, v.send(http.MethodGet, "/", "", "Host", host), http.StatusForbidden, "--addr")
	}
	v.handler = guard(v.site.routes(), false)
	expect(t, v.send(http.MethodPost, "/mu", "", "Host", "teacher.example:6174", "Origin", "http://teacher.example:6174"), http.StatusSeeOther)
}

func TestOtherSitesCannotPost(t *testing.T) {
	v := newVisitor(t)
	expect(t, v.send(http.MethodPost, "/mu", "", "Sec-Fetch-Site", "cross-site"), http.StatusForbidden)
	expect(t, v.send(http.MethodPost, "/mu", "", "Origin", "http://example.com"), http.StatusForbidden)
	expect(t, v.send(http.MethodPost, "/mu", "", "Sec-Fetch-Site", "same-origin"), http.StatusSeeOther)
}

func TestBodiesAreCapped(t *testing.T) {
	v := newVisitor(t)
	expect(t, v.send(http.MethodPost, "/mu", "x="+strings.Repeat("1", maxBody-2)), http.StatusSeeOther)
	expect(t, v.send(http.MethodPost, "/mu", "x="+strings.Repeat("1", maxBody-1)), http.StatusRequestEntityTooLarge)
}
