package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/examples"
	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/web/worker"
)

// A programHandler serves every lab program as one kind of game. Before a game's
// own handler can have a request, the program must be solved, which may take a while.
type programHandler struct {
	games   gameHandler
	solver  *worker.Solver
	coaches *coaches
}

// How long a request waits for a solution. A move gives up before its script would.
const (
	pageWait = 700 * time.Millisecond
	moveWait = 3 * time.Second
)

// firstGame greets a visitor who would write a game.
const firstGame = `# Stick or roll again
# You may roll the die again, twice. You score what it shows in the end.
die = d6
repeat 2 {
  "Stick or roll again?": move = choose one of {"stick", "again"}
  if move == "stick" { stop }
  die = d6
}
maximize "Score": die`

func (s *site) routePrograms(mux *http.ServeMux) {
	h := programHandler{solver: s.lab.solver, coaches: s.coaches}
	h.games = gameHandler{table: s.games, origins: s.origins, kind: kind{
		Name: "play", Title: "Play with a coach", script: "play.js",
		defaults: map[string]string{"game": "", "q": "", "row": "", "as": "player", "hints": ""},
		start:    h.start,
		rules:    playedRules,
	}}
	mux.HandleFunc("GET /play", h.open)
	mux.HandleFunc("GET /play/options", h.offer)
	mux.HandleFunc("POST /play", h.once(gameHandler.start))
	mux.HandleFunc("GET "+handOutPath+"/play", h.once(gameHandler.handOut))
	mux.HandleFunc("GET /play/{id}", h.once(gameHandler.show))
	mux.HandleFunc("POST /play/{id}", h.once(gameHandler.move))
}

// rulebookOf reads a game's options. After an error it still holds any text that they give.
func rulebookOf(options url.Values) (rulebook, error) {
	book := rulebook{program: strings.ReplaceAll(options.Get("q"), "\r\n", "\n")}
	name, side, hints := options.Get("game"), options.Get("as"), options.Get("hints")
	ready, known := examples.Game(name)
	row, err := number(cmp.Or(options.Get("row"), "1"), "the link's row", 1, maxNumber)
	switch {
	case name != "" && book.program != "":
		return book, errors.New("the link gives both a game and a program")
	case name != "" && !known:
		return book, fmt.Errorf("there is no game %q", name)
	case name == "" && book.program == "":
		return book, errors.New("the link has lost its program")
	case !utf8.ValidString(book.program):
		return book, errors.New("the link is damaged: its program is not UTF-8")
	case side != "player" && side != "opponent":
		return book, fmt.Errorf("the link's side must be player or opponent, not %q", side)
	case hints != "on" && hints != "off" && hints != "":
		return book, fmt.Errorf("hints must be on or off, not %q", hints)
	}
	return rulebook{cmp.Or(book.program, ready.Program), int(row) - 1}, err
}

// playedRules returns a game's program with each `for` over numbers cut down to the value that was played,
// so that the lab need not solve the others.
func playedRules(ended stage) string {
	book, _ := rulebookOf(ended.Options) // neither can fail, as the game has been played
	file, _ := syntax.Parse(book.program)
	text := file.Source.Text
	for i, setting := range slices.Backward(ended.View.Board.(play.Board).Cover.Settings) {
		if values := file.Fors[i].Values.Where(); !strings.ContainsFunc(values.Text(), func(r rune) bool { return unicode.Is(unicode.Quotation_Mark, r) }) {
			text = text[:values.Start] + "{" + setting.Values[0] + "}" + text[values.End:]
		}
	}
	return text
}

func (h programHandler) start(options url.Values, source game.Source) (game.Game, []game.Event, error) {
	book, err := rulebookOf(options)
	if err != nil {
		return nil, nil, err
	}
	c, cover := h.coaches.ready(book)
	if c == nil {
		return nil, nil, errCoachAbsent
	}
	return play.New(h.coaches.referee(book), play.Options{Cover: cover, Opponent: options.Get("as") == "opponent", Hints: options.Get("hints") == "on"}, source)
}

