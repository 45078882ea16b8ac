// Package notices gathers the licences of all that is linked into a program, which must go wherever it goes.
package notices

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// goLicence is a copy of Go's own files, which Debian and Homebrew move out of GOROOT.
//
//go:embed go
var goLicence embed.FS

// Of returns the licence files of Go and of each module that a package links on
// any of the platforms, such as "linux/amd64". A module without one is an error.
func Of(pkg string, platforms ...string) (string, error) {
	goFolder, _ := fs.Sub(goLicence, "go")      // it fails only on a bad name
	folders := map[string]fs.FS{"Go": goFolder} // by title
	for _, platform := range platforms {
		if err := addLinked(folders, pkg, platform); err != nil {
			return "", err
		}
	}
	var text strings.Builder
	text.WriteString("Fluke is built with the following software, under these licences.\n")
	for _, title := range slices.Sorted(maps.Keys(folders)) {
		names := licenceFiles(folders[title])
		if len(names) == 0 {
			return "", fmt.Errorf("%s has no licence file", title)
		}
		for _, name := range names {
			licence, err := fs.ReadFile(folders[title], name)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&text, "\n==== %s: %s ====\n\n%s", title, name, licence)
		}
	}
	return text.String(), nil
}

func addLinked(folders map[string]fs.FS, pkg, platform string) error {
	const format = "{{if and .Module (not .Module.Main)}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}{{end}}"
	goos, goarch, _ := strings.Cut(platform, "/")
	list := exec.Command("go", "list", "-deps", "-f", format, pkg)
	list.Env, list.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"), os.Stderr
	out, err := list.Output()
	if err != nil {
		return fmt.Errorf("listing what %s links: %w", pkg, err)
	}
	for line := range strings.Lines(string(out)) {
		if title, folder, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			folders[title] = os.DirFS(folder)
		}
	}
	return nil
}

var licenceName = regexp.MustCompile(`(?i)^((licen[cs]e|copying|notice|patents)[^/]*|third_party_licenses/.*)$`)

func licenceFiles(folder fs.FS) []string {
	top, _ := fs.Glob(folder, "*") // it fails only on a bad pattern
	below, _ := fs.Glob(folder, "*/*")
	return slices.DeleteFunc(append(top, below...), func(name string) bool { return !licenceName.MatchString(name) })
}
