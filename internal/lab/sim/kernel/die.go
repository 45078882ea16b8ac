package kernel

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/cpu"
)

const maxDicePerWord = 4

// A Die fills columns with consecutive faces, each exactly as likely as any other.
//
// Narrow lanes take k dice from a random 16-bit word. Multiplying the word by the
// number of sides carries one die out of the top, and leaves a word for the next.
// That is Lemire's method for one number below sides^k, read digit by digit, so it
// is fair once the words that would end below 2^16 mod sides^k are drawn again.
type Die struct {
	lane    Lane
	lowest  int64
	sides   uint64
	perWord int
	words   dieWords
	vector  rollFunc
}

// dieWords is laid out as the vector code reads it.
type dieWords struct {
	sides, power, threshold uint16
	lowest                  uint16 // in both bytes, for Int8
}

// NewDie returns a die whose faces count up from lowest. They and sides-1 must fit the lane.
func NewDie(lane Lane, lowest int64, sides uint64) *Die { return best.die(lane, lowest, sides) }

func (s *set) die(lane Lane, lowest int64, sides uint64) *Die {
	const (
		words = 1 << 16
		rare  = words / 256 // with more words to redraw than this, four dice a word are slower than two
	)
	d := &Die{lane: lane, lowest: lowest, sides: sides}
	power, base := sides, uint16(lowest)
	switch lane {
	case Int8:
		d.perWord, power, base = 2, sides*sides, uint16(uint8(lowest))*0x101
		if fourth := power * power; words%fourth < rare {
			d.perWord, power = 4, fourth
		}
	case Int16:
		d.perWord = 1
	case Int32, Int64:
		return d
	}
	d.words = dieWords{uint16(sides), uint16(power), uint16(words % power), base}
	d.vector = s.rolls[d.perWord]
	return d
}

// Roll fills the first n lanes of out.
func (d *Die) Roll(s *Stream, m Memory, out Column, n int) {
	whole := 0
	if d.vector != nil && n >= Tile {
		whole = n &^ (Tile - 1)
		d.vector(&s.wide.a[0], &d.words.sides, &m[out.offset], whole)
		if whole == n {
			return
		}
	}
	switch d.lane {
	case Int8:
		d.rollBytes(s, m[out.offset:][whole:n])
	case Int16:
		d.rollWords(s, view[int16](m, out, whole, n-whole))
	case Int32:
		rollSingly(d, s, View[int32](m, out, n))
	case Int64:
		rollSingly(d, s, View[int64](m, out, n))
	}
}

// remainders returns the low half of each of four words times n.
func remainders(words, n uint64) uint64 {
	evens := 0xffff * bottomBits[4]
	return words&evens*n&evens | words&^evens*n&^evens
}

// drawFair draws words, and replaces the unfair ones.
//
// It first multiplies four words as one number. Each then gains less than power from its neighbour, so only
// one that ends below threshold + power can be unfair. For small dice, that clears most draws.
func (d dieWords) drawFair(s *Stream, words *draw) {
	const seldom = 1 << 16 / 32
	if s.wide.draw(words); d.threshold == 0 {
		return
	}
	if power, limit := uint64(d.power), uint64(d.threshold)+uint64(d.power); limit < seldom {
		limit *= bottomBits[2]
		below := func(i int) uint64 { return (words[i]*power - limit) &^ (words[i] * power) }
		if (below(0)|below(1)|below(2)|below(3)|below(4)|below(5)|below(6)|below(7))&(bottomBits[2]<<15) == 0 {
			return
		}
	}
	d.redraw(s, words)
}

// redraw replaces the unfair words from further draws. A threshold is below 2^15.
func (d dieWords) redraw(s *Stream, words *draw) {
	tops, power, threshold := bottomBits[2]<<15, uint64(d.power), uint64(d.threshold)*bottomBits[2]
	var unfair, spare draw // the top bit of each word that is
	test := func(i int) uint64 {
		rest := remainders(words[i], power)
		unfair[i] = tops &^ (rest | ((rest | tops) - threshold))
		return -(unfair[i] >> 1) >> 63
	}
	for left := test(0) | test(1)<<1 | test(2)<<2 | test(3)<<3 | test(4)<<4 | test(5)<<5 | test(6)<<6 | test(7)<<7; left != 0; {
		s.wide.draw(&spare)
		rest := left
		for left = 0; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros64(rest) & 7
			words[i] ^= (words[i] ^ spare[i]) & fill(unfair[i], 15)
			left |= -test(i) & rest & -rest
		}
	}
}

// digitTables holds, by the number of sides, eight bytes for each number below its square: its two dice in bytes 3 and 7.
// Reading from 0 to 3 bytes further on shifts them, so four entries interleave with no more than an or.
var digitTables [1<<7 + 1]atomic.Pointer[byte]

func digitTable(sides uint64) *byte {
	if digitTables[sides].Load() == nil {
		table := make([]byte, 8*sides*sides+3)
		for n := range sides * sides {
			table[8*n+3], table[8*n+7] = byte(n/sides), byte(n%sides)
		}
		digitTables[sides].Store(&table[0])
	}
	return digitTables[sides].Load()
}

