// Package term plays any game over lines of text. On a terminal it adds colour,
// pictures and pauses; the words are the same either way. It never asks the
// terminal a question, so it cannot stall on one that does not answer.
package term

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/printable"
)

// MaxWidth is the most columns that anything takes.
const MaxWidth = 80

// Options describe the two ends of a dialogue. The zero value suits a typist
// and a file.
type Options struct {
	Echo     bool                 // write each answer after its prompt, as no terminal does it
	Width    int                  // columns at which lines wrap, or 0 for none
	Pictures bool                 // needs a Width
	Pauses   bool                 // give the players time to follow what happens
	Colours  colorprofile.Profile // below colorprofile.ANSI, a game writes no escape sequence
}

// A Terminal holds dialogues with the players.
type Terminal struct {
	Options
	in  *bufio.Reader
	out *bufio.Writer // it keeps the first error, so only Flush need be checked

	spaced bool // the last line written is blank
}

// New returns a Terminal that reads answers from in and writes to out.
func New(in io.Reader, out io.Writer, options Options) *Terminal {
	options.Width = min(options.Width, MaxWidth)
	return &Terminal{Options: options, in: bufio.NewReader(in), out: bufio.NewWriter(out)}
}

func (t *Terminal) coloured() bool { return t.Colours >= colorprofile.ANSI }

// write sends a line or a prompt, with the colours that the terminal can show.
func (t *Terminal) write(text string) {
	t.spaced = text == "\n"
	colours := &colorprofile.Writer{Forward: t.out, Profile: colorprofile.NoTTY}
	if t.coloured() {
		colours.Profile = t.Colours
	}
	_, _ = colours.WriteString(text)
}

// gap leaves a blank line, unless there is one already.
func (t *Terminal) gap() {
	if !t.spaced {
		t.write("\n")
	}
}

// say writes lines of text.
func (t *Terminal) say(style lipgloss.Style, text string) {
	if t.Width > 0 {
		text = ansi.WrapWc(text, t.Width, "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		if t.coloured() {
			line = style.Render(line)
		}
		t.write(line + "\n")
	}
}

// draw writes a picture, unless it is too wide, and returns its height.
func (t *Terminal) draw(picture string) (height int) {
	if picture == "" || lipgloss.Width(picture) > t.Width {
		return 0
	}
	for line := range strings.SplitSeq(picture, "\n") {
		t.write(line + "\n")
		height++
	}
	return height
}

// pause shows what has been written and waits, if the players are watching.
func (t *Terminal) pause(ctx context.Context, length time.Duration) error {
	if !t.Pauses {
		return nil
	}
	if err := t.out.Flush(); err != nil {
		return err
	}
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		t.write("\n") // after the terminal's ^C
		return ctx.Err()
	}
}

// maxEcho is the most characters of an answer that are echoed.
const maxEcho = 40

// ask writes a prompt and returns the answer. The end of input is [io.EOF].
func (t *Terminal) ask(prompt string) (string, error) {
	if t.coloured() {
		prompt = strong.Render(prompt)
	}
	t.write(prompt)
	if err := t.out.Flush(); err != nil {
		return "", err
	}
	answer, err := readLine(t.in)
	switch {
	case err != nil:
		t.write("\n")
		return "", err
	case t.Echo:
		t.write(echo(answer) + "\n")
	}
	return answer, nil
}

// readLine reads a whole line, but keeps no more of it than shows that it is
// too long to be an answer.
func readLine(in *bufio.Reader) (string, error) {
	var line []byte
	for {
		part, more, err := in.ReadLine()
		if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
			return "", err
		}
		line = append(line, part[:min(len(part), game.MaxAnswer+1-len(line))]...)
		if !more {
			return string(line), nil
		}
	}
}

func echo(answer string) string {
	shown := []rune(printable.Line(strings.TrimPrefix(answer, "\ufeff")))
	if len(shown) > maxEcho {
		return string(shown[:maxEcho]) + "..."
	}
	return string(shown)
}
