package dist

import (
	"math/big"
	"math/bits"
)

// These loops change long numbers in place, which math/big does not offer. Each drops its
// last carry, and takes four words at a time to keep the others in the processor's flags.

// addWords adds x to z. It goes word by word, so x may be z itself from further back.
func addWords(z, x []big.Word) {
	z = z[:len(x)]
	var carry, word uint
	for ; len(x) >= 4 && len(z) >= 4; z, x = z[4:], x[4:] {
		word, carry = bits.Add(uint(z[0]), uint(x[0]), carry)
		z[0] = big.Word(word)
		word, carry = bits.Add(uint(z[1]), uint(x[1]), carry)
		z[1] = big.Word(word)
		word, carry = bits.Add(uint(z[2]), uint(x[2]), carry)
		z[2] = big.Word(word)
		word, carry = bits.Add(uint(z[3]), uint(x[3]), carry)
		z[3] = big.Word(word)
	}
	for i := range x {
		word, carry = bits.Add(uint(z[i]), uint(x[i]), carry)
		z[i] = big.Word(word)
	}
}

// subtractWords takes x from z.
func subtractWords(z, x []big.Word) {
	z = z[:len(x)]
	var carry, word uint
	for ; len(x) >= 4 && len(z) >= 4; z, x = z[4:], x[4:] {
		word, carry = bits.Sub(uint(z[0]), uint(x[0]), carry)
		z[0] = big.Word(word)
		word, carry = bits.Sub(uint(z[1]), uint(x[1]), carry)
		z[1] = big.Word(word)
		word, carry = bits.Sub(uint(z[2]), uint(x[2]), carry)
		z[2] = big.Word(word)
		word, carry = bits.Sub(uint(z[3]), uint(x[3]), carry)
		z[3] = big.Word(word)
	}
	for i := range x {
		word, carry = bits.Sub(uint(z[i]), uint(x[i]), carry)
		z[i] = big.Word(word)
	}
}

// addTimesWord adds x times factor to z, and returns what is carried out.
func addTimesWord(z, x []big.Word, factor uint) (carry uint) {
	z = z[:len(x)]
	for ; len(x) >= 4 && len(z) >= 4; z, x = z[4:], x[4:] {
		high0, low0 := bits.Mul(uint(x[0]), factor)
		high1, low1 := bits.Mul(uint(x[1]), factor)
		high2, low2 := bits.Mul(uint(x[2]), factor)
		high3, low3 := bits.Mul(uint(x[3]), factor)
		low0, c := bits.Add(low0, carry, 0)
		low1, c = bits.Add(low1, high0, c)
		low2, c = bits.Add(low2, high1, c)
		low3, c = bits.Add(low3, high2, c)
		high3, _ = bits.Add(high3, 0, c)
		low0, c = bits.Add(low0, uint(z[0]), 0)
		low1, c = bits.Add(low1, uint(z[1]), c)
		low2, c = bits.Add(low2, uint(z[2]), c)
		low3, c = bits.Add(low3, uint(z[3]), c)
		carry, _ = bits.Add(high3, 0, c)
		z[0], z[1], z[2], z[3] = big.Word(low0), big.Word(low1), big.Word(low2), big.Word(low3)
	}
	for i, word := range x {
		high, low := bits.Mul(uint(word), factor)
		low, c := bits.Add(low, uint(z[i]), 0)
		high, _ = bits.Add(high, 0, c)
		low, c = bits.Add(low, carry, 0)
		carry, _ = bits.Add(high, 0, c)
		z[i] = big.Word(low)
	}
	return carry
}

// AddProduct adds x times y to z, in place. None may be negative, and z must be neither of the others.
func AddProduct(z, x, y *big.Int) {
	const short = 16 // words, beyond which math/big multiplies faster
	xs, ys, zs := x.Bits(), y.Bits(), z.Bits()
	if len(ys) > short {
		z.Add(z, new(big.Int).Mul(x, y))
		return
	}
	size := max(len(zs), len(xs)+len(ys)) + 1
	if size > cap(zs) {
		zs = Grow(zs, size+size/4+2-len(zs))
	}
	for len(zs) < size {
		zs = append(zs, 0)
	}
	for i, factor := range ys {
		carry := addTimesWord(zs[i:], xs, uint(factor))
		for j, word := i+len(xs), uint(0); carry != 0; j++ {
			word, carry = bits.Add(uint(zs[j]), carry, 0)
			zs[j] = big.Word(word)
		}
	}
	z.SetBits(zs)
}
