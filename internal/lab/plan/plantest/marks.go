package plantest

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

var (
	seenBy  = regexp.MustCompile(`seen by \w+`)
	newName = regexp.MustCompile(`^\s*\w+ = [^{}]*(\{[^{}=]*\}[^{}]*)?$`)
)

// WithMarks gives each new name of a program a random mark. If the checker refuses that, it returns the program as it was.
func WithMarks(src string, random *rand.Rand) string {
	lines := strings.Split(seenBy.ReplaceAllString(src, ""), "\n")
	for i, line := range lines {
		if newName.MatchString(line) {
			mark := []string{"nobody", "player", "opponent", "both"}[random.IntN(4)]
			lines[i] += " seen by " + mark
			if _, err := Check(strings.Join(lines, "\n")); err != nil && strings.Contains(err.Error(), "mark holds") || strings.Contains(line, "choose") && mark != "both" {
				lines[i] = line
			}
		}
	}
	marked := strings.Join(lines, "\n")
	if _, err := Check(marked); err != nil {
		return src
	}
	return marked
}
