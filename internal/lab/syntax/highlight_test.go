package syntax_test

import (
	"strings"
	"testing"

	"example.com/fluke/internal/lab/syntax"
)

func TestHighlight(t *testing.T) {
	for src, want := range map[string]string{
		`"Hit #1": 4D6kh3 >= 15 # d6`:          `word:"Hit #1" dice:4D6kh3 number:15 comment:# d6`,
		"5d10!>=9cs>=8 > 2; d6!=6; 2d{1}":      "dice:5d10!>=9cs>=8 number:2 dice:d6 number:6 dice:2d number:1",
		"repeat until yes { stop }":            "keyword:repeat keyword:until keyword:yes keyword:stop",
		"roll = 2.50 * 30% + 17%5; roll - one": "number:2.50 number:30% number:17 number:5",
		"at = d3 seen by both; at + both":      "dice:d3 keyword:seen keyword:by keyword:both",
		"x = choose one of sum(p); one + of":   "keyword:choose keyword:one keyword:of function:sum",
		"größe ≥ ３ｄ６ “open":                    "dice:３ｄ６ word:“open",
		"4d6r1 + (":                            "dice:4d6",
	} {
		var got []string
		for _, token := range syntax.Highlight(src) {
			got = append(got, string(token.Class)+":"+src[token.Start:token.End])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s:\n got %s\nwant %s", src, strings.Join(got, " "), want)
		}
	}
}
