package web

import (
	"embed"
	"encoding/json"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"example.com/fluke/internal/examples"
	"example.com/fluke/internal/lab"
)

const htmlType = "text/html; charset=utf-8"

//go:embed templates static
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"animals":    func() []string { return animals[:] },
		"comma":      humanize.Comma,
		"examples":   examples.Groups,
		"functions":  lab.Functions,
		"hands":      func() []hand { return hands[:] },
		"json":       toJSON,
		"list":       func(items ...any) []any { return items },
		"next":       func(n int) int { return n + 1 },
		"numberLine": newNumberLine,
		"plain":      plainNumber,
		"tableBody":  tableBody,
		"race":       newRace,
	}).ParseFS(files, "templates/*.html"))
})

func toJSON(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}

// A page is a template inside the frame that all pages share.
type page struct {
	Name    string // of the template
	Title   string
	Script  string
	Options string // where a game's options are changed
	Data    any
}

// Main draws the inside of the frame.
func (p page) Main() (template.HTML, error) { return draw(p.Name, p.Data) }

func draw(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

func render(w http.ResponseWriter, status int, p page) {
	html, err := draw("frame", p)
	reply(w, status, htmlType, []byte(html), err)
}

// reply sends a whole body, unless making it failed.
func reply(w http.ResponseWriter, status int, contentType string, body []byte, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the visitor has left
}

// serveStatic names the types itself, because Windows may have been told that
// a script is plain text, and a browser would then refuse to run it.
func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	body, err := fs.ReadFile(files, "static/"+name)
	if err != nil {
		notFound(w, r)
		return
	}
	types := map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}
	reply(w, http.StatusOK, types[path.Ext(name)], body, nil)
}
