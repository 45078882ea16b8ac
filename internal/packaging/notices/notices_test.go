package notices

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Debian's GOROOT has neither of Go's licence files, and Homebrew's has only PATENTS.
func TestGoNeedsNoLicenceInItsRoot(t *testing.T) {
	out, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	installed, bare := strings.TrimSpace(string(out)), t.TempDir()
	for _, name := range []string{"VERSION", "go.env", "lib", "pkg", "src"} {
		if err := os.Symlink(filepath.Join(installed, name), filepath.Join(bare, name)); err != nil {
			t.Skip(err)
		}
	}
	t.Setenv("GOROOT", bare)
	text, err := Of("example.com/fluke/internal/printable", "js/wasm")
	if err != nil || !strings.Contains(text, "==== Go: LICENSE ====\n\nCopyright") {
		t.Fatalf("got %.200q, %v", text, err)
	}
	for _, name := range []string{"LICENSE", "PATENTS"} {
		if current, err := os.ReadFile(filepath.Join(installed, name)); err == nil && !strings.Contains(text, string(current)) {
			t.Errorf("go/%s differs from the one in %s: copy it again", name, installed)
		}
	}
}
