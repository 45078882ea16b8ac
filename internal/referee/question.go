package referee

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/unicode/norm"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
	"example.com/fluke/internal/printable"
)

// How many options are shown.
const (
	maxOffered = 60
	maxRanked  = 13
)

// A question is a choice that is the person's to make.
type question struct {
	choice  *plan.Choose
	from    *plan.Var     // the name that it is made from, or nil
	offered []int64       // ascending
	options []best.Option // each with its entries ascending
	names   []play.Name
}

func (r *replay) ask(choice *plan.Choose, offered []int64) question {
	q := question{choice: choice, from: source(r.plan.Choices[choice.Index]), offered: slices.Clone(offered), options: r.options(choice)}
	for i, option := range q.options {
		q.options[i].Take = slices.Sorted(slices.Values(option.Take))
	}
	if takesOne(choice) {
		q.offered = nil
		for _, option := range q.options {
			q.offered = append(q.offered, option.Take[0])
		}
	}
	slices.Sort(q.offered)
	for _, v := range r.named(r.sites[choice.Index].live) {
		madeAtOnce := choice.Simultaneous && v == r.plan.Choices[choice.Index-1].Var
		if !madeAtOnce && (r.sees(v) || r.certain[v.Index]) {
			name := r.name(v)
			name.Offered = v == q.from
			q.names = append(q.names, name)
		}
	}
	return q
}

// show returns a question as the person sees it.
func (r *replay) show(q question) *play.Choice {
	c := &play.Choice{
		Prompt: cmp.Or(printable.Line(q.choice.Label), label(r.own(q.choice.Var.Name))+"?"),
		Ways:   r.ways(q), Verb: "Choose", Part: !takesOne(q.choice),
	}
	if r.keeps(q.choice) {
		c.Verb = "Keep"
	}
	for _, loop := range r.sites[q.choice.Index].loops {
		switch count, counted := loop.Count.(*plan.Const); {
		case !counted || count.N == 1:
		case c.Round == "":
			c.Round = fmt.Sprintf("Round %d of %d", r.passes[loop.Span.Start], count.N)
		default:
			c.Round += fmt.Sprintf(", step %d of %d", r.passes[loop.Span.Start], count.N)
		}
	}
	if len(q.offered) <= maxOffered {
		c.Offered = r.offer(q)
	}
	if c.Part && (q.choice.Filtered || q.choice.Count != nil || len(q.options) == 1) && len(q.options) <= maxOffered {
		c.Legal = r.spelled(q)
	}
	ranking := r.rank(q)
	for _, option := range ranking[:min(len(ranking), maxRanked)] {
		c.Ranked = append(c.Ranked, r.option(q, option))
	}
	return c
}

// offer returns the pieces to choose among.
func (r *replay) offer(q question) play.Pieces {
	v, whole := q.choice.Var, q.offered
	if q.from != nil && r.shrinks[q.from.Index] && r.sees(q.from) {
		if value := r.values[q.from.Index]; slices.Equal(value.entries, q.offered) && len(value.whole) <= maxPieces {
			v, whole = q.from, value.whole
		}
	} else if all := r.unfiltered(q.choice); all != nil {
		whole = all // so that each option keeps its place
	}
	pieces := r.remaining(v, whole, q.offered)
	var kept []int64
	if last := r.previous; r.keeps(q.choice) && last.choice == q.choice && last.turn == r.turn(q.choice) && q.choice.Count == nil {
		kept = last.taken
	}
	for i, entry := range whole {
		switch {
		case pieces[i].Gone:
		case len(kept) > 0 && kept[0] == entry:
			pieces[i].Kept, kept = true, kept[1:]
		case r.isCard(v) && !q.choice.Var.Pool && !r.secrets:
			pieces[i].Note = r.scores(entry)
		}
	}
	return pieces
}

// unfiltered returns the few fixed options from which a `one of` takes those that its `where` allows, or nil.
func (r *replay) unfiltered(choice *plan.Choose) (entries []int64) {
	allowed, ok := r.plan.Choices[choice.Index].From.(*plan.Each)
	if !ok || !choice.Filtered || !takesOne(choice) || allowed.Pool.AboutPool().Size.Max > maxPieces {
		return nil
	}
	if v := plan.Reads(allowed.Pool); v != nil && r.constant[v.Index] {
		return slices.Compact(slices.Sorted(slices.Values(r.values[v.Index].entries)))
	}
	if list, ok := allowed.Pool.(*plan.List); ok {
		for face := range list.Faces.All() {
			entries = append(entries, face)
		}
	}
	return entries
}

// scores returns what choosing a word would add to a score, before anything more is rolled or chosen.
func (r *replay) scores(word int64) string {
	record := r.record
	record.Taken, record.Answer = slices.Clone(record.Taken), nil
	if r.position.Move != nil {
		record.Taken = append(record.Taken, r.position.Move.Entries)
	}
	record.Taken = append(record.Taken, []int64{word})
	preview, _ := r.replay(record, true) // after a fault there are no points to show
	return preview.points[word]
}

func (r *replay) spelled(q question) (texts []string) {
	for _, option := range q.options {
		texts = append(texts, r.pieces(q.choice.Var, option.Take).String())
	}
	if len(q.options[0].Take) == 0 {
		return append(texts[1:], play.None)
	}
	return texts
}

