package plan

import (
	"math/rand/v2"
	"testing"
)

func TestShowNumbers(t *testing.T) {
	for _, c := range []struct {
		kind Kind
		n    int64
		want string
	}{
		{Numeric, -7, "-7"}, {Scaled(1), 7, "7"}, {Scaled(4), 10, "2.5"}, {Scaled(4), -5, "-1.25"}, {Scaled(4), 8, "2"},
		{Scaled(60), 20, "1/3"}, {Scaled(1000), 1, "0.001"}, {Scaled(3), 0, "0"}, {Quotient, -333_333_333_334, "-1/3"},
	} {
		if got := (Words{}).Show(c.kind, c.n); got != c.want {
			t.Errorf("%d of kind %d shows as %s, want %s", c.n, c.kind, got, c.want)
		}
	}
}

func TestAQuotientNamesItsFraction(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20_000 {
		den := []int64{1 + random.Int64N(100), MaxDivisor - random.Int64N(100), 1 + random.Int64N(MaxDivisor)}[i%3]
		num := []int64{random.Int64N(8*den) - 4*den, den - 1, 1, -1}[i%4]
		held, _ := FloorDiv.Apply(num*QuotientScale, den)
		if got, want := Quotient.Fraction(held), NewFraction(num, den); got != want {
			t.Fatalf("%d/%d comes back as %v", num, den, got)
		}
	}
}

func TestDecimalsAgreeWithRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		den := int64(1)
		for range random.IntN(40) {
			if more, fits := Mul.Apply(den, []int64{2, 5, 10, 2, 5, 10, 2, 5, 10, 3}[random.IntN(10)]); fits {
				den = more
			}
		}
		f := NewFraction(int64(random.Uint64())>>random.IntN(64), den)
		want := f.Rat().String()
		if places, exact := f.Rat().FloatPrec(); exact {
			want = f.Rat().FloatString(places)
		}
		if nearest, _ := f.Rat().Float64(); f.String() != want || f.Float64() != nearest {
			t.Fatalf("%s shows as %s and %v", want, f, f.Float64())
		}
	}
}
