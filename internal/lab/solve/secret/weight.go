package secret

import (
	"encoding/binary"
	"math/big"
	"math/bits"

	"example.com/fluke/internal/lab/budget"
)

// A weight is a whole number that is not negative. Nearly all fit a word, and then cost no allocation.
type weight struct {
	short uint64
	long  *big.Int // nil if it is short
}

func weightOf(n *big.Int) weight {
	if n.IsUint64() {
		return weight{short: n.Uint64()}
	}
	return weight{long: n}
}

// whole returns w as a number that must not be changed.
func (w weight) whole() *big.Int {
	if w.long != nil {
		return w.long
	}
	return new(big.Int).SetUint64(w.short)
}

func (w weight) plus(x weight) weight {
	if sum := w.short + x.short; sum >= w.short && w.long == nil && x.long == nil {
		return weight{short: sum}
	}
	return weight{long: new(big.Int).Add(w.whole(), x.whole())}
}

func (w weight) times(x weight) weight {
	if high, low := bits.Mul64(w.short, x.short); high == 0 && w.long == nil && x.long == nil {
		return weight{short: low}
	}
	return weight{long: new(big.Int).Mul(w.whole(), x.whole())}
}

// over returns w divided by one of its divisors.
func (w weight) over(x weight) weight {
	switch {
	case x.short == 1:
		return w
	case w.long == nil:
		return weight{short: w.short / x.short}
	}
	return weightOf(new(big.Int).Quo(w.long, x.whole()))
}

func (w weight) gcd(x weight) weight {
	if w.long != nil || x.long != nil {
		return weightOf(new(big.Int).GCD(nil, nil, w.whole(), x.whole()))
	}
	for x.short != 0 {
		w.short, x.short = x.short, w.short%x.short
	}
	return w
}

func (w weight) lcm(x weight) weight {
	if w == x {
		return w
	}
	return w.over(w.gcd(x)).times(x)
}

// appendTo appends bytes that tell a positive weight from all others.
func (w weight) appendTo(key []byte) []byte {
	if w.long == nil {
		return binary.AppendUvarint(key, w.short)
	}
	digits := w.long.Bytes()
	return append(binary.AppendUvarint(append(key, 0), uint64(len(digits))), digits...)
}

// A weighted item is a state, or anything else that is numbered.
type weighted struct {
	item int32
	weight
}

// reduce divides the weights by their greatest common divisor, and returns their sum.
func reduce(list []weighted) (total weight) {
	var divisor weight
	for i := 0; i < len(list) && divisor.short != 1; i++ {
		divisor = divisor.gcd(list[i].weight)
	}
	for i := range list {
		list[i].weight = list[i].over(divisor)
		total = total.plus(list[i].weight)
	}
	return total
}

// cost returns the steps that arithmetic on w takes, beyond that on a word.
func (w weight) cost() int {
	if w.long == nil {
		return 0
	}
	return 500 + 100*budget.Words(w.long)
}
