package linear

import (
	"math/big"
	"math/bits"
	"sync"
)

// A field is arithmetic modulo a prime just below 2^62. Its elements are in Montgomery
// form, multiplied by 2^64, so that a product needs no division.
type field struct {
	prime      uint64
	negInverse uint64 // -1/prime modulo 2^64
	square     uint64 // 2^128 modulo prime
}

// primeBits is a lower bound on the logarithm of every field's prime.
const primeBits = 61

func newField(odd uint64) field {
	inverse := odd
	for range 5 { // Newton's method doubles the correct bits
		inverse *= 2 - odd*inverse
	}
	return field{odd, -inverse, bits.Rem64(bits.Rem64(1, 0, odd), 0, odd)}
}

var fields struct {
	sync.Mutex
	found []field
}

// nthField returns the field of the nth prime below 2^62, counting from 0.
func nthField(n int) field {
	fields.Lock()
	defer fields.Unlock()
	candidate := uint64(1<<62 + 1)
	if len(fields.found) > 0 {
		candidate = fields.found[len(fields.found)-1].prime
	}
	for len(fields.found) <= n {
		candidate -= 2
		// Fermat's test is much the quicker, and rules out nearly every composite.
		f := newField(candidate)
		if two := f.from(2); f.plain(f.mul(two, f.inverse(two))) == 1 && new(big.Int).SetUint64(candidate).ProbablyPrime(0) {
			fields.found = append(fields.found, f)
		}
	}
	return fields.found[n]
}

func (f field) mul(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	extra, cancelling := bits.Mul64(low*f.negInverse, f.prime)
	_, carry := bits.Add64(low, cancelling, 0)
	return f.add(high+carry, extra)
}

func (f field) add(a, b uint64) uint64 { return min(a+b, a+b-f.prime) }
func (f field) sub(a, b uint64) uint64 { return min(a-b, a-b+f.prime) }
func (f field) from(n uint64) uint64   { return f.mul(n, f.square) }
func (f field) plain(a uint64) uint64  { return f.mul(a, 1) }

// fromBig returns the element for any whole number.
func (f field) fromBig(n *big.Int) uint64 {
	if n.IsUint64() {
		return f.from(n.Uint64())
	}
	var rest, prime big.Int
	return f.from(rest.Mod(n, prime.SetUint64(f.prime)).Uint64())
}

// inverse returns 1/a, by Fermat's little theorem.
func (f field) inverse(a uint64) uint64 {
	result := f.from(1)
	for exponent := f.prime - 2; exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			result = f.mul(result, a)
		}
		a = f.mul(a, a)
	}
	return result
}

// fromResidues returns the numbers, least in size, that have the given remainders in each field.
// This is the Chinese remainder theorem.
func fromResidues(fields []field, residues [][]uint64) []*big.Int {
	var word, term big.Int
	modulus := big.NewInt(1)
	for _, f := range fields {
		modulus.Mul(modulus, word.SetUint64(f.prime))
	}
	numbers := make([]*big.Int, len(residues[0]))
	for i := range numbers {
		numbers[i] = new(big.Int)
	}
	for k, f := range fields {
		others := new(big.Int).Quo(modulus, word.SetUint64(f.prime))
		inverse := f.inverse(f.fromBig(others))
		for i, residue := range residues[k] {
			numbers[i].Add(numbers[i], term.Mul(others, word.SetUint64(f.plain(f.mul(residue, inverse)))))
		}
	}
	half := new(big.Int).Rsh(modulus, 1)
	for _, n := range numbers {
		if n.Mod(n, modulus).Cmp(half) > 0 {
			n.Sub(n, modulus)
		}
	}
	return numbers
}
