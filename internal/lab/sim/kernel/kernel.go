// Package kernel does arithmetic on columns of small integers, one lane per trial.
//
// Every kernel has a portable twin, written in Go, that defines it. On amd64,
// AVX2 or AVX-512 code with the same results takes the whole tiles of a column,
// and the twin takes the ragged end. Elsewhere the twin takes all, on lanes packed in 64-bit words (packed.go).
//
// For example, Max of the byte columns 3 5 1 … and 4 2 1 … is 4 5 1 …: one instruction for 64 lanes
// with AVX-512, and six for 8 lanes in the twin.
package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../vector_amd64.s -stubs ../vector_amd64.go -sets ../sets_amd64.go -pkg kernel

// Tile is the number of lanes of which vector code takes whole multiples, and
// the number of bytes that a constant fills.
const Tile = 256

// A Lane is the integer type of a column.
type Lane uint8

// The lane types, narrowest first.
const (
	Int8 Lane = iota
	Int16
	Int32
	Int64
)

// Size returns the bytes in one lane.
func (l Lane) Size() int { return 1 << l }

// An Integer is the Go type of a lane.
type Integer interface{ int8 | int16 | int32 | int64 }

// An Op is what a Step does in each lane. Arithmetic wraps around.
type Op uint8

// The operations. All but Sort have one output, and all but the conversions two inputs or more.
const (
	Add Op = iota // the inputs' sum
	Sub           // the first input less the others
	Mul           // the inputs' product; Int8 has no vector code
	Min           // the least input
	Max           // the greatest input

	CountEqual   // of the inputs taken in pairs, how many have x == y; counts must fit the lane
	CountGreater // of the inputs taken in pairs, how many have x > y
	Streak       // of the inputs taken in pairs, the most in a row that have x == y
	Straight     // of pairs of neighbours in a descending list, the most consecutive values

	Select    // the second input where the first is 1, and the third where it is 0
	Divide    // x / y rounded down, for Int32 within ±MaxDivide and y not 0
	Lookup    // for Int8, entry x of a table that the other inputs hold, LookupRow entries each
	LookupSum // for Int8, of the inputs taken in pairs, the sum of entry x of the one row y
	Widen     // a column of the next narrower type, converted; not a constant
	AddWiden  // the first input plus the second, which is as for Widen
	Narrow    // a column of the next wider type whose values fit, converted; not a constant
	Sort      // 2 to MaxSort inputs in descending order; no constants
)

// Limits of the operations.
const (
	MaxDivide = 1 << 23 // below which a float32 quotient rounds down to the right integer
	LookupRow = 16
	MaxSort   = 12 // as many as stay in registers
)

// A Step is an operation bound to its columns. An output may also be an input.
type Step struct {
	op      Op
	lane    Lane
	columns []Column // outputs, then inputs
	inputs  int
	vector  stepFunc
	natural bool
}

// NewStep binds op to columns of one lane type, given outputs first.
func NewStep(op Op, lane Lane, columns []Column) Step { return best.step(op, lane, columns) }

// Natural returns the step for columns in which no input and no result is negative or wraps around.
// Its twin is then about twice as fast.
func (s Step) Natural() Step {
	s.natural = !cpu.IsBigEndian // where what lies past the last lane would carry into it
	return s
}

func (s *set) step(op Op, lane Lane, columns []Column) Step {
	if op == Sort {
		inputs := len(columns) / 2
		return Step{op, lane, columns, inputs, s.sorts[inputs][lane], false}
	}
	if vector := s.binaries[op][lane]; vector != nil && len(columns) == 3 {
		return Step{op, lane, columns, 2, vector, false}
	}
	return Step{op, lane, columns, len(columns) - 1, s.steps[op][lane], false}
}

// Run does the step in the first n lanes. It may spoil the rest of an output's last tile.
func (s *Step) Run(m Memory, n int) {
	whole := 0
	if s.vector != nil && n >= Tile {
		whole = n &^ (Tile - 1)
		s.vector(&m[0], &s.columns[0].offset, s.inputs, whole)
	}
	if whole < n {
		s.runTwin(m, whole, n)
	}
}

// A set is the vector code for one instruction set. Where it has nil, the twin does all.
// Each function takes a positive multiple of Tile lanes.
type set struct {
	steps    [Sort][Int64 + 1]stepFunc
	binaries [Sort][Int64 + 1]stepFunc        // faster, for two inputs
	sorts    [MaxSort + 1][Int64 + 1]stepFunc // by number of inputs
	rolls    [maxDicePerWord + 1]rollFunc     // by dice per word
	tallies  [maxTallied + 1]tallyFunc        // by number of values
	withins  [Int64 + 1]withinFunc
	scales   scaleFunc
	marks    markFunc
	places   placesFunc
}

type (
	stepFunc   func(memory *byte, columns *uint32, inputs, lanes int)
	rollFunc   func(state *uint64, die *uint16, out *byte, lanes int)
	tallyFunc  func(bins *uint64, in *byte, first, lanes int)
	withinFunc func(in *byte, low, high int64, lanes int) bool
	scaleFunc  func(out, words, sides *int16, lanes int) (done int) // takes any multiple of 32 lanes
	markFunc   func(memory, out, in *byte, set *uint32, columns, lanes int)
	placesFunc func(out *uint16, in *byte, setBits *uint64, lanes int) (found int)
)

var (
	portable set
	best     = supported()[0]
)
