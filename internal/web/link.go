package web

import (
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/fluke/internal/report"
)

// firstProgram greets a visitor who brings no question.
const firstProgram = "\"Three dice\": 3d6\n\"Best three of four\": 4d6kh3"

// A link is the parameters of a lab address. Links are shared, so their meaning never changes.
type link struct {
	Program string
	Chart   report.Mode
	Seed    uint64
	Roll    uint64 // the seed of a trial to show, or 0
	All     bool   // tables list every value
	BOM     bool   // a CSV file starts with the byte-order mark by which Excel knows UTF-8
}

const defaultSeed = 1

var charts = [...]report.Mode{report.Exactly, report.AtLeast, report.AtMost}

func parseLink(query string) (link, error) {
	// A semicolon typed into an address is part of the program.
	params, err := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
	// A form sends two bytes for each line break, which would count against the limit on size.
	l := linkTo(strings.ReplaceAll(params.Get("q"), "\r\n", "\n"))
	if err != nil {
		return l, fmt.Errorf("the link is damaged (%w); in a link, %% is written %%25", err)
	}
	if !utf8.ValidString(l.Program) {
		return l, errors.New("the link is damaged: its program is not UTF-8")
	}
	if !params.Has("q") {
		l.Program = firstProgram
	}
	chart := cmp.Or(report.Mode(params.Get("chart")), l.Chart)
	if !slices.Contains(charts[:], chart) {
		return l, errors.New("the link's chart must be exactly, at-least or at-most")
	}
	l.Chart = chart
	bom := cmp.Or(params.Get("bom"), "0")
	if l.BOM = bom == "1"; !l.BOM && bom != "0" {
		return l, errors.New("the link's bom must be 0 or 1")
	}
	l.All = params.Get("values") == "all"
	for _, seed := range []struct {
		name  string
		value *uint64
	}{{"seed", &l.Seed}, {"roll", &l.Roll}} {
		if !params.Has(seed.name) {
			continue
		}
		if *seed.value, err = strconv.ParseUint(params.Get(seed.name), 10, 64); err != nil {
			return l, fmt.Errorf("the link's %s must be a whole number from 0 to 18446744073709551615", seed.name)
		}
	}
	return l, nil
}

// Query returns the end of the link's address.
func (l link) Query() template.URL {
	query := "?q=" + url.QueryEscape(l.Program)
	if l.Chart != report.Exactly {
		query += "&chart=" + string(l.Chart)
	}
	if l.Seed != defaultSeed {
		query += "&seed=" + strconv.FormatUint(l.Seed, 10)
	}
	if l.All {
		query += "&values=all"
	}
	return template.URL(query)
}

// Address returns the address of the lab's page.
func (l link) Address() template.URL { return "/lab" + l.Query() }

// WithChart returns the link to another chart of the same answer.
func (l link) WithChart(chart report.Mode) link {
	l.Chart = chart
	return l
}

// Toggled returns the link that lists every value if this one does not, and the other way round.
func (l link) Toggled() link {
	l.All = !l.All
	return l
}

// Rerolled returns the link to another simulation of the same question.
func (l link) Rerolled() link {
	l.Seed++
	return l
}

// linkTo returns the link that opens a program in the lab.
func linkTo(program string) link {
	return link{Program: program, Chart: report.Exactly, Seed: defaultSeed}
}
