package web

import (
	"html/template"
	"net/http"
	"net/url"
	"time"
)

// A device's latest game of each kind can be found again. A server knows it by
// a cookie, which works without scripts. The single file asks its store.

// insteadOf is the field by which a page's form says which unfinished game, if any, its visitor was offered.
const insteadOf = "instead-of"

func (h gameHandler) cookieName() string { return "fluke-" + h.kind.Name }

// noteLatest makes a game the latest of its kind on the visitor's device.
func (h gameHandler) noteLatest(w http.ResponseWriter, id string) {
	if h.table.store == nil {
		http.SetCookie(w, &http.Cookie{
			Name: h.cookieName(), Value: id, Path: "/" + h.kind.Name,
			MaxAge: int(lifetime / time.Second), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		})
	}
}

// latest returns the id of that game, or "".
func (h gameHandler) latest(r *http.Request) string {
	if h.table.store != nil {
		return h.table.store.Latest(h.kind.Name)
	}
	if cookie, err := r.Cookie(h.cookieName()); err == nil {
		return cookie.Value
	}
	return ""
}

// An unfinishedGame is one that its player can carry on with.
type unfinishedGame struct {
	stage
	ID string
}

// unfinished returns nil if the device's latest game is over or gone.
func (h gameHandler) unfinished(r *http.Request) *unfinishedGame {
	id := h.latest(r)
	s := h.find(id, false)
	if s == nil {
		return nil
	}
	now := s.look()
	if now.Kind = h.kind; now.View.Over {
		return nil
	}
	return &unfinishedGame{now, id}
}

// overlooks reports whether a form would start anew though its page did not offer a game
// that has been played in. The home page offers none, and a page reached by Back may be old.
func (h gameHandler) overlooks(r *http.Request) bool {
	if !r.PostForm.Has(insteadOf) {
		return false
	}
	g := h.unfinished(r)
	return g != nil && g.Move > 0 && g.ID != r.PostFormValue(insteadOf)
}

// Address returns where the game is played.
func (g unfinishedGame) Address() string { return g.Kind.gameAddress(g.ID, g.Options) }

// Glance draws the game as it stands, for a child to know it by. A kind without such a template shows its poster.
func (g unfinishedGame) Glance() (template.HTML, error) {
	if name := g.Kind.Name + "-glance"; templates().Lookup(name) != nil {
		return draw(name, g.stage)
	}
	return draw("poster", g.Kind.Name)
}

// gameAddress keeps the options, so that an expired game can offer its like.
func (k kind) gameAddress(id string, options url.Values) string {
	return "/" + k.Name + "/" + id + k.query(options)
}