// readyGames is the page that offers them.
type readyGames struct {
	Games      []examples.Example
	Own        template.URL // where to write one
	Unfinished *unfinishedGame
}

// A lobby is any page of a program but its board.
type lobby struct {
	readiness
	Options url.Values
	Here    string // the page's own address
	Program string
	Problem error
	Gone    absence
	Again   string // the address of a new game
	Anew    bool   // the visitor has come from a game, and wants another
}

// Progress says how far the solving has come.
func (r readiness) Progress() string {
	switch {
	case r.Situations > 0:
		return humanize.Comma(r.Situations) + " situations so far"
	case r.Cover.Title != "":
		return "Working"
	}
	return "Waiting to start"
}

// Lab returns the address of the program in the lab.
func (l lobby) Lab() template.URL { return linkTo(l.Program).Address() }

func (l lobby) render(w http.ResponseWriter, status int, name string) {
	render(w, status, page{Name: name, Title: cmp.Or(l.Cover.Title, "Play with a coach"), Script: map[string]string{"solving": "solving.js"}[name], Data: l})
}

func (l lobby) fail(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if l.Problem = err; errors.Is(err, worker.ErrBusy) || errors.As(err, new(worker.Refusal)) || errors.Is(err, worker.ErrCrashed) {
		status, l.Problem = explain(w, err)
	}
	l.render(w, status, "unplayable")
}

// enter reads a request's options, and replies if they are wrong.
func (h programHandler) enter(w http.ResponseWriter, r *http.Request) (l lobby, book rulebook, ok bool) {
	r.URL.RawQuery = strings.ReplaceAll(r.URL.RawQuery, ";", "%3B") // a semicolon typed into an address is part of the program
	_, damage := url.ParseQuery(r.URL.RawQuery)
	if damage == nil && r.Method == http.MethodPost && !parseForm(w, r) {
		return l, book, false
	}
	l.Options = h.games.kind.options(r)
	if kept := h.games.table.optionsOf(h.games.kind.Name, r.PathValue("id")); kept != nil {
		l.Options, damage = kept, nil
	}
	book, err := rulebookOf(l.Options)
	l.Here, l.Program, l.Again = r.URL.RequestURI(), book.program, h.games.kind.address(l.Options)
	if damage != nil {
		l.Program, err = salvage(r.URL.RawQuery), fmt.Errorf("the link is damaged (%w); in a link, %% is written %%25", damage)
	}
	if err != nil {
		l.fail(w, err)
	}
	return l, book, err == nil
}

var percentSign = regexp.MustCompile(`%([[:xdigit:]]{2})?`)

// salvage returns what can be read of the program in a damaged query.
func salvage(query string) string {
	_, escaped, _ := strings.Cut("&"+query, "&q=")
	escaped, _, _ = strings.Cut(escaped, "&")
	text, _ := url.QueryUnescape(percentSign.ReplaceAllStringFunc(escaped, func(found string) string {
		if len(found) == len("%41") {
			return found
		}
		return "%25"
	}))
	return text
}

// cover fills in a lobby's cover, or replies with why it cannot.
func (h programHandler) cover(w http.ResponseWriter, r *http.Request, l *lobby) bool {
	var reply bytes.Buffer
	err := h.solver.Solve(r.Context(), worker.Task{Program: l.Program, Format: asCover}, &reply)
	if err == nil {
		err = json.Unmarshal(reply.Bytes(), &l.Cover)
	}
	if err != nil {
		l.fail(w, err)
	}
	return err == nil
}

