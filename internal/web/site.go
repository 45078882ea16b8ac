package web

import (
	"net/http"

	"example.com/fluke/internal/web/worker"
)

// A site is all that the server remembers.
type site struct {
	games   *table
	origins func(*http.Request) []string // what may come before an address, in a link for other devices
	lab     labHandler
	coaches *coaches
}

func newSite(solver *worker.Solver) *site {
	coaches := newCoaches(solver.TimeLimit(worker.Task{}))
	return &site{games: newTable(maxGames), origins: visitorsOrigin, lab: labHandler{solver: solver}, coaches: coaches}
}

func (s *site) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		render(w, http.StatusOK, page{Name: "home"})
	})
	mux.HandleFunc("GET /static/{file}", serveStatic)
	for _, k := range kinds() {
		games := gameHandler{kind: k, table: s.games, origins: s.origins}
		mux.HandleFunc("GET /"+k.Name, games.offer)
		mux.HandleFunc("GET "+handOutPath+"/"+k.Name, games.handOut)
		mux.HandleFunc("POST /"+k.Name, games.start)
		mux.HandleFunc("GET /"+k.Name+"/{id}", games.show)
		mux.HandleFunc("POST /"+k.Name+"/{id}", games.move)
	}
	s.routePrograms(mux)
	s.lab.route(mux)
	mux.HandleFunc("GET /", notFound)
	return mux
}

func notFound(w http.ResponseWriter, _ *http.Request) {
	render(w, http.StatusNotFound, page{Name: "lost", Title: "No such page"})
}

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
