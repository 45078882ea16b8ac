package web

import (
	"errors"
	"html/template"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"example.com/fluke/internal/game"
)

// A setup is the form that starts a game.
type setup struct {
	Kind    kind
	Options url.Values
	Gone    absence // of the game that the visitor came for
	Problem error
	Ignored []string // parameters of the link that mean nothing here
	Refused bool     // the options came in a form, so the page's address lacks them

	Unfinished *unfinishedGame
}

// An absence is why a game cannot be shown.
type absence string

const (
	expired    absence = "expired"    // from a server's memory
	elsewhere  absence = "elsewhere"  // this device has no record of it
	unreadable absence = "unreadable" // its record cannot be replayed
)

func (h gameHandler) absence(id string) absence {
	switch {
	case h.table.store == nil:
		return expired
	case len(h.table.store.Load(id)) == 0:
		return elsewhere
	}
	return unreadable
}

// Address returns the address that offers these options.
func (s setup) Address() string { return s.Kind.address(s.Options) }

// Returning reports whether the visitor more likely wants the unfinished game than a new one. One
// who follows a teacher's link to other options does not.
func (s setup) Returning() bool {
	return s.Unfinished != nil && s.Gone == "" && s.Problem == nil && (s.Kind.query(s.Options) == "" || s.Address() == s.Unfinished.NewGame())
}

// Fields draws the part of the form that is the kind's own.
func (s setup) Fields() (template.HTML, error) { return draw(s.Kind.Name+"-options", s.Options) }

// Defaults returns the default of every option.
func (s setup) Defaults() map[string]string { return s.Kind.defaults }

func (h gameHandler) renderSetup(w http.ResponseWriter, r *http.Request, status int, problem error) {
	form := setup{Kind: h.kind, Options: h.kind.options(r), Problem: problem, Unfinished: h.unfinished(r)}
	if status == http.StatusGone {
		form.Gone = h.absence(r.PathValue("id"))
	}
	form.Refused = r.Method == http.MethodPost && problem != nil
	if r.Method == http.MethodGet {
		form.Ignored = h.kind.ignored(r.URL.Query())
	}
	render(w, status, page{Name: "setup", Title: h.kind.Title, Script: "setup.js", Data: form})
}

func (h gameHandler) offer(w http.ResponseWriter, r *http.Request) {
	if err := h.checkLink(r); err != nil {
		h.renderSetup(w, r, http.StatusBadRequest, err)
		return
	}
	h.renderSetup(w, r, http.StatusOK, nil)
}

// checkLink tries a link's options, because the form could not show a wrong one and would drop it unseen.
func (h gameHandler) checkLink(r *http.Request) error {
	var wrong error
	if options := h.kind.options(r); h.kind.query(options) != "" {
		_, wrong = newSession(h.kind, options, 0)
	}
	return errors.Join(h.kind.slips(r.URL.RawQuery), wrong)
}

func (h gameHandler) start(w http.ResponseWriter, r *http.Request) {
	if !parseForm(w, r) {
		return
	}
	options, seed := h.kind.options(r), rand.Uint64()
	if r.PostForm.Has("hand-out") {
		http.Redirect(w, r, handOutPath+h.kind.address(options), http.StatusSeeOther)
		return
	}
	if h.overlooks(r) {
		http.Redirect(w, r, h.kind.address(options), http.StatusSeeOther)
		return
	}
	s, err := newSession(h.kind, options, seed)
	if err != nil {
		h.renderSetup(w, r, http.StatusBadRequest, err)
		return
	}
	owner, _, _ := net.SplitHostPort(r.RemoteAddr)
	id, err := h.table.add(s, owner)
	if err != nil {
		w.Header().Set("Retry-After", "60")
		h.renderSetup(w, r, http.StatusServiceUnavailable, err)
		return
	}
	if store := h.table.store; store != nil {
		record{Version: recordVersion, Kind: h.kind.Name, Options: options, Seed: seed}.follow(s, store, id)
	}
	h.noteLatest(w, id)
	http.Redirect(w, r, h.kind.gameAddress(id, options), http.StatusSeeOther)
}

// plainNumber writes a number such as 1,000 as a form's number field needs it.
func plainNumber(text string) string {
	if n, ok := game.Number(text); ok {
		return strconv.FormatInt(n, 10)
	}
	return text
}
