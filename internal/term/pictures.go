package term

import (
	"fmt"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"example.com/fluke/internal/game/mu"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/game/rps"
)

// margin sets pictures in from the text.
const margin = "  "

// pixels draws rows of '#' and '.', given apart by spaces, two rows to a line
// so that the pixels come out square.
func pixels(bitmap string) string {
	rows, blocks := strings.Fields(bitmap), map[string]string{"##": "█", "#.": "▀", ".#": "▄", "..": " "}
	var lines []string
	for y := 0; y < len(rows); y += 2 {
		var line strings.Builder
		for x := range rows[y] {
			line.WriteString(blocks[rows[y][x:x+1]+rows[y+1][x:x+1]])
		}
		lines = append(lines, line.String())
	}
	return strings.Join(lines, "\n")
}

// beside sets pictures side by side.
func beside(pictures ...string) string { return lipgloss.JoinHorizontal(lipgloss.Center, pictures...) }

const trophy = `
	..#########..
	#############
	#.#########.#
	#.#########.#
	.###########.
	...#######...
	.....###.....
	......#......
	.....###.....
	...#######...`

func trophyPicture() string {
	star := func(colour lipgloss.ANSIColor) string { return ink(colour).Render("★") }
	left := star(pink) + "\n    " + star(blue) + "\n\n " + star(green) + "\n"
	right := "    " + star(teal) + "\n" + star(purple) + "\n\n   " + star(pink) + "\n"
	return beside(margin, left, "  ", ink(gold).Render(pixels(trophy)), "  ", right)
}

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

var throwBitmaps = [...]string{
	rps.Rock: `
		..............
		..............
		.....#####....
		...########...
		..#######.##..
		.#########.##.
		.#############
		###.##########
		####..########
		.############.`,
	rps.Paper: `
		..#######.....
		..#.....##....
		..#.###.###...
		..#........#..
		..#.######.#..
		..#........#..
		..#.######.#..
		..#........#..
		..#........#..
		..##########..`,
	rps.Scissors: `
		.##.........##
		#..#......###.
		#..#....###...
		.####.###.....
		....###.......
		....###.......
		.####.###.....
		#..#....###...
		#..#......###.
		.##.........##`,
}

func throwPicture(throw rps.Throw, style lipgloss.Style, caption string) string {
	return style.Width(20).Align(lipgloss.Center).Render(pixels(throwBitmaps[throw]) + "\n" + caption)
}

// throwsPicture draws the throws on offer, for a player who cannot yet read them.
func throwsPicture() string {
	style := seatInk(0)
	return beside(throwPicture(rps.Rock, style, "1"), throwPicture(rps.Paper, style, "2"), throwPicture(rps.Scissors, style, "3"))
}

// roundPicture draws the two throws, with an arrow from the winner to the loser.
func roundPicture(round rps.Round) string {
	between := map[rps.Result]string{rps.Win: "━━━▶", rps.Loss: "◀━━━", rps.Tie: " == "}[round.Result]
	return beside(
		throwPicture(round.Player, seatInk(0), "You"),
		strong.Render(between),
		throwPicture(round.Computer, seatInk(1), "Computer"),
	)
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
