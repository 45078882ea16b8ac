package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"example.com/fluke/internal/game"
)

// A gameHandler serves one kind of game.
type gameHandler struct {
	kind    kind
	table   *table
	origins func(*http.Request) []string // what may come before an address, in a link for other devices
}

// find returns nil for a game that has expired, or never was.
func (h gameHandler) find(id string, playing bool) *session {
	s := h.table.find(h.kind.Name, id, playing)
	if h.table.store != nil {
		return h.table.restore(h.kind, id, s)
	}
	return s
}

func (h gameHandler) show(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	s := h.find(id, false)
	if s == nil {
		h.renderSetup(w, r, http.StatusGone, nil)
		return
	}
	now := s.look()
	// Our own pages are named as the referrer, also on a reload. A stored game is always this device's own.
	now.Guest = h.table.store == nil && h.latest(r) != id && !strings.Contains(r.Referer(), "//"+r.Host+"/")
	h.renderStage(w, r, now)
}

func (h gameHandler) move(w http.ResponseWriter, r *http.Request) {
	if !parseForm(w, r) {
		return
	}
	moves, err := strconv.Atoi(r.PostFormValue("move"))
	if err != nil {
		http.Error(w, "move must be the number of moves made so far", http.StatusBadRequest)
		return
	}
	id := r.PathValue("id")
	s := h.find(id, true)
	if s == nil {
		h.renderSetup(w, r, http.StatusGone, nil)
		return
	}
	answer := r.PostFormValue("answer")
	if onPage := !wantsJSON(r) || r.PostForm.Has("typed"); onPage && game.IsQuit(game.Tidy(answer)) {
		answer = "" // a page is left, not quit, so there a q is a slip, and no question takes the empty answer
	}
	now := s.play(moves, answer)
	h.noteLatest(w, id)
	if wantsJSON(r) || now.Refusal != "" {
		h.renderStage(w, r, now)
		return
	}
	http.Redirect(w, r, r.URL.RequestURI(), http.StatusSeeOther)
}

func (h gameHandler) renderStage(w http.ResponseWriter, r *http.Request, now stage) {
	board, script := h.kind.Name, h.kind.script
	if now.View.Closed {
		board, script = "closed", ""
	}
	var err error
	now.Kind = h.kind
	if now.HTML, err = draw(board, now); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	if wantsJSON(r) {
		var body bytes.Buffer
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false) // it would make the board half as long again
		err := encoder.Encode(now)
		reply(w, http.StatusOK, "application/json", body.Bytes(), err)
		return
	}
	render(w, http.StatusOK, page{Name: "game", Title: h.kind.Title, Script: script, Options: now.Setup(), Data: now})
}

func wantsJSON(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), "application/json")
}

// parseForm reports whether the request could be read, and replies if not.
func parseForm(w http.ResponseWriter, r *http.Request) bool {
	err := r.ParseForm()
	var ignored []byte // ParseForm leaves a body of any other type unread
	if err == nil {
		ignored, err = io.ReadAll(r.Body)
	}
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
	case err != nil:
		http.Error(w, "The request is not well formed: "+err.Error(), http.StatusBadRequest)
	case len(ignored) > 0:
		http.Error(w, "The body must be a form, of type application/x-www-form-urlencoded.", http.StatusUnsupportedMediaType)
	default:
		return true
	}
	return false
}
