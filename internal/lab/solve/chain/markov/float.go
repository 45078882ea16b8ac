package markov

// A Float is within Error of a true value.
//
// The error is a running bound: each operation adds what it may have lost to rounding.
// Products are converted explicitly, which forbids fusing them, so that all processors agree.
type Float struct{ Value, Error float64 }

// unit bounds the relative error of one rounding, 2^-53, with a margin for the rounding of the bounds themselves.
const unit = 1.12e-16

// A chance below smallest may be let go, before floats lose their precision. Those of a whole chain add up to less than underflow.
const smallest, underflow = 1e-280, 1e-260

// add adds x times a chance, which is itself within three roundings.
func (f *Float) add(x Float, chance float64) {
	share := float64(x.Value * chance)
	f.Value += share
	f.Error += float64(x.Error*chance) + float64(unit*(f.Value+float64(4*share)))
}

// Add adds x. Neither may be negative.
func (f *Float) Add(x Float) {
	f.Value += x.Value
	f.Error += x.Error + float64(unit*f.Value)
}

func (f Float) times(factor float64) (product Float) {
	product.add(f, factor)
	return product
}
