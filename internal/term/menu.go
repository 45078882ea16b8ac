package term

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
)

// An Item is one line of a menu.
type Item struct{ Name, Title string }

// NoItem is the choice of a player who leaves a menu.
const NoItem = -1

const menuHeading = "What would you like to play?"

// ChooseByNumber lists items and returns the index of the one whose number or
// name is typed.
func (t *Terminal) ChooseByNumber(items []Item) (choice int, err error) {
	defer func() { err = cmp.Or(t.out.Flush(), err) }()
	t.say(strong, menuHeading)
	for i, item := range items {
		t.say(normal, fmt.Sprintf("%d. %s", i+1, item.Title))
	}
	for {
		answer, err := t.ask("Which one: ")
		if answer = game.Tidy(answer); errors.Is(err, io.EOF) || game.IsQuit(answer) {
			t.say(normal, game.Farewell)
			return NoItem, nil
		} else if err != nil {
			return NoItem, err
		}
		for i, item := range items {
			if answer == strconv.Itoa(i+1) || answer == item.Name {
				return i, nil
			}
		}
		t.say(warning, fmt.Sprintf("You must enter a number from 1 to %d.", len(items)))
	}
}

// Keys, as a terminal in raw mode sends them.
const (
	keyUp        = "\x1bA"
	keyDown      = "\x1bB"
	keyInterrupt = "\x03"
	keyEnd       = "\x04"
)

// ChooseByArrows is like [Terminal.ChooseByNumber], for a terminal that the
// caller has put in raw mode. Ctrl-C gives [context.Canceled].
func (t *Terminal) ChooseByArrows(items []Item) (int, error) {
	for choice := 0; ; {
		height := t.drawMenu(items, choice)
		if err := t.out.Flush(); err != nil {
			return NoItem, err
		}
		key, err := t.readKey()
		if errors.Is(err, io.EOF) {
			key = keyEnd
		} else if err != nil {
			return NoItem, err
		}
		switch key {
		case "\r", "\n":
			return choice, nil
		case "q", "Q", keyEnd:
			t.write(game.Farewell + "\r\n")
			return NoItem, t.out.Flush()
		case keyInterrupt:
			return NoItem, context.Canceled
		case keyUp, "k":
			choice = (choice + len(items) - 1) % len(items)
		case keyDown, "j", "\t":
			choice = (choice + 1) % len(items)
		default:
			if n, err := strconv.Atoi(key); err == nil && 1 <= n && n <= len(items) {
				choice = n - 1
			}
		}
		_, _ = t.out.WriteString(ansi.CursorUp(height)) // even without colour
	}
}

// drawMenu writes lines whose lengths do not depend on choice, so that each
// drawing covers the last.
func (t *Terminal) drawMenu(items []Item, choice int) (height int) {
	lines := []string{strong.Render(menuHeading), ""}
	for i, item := range items {
		text := fmt.Sprintf("%d. %s", i+1, item.Title)
		if i == choice {
			lines = append(lines, margin+seatInk(i%len(seats)).Bold(true).Render("▶ "+text))
		} else {
			lines = append(lines, margin+"  "+text)
		}
	}
	lines = append(lines, "", faint.Render("↑ and ↓ to choose, Enter to play, q to quit"), "")
	for _, line := range lines {
		t.write(ansi.Truncate(line, t.Width, "…") + "\r\n")
	}
	return len(lines)
}

// readKey returns one byte or, for an escape sequence, its first and last: the
// bytes between vary with the terminal's mode.
func (t *Terminal) readKey() (string, error) {
	key, err := t.in.ReadByte()
	if err != nil || key != ansi.ESC {
		return string(key), err
	}
	if key, err = t.in.ReadByte(); err != nil {
		return "", err
	}
	if key != '[' && key != 'O' { // the Esc key itself, which does nothing
		return "", t.in.UnreadByte()
	}
	for {
		if key, err = t.in.ReadByte(); err != nil || !strings.ContainsRune("0123456789;", rune(key)) {
			return "\x1b" + string(key), err
		}
	}
}

// Introduce shows a program's title and rules, and asks which of its rows to play. It is not ok if the person leaves.
func (t *Terminal) Introduce(cover play.Cover) (row int, ok bool, err error) {
	defer func() { err = cmp.Or(t.out.Flush(), err) }()
	t.say(strong, cover.Title)
	if cover.Rules != "" {
		t.say(normal, cover.Rules)
	}
	t.say(faint, "Type "+play.Hint+" for a hint, or q to quit.")
	t.gap()
	for i := 0; i < len(cover.Settings); {
		setting := cover.Settings[i]
		answer, err := t.ask(fmt.Sprintf("%s? (%s) ==> ", setting.Label, setting.Ways()))
		next, refusal := setting.Pick(row, answer)
		switch {
		case refusal == nil:
			row, i = next, i+1
		case errors.Is(err, io.EOF), game.IsQuit(game.Tidy(answer)):
			t.say(normal, game.Farewell)
			return 0, false, nil
		case err != nil:
			return 0, false, err
		default:
			t.say(warning, refusal.Error())
		}
	}
	return row, true, nil
}
