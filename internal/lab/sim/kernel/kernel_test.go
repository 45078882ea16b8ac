package kernel

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// lengths are whole tiles, ragged ends and both.
var lengths = []int{1, 31, 65, Tile - 1, Tile, Tile + 1, 2*Tile + 100, 4 * Tile}

const columnBytes = 4 * Tile * 8

func nthColumn(i int) Column { return At(i * columnBytes) }

// eachSet runs test on every set that this processor supports, the twins last.
func eachSet(t *testing.T, test func(*testing.T, *set)) {
	for i, s := range supported() {
		t.Run([]string{"portable", "AVX2", "AVX-512"}[len(supported())-1-i], func(t *testing.T) { test(t, s) })
	}
}

// A sample is a step with random inputs that keep the operation's contract.
type sample struct {
	op      Op
	lane    Lane
	memory  Memory
	out, in []Column
	natural bool
}

func (s *sample) inputLane(input int) Lane {
	return s.lane - Lane(oneIf[int8](s.op == Widen || s.op == AddWiden && input == 1)) + Lane(oneIf[int8](s.op == Narrow))
}

func (s *sample) draw(r *rand.Rand, input int, few bool) int64 {
	switch {
	case s.op == Lookup && input == 0:
		return r.Int64N(int64(len(s.in)-1) * LookupRow)
	case s.op == LookupSum && input%2 == 0:
		return r.Int64N(LookupRow)
	case s.op == Divide && input == 0:
		return (r.Int64N(2*MaxDivide+1) - MaxDivide) >> r.IntN(20)
	case s.op == Divide:
		return (r.Int64N(MaxDivide)>>r.IntN(24) + 1) * (2*r.Int64N(2) - 1)
	case s.op == Straight:
		return -int64(input%2) * r.Int64N(3)
	case s.op == Select && input == 0:
		return r.Int64N(2)
	case few:
		return r.Int64N(3) - 1
	default:
		return int64(r.Uint64()) >> (64 - 8*min(s.lane, s.inputLane(input)).Size())
	}
}

// naturalized changes a value of an input so that neither it nor the result is negative.
func (s *sample) naturalized(value int64, input int) int64 {
	most := int64(1)<<(8*min(s.lane, s.inputLane(input)).Size()-1) - 1
	switch {
	case s.op == Straight:
		return value + 2
	case s.op == Sub && input == 0:
		return value&most | (most/2 + 1)
	case s.op == Sub, s.op == Add, s.op == AddWiden:
		return value & most / int64(2*len(s.in))
	}
	return value & most
}

func newSample(r *rand.Rand, op Op, lane Lane, inputs int) *sample {
	s := &sample{op: op, lane: lane, memory: NewMemory(2 * inputs * columnBytes), in: make([]Column, inputs)}
	few := r.IntN(2) == 0
	s.natural = op != Mul && op != Divide && op != LookupSum && r.IntN(2) == 0
	for k := range s.in {
		s.in[k] = nthColumn(k)
		values := make([]int64, 4*Tile)
		for i := range values {
			values[i] = s.draw(r, k, few)
			if s.natural {
				values[i] = s.naturalized(values[i], k)
			}
		}
		switch {
		case op == Lookup && k > 0, op == LookupSum && k%2 == 1:
			s.in[k], values = ConstantAt(k*columnBytes), slices.Repeat(values[:LookupRow], Tile/LookupRow)
		case op < Widen && k > 0 && r.IntN(4) == 0:
			s.in[k], values = ConstantAt(k*columnBytes), slices.Repeat(values[:1], Tile>>lane)
		}
		Put(s.memory, s.inputLane(k), nthColumn(k), 0, values...)
	}
	s.out = []Column{nthColumn(inputs)}
	if s.inputLane(0) == lane && r.IntN(2) == 0 {
		s.out[0] = s.in[0]
	}
	for k := inputs - 1; op == Sort && k > 0; k-- {
		s.out = append(s.out, nthColumn(k+inputs*r.IntN(2)))
	}
	return s
}

// want restates each operation for one lane.
func (s *sample) want(i int) []int64 {
	in := make([]int64, len(s.in))
	for k, c := range s.in {
		in[k] = Get(s.memory, s.inputLane(k), c, i)
	}
	result := in[0]
	switch s.op {
	case Add, Sub, Mul, Min, Max:
		for _, x := range in[1:] {
			result = [...]int64{Add: result + x, Sub: result - x, Mul: result * x, Min: min(result, x), Max: max(result, x)}[s.op]
		}
	case CountEqual, CountGreater, Streak, Straight:
		result = wantOfPairs(s.op, in)
	case AddWiden:
		result += in[1]
	case Select:
		result = in[2-oneIf[int8](in[0] != 0)]
	case Divide:
		result = (in[0] - (in[0]%in[1]+in[1])%in[1]) / in[1]
	case Lookup:
		result = int64(View[int8](s.memory, s.in[1+in[0]/LookupRow], LookupRow)[in[0]%LookupRow])
	case LookupSum:
		result = 0
		for k := 0; k < len(in); k += 2 {
			result += int64(View[int8](s.memory, s.in[k+1], LookupRow)[in[k]])
		}
	case Sort:
		slices.Sort(in)
		slices.Reverse(in)
		return in
	case Widen, Narrow:
	}
	unused := 64 - 8*s.lane.Size()
	return []int64{result << unused >> unused}
}

