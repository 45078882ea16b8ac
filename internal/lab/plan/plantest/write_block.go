package plantest

import (
	"fmt"
	"slices"
	"strings"
)

const (
	mostNested  = 2
	mostChoices = 3
)

// action writes one or more statements that may stand in a block.
func (w *writer) action() string {
	switch kind := w.choose(12); {
	case kind == 4 || kind == 5:
		return w.variable()
	case (kind == 6 || kind == 7) && w.nested < mostNested:
		return w.branch(w.yesNo(1))
	case kind == 8 && w.Loops && w.nested < mostNested:
		return w.loop()
	case (kind == 9 || kind == 3) && w.Choices && w.choices < mostChoices && !w.inFunc:
		return w.choice()
	case kind == 10 && w.Rich && !w.Columns:
		return w.deal()
	case kind == 11:
		return w.binding(1) + "\n" + w.change()
	}
	return w.change()
}

// variable gives a new name, and changes something.
func (w *writer) variable() string {
	var line string
	switch kind := w.choose(4); {
	case kind == 1:
		line = w.give("hand", "["+w.small(2)+"]", &w.pools, &w.hands)
	case kind == 2 && w.Rich:
		line = w.give("mood", w.word(1), &w.words, &w.moods)
	case kind == 3 && w.nested == 0:
		// A pool that becomes a number.
		dice := w.small(2)
		name := w.name("health")
		line = name + " = [" + dice + "]\n" + name + " -= " + w.small(2)
		w.know(name, &w.scores)
	default:
		line = w.give("score", "0 + "+w.number(0), &w.numbers, &w.scores)
	}
	return line + "\n" + w.change()
}

// small writes a die of at most so many sides, or a number if the trial cannot afford it.
func (w *writer) small(most int) string {
	if sides := w.between(2, most); w.afford(1, sides) {
		return fmt.Sprint("d", sides)
	}
	return w.literal(1, most)
}

// change gives a name a new value, which reads the old one. In a loop with
// cycles the value is one of a few, so that the situations are few too.
func (w *writer) change() string {
	switch kind := w.choose(6); {
	case kind < 2 && len(w.hands) > 0:
		hand := w.pick(w.hands...)
		if kind == 1 && !w.cyclic {
			return hand + " = [" + hand + ", " + w.small(3) + "]"
		}
		return hand + " = " + w.pick("best", "worst") + "([" + hand + ", " + w.small(3) + "], 2)"
	case kind == 2 && len(w.moods) > 0:
		mood := w.pick(w.moods...)
		return fmt.Sprintf("%s = if %[1]s == %s then %s else %[1]s", mood, w.wordLiteral(), w.word(1))
	}
	return w.add(w.number(w.choose(2)))
}

// add changes a number by an amount.
func (w *writer) add(amount string) string {
	score := w.pick(w.scores...)
	switch {
	case w.cyclic || w.choose(3) == 2:
		return fmt.Sprintf("%s = (%[1]s + %s) %% %d", score, amount, w.between(2, 4))
	case w.repeats > 1 && !w.Faults:
		amount = "min(abs(" + amount + "), 4)" // or it could square itself on every pass
	}
	return score + w.pick(" += ", " += ", " -= ") + amount
}

// block writes a few actions in braces, between some first and last statements.
func (w *writer) block(first, last func() string) string {
	return w.scoped(func() string {
		var lines []string
		if first != nil {
			lines = append(lines, first())
		}
		for range 1 + w.choose(2) {
			lines = append(lines, w.action())
		}
		if last != nil {
			lines = append(lines, last())
		}
		return "{\n  " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n  ") + "\n}"
	})
}

func (w *writer) branch(cond string) string {
	text := "if " + cond + " "
	switch w.choose(4) {
	case 1:
		return text + w.block(nil, nil) + w.pick(" else ", "\nelse ") + w.block(nil, nil)
	case 2:
		return text + w.block(nil, nil) + " else if " + w.yesNo(0) + " " + w.block(nil, nil)
	case 3:
		// A name that both branches give outlives them.
		yes, no := w.pool(1), w.pool(0)
		return fmt.Sprintf("%s{ %s = %s } else { %[2]s = %[4]s }", text, w.name("p", &w.pools), yes, no)
	}
	return text + w.block(nil, nil)
}

func (w *writer) loop() string {
	if w.Endless && !w.cyclic && w.choose(2) == 1 && w.afford(2, 3) {
		return w.cycle()
	}
	passes := w.between(1, 3)
	leave := func() string { return "if " + w.yesNo(1) + " { stop }" }
	if w.choose(3) == 0 {
		leave = nil
	}
	if w.choose(2) == 0 {
		count := w.amount(0, passes, 0)
		return "repeat " + count + " " + w.repeating(float64(passes), func() string { return w.block(nil, leave) })
	}
	pass := w.name("pass", &w.numbers)
	next := func() string { return pass + " += 1" }
	return pass + " = 0\n" + w.repeating(float64(passes), func() string {
		if w.choose(2) == 0 {
			return fmt.Sprintf("repeat until %s >= %d or %s %s", pass, passes, w.yesNo(0), w.block(next, leave))
		}
		return "repeat " + w.block(next, func() string {
			return fmt.Sprintf("if %s >= %d or %s { stop }", pass, passes, w.yesNo(0))
		})
	})
}

