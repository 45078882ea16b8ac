package web

import (
	"html"
	"net/http"
	"strings"
	"testing"
)

func TestAnUnfinishedGameIsOffered(t *testing.T) {
	for kind, options := range map[string]string{
		"mu": "miles=30&name1=Ann&name2=Bob", "rps": "rounds=5", "guess": "max=1000000", "reverse": "", "yahtzee": yahtzeeGuesses,
	} {
		v := newVisitor(t)
		started := v.send(http.MethodPost, "/"+kind, options)
		path := started.Header().Get("Location")
		cookie, _, _ := strings.Cut(started.Header().Get("Set-Cookie"), ";")
		_, id, _ := strings.Cut(cookie, "=")
		v.move(path, 0, v.look(path).sensible())

		expect(t, v.send(http.MethodGet, "/"+kind, "", "Cookie", cookie), http.StatusOK, `carry-on" href="`+html.EscapeString(path)+`"`, "New game")
		if page := v.get("/"+kind, http.StatusOK); strings.Contains(page, "Carry on") {
			t.Errorf("%s: another device is offered the game", kind)
		}
		if page := expect(t, v.send(http.MethodGet, path, "", "Cookie", cookie), http.StatusOK); strings.Contains(page, "someone else") {
			t.Errorf("%s: a reopened tab is taken for a guest", kind)
		}
		for field, anew := range map[string]bool{"&instead-of=": false, "&instead-of=OLD": false, "&instead-of=" + id: true, "": true} {
			next := v.send(http.MethodPost, "/"+kind, options+field, "Cookie", cookie).Header().Get("Location")
			if strings.HasPrefix(next, "/"+kind+"/") != anew {
				t.Errorf("%s: with %q, Play leads to %s", kind, field, next)
			}
		}
	}
}

func TestAFinishedGameIsNotOffered(t *testing.T) {
	v := newVisitor(t)
	path := v.start("reverse", "")
	cookie, _, _ := strings.Cut(v.send(http.MethodPost, path, moveForm(0, "correct")).Header().Get("Set-Cookie"), ";")
	if next := v.send(http.MethodPost, "/reverse", "instead-of=", "Cookie", cookie).Header().Get("Location"); cookie == "" || next == "/reverse" {
		t.Errorf("with the cookie %q, Play leads to %s", cookie, next)
	}
}
