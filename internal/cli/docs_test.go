package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const repository = "../.."

var consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")

// TestDocs runs each `$ command` in the manual's console blocks, and compares
// what it prints with the lines below it. A line of "..." stands for any lines.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need sh")
	}
	ran := 0
	for _, page := range manualPages(t) {
		for _, block := range consoleBlock.FindAllStringSubmatch(readPage(t, page), -1) {
			for _, example := range strings.Split("\n"+block[1], "\n$ ")[1:] {
				command, want, _ := strings.Cut(example, "\n")
				ran++
				t.Run(filepath.Base(page), func(t *testing.T) {
					t.Parallel()
					shell := exec.CommandContext(t.Context(), "sh", "-c", command)
					shell.Dir, shell.Env = repository, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
					got, _ := shell.CombinedOutput() // some examples show an error
					if !shows(want, string(got)) {
						t.Errorf("$ %s\nprints:\n%s\nbut the page says:\n%s", command, got, want)
					}
				})
			}
		}
	}
	if ran == 0 {
		t.Error("found no commands in the manual")
	}
}

// shows reports whether a page's lines are the output, but for spaces at the ends of lines.
func shows(page, output string) bool {
	var pattern strings.Builder
	for line := range strings.SplitSeq(strings.TrimRight(page, "\n"), "\n") {
		if line == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(strings.TrimRight(line, " ")) + ` *\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(strings.TrimRight(output, "\n") + "\n")
}

func TestDocLinks(t *testing.T) {
	link := regexp.MustCompile(`(?:\]\(|src=")([^):#"]+)[)#"]`)
	shipped := func(path string) bool { // in a release, as .goreleaser.yaml says
		path, _ = filepath.Rel(repository, path)
		top, _, _ := strings.Cut(filepath.ToSlash(path), "/")
		return strings.Contains(readPage(t, filepath.Join(repository, ".goreleaser.yaml")), "{ src: "+top+",")
	}
	for _, page := range manualPages(t) {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(readPage(t, page), "")
		for _, target := range link.FindAllStringSubmatch(prose, -1) {
			path := filepath.Join(filepath.Dir(page), target[1])
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s links to %s: %v", page, target[1], err)
			} else if shipped(page) && !shipped(path) {
				t.Errorf("%s links to %s, which a release leaves out", page, target[1])
			}
		}
	}
}

func manualPages(t *testing.T) (pages []string) {
	t.Helper()
	for _, pattern := range []string{"*.md", "*/*.md"} {
		found, err := filepath.Glob(filepath.Join(repository, pattern))
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, found...)
	}
	return pages
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
