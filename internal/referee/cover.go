package referee

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/printable"
)

// ErrNoChoice says that a program is no game.
var ErrNoChoice = errors.New("this program has no choice, so there is nothing to play. Add a choice and a goal, as in:\n" +
	"  die = d6\n  again = choose one of {yes, no}\n  if again { die = d6 }\n  maximize \"Score\": die")

// Cover returns what there is to know of a game before it is solved, or [ErrNoChoice].
func Cover(program *lab.Program) (play.Cover, error) {
	if !program.HasChoices() {
		return play.Cover{}, ErrNoChoice
	}
	rules := program.Rules(0)
	title, rest, _ := strings.Cut(openingComment(rules.Goal().Span.Source.Text), "\n")
	cover := play.Cover{
		Title: cmp.Or(title, "Your game"), Rules: strings.Join(strings.Fields(rest), " "),
		HasOpponent: slices.ContainsFunc(rules.Choices, func(c *plan.Choose) bool { return c.Opponent }),
	}
	for _, axis := range program.Axes() {
		setting := play.Setting{Label: label(axis.Name)}
		for _, value := range axis.Values {
			setting.Values = append(setting.Values, printable.Line(value.Text))
		}
		cover.Settings = append(cover.Settings, setting)
	}
	return cover, nil
}

// openingComment returns the lines of the comment that starts a program, up to the first blank line.
func openingComment(program string) string {
	var comment strings.Builder
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(program))) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
			break
		}
		comment.WriteString(printable.Line(strings.TrimSpace(strings.TrimLeft(line, "#"))) + "\n")
	}
	return strings.TrimSpace(comment.String())
}
