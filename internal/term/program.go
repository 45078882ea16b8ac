package term

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
)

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

// namesPicture draws the dice, cards and tiles on a board, each group under its name.
func namesPicture(names []play.Name, width int) string {
	var rows []string
	for _, name := range names {
		if !name.Value.Are(play.Die) && !name.Value.Are(play.Card) && !name.Value.Are(play.FaceDown) && (!name.Offered || !name.Value.Are(play.Number)) {
			continue
		}
		var pieces []string
		for _, piece := range name.Value {
			pieces = append(pieces, piecePicture(piece))
		}
		group := normal.PaddingLeft(len(margin)).Render(faint.Render(" "+name.Label) + "\n" + beside(pieces...))
		switch last := len(rows) - 1; {
		case lipgloss.Width(group) > width:
		case last >= 0 && lipgloss.Width(rows[last])+lipgloss.Width(group) <= width:
			rows[last] = lipgloss.JoinHorizontal(lipgloss.Top, rows[last], group)
		default:
			rows = append(rows, group)
		}
	}
	if len(rows) == 0 {
		return ""
	}
	return "\n" + strings.Join(rows, "\n")
}

func piecePicture(piece play.Piece) string {
	frame := normal.Border(lipgloss.RoundedBorder()).Padding(0, 1)
	switch {
	case piece.Gone:
		return frame.BorderForeground(grey).Foreground(grey).Render("░")
	case piece.Look == play.Die:
		face, _ := strconv.Atoi(piece.Text)
		return pipsPicture(face, seatInk(0))
	case piece.Look == play.FaceDown:
		return frame.BorderForeground(grey).Render("░░░░░░░\n░░ ? ░░\n░░░░░░░")
	case piece.Red():
		return frame.Foreground(orange).Bold(true).Render(fmt.Sprintf("%-3s\n\n", piece.Text))
	case piece.Look == play.Card:
		return frame.Bold(true).Render(fmt.Sprintf("%-3s\n\n", piece.Text))
	}
	return frame.BorderForeground(blue).Bold(true).Render(piece.Text)
}
