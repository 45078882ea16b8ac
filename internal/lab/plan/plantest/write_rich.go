package plantest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/plan"
)

var namedLists = map[string]string{
	"boost":   "{0: 2, 1, 2}",
	"colours": `{"red": 2, "blue", "green"}`,
	"symbols": `{[], ["red"], ["red", "blue"]: 2}`,
}

// use returns the name of a list, and sees to it that the program gives that name.
func (w *writer) use(list string) string {
	w.lists[list] = true
	return list
}

func (w *writer) usedLists() (lines []string) {
	for _, list := range slices.Sorted(maps.Keys(w.lists)) {
		lines = append(lines, list+" = "+namedLists[list])
	}
	return lines
}

// affordable returns how many dice of so many sides to roll: up to most, and perhaps none.
func (w *writer) affordable(most, sides int) int {
	n := w.between(1, most)
	for n > 0 && !w.afford(n, sides) {
		n--
	}
	return n
}

func (w *writer) richNumber(depth int) string {
	switch w.choose(6) {
	case 4:
		return "round(average([" + w.pool(depth) + ", 0.5]))"
	case 5:
		if w.afford(1, 10) {
			return "(0 + chance(30%))"
		}
	case 1:
		if call, ok := w.anyCall(givesNumber, depth); ok {
			return "(0 + " + call + ")"
		}
	case 2:
		kind := w.statistic(plan.TakesWords, plan.NeedsOrder)
		if kind.Takes == plan.NoArgument {
			return kind.Name + "(" + w.wordPool(depth) + ")"
		}
		return kind.Name + "(" + w.wordPool(depth) + ", " + w.wordLiteral() + ")"
	case 3:
		return fmt.Sprintf("streak(%dd{%s}, %s)", w.affordable(3, 4), w.use("colours"), w.wordLiteral())
	}
	return w.lookup(depth, func() string { return w.number(depth) })
}

func (w *writer) lookup(depth int, value func() string) string {
	parts := []string{w.number(depth)}
	for range w.between(1, 3) {
		parts = append(parts, w.pick("1", "2", "3..4", "0..2", "< 2", ">= 4", "!= 1")+": "+value())
	}
	if !w.Faults || w.choose(4) < 3 {
		parts = append(parts, "else: "+value())
	}
	return "lookup(" + strings.Join(parts, ", ") + ")"
}

func (w *writer) richYesNo(depth int) string {
	if w.choose(4) == 3 {
		return w.pick("yes", "no", "true", "false")
	}
	return "(" + w.word(depth) + w.pick(" == ", " != ") + w.word(0) + ")"
}

func (w *writer) richPool(depth int) string {
	switch w.choose(12) {
	case 1:
		return w.pick("without(", "common(") + w.pool(depth) + ", " + w.pool(depth) + ")"
	case 2:
		return w.comprehension(w.pool(depth), "sets(@)", 2, depth)
	case 3:
		return w.comprehension(w.pool(depth), "pairs(@, "+w.pool(depth)+")", 2, depth)
	case 4:
		return "[" + w.literal(-1, 2) + ".." + w.amount(0, w.between(1, 4), depth) + "]"
	case 5:
		if call, ok := w.anyCall(givesPool, depth); ok {
			return call
		}
	case 6:
		if w.choose(2) == 0 {
			return w.pick("[]", "["+w.use("boost")+"]")
		}
		return fmt.Sprintf("%dd{%s%s}", w.affordable(2, 5), w.use("boost"), w.pick("", ", 3"))
	case 7:
		if !w.Columns {
			// Two more entries see to it that the bag holds enough.
			return fmt.Sprintf("draw(%d, [best(%s, 2), 1, 2])", w.affordable(2, 4), w.pool(depth))
		}
	case 8:
		return "ranks(" + w.cards() + ")"
	case 9:
		rank, suit := w.name("rank"), w.name("suit")
		return fmt.Sprintf(`[%s for %[1]s, %s in %s if %[2]s != "hearts"]`, rank, suit, w.cards())
	case 10:
		return w.pick("without(", "common(") + w.pool(depth) + ", [1, 2, 2])"
	}
	return w.comprehension(w.pool(depth), "@", 1, depth)
}

