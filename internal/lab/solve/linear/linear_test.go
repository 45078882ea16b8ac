package linear

import (
	"math"
	"math/big"
	"testing"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
)

func TestSystemValues(t *testing.T) {
	// 3x = 2y + 5 and 4y = x + y - 7
	rows := []Row{
		{big.NewInt(3), []int32{1}, []*big.Int{big.NewInt(2)}},
		{big.NewInt(4), []int32{0, 1}, []*big.Int{dist.One, dist.One}},
	}
	system := NewSystem(budget.NewMeter(t.Context(), budget.New(budget.Limits{})), rows)
	nums, det := system.Values([]*big.Int{big.NewInt(5), big.NewInt(-7)})
	if nums[0].Int64() != 1 || nums[1].Int64() != -16 || det.Int64() != 7 {
		t.Errorf("got %v over %v, want [1 -16] over 7", nums, det)
	}
}

func TestFactors(t *testing.T) {
	m := budget.NewMeter(t.Context(), budget.New(budget.Limits{}))
	rows := []FloatRow{{[]int32{1}, []float64{5. / 6}, 1. / 6}, {[]int32{0}, []float64{5. / 6}, 1. / 6}}
	factors := Plan(m, [][]int32{{1}, {0}}, 100).Factor(m, rows)
	values, visits := []float64{1. / 6, 0}, []float64{1, 0}
	factors.Values(values)
	factors.Visits(visits)
	if math.Abs(values[0]-6./11)+math.Abs(values[1]-5./11)+math.Abs(visits[0]-36./11)+math.Abs(visits[1]-30./11) > 1e-14 {
		t.Errorf("got the values %v and the visits %v", values, visits)
	}
}

func TestFields(t *testing.T) {
	for n := range 40 {
		f := nthField(n)
		if !new(big.Int).SetUint64(f.prime).ProbablyPrime(0) {
			t.Fatalf("%d is no prime", f.prime)
		}
		for _, a := range []uint64{1, 2, 3, 1 << 61, f.prime - 1, f.prime / 2, f.from(1), f.from(uint64(n) + 2), f.square} {
			if got := f.plain(f.mul(a, f.inverse(a))); got != 1 {
				t.Errorf("%d times its inverse is %d modulo %d", a, got, f.prime)
			}
		}
	}
}
