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