// ways says how a question may be answered.
func (r *replay) ways(q question) string {
	const few = 3
	v, n := q.choice.Var, len(q.offered)
	offered := r.pieces(v, q.offered[:min(n, maxOffered)]).String()
	if n > maxOffered {
		offered += " …"
	}
	switch one := takesOne(q.choice); {
	case one && v.Kind == plan.Numeric && n > few && q.offered[n-1]-q.offered[0] == int64(n-1):
		return fmt.Sprintf("%d to %d", q.offered[0], q.offered[n-1])
	case one && n > maxOffered:
		return "one of " + offered
	case one, len(q.options) == 1, q.choice.Filtered && len(q.options) <= maxOffered:
		return english.WordSeries(r.spelled(q), "or")
	case q.choice.Count != nil:
		return fmt.Sprintf("%d of %s", len(q.options[0].Take), offered)
	}
	return "any of " + offered + ", or " + play.None
}

// situation says in a few words where a question was asked.
func situation(q question) string {
	const few = 4
	var parts []string
	for _, name := range q.names {
		switch {
		case name.Value.Are(play.Die) && len(name.Value) > 2:
			return name.Value.String()
		case len(parts) < few && !name.Value.IsCard() && !name.Value.Are(play.FaceDown) && (!name.Offered || !takesOne(q.choice)):
			parts = append(parts, strings.ToLower(name.Label)+" "+name.Value.String())
		}
	}
	return strings.Join(parts, ", ")
}

// read returns the entries of the option that a tidy answer means.
func (r *replay) read(q question, answer string) ([]int64, error) {
	entries, ok := r.entries(q, answer)
	slices.Sort(entries)
	if ok && slices.ContainsFunc(q.options, func(o best.Option) bool { return slices.Equal(o.Take, entries) }) {
		return entries, nil
	}
	if starts := r.matches(q, answer); len(starts) > 1 {
		pieces := r.pieces(q.choice.Var, starts[:2])
		return nil, game.Refuse("That could be %s or %s. Type a little more.", pieces[:1], pieces[1:])
	}
	if ok {
		return nil, game.Refuse("You cannot take that here. You must enter %s.", r.ways(q))
	}
	return nil, game.Refuse("You must enter %s.", r.ways(q))
}

// entries reads the entries that an answer lists, with spaces or commas between them.
func (r *replay) entries(q question, answer string) (entries []int64, ok bool) {
	const maxWords = 8 // of one entry in a list
	if whole := r.matches(q, answer); len(whole) == 1 {
		return whole, true
	}
	switch {
	case takesOne(q.choice) || answer == "":
		return nil, false
	case answer == play.None[:min(len(answer), len(play.None))], answer == "[]":
		return nil, true
	case answer == "all":
		return slices.Clone(q.offered), true
	}
	for item := range strings.SplitSeq(answer, ",") {
		words := strings.Fields(item)
		if len(words) == 1 && r.dice[q.choice.Var.Index] && len(r.matches(q, words[0])) == 0 {
			words = strings.Split(words[0], "") // dice may be run together, as in 334
		}
		for len(words) > 0 {
			// An entry may be several words, so the longest that means one wins.
			n := min(len(words), maxWords)
			for n > 0 && len(r.matches(q, strings.Join(words[:n], " "))) != 1 {
				n--
			}
			if n == 0 {
				return nil, false
			}
			entries, words = append(entries, r.matches(q, strings.Join(words[:n], " "))[0]), words[n:]
		}
	}
	return entries, len(entries) > 0
}

var suitLetters = strings.NewReplacer("♣", "c", "♦", "d", "♥", "h", "♠", "s")

// matches returns the offered entry that text spells, or else the words and cards that start with it.
// A number must be typed in full.
func (r *replay) matches(q question, text string) (starts []int64) {
	kind := q.choice.Var.Kind
	if n, isNumber := game.Number(text); isNumber && kind == plan.Numeric {
		if _, found := slices.BinarySearch(q.offered, n); found {
			return []int64{n}
		}
	}
	if text = squeeze(text); kind == plan.Numeric || text == "" {
		return nil
	}
	decimal, notDecimal := strconv.ParseFloat(text, 64)
	for _, entry := range slices.Compact(slices.Clone(q.offered)) {
		piece := r.piece(kind, false, entry)
		spellings := []string{squeeze(piece.Text)}
		if kind == plan.Card {
			spellings = append(spellings, suitLetters.Replace(spellings[0]), piece.Long)
		}
		switch {
		case slices.Contains(spellings, text), kind.IsNumber() && notDecimal == nil && decimal == kind.Fraction(entry).Float64():
			return []int64{entry}
		case !kind.IsNumber() && slices.ContainsFunc(spellings, func(s string) bool { return strings.HasPrefix(s, text) }):
			starts = append(starts, entry)
		}
	}
	return starts
}

// squeeze drops what does not matter in a word: capitals, quotes, spacing and how its accents are encoded.
func squeeze(text string) string {
	return strings.Join(strings.Fields(strings.Trim(norm.NFC.String(strings.ToLower(text)), `"`)), " ")
}