// solved reports whether a game can be played now, and otherwise replies with how it stands.
func (h programHandler) solved(w http.ResponseWriter, r *http.Request, l *lobby, book rulebook) (ready bool) {
	isMove, wait := r.Method == http.MethodPost && wantsJSON(r), pageWait
	if r.Method == http.MethodPost {
		wait = moveWait
	}
	var err error
	l.readiness, ready, err = h.coaches.await(r.Context(), book, wait)
	if ready && l.Options.Get("as") == "opponent" && !l.Cover.HasOpponent {
		ready, err = false, play.ErrNoOpponent
	}
	switch {
	case r.Header.Get("Accept") == "text/plain": // the script that waits
		status := http.StatusAccepted
		if ready || err != nil {
			status = http.StatusOK
		}
		reply(w, status, "text/plain; charset=utf-8", []byte(l.Progress()), nil)
		return false
	case ready:
	case isMove:
		http.Error(w, errCoachAbsent.Error(), http.StatusServiceUnavailable)
	case err != nil:
		l.fail(w, err)
	default:
		l.render(w, http.StatusAccepted, "solving")
	}
	return ready
}

// once lets a game's handler have a request once the program is solved.
func (h programHandler) once(next func(gameHandler, http.ResponseWriter, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		l, book, ok := h.enter(w, r)
		if !ok || !h.solved(w, r, &l, book) {
			return
		}
		games := h.games
		games.kind.Title = l.Cover.Title
		if id := r.PathValue("id"); id != "" && games.find(id, false) == nil {
			l.Gone = games.absence(id)
			l.render(w, http.StatusGone, "unplayable")
			return
		}
		// Without a script, the entries that were ticked come one by one.
		if r.PostForm.Get("answer") == "" && r.PostForm.Has("part") {
			r.PostForm.Set("answer", cmp.Or(strings.Join(r.PostForm["entry"], ", "), "[]"))
		}
		next(games, w, r)
	}
}

// offer shows the rules, and what may be picked before a game.
func (h programHandler) offer(w http.ResponseWriter, r *http.Request) {
	if l, _, ok := h.enter(w, r); ok && h.cover(w, r, &l) {
		l.Anew = true
		l.render(w, http.StatusOK, "lobby")
	}
}

// open follows a link straight into a game: this device's unfinished one, if that is the same, or else a new one.
func (h programHandler) open(w http.ResponseWriter, r *http.Request) {
	if r.URL.RawQuery == "" {
		shelf := readyGames{examples.Games(), linkTo(firstGame).Address(), h.games.unfinished(r)}
		render(w, http.StatusOK, page{Name: "shelf", Title: h.games.kind.Title, Data: shelf})
		return
	}
	l, book, ok := h.enter(w, r)
	if !ok || l.Options.Get("row") == "" && !h.pickRow(w, r, &l) || !h.solved(w, r, &l, book) {
		return
	}
	if g := h.games.unfinished(r); g != nil && g.NewGame() == l.Again && !r.Form.Has("anew") {
		http.Redirect(w, r, g.Address(), http.StatusSeeOther)
		return
	}
	h.games.start(w, r)
}

// pickRow reports whether a program has only one row. Otherwise it asks for one, or sends the visitor to the one that they picked.
func (h programHandler) pickRow(w http.ResponseWriter, r *http.Request, l *lobby) bool {
	if !h.cover(w, r, l) {
		return false
	}
	if len(l.Cover.Settings) == 0 {
		return true
	}
	row, picked := 0, r.Form["for"]
	for i, setting := range l.Cover.Settings {
		if len(picked) != len(l.Cover.Settings) {
			l.render(w, http.StatusOK, "lobby")
			return false
		}
		if row, l.Problem = setting.Pick(row, picked[i]); l.Problem != nil {
			l.render(w, http.StatusBadRequest, "lobby")
			return false
		}
	}
	l.Options.Set("row", fmt.Sprint(row+1))
	next := h.games.kind.address(l.Options)
	if r.Form.Has("anew") {
		next += "&anew"
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return false
}

// Picked returns the place of the value that the options give each setting.
func (l lobby) Picked() []int {
	book, _ := rulebookOf(l.Options) // a lobby is shown only for sound ones
	return l.Cover.Places(book.row)
}
