package plantest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"
)

// A writer builds one program, by the types that each place wants. Wherever it
// chooses, the first choice is the simplest, so failing programs shrink well.
type writer struct {
	t *rapid.T
	Options

	bits     float64 // of randomness that a trial may still use
	repeats  float64 // how often a trial may run the code being written
	diceless bool    // the code being written may roll nothing
	table    bool    // n is the name of a `for`, from 1 to at most 3
	inFunc   bool    // the code being written is in a function
	cyclic   bool    // it is in a loop with cycles
	nested   int     // how many blocks and comprehensions the code being written is inside

	scope
	functions []function
	lists     map[string]bool // the named lists that have been used
	named     int             // names made up so far
	choices   int             // written so far
	counters  []string        // of loops with cycles, which only the last questions read
}

// A scope is the names that the code being written may use, by type.
type scope struct {
	numbers, yesNos, pools, ordered, words []string

	// These may also be changed.
	scores, hands, moods, decks []string
}

func newWriter(t *rapid.T, options Options) *writer {
	w := &writer{t: t, Options: options, bits: 160, repeats: 1, lists: map[string]bool{}}
	if options.Paths > 0 {
		w.bits = math.Log2(float64(options.Paths))
	}
	return w
}

func (w *writer) between(low, high int) int { return rapid.IntRange(low, high).Draw(w.t, "n") }

func (w *writer) literal(low, high int) string { return strconv.Itoa(w.between(low, high)) }

// choose returns a number below n. It is more even than rapid's ranges, which favour their ends.
func (w *writer) choose(n int) int { return w.between(0, 64*n-1) % n }

// oneOf runs just one of the writers.
func (w *writer) oneOf(writers ...func() string) string { return writers[w.choose(len(writers))]() }

func (w *writer) pick(choices ...string) string { return choices[w.choose(len(choices))] }

// afford takes the randomness of rolling so many dice, if the trial has that much left.
func (w *writer) afford(dice, sides int) bool {
	cost := w.repeats * float64(dice) * math.Log2(float64(sides))
	if cost > w.bits || w.diceless {
		return false
	}
	w.bits -= cost
	return true
}

// repeating writes code that a trial may run n times.
func (w *writer) repeating(n float64, write func() string) string {
	defer func(before float64) { w.repeats = before }(w.repeats)
	w.repeats *= max(1, n)
	return write()
}

// withoutDice writes code that rolls nothing.
func (w *writer) withoutDice(write func() string) string {
	defer func(before bool) { w.diceless = before }(w.diceless)
	w.diceless = true
	return write()
}

// scoped writes code whose names end with it.
func (w *writer) scoped(write func() string) string {
	defer func(before scope) { w.scope, w.nested = before, w.nested-1 }(w.scope)
	w.nested++
	return write()
}

// name makes up a name, and adds it to each of the lists.
func (w *writer) name(stem string, lists ...*[]string) string {
	w.named++
	name := stem + strconv.Itoa(w.named)
	w.know(name, lists...)
	return name
}

func (w *writer) know(name string, lists ...*[]string) {
	for _, list := range lists {
		*list = append(*list, name)
	}
}

// give writes a statement that gives value a new name.
func (w *writer) give(stem, value string, lists ...*[]string) string {
	return w.name(stem, lists...) + " = " + value
}

func (w *writer) program() string {
	tables, lines := w.tables(), []string{}
	if w.blocks() {
		lines = append(lines, w.give("score", w.literal(0, 2), &w.numbers, &w.scores))
	}
	// The forms that were asked for come first in line for the dice.
	budget := w.bits
	if w.Loops || w.Choices {
		w.bits /= 4
	}
	budget -= w.bits
	for range w.choose(4) {
		lines = append(lines, w.statement())
	}
	w.bits += budget
	if w.Loops {
		lines = append(lines, w.loop())
	}
	if w.Choices && (w.choices == 0 || w.choices < mostChoices && w.choose(2) == 1) {
		lines = append(lines, w.choice())
	}
	switch {
	case w.Choices:
		lines = append(lines, w.goal())
	case w.blocks():
		lines = append(lines, w.outcome())
	default:
		lines = append(lines, w.question())
	}
	for _, counter := range w.counters {
		lines = append(lines, counter+w.pick("", "", " <= 2", " > 3"))
	}
	if w.choose(2) == 1 {
		lines = append(lines, w.question())
	}
	return strings.Join(slices.Concat(tables, w.usedLists(), lines), "\n")
}

