package term

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/printable"
)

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