// cycle writes a loop that may go on and on, though it soon ends in nearly all trials.
func (w *writer) cycle() string {
	w.cyclic = true
	defer func() { w.cyclic = false }()
	counter := w.name("turns")
	count := func() string {
		if w.choose(3) == 2 {
			return counter + " += " + w.small(2)
		}
		return counter + " += 1"
	}
	text := counter + " = 0\n" + w.repeating(2, func() string {
		switch w.choose(3) {
		case 1:
			return "repeat " + w.block(count, func() string { return "if d2 == 1 or " + w.yesNo(0) + " { stop }" })
		case 2:
			square := w.name("square", &w.numbers)
			move := func() string { return fmt.Sprintf("%s = (%[1]s + d2) %% 3", square) }
			return fmt.Sprintf("%s = 1\nrepeat until %[1]s == 0 %s", square, w.block(count, move))
		}
		return "repeat until " + w.yesNo(0) + " or d3 > 1 " + w.block(count, nil)
	})
	if w.nested == 0 && w.choose(3) > 0 {
		w.counters = append(w.counters, counter)
	}
	return text
}

func (w *writer) deal() string {
	var lines []string
	if len(w.decks) == 0 {
		bag := w.pick("{1..2: 2}", "[1..4]", "{0: 2, 1, 3}")
		lines = append(lines, w.give("deck", bag, &w.decks))
	}
	deck, n := w.pick(w.decks...), w.between(1, 2)
	if !w.afford(n, 4) {
		n = 0
	}
	count := fmt.Sprintf("min(%d, size(%s))", n, deck)
	if w.Faults && w.choose(2) == 1 {
		count = fmt.Sprint(n)
	}
	dealt := w.name("dealt", &w.pools)
	return strings.Join(append(lines, dealt+" = deal("+count+", "+deck+")", w.add(dealt)), "\n")
}

// choice writes a choice, and something that it changes.
func (w *writer) choice() string {
	w.choices++
	verb := "choose"
	if w.Opponent && w.choose(3) == 2 {
		verb = "opponent chooses"
	}
	switch w.choose(7) {
	case 1:
		move := w.name("move", &w.words)
		return move + " = " + verb + ` one of {"red", "blue"}` + "\n" + w.gamble(move+` == "red"`)
	case 2:
		again := w.name("again", &w.yesNos)
		return again + " = " + verb + " one of {yes, no}\n" + w.gamble(again)
	case 3, 4:
		from := "[" + w.small(3) + ", " + w.small(2) + "]"
		if len(w.hands) > 0 && w.choose(2) == 1 {
			from = "best(" + w.pick(w.hands...) + ", 2)"
		}
		many := w.pick("any", "any", "(min(1, size("+from+")))")
		if strings.HasPrefix(from, "[") {
			many = w.pick("any", "any", "1")
		}
		kept := w.name("kept", &w.pools)
		return fmt.Sprintf("%s = %s %s of %s\n%s", kept, verb, many, from, w.add(w.stat("["+kept+", "+w.small(2)+"]", 0)))
	case 5:
		if w.Rich && w.nested == 0 {
			// A choice in a function.
			risk, safe := w.small(3), w.literal(1, 2)
			name := w.name("decide")
			return fmt.Sprintf("%s(stake) {\n  bold = %s one of {yes, no}\n  if bold then stake * %s else %s\n}\n%s",
				name, verb, risk, safe, w.add(name+"("+w.small(2)+")"))
		}
	}
	options := w.pick("[1..2]", "{0, 1, 3}", "[1..1 + "+w.pick(w.scores...)+" % 3]")
	bet := w.name("bet", &w.numbers)
	return bet + " = " + verb + " one of " + options + "\n" + w.add("("+bet+" * "+w.small(3)+" % 4)")
}

// gamble writes two ways to go on.
func (w *writer) gamble(cond string) string {
	return "if " + cond + " { " + w.add(w.small(3)) + " } else { " + w.change() + " }"
}

// A function has a number and a pool as its parameters.
type function struct {
	name  string
	gives gives
	bits  float64 // of randomness that a call uses
}

type gives uint8

const (
	givesNumber gives = iota
	givesPool
	givesWord
)

// define writes a function, and a call of it.
func (w *writer) define() string {
	f := function{name: w.name("f"), gives: gives(w.choose(3))}
	before := w.bits
	w.bits, w.inFunc = before/3, true
	text := w.scoped(func() string {
		w.scores, w.hands, w.moods, w.decks = nil, nil, nil, nil
		head := f.name + "(" + w.name("k", &w.numbers, &w.scores) + ", " + w.name("q", &w.pools) + ")"
		value := [...]func(int) string{w.number, w.pool, w.word}[f.gives]
		if w.choose(2) == 0 {
			return head + " = " + value(1)
		}
		return head + " " + w.block(nil, func() string { return value(1) })
	})
	f.bits, w.bits, w.inFunc = before/3-w.bits, before, false
	w.functions = append(w.functions, f)
	call, _ := w.invoke(f, 0)
	return text + "\n" + w.give("r", call, [...]*[]string{&w.numbers, &w.pools, &w.words}[f.gives])
}

// invoke writes a call of f, if the trial can afford it.
func (w *writer) invoke(f function, depth int) (call string, ok bool) {
	if w.diceless || f.bits*w.repeats > w.bits {
		return "", false
	}
	w.bits -= f.bits * w.repeats
	return f.name + "(0 + " + w.number(depth) + ", " + w.pool(depth) + ")", true
}

// anyCall writes a call of some function that gives what is wanted, if there is one.
func (w *writer) anyCall(wanted gives, depth int) (call string, ok bool) {
	fit := slices.DeleteFunc(slices.Clone(w.functions), func(f function) bool { return f.gives != wanted })
	if len(fit) == 0 {
		return "", false
	}
	return w.invoke(fit[w.choose(len(fit))], depth)
}