func (d *Die) rollBytes(s *Stream, out []byte) {
	table, square, lowest := digitTable(d.sides), d.sides*d.sides, uint64(uint8(d.lowest)^0x80)*bottomBits[1]
	var words draw
	var last [64]byte
	for second := false; len(out) > 0; second = d.perWord == 4 && !second {
		if second { // third and fourth dice, from what the first two left
			for i := range words {
				words[i] = remainders(words[i], square)
			}
		} else {
			d.words.drawFair(s, &words)
		}
		if len(out) < len(last) {
			split(&last, &words, table, square, lowest)
			copy(out, last[:])
			return
		}
		split((*[64]byte)(out), &words, table, square, lowest)
		out = out[len(last):]
	}
}

// split takes two dice from each word. As vector code packs them, eight words give their first dice and then their second.
// Lowest is in every byte, with its top bit flipped so that adding it never carries.
func split(out *[64]byte, from *draw, table *byte, square, lowest uint64) {
	words, tops, reversed := (*[32]uint16)(unsafe.Pointer(from)), bottomBits[1]<<7, 0
	if cpu.IsBigEndian {
		reversed = 3
	}
	dice := func(i int) uint64 {
		entry := unsafe.Add(unsafe.Pointer(table), uint64(words[i^reversed])*square>>16*8)
		return binary.LittleEndian.Uint64((*[11]byte)(entry)[3-i%4:])
	}
	put := func(at int, faces uint64) {
		faces = (faces + lowest) ^ tops
		binary.LittleEndian.PutUint32(out[at:], uint32(faces))
		binary.LittleEndian.PutUint32(out[at+8:], uint32(faces>>32))
	}
	put(0, dice(0)|dice(1)|dice(2)|dice(3))
	put(4, dice(4)|dice(5)|dice(6)|dice(7))
	put(16, dice(8)|dice(9)|dice(10)|dice(11))
	put(20, dice(12)|dice(13)|dice(14)|dice(15))
	put(32, dice(16)|dice(17)|dice(18)|dice(19))
	put(36, dice(20)|dice(21)|dice(22)|dice(23))
	put(48, dice(24)|dice(25)|dice(26)|dice(27))
	put(52, dice(28)|dice(29)|dice(30)|dice(31))
}

func (d *Die) rollWords(s *Stream, out []int16) {
	var words draw
	var last [32]int16
	for ; len(out) >= len(last); out = out[len(last):] {
		d.words.drawFair(s, &words)
		d.words.scale((*[32]int16)(out), &words)
	}
	if len(out) > 0 {
		d.words.drawFair(s, &words)
		d.words.scale(&last, &words)
		copy(out, last[:])
	}
}

// scale takes one die from each word.
func (d dieWords) scale(out *[32]int16, words *draw) {
	sides, lowest, evens, tops := uint64(d.sides), uint64(d.lowest^0x8000)*bottomBits[2], 0xffff*bottomBits[4], bottomBits[2]<<15
	four := func(x uint64) uint64 {
		if x = (x&evens*sides>>16&evens | x>>16&evens*sides&^evens + lowest) ^ tops; cpu.IsBigEndian {
			x = bits.RotateLeft64(x&evens<<16|x>>16&evens, 32)
		}
		return x
	}
	to := (*[2]quad)(unsafe.Pointer(out))
	to[0] = quad{four(words[0]), four(words[1]), four(words[2]), four(words[3])}
	to[1] = quad{four(words[4]), four(words[5]), four(words[6]), four(words[7])}
}

func rollSingly[T Integer](d *Die, s *Stream, out []T) {
	for i := range out {
		out[i] = T(d.lowest + int64(s.Uint64N(d.sides)))
	}
}

// WordValues is how many different words Scale takes, and one more than its most sides.
const WordValues = 1 << 15

// Scale rolls a die with its own number of sides in each of the first n lanes, by Lemire's method.
// All three columns are Int16 and not constants. Words are random from 0 to WordValues-1, sides
// are at least 1, and faces count from 0. A word that would favour a face is replaced from s.
func Scale(s *Stream, m Memory, out, words, sides Column, n int) {
	best.scale(s, View[int16](m, out, n), View[int16](m, words, n), View[int16](m, sides, n))
}

func (s *set) scale(stream *Stream, out, words, sides []int16) {
	const vector = 32 // lanes in the widest
	for done := 0; done < len(out); {
		end := len(out)
		if whole := (end - done) &^ (vector - 1); whole > 0 && s.scales != nil {
			done += s.scales(&out[done], &words[done], &sides[done], whole)
			end = min(end, done&^(vector-1)+vector)
		}
		for ; done < end; done++ {
			n := uint32(sides[done])
			product := uint32(words[done]) * n
			if rest := product % WordValues; rest < n && rest < WordValues%n {
				out[done] = int16(stream.Uint64N(uint64(n)))
			} else {
				out[done] = int16(product / WordValues)
			}
		}
	}
}
