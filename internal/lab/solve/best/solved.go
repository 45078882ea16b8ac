package best

import (
	"iter"
	"math/big"

	"example.com/fluke/internal/lab/model/compile"
)

// A solved game is a listed or a staged one. Its methods take the point of a
// choice, and the values of the Vars that are live there. Goroutines may share it.
type solved interface {
	// take returns what best play puts in the register of the choice.
	take(p *compile.Point, live []int64) int64

	// rank returns every option, in the order in which ties are broken.
	rank(p *compile.Point, live []int64) []option

	// followed returns about how many moves best play can come to.
	followed() int

	// survey returns how many situations p has, and whether some have several best options.
	survey(p *compile.Point) (situations int64, ties bool)

	// rows lists those situations. A row's live values are good until the next.
	// If ordered, they come in the same order on every run, and one that suits a reader.
	rows(p *compile.Point, ordered bool) iter.Seq[row]
}

// A row is one situation of a choice.
type row struct {
	live   []int64
	take   int64
	value  float64
	visits float64 // about how often best play comes there, where that is known
}

// An option is one thing that can be taken in a situation.
type option struct {
	take    int64
	worth   float64  // from here on
	exact   *big.Rat // the same, or nil
	best    bool
	endless bool
}
