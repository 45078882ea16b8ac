// Package mend offers corrected programs for one that is refused: for a slip of the fingers,
// a line pasted from another dice tool, or each reading of a text that has several.
//
// It guesses, applies the guess, and reads the program again, until the program passes
// or there is no guess left. Only a program that passes is offered.
package mend

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/fluke/internal/lab/misread"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/syntax"
)

const (
	// mostBytes bounds the text that is read again for one program, so that offers stay cheap.
	mostBytes = 8 * syntax.MaxBytes
	// mostGuesses bounds the guesses that are tried for one program.
	mostGuesses = 200
	// mostOffers bounds the rewrites of one program, which multiply if it has several faults.
	mostOffers = 6
	// longestLine is the most that is worth showing as a hint.
	longestLine = 400
)

// Check parses and checks a program. Its fault comes with Rewrites where any can be offered.
func Check(ctx context.Context, src string) (*plan.Program, error) {
	m := mender{ctx: ctx}
	program, err := m.check(src)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		m.original = fault.Span.Source.Text
		m.try(fault, nil)
		if fault.Rewrites = m.offers; len(m.offers) > 0 {
			fault.Hint = hint(m.offers)
		}
	}
	return program, err
}

type mender struct {
	ctx         context.Context
	original    string
	read, tried int // bytes and guesses so far
	offers      []syntax.Rewrite
}

func (m *mender) check(src string) (*plan.Program, error) {
	m.read += len(src)
	file, err := syntax.Parse(src)
	if err != nil {
		return nil, err
	}
	program, err := misread.Check(m.ctx, file)
	if err == nil {
		m.read += len(src) * (program.Rows() - 1)
	}
	return program, err
}

// try follows each guess at a fault, which is left after the guesses taken.
func (m *mender) try(fault *syntax.Error, taken []syntax.Guess) {
	for _, guess := range guesses(fault, taken) {
		if m.tried++; m.tried > mostGuesses || m.read > mostBytes || len(m.offers) == mostOffers {
			return
		}
		source := fault.Span.Source
		text, path := syntax.Span{Source: source, End: len(source.Text)}.Edited(guess.Edits), append(slices.Clip(taken), guess)
		_, err := m.check(text)
		if next, ok := errors.AsType[*syntax.Error](err); ok {
			m.try(next, path)
		} else if err == nil {
			m.offer(text, path)
		}
	}
}

// guesses returns the ways to mend a fault. Whoever meant one thing in one place means it in the next.
func guesses(fault *syntax.Error, taken []syntax.Guess) []syntax.Guess {
	for _, guess := range fault.Guesses {
		if guess.Kind != "" && slices.ContainsFunc(taken, func(earlier syntax.Guess) bool { return earlier.Kind == guess.Kind }) {
			return []syntax.Guess{{Edits: guess.Edits}}
		}
	}
	if len(fault.Span.WholeLine().Text()) <= longestLine && (len(fault.Guesses) == 0 || fault.Guesses[0].Meaning == "") {
		if respelt := respell(fault.Span); respelt != nil {
			return respelt
		}
	}
	if inOrder, ok := pythonIndex(fault.Span); ok && len(taken) == 0 {
		return append([]syntax.Guess{inOrder}, fault.Guesses...)
	}
	return fault.Guesses
}

func (m *mender) offer(program string, path []syntax.Guess) {
	lines := changedLines(m.original, program)
	tooLong := func(line string) bool { return len(line) > longestLine }
	same := func(offer syntax.Rewrite) bool { return offer.Program == program }
	if len(lines) == 0 || slices.ContainsFunc(lines, tooLong) || slices.ContainsFunc(m.offers, same) {
		return
	}
	meaning := ""
	for _, guess := range path {
		if start, joins := strings.CutSuffix(meaning, ":"); joins && guess.Meaning != "" {
			meaning = start + "; " + strings.ToLower(guess.Meaning[:1]) + guess.Meaning[1:]
		} else {
			meaning = strings.TrimSpace(meaning + " " + guess.Meaning)
		}
	}
	if meaning != "" && path[0].Meaning == "" { // it is about a later fault than the one that is shown
		meaning = "With that mended, one reading is: " + strings.ToLower(meaning[:1]) + meaning[1:]
	}
	m.offers = append(m.offers, syntax.Rewrite{Meaning: meaning, Lines: lines, Program: program})
}

// changedLines returns the lines of after from the first that differs to the last, with "…" for
// a long stretch that stays. Where lines are only removed, it returns the one that takes their place.
func changedLines(before, after string) (changed []string) {
	const shownWhole = 6
	split := func(text string) []string {
		return slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }),
			func(line string) bool { return strings.TrimSpace(line) == "" })
	}
	old, lines := split(before), split(after)
	for len(old) > 0 && len(lines) > 1 && old[0] == lines[0] {
		old, lines = old[1:], lines[1:]
	}
	for len(old) > 0 && len(lines) > 1 && old[len(old)-1] == lines[len(lines)-1] {
		old, lines = old[:len(old)-1], lines[:len(lines)-1]
	}
	indent := ""
	for i, line := range lines {
		if i == 0 {
			indent = strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
		}
		if len(lines) <= shownWhole || i == 0 || i == len(lines)-1 || !slices.Contains(old, line) {
			changed = append(changed, strings.TrimRight(strings.TrimPrefix(line, indent), " \t"))
		} else if changed[len(changed)-1] != "…" {
			changed = append(changed, "…")
		}
	}
	return changed
}

// hint returns rewrites as text: for each its sentence, if it has one, and its lines after "Write:".
func hint(rewrites []syntax.Rewrite) string {
	var lines []string
	for _, rewrite := range rewrites {
		if rewrite.Meaning != "" {
			lines = append(lines, rewrite.Meaning)
		}
		lines = append(lines, "Write: "+strings.Join(rewrite.Lines, "\n       "))
	}
	return strings.Join(lines, "\n")
}