func (w *writer) tables() (lines []string) {
	if w.table = w.choose(8) == 7; !w.table {
		return nil
	}
	if !w.Rich {
		return []string{"for n in 1.." + w.literal(1, 3)}
	}
	lines = append(lines, "for n in "+w.pick("1..2", "{3, 1}", "{2}"))
	if w.choose(2) == 1 {
		lines = append(lines, "for "+w.name("shade", &w.words)+` in {"blue", "red"}`)
	}
	return lines
}

func (w *writer) goal() string {
	goal := w.outcome()
	if len(w.counters) > 0 && w.choose(3) == 2 {
		goal = w.pick(w.counters...) + " + (" + goal + ")"
	}
	return w.pick("maximize", "minimize", "maximise", "minimise") + ` "Goal": ` + goal
}

// outcome writes a question that reads every name that may have changed, as the checker demands.
func (w *writer) outcome() string {
	terms := slices.Concat(w.scores, w.hands)
	for _, mood := range w.moods {
		terms = append(terms, "("+mood+" == "+w.wordLiteral()+")")
	}
	for _, deck := range w.decks {
		terms = append(terms, "highest("+deck+")")
	}
	total := strings.Join(terms, " + ")
	switch w.choose(4) {
	case 1:
		return total + " " + w.comparison() + " " + w.number(0)
	case 2:
		return total + " - " + w.number(1)
	}
	return total
}

func (w *writer) question() string {
	switch kind := w.choose(9); {
	case kind%3 == 2:
		return w.yesNo(w.between(1, 3))
	case kind == 3 && w.Rich:
		return w.word(2)
	case kind == 4 && w.Tuples:
		parts := []string{w.number(1), w.yesNo(1)}
		if w.Rich && w.choose(2) == 1 {
			parts = slices.Insert(parts, w.choose(3), w.word(1))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	case kind == 6 && w.Tuples:
		return "faces(" + w.pool(2) + ")"
	case kind == 7 && w.Tuples && w.Rich:
		return "faces(" + w.oneOf(w.cards, func() string { return w.wordPool(1) }) + ")"
	}
	return w.number(w.between(1, 3))
}

// statement writes one or more lines of the top level.
func (w *writer) statement() string {
	if w.blocks() && w.choose(2) == 1 {
		if w.Rich && w.choose(3) == 2 {
			return w.define()
		}
		return w.action()
	}
	switch kind := w.choose(10); {
	case kind == 6 && w.choices == 0:
		return "given " + w.yesNo(2)
	case kind == 7 && w.choices == 0:
		return w.question()
	}
	return w.binding(2)
}

// binding writes a statement that gives a new name, which will not change.
func (w *writer) binding(depth int) string {
	switch kind := w.choose(8); {
	case kind == 3:
		return w.give("p", w.orderedPool(depth), &w.pools, &w.ordered)
	case kind == 4:
		return w.give("x", w.number(depth), &w.numbers)
	case kind == 5:
		return w.give("b", w.yesNo(depth), &w.yesNos)
	case kind > 5 && !w.Columns:
		name := w.name("t")
		return name + " = " + w.until(name)
	}
	return w.give("p", w.pool(depth), &w.pools)
}

func (w *writer) until(name string) string {
	bind := func() { w.pools, w.ordered = append(w.pools, name), append(w.ordered, name) }
	if sides := w.between(2, 4); w.Endless && w.choose(3) > 0 && w.afford(2, sides) {
		bind()
		face, twice := w.literal(1, sides), w.literal(1, 2)
		stop := func() string {
			return strings.ReplaceAll(w.pick(
				"last(@) == "+face, "highest(@) >= "+face, "lowest(@) <= "+face, "distinct(@) >= "+face, "straight(@) >= "+face,
				"count(@, "+face+") >= "+twice, "count(@, >= "+face+") >= 2", "streak(@, "+face+") >= "+twice,
				"matches(@) >= 2", "nth(@, 2) >= "+face, "@ >= "+w.literal(1, 9), "@ % "+strconv.Itoa(sides)+" == 0",
			), "@", name)
		}
		cond := stop()
		if w.choose(3) == 2 {
			cond += " or " + stop()
		}
		return fmt.Sprintf("roll d%d until %s", sides, cond)
	}
	longest := w.between(1, 4)
	body := w.repeating(float64(longest), func() string { return w.number(w.choose(2)) })
	bind()
	cond := w.withoutDice(func() string { return w.stat(name, 0) + " " + w.comparison() + " " + w.number(0) })
	return fmt.Sprintf("roll %s until %s or size(%s) >= %d", body, cond, name, longest)
}
