//go:build !race

package web

import (
	"slices"
	"testing"
)

// A visit is one thing that someone does in a browser.
type visit struct {
	name string
	run  func(*tab)
}

func TestInABrowser(t *testing.T) {
	newTab := openBrowser(t)
	runAll := func(t *testing.T, base string, visits ...[]visit) {
		for _, v := range slices.Concat(visits...) {
			t.Run(v.name, func(t *testing.T) { v.run(newTab(t, base)) })
		}
	}
	t.Run("server", func(t *testing.T) {
		base, _ := serve(t, patientSite().serve)
		runAll(t, base, gameVisits, coachVisits, labVisits, programVisits)
	})
	t.Run("file", func(t *testing.T) {
		runAll(t, fileBase(t), gameVisits, coachVisits, labVisits, programVisits, fileVisits)
	})
}