// comprehension writes a `[… for …]` whose turns give one name or two. The pool goes in the place of the @.
func (w *writer) comprehension(pool, over string, names, depth int) string {
	return w.scoped(func() string {
		head := w.name("e", &w.numbers)
		value := head
		if names == 2 {
			second := w.name("e", &w.numbers)
			value = w.pick(head+" > "+second, head+" - "+second, second, head+" * "+second)
			head += ", " + second
		}
		body := func() string {
			if w.choose(2) == 1 {
				value = "(" + value + ")" + w.pick(" + ", " - ") + w.number(depth)
			} else if w.choose(4) == 3 {
				value = "[" + value + ", " + w.pool(0) + "]"
			}
			if w.choose(3) == 2 {
				return " if " + w.numbers[len(w.numbers)-1] + " " + w.comparison() + " " + w.number(0)
			}
			return ""
		}
		var test string
		if w.choose(3) == 2 {
			pool, test = "best("+pool+", 2)", w.repeating(2, body)
		} else {
			test = w.withoutDice(body)
		}
		return "[" + value + " for " + head + " in " + strings.Replace(over, "@", pool, 1) + test + "]"
	})
}

func (w *writer) cards() string {
	const few = `[card(14, "spades"), card(2, "hearts"), card(14, "hearts"), card(11, "clubs")]`
	switch kind := w.choose(4); {
	case w.Columns || w.diceless:
		return few
	case kind == 2 && w.afford(1, 52):
		return "draw(1, cards)"
	case kind == 3 && w.afford(1, 48):
		return "draw(1, without(cards, " + few + "))"
	}
	return fmt.Sprintf("draw(%d, %s)", w.affordable(3, 4), few)
}

func (w *writer) wordLiteral() string {
	w.use("colours") // so that something can give each word
	return w.pick(`"red"`, `"blue"`, `"green"`, `"RED"`)
}

func (w *writer) word(depth int) string {
	switch kind := w.choose(8); {
	case kind%4 == 1 && len(w.words) > 0:
		return w.pick(w.words...)
	case kind == 2 && w.afford(1, 4):
		return "last(d{" + w.use("colours") + "})"
	case kind == 3 && depth > 0:
		return "(if " + w.yesNo(depth-1) + " then " + w.word(depth-1) + " else " + w.word(0) + ")"
	case kind == 4 && depth > 0:
		return w.lookup(depth-1, func() string { return w.word(0) })
	case kind == 6 && depth > 0:
		if call, ok := w.anyCall(givesWord, depth-1); ok {
			return call
		}
	case kind == 7 && w.afford(1, 2):
		return `(if d{"blue", "red"} == "red" then "green" else "blue")`
	}
	return w.wordLiteral()
}

func (w *writer) wordPool(depth int) string {
	switch kind := w.choose(8); {
	case kind == 1:
		return fmt.Sprintf("%dd{%s}", w.affordable(2, 4), w.use("symbols"))
	case kind == 2 && !w.Columns:
		return fmt.Sprintf("draw(%d, %s)", w.affordable(2, 4), w.use("colours"))
	case kind == 3:
		return "[" + w.word(depth) + ", " + w.word(0) + "]"
	case kind == 4 && depth > 0:
		return w.pick("without(", "common(") + w.wordPool(depth-1) + ", " + w.wordPool(0) + ")"
	case kind == 5:
		return "times(2, " + w.repeating(2, func() string { return w.word(depth) }) + ")"
	case kind == 6:
		return `[suits(` + w.cards() + `), "red"]`
	}
	return fmt.Sprintf("%dd{%s}", w.affordable(3, 4), w.use("colours"))
}
