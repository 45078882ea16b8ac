package web

import (
	"context"
	"errors"
	"html/template"
	"math/rand/v2"
	"net/http"
	"strings"

	"example.com/fluke/internal/web/worker"
)

// A labHandler serves the lab's page, its parts and its downloads.
type labHandler struct {
	solver *worker.Solver
	// scripted is set where scripts always run. The page then comes at once, and its script asks for the answer.
	scripted bool
}

func (h labHandler) route(mux *http.ServeMux) {
	mux.HandleFunc("GET /lab", h.page)
	mux.HandleFunc("GET /lab/answer", servePart(h.answer))
	mux.HandleFunc("GET /lab/trial", servePart(h.trial))
	mux.HandleFunc("GET /lab/colours", serveColours)
	for _, d := range downloads {
		mux.HandleFunc("GET "+d.route, h.download(d))
	}
}

type labPage struct {
	Link          link
	Answer, Trial part
	Pending       bool // the parts are left to the script
}

func (p labPage) Colours() []colour { return colours(p.Link.Program) }

// NextRoll returns the seed of the next trial to be shown.
func (labPage) NextRoll() uint64 { return 1 + rand.Uint64N(999_999) }

// A part is what a task wrote for the page, or why it wrote nothing. It is empty if the program is blank.
type part struct {
	HTML    template.HTML
	Problem error
	Game    string // a program that is too hard for the lab, but may yet be played
	status  int
}

// Busy reports whether the question is worth asking again.
func (p part) Busy() bool { return errors.Is(p.Problem, worker.ErrBusy) }

func (h labHandler) page(w http.ResponseWriter, r *http.Request) {
	l, err := parseLink(r.URL.RawQuery)
	data := labPage{Link: l, Answer: part{status: http.StatusOK}}
	switch {
	case err != nil:
		data.Answer = part{Problem: err, status: http.StatusBadRequest}
	case h.scripted:
		data.Pending = true
	default:
		data.Answer = h.answer(w, r, l)
		if l.Roll != 0 {
			if trial := h.trial(w, r, l); trial != data.Answer { // a fault is shown once
				data.Trial = trial
			}
		}
	}
	render(w, data.Answer.status, page{Name: "lab", Title: "Dice Lab", Script: "lab.js", Data: data})
}

// servePart lets the page's script fetch one part by itself.
func servePart(work func(http.ResponseWriter, *http.Request, link) part) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		l, err := parseLink(r.URL.RawQuery)
		p := part{Problem: err, status: http.StatusBadRequest}
		if err == nil {
			p = work(w, r, l)
		}
		html, err := draw("part", p)
		reply(w, p.status, htmlType, []byte(html), err)
	}
}

func (h labHandler) answer(w http.ResponseWriter, r *http.Request, l link) part {
	p := h.solve(w, r, worker.Task{Program: l.Program, Seed: l.Seed, Format: string(asAnswer), All: l.All})
	if errors.As(p.Problem, new(worker.Refusal)) && strings.Contains(l.Program, "choose") {
		p.Game = l.Program
	}
	p.HTML = pickAnswer(string(p.HTML), l.Chart)
	return p
}

func (h labHandler) trial(w http.ResponseWriter, r *http.Request, l link) part {
	return h.solve(w, r, worker.Task{Program: l.Program, Seed: l.Roll, Format: string(asTrial)})
}

func (h labHandler) solve(w http.ResponseWriter, r *http.Request, t worker.Task) part {
	var html strings.Builder
	if strings.TrimSpace(t.Program) != "" {
		if err := h.solver.Solve(r.Context(), t, &html); err != nil {
			status, problem := explain(w, err)
			return part{Problem: problem, status: status}
		}
	}
	return part{HTML: template.HTML(html.String()), status: http.StatusOK}
}

// explain returns the status and the words for a question that was not answered.
func explain(w http.ResponseWriter, err error) (int, error) {
	switch {
	case errors.Is(err, worker.ErrBusy):
		w.Header().Set("Retry-After", "2")
		return http.StatusServiceUnavailable, err
	case errors.Is(err, context.Canceled): // a visitor who has left will not read it
		return http.StatusServiceUnavailable, errors.New("the server is stopping")
	case errors.As(err, new(worker.Refusal)):
		return http.StatusUnprocessableEntity, err
	}
	return http.StatusInternalServerError, err
}
