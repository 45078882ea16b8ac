// Package budget limits the time and memory of exact work.
//
// Time is counted in steps, so that every machine gives up at the same point. Work that can grow
// takes a Meter, and tells it what it is about to spend or hold. A fault, or the end of the
// budget, unwinds to Catch, so the engines' inner loops return no errors.
package budget

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/bits"
)

// Usual limits.
const (
	DefaultSteps = 2_500_000_000 // a few seconds
	DefaultBytes = 2 << 30
)

// The errors of work that passes a limit.
var (
	ErrTooBig  = errors.New("the exact answer needs more memory than the limit")
	ErrTooLong = errors.New("out of steps")
)

// Limits cap the exact work for a whole program.
type Limits struct {
	// Steps caps the work, counted so that every machine gives up at the same
	// point. A step is about one operation on a machine word. 0 means no cap.
	Steps int64

	// Bytes caps the memory for one question. The engine counts its own, so the rest
	// of the process makes no difference. 0 means DefaultBytes.
	Bytes int64

	// Progress, if set, is told the steps taken so far, many times a second.
	Progress func(steps int64)
}

// A Budget is what is left of some Limits. The rows of a `for` share one.
// It is for one goroutine at a time.
type Budget struct {
	limits   Limits
	spent    int64
	nextPoll int64
}

// New returns a full budget.
func New(limits Limits) *Budget {
	if limits.Bytes == 0 {
		limits.Bytes = DefaultBytes
	}
	return &Budget{limits: limits, nextPoll: pollEvery}
}

// Spent returns the steps taken so far.
func (b *Budget) Spent() int64 { return b.spent }

// LimitsSteps reports whether there is a cap on steps, so that hard work is given up rather than an error.
func (b *Budget) LimitsSteps() bool { return b.limits.Steps > 0 }

// ceiling returns the count of steps at which the next question gives up. Once
// the steps are gone, questions still get a small allowance from a reserve, so
// that an easy one is not simulated for following a hard one.
func (b *Budget) ceiling() int64 {
	steps := b.limits.Steps
	if steps == 0 {
		return math.MaxInt64
	}
	return min(max(steps, b.spent+steps/100), steps+steps/4)
}

// Costs in steps, beyond one for each word of arithmetic.
const (
	LookupCost  = 40  // finding a state in a table, or one call of math/big
	OutcomeCost = 200 // making and keeping a new weight
)

const pollEvery = 1 << 23 // steps between looks at the context

// Values of a Meter's Depth.
const (
	FirstDepth = 60
	LastDepth  = 960 // near the smallest float64
)

// A Meter charges one question's work to a budget. It halts that work, by a panic
// that Catch recovers, when the budget runs out or the context is cancelled.
type Meter struct {
	// Depth says how far endless rolls are followed: until a chance of 2^-Depth is left.
	Depth int

	// Shortcuts is false only in tests, which hold the shortcuts against the general method.
	Shortcuts bool

	// Scratch is room for a long result that is copied out at once.
	Scratch big.Int

	ctx     context.Context
	budget  *Budget
	ceiling int64
	room    int64 // bytes that may still be held

	binomials   [][]*big.Int // the start of each row of Pascal's triangle
	pascalBytes int64
}

// NewMeter returns the meter for the next question.
func NewMeter(ctx context.Context, b *Budget) *Meter {
	// The garbage collector lets the heap grow to twice what is in use.
	room := b.limits.Bytes / 2
	return &Meter{Depth: FirstDepth, Shortcuts: true, ctx: ctx, budget: b, ceiling: b.ceiling(), room: room}
}

// Precision returns the bits of a truncated distribution's denominator. The margin over the
// depth absorbs the rounding of billions of operations.
func (m *Meter) Precision() uint { return uint(m.Depth) + 48 }

// A halt is the panic that carries a fault, or the end of the budget, up to Catch.
type halt struct{ err error }

// Must halts the work if there is an error.
func Must(err error) {
	if err != nil {
		panic(halt{err})
	}
}

// Catch runs work, and returns the error that halted it, if any.
func Catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case halt:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// Try runs work that can be done without, and that keeps nothing. It reports false if
// that needed more than so many steps, or more memory than is left. A fault still halts the caller.
func (m *Meter) Try(steps int64, work func()) (done bool) {
	defer m.Scope()()
	defer func(ceiling int64) { m.ceiling = ceiling }(m.ceiling)
	m.ceiling = m.budget.spent + min(steps, m.Left())
	err := Catch(work)
	if !errors.Is(err, ErrTooLong) && !errors.Is(err, ErrTooBig) {
		Must(err)
	}
	return err == nil
}

// Spend charges the product of the factors, in steps. Call it before the work.
func (m *Meter) Spend(factors ...int) {
	b, steps := m.budget, product(factors)
	if steps > m.ceiling-b.spent {
		Must(ErrTooLong)
	}
	b.spent += steps
	if b.spent >= b.nextPoll {
		b.nextPoll = b.spent + pollEvery
		Must(m.ctx.Err())
		if b.limits.Progress != nil {
			b.limits.Progress(b.spent)
		}
	}
}

// Left returns the steps that may still be spent.
func (m *Meter) Left() int64 { return m.ceiling - m.budget.spent }

// Room returns the bytes that may still be held.
func (m *Meter) Room() int64 { return m.room }

// Expect gives up at once on work that is sure to cost more steps than are left.
func (m *Meter) Expect(factors ...int) {
	if product(factors) > m.ceiling-m.budget.spent {
		Must(ErrTooLong)
	}
}

// Reserve charges for a block of words that is about to be allocated, and checks that it
// fits beside what is held. It suits a block that lives only for one operation.
func (m *Meter) Reserve(factors ...int) {
	words := product(factors)
	if words > m.room/8 {
		Must(ErrTooBig)
	}
	m.Spend(int(words), 4)
}

// Hold counts bytes as in use until they are passed to Free, or the question ends.
func (m *Meter) Hold(bytes int) {
	if m.room -= int64(bytes); m.room < 0 {
		Must(ErrTooBig)
	}
}

// Free gives back bytes that were held.
func (m *Meter) Free(bytes int) { m.room += int64(bytes) }

// Scope returns a function that frees all that has been held since, for work that keeps nothing.
func (m *Meter) Scope() (end func()) {
	room, pascal := m.room, m.pascalBytes
	return func() { m.room = room - (m.pascalBytes - pascal) }
}

// An Account is the memory that one structure holds, so that it can all be freed at once.
type Account struct {
	meter *Meter
	held  int
}

// Account returns an empty account.
func (m *Meter) Account() Account { return Account{meter: m} }

// Hold counts more bytes as in use, or fewer if they are negative.
func (a *Account) Hold(bytes int) {
	a.held += bytes
	a.meter.Hold(bytes)
}

// Held returns the bytes in the account.
func (a *Account) Held() int { return a.held }

// Free gives back all that the account holds.
func (a *Account) Free() {
	a.meter.Free(a.held)
	a.held = 0
}

// product multiplies counts, stopping at a size that no budget can meet.
func product(factors []int) int64 {
	const huge = 1 << 52
	p := uint64(1)
	for _, f := range factors {
		high, low := bits.Mul64(p, uint64(f))
		if p = low; high != 0 || low > huge {
			return huge
		}
	}
	return int64(p)
}
