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

// nthField returns the field of the nth prime below 2^62 that is 3 modulo 4, counting from 0.
func nthField(n int) field {
	fields.Lock()
	defer fields.Unlock()
	candidate := uint64(1<<62 + 3)
	if len(fields.found) > 0 {
		candidate = fields.found[len(fields.found)-1].prime
	}
	for len(fields.found) <= n {
		candidate -= 4
		if f := newField(candidate); f.isPrime() {
			fields.found = append(fields.found, f)
		}
	}
	return fields.found[n]
}

// isPrime is the Miller-Rabin test for a modulus that is 3 modulo 4. No composite of 64 bits passes it with these bases.
func (f field) isPrime() bool {
	for _, base := range []uint64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37} {
		square, power := f.from(base), f.from(1)
		for exponent := f.prime / 2; exponent > 0; exponent >>= 1 {
			if exponent&1 == 1 {
				power = f.mul(power, square)
			}
			square = f.mul(square, square)
		}
		if n := f.plain(power); n != 1 && n != f.prime-1 {
			return false
		}
	}
	return true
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

// inverse returns 1/a, or 0 for 0, by the binary GCD (Kaliski's method). Its branches would be unpredictable, so it has masks.
func (f field) inverse(a uint64) uint64 {
	if a == 0 {
		return 0
	}
	// Throughout, a*s is v*2^k and a*r is -u*2^k, or both have the other sign if flipped.
	k := bits.TrailingZeros64(a)
	u, v, r, s, flipped := f.prime, a>>k, uint64(0), uint64(1), uint64(0)
	for u != v {
		gap := u - v
		swap, zeros := uint64(int64(gap)>>63), bits.TrailingZeros64(gap)&63
		u, v = (gap^swap-swap)>>zeros, v+gap&swap
		r, s = r+s, (s^(r^s)&swap)<<zeros
		k, flipped = k+zeros, flipped^swap
	}
	if flipped != 0 {
		s = f.prime - s
	}
	return f.mul(f.mul(f.from(f.from(s)), 1<<(64-k/2)), 1<<(64-(k+1)/2))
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
