package term

import (
	"strings"

	"charm.land/lipgloss/v2"

	"example.com/fluke/internal/game/mu"
)

var faces = [...]struct{ pips, numeral string }{
	1: {"... .o. ...", "..##.. .###.. ..##.. ..##.. ..##.. ..##.. .####."},
	2: {"..o ... o..", ".####. ##..## ....## ...##. ..##.. .##... ######"},
	3: {"..o .o. o..", ".####. ##..## ....## ..###. ....## ##..## .####."},
	4: {"o.o ... o.o", "...##. ..###. .#.##. #..##. ###### ...##. ...##."},
	5: {"o.o .o. o.o", "###### ##.... #####. ....## ....## ##..## .####."},
	6: {"o.o o.o o.o", ".####. ##.... ##.... #####. ##..## ##..## .####."},
}

// dicePicture draws each die's pips beside its numeral.
func dicePicture(roll mu.Roll) string {
	style := seatInk(roll.Seat)
	return beside(margin, diePicture(roll.Dice[0], style), "        ", diePicture(roll.Dice[1], style))
}

func diePicture(face int, style lipgloss.Style) string {
	numeral := pixels("...... " + faces[face].numeral + " ...... ......")
	return beside(pipsPicture(face, style), "  ", style.Render(numeral))
}

func pipsPicture(face int, style lipgloss.Style) string {
	pips := strings.NewReplacer("o", " ● ", ".", "   ", " ", "\n").Replace(faces[face].pips)
	return normal.Border(lipgloss.RoundedBorder()).BorderForeground(style.GetForeground()).Render(pips)
}
