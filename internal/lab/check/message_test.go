package check_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/mend"
	"example.com/fluke/internal/lab/syntax"
)

var update = flag.Bool("update", false, "rewrite testdata/*.txt with what the programs in them now get")

// An example is one paragraph of testdata/*.txt: lines of a program, each after "> ", and then what it gets.
type example struct{ file, program, said string }

func messageExamples(t testing.TB) []example {
	files, _ := filepath.Glob("testdata/*.txt")
	var examples []example
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n\n") {
			e := example{file: file}
			for line := range strings.Lines(strings.TrimRight(paragraph, "\n") + "\n") {
				if code, ok := strings.CutPrefix(line, "> "); ok {
					e.program += code
				} else {
					e.said += line
				}
			}
			examples = append(examples, e)
		}
	}
	if len(examples) == 0 {
		t.Fatal("testdata has no examples")
	}
	return examples
}

func say(src string) string {
	var said strings.Builder
	program, err := mend.Check(context.Background(), src)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		line, carets := fault.Excerpt()
		fmt.Fprintf(&said, "error: %v\n  | %s\n  | %s\n", fault, line, carets)
		for hint := range strings.Lines(fault.Hint) {
			fmt.Fprintf(&said, "  %s\n", strings.TrimSuffix(hint, "\n"))
		}
		return said.String()
	}
	for _, reading := range program.Readings {
		fmt.Fprintln(&said, reading)
	}
	return said.String()
}

func TestMessages(t *testing.T) {
	rewritten := map[string][]string{}
	for _, e := range messageExamples(t) {
		said := say(e.program)
		if said != e.said && !*update {
			t.Errorf("%s:\n%sgot:\n%swant:\n%s", e.file, e.program, said, e.said)
		}
		quoted := "> " + strings.ReplaceAll(strings.TrimSuffix(e.program, "\n"), "\n", "\n> ")
		rewritten[e.file] = append(rewritten[e.file], quoted+"\n"+said)
	}
	if !*update {
		return
	}
	for file, paragraphs := range rewritten {
		if err := os.WriteFile(file, []byte(strings.Join(paragraphs, "\n")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
