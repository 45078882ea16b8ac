package web

import (
	"net/http"

	"example.com/fluke/internal/web/worker"
)

// hostedLabTime allows for WebAssembly, which is up to ten times slower at exact work. Nobody else is waiting.
const hostedLabTime = 10 * labTime

// A Host runs the site for one visitor, inside a browser.
type Host struct {
	Run    worker.Func // calls a [Performer] where it can be stopped
	Hire   worker.Hire
	Store  gameStore
	Origin string // what an address follows in a link to hand out
}

// Handler returns the whole site for a host that is not a server.
func Handler(h Host) http.Handler {
	templates() // now, while the visitor is still looking at the home page
	s := newSite(worker.NewSolver(h.Run, hostedLabTime))
	s.games.store, s.lab.scripted, s.coaches.hire = h.Store, true, h.Hire
	s.origins = func(*http.Request) []string { return []string{h.Origin} }
	return s.routes()
}

// HomePage returns the page at /, which is always the same.
func HomePage() (string, error) {
	html, err := draw("frame", page{Name: "home"})
	return string(html), err
}