func wantOfPairs(op Op, in []int64) (result int64) {
	var run int64
	for pair := range slices.Chunk(in, 2) {
		switch x, y := pair[0], pair[1]; {
		case op == CountGreater && x > y, op != CountGreater && op != Straight && x == y, op == Straight && x == y+1:
			run++
		case op == Streak, op == Straight && x != y:
			run = 0
		}
		result = max(result, run)
	}
	return result + oneIf[int64](op == Straight)
}

func inputCounts(op Op, lane Lane) []int {
	switch {
	case op == Divide && lane != Int32, (op == Lookup || op == LookupSum) && lane != Int8,
		(op == Widen || op == AddWiden) && lane == Int8, op == Narrow && lane == Int64:
		return nil
	case op == Widen, op == Narrow:
		return []int{1}
	case op == Divide, op == AddWiden:
		return []int{2, 2, 2}
	case op == Select:
		return []int{3, 3}
	case op == Sort:
		return []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, MaxSort}
	case op >= CountEqual && op <= Straight, op == LookupSum:
		return []int{2, 4, 14}
	default:
		return []int{2, 3, 9}
	}
}

func eachSample(test func(s *sample, n int, name string)) {
	r := rand.New(rand.NewPCG(1, 2))
	for op := range Sort + 1 {
		for lane := range Int64 + 1 {
			for _, inputs := range inputCounts(op, lane) {
				for _, n := range lengths {
					name := fmt.Sprintf("op %d on %d lanes of %d bytes, %d inputs", op, n, lane.Size(), inputs)
					test(newSample(r, op, lane, inputs), n, name)
				}
			}
		}
	}
}

func (s *sample) run(with *set, n int) Memory {
	m := slices.Clone(s.memory)
	step := with.step(s.op, s.lane, slices.Concat(s.out, s.in))
	if s.natural {
		step = step.Natural()
	}
	step.Run(m, n)
	return m
}

func TestTwinsDoWhatTheyClaim(t *testing.T) {
	eachSample(func(s *sample, n int, name string) {
		m := s.run(&portable, n)
		for i := range n {
			for k, want := range s.want(i) {
				if got := Get(m, s.lane, s.out[k], i); got != want {
					t.Fatalf("%s: lane %d of output %d is %d, want %d", name, i, k, got, want)
				}
			}
		}
	})
}

// All of memory is compared, so a kernel that writes past its end fails too.
func TestStepsMatchTheirTwins(t *testing.T) {
	eachSet(t, func(t *testing.T, with *set) {
		if with == &portable {
			t.Skip("these are the twins")
		}
		eachSample(func(s *sample, n int, name string) {
			if !bytes.Equal(s.run(with, n), s.run(&portable, n)) {
				t.Errorf("%s differs from its twin", name)
			}
		})
	})
}

// A network that sorts every list of zeros and ones sorts everything.
func TestSortsAllZerosAndOnes(t *testing.T) {
	eachSet(t, func(t *testing.T, with *set) {
		const n = 1 << MaxSort
		for inputs := 2; inputs <= MaxSort; inputs++ {
			m, columns := NewMemory(inputs*n), make([]Column, inputs)
			for k := range columns {
				columns[k] = At(k * n)
				for i := range n {
					m[k*n+i] = byte(i >> k & 1)
				}
			}
			step := with.step(Sort, Int8, slices.Concat(columns, columns))
			step.Run(m, n)
			for i := range m[n:] {
				if m[i] < m[i+n] {
					t.Fatalf("%d inputs: lane %b is out of order", inputs, i%n)
				}
			}
		}
	})
}

func TestTally(t *testing.T) {
	eachSet(t, func(t *testing.T, with *set) {
		const first = -3
		r, m := rand.New(rand.NewPCG(3, 4)), NewMemory(MaxLanes)
		for _, spread := range []int{1, 20} {
			for i := range m {
				m[i] = byte(first + r.IntN(spread))
			}
			for _, n := range append(lengths, MaxLanes) {
				for values := 1; values <= 2*maxTallied+1; values++ {
					bins, want := make([]Bin, values), map[int8]uint64{}
					for range 2 {
						with.tally(bins, first, m, At(0), n)
						for _, x := range m[:n] {
							want[int8(x)]++
						}
					}
					for i := range bins {
						if got, want := bins[i].Count(), want[int8(first+i)]; got != want {
							t.Fatalf("%d lanes, %d values: counted %d of %d, want %d", n, values, got, first+i, want)
						}
					}
				}
			}
		}
	})
}

func oneIf[T Integer](yes bool) T {
	if yes {
		return 1
	}
	return 0
}
