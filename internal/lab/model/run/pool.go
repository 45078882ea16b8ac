package run

import (
	"fmt"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
)

// internWork is about how many entries could be handled in the time that it takes to look up a pool.
const internWork = 20

func (c *Compiler) interned(x plan.Pool) Func {
	entries, ordered := c.entries(x), x.AboutPool().Ordered
	return func(f Frame) int64 {
		c.Work += internWork
		return c.pools.intern(entries(f), ordered)
	}
}

// entries compiles x to a closure whose result must not be changed, and is good until another pool is worked out.
func (c *Compiler) entries(x plan.Pool) func(Frame) []int64 {
	if v := plan.Reads(x); v != nil {
		return func(f Frame) []int64 {
			entries := c.pools.Entries(f[v.Index])
			c.Work += int64(len(entries))
			return entries
		}
	}
	push := c.pusher(x)
	return func(f Frame) []int64 {
		mark := len(c.stack)
		push(f)
		return c.pop(mark)
	}
}

func (c *Compiler) stat(x *plan.Stat) Func {
	pool, argument, holds := c.entries(x.Pool), func(Frame) int64 { return 0 }, [3]int64{}
	if x.Arg != nil {
		argument = c.watched(x.Arg, opaque)
	}
	if x.Kind == plan.Count {
		holds = outcomesOf(x.Test)
	}
	return func(f Frame) (value int64) {
		arg := argument(f)
		entries := pool(f)
		if x.Kind == plan.Count { // it is often asked once for each entry of the pool itself
			for _, entry := range entries {
				value += holds[sideOf(entry, arg)]
			}
			return value
		}
		if budget.Must(x.CheckArg(arg)); x.Kind.Is(plan.MayOverflow) && !totalFits(entries) {
			budget.Must(plan.Overflow(x.Span))
		}
		return c.measurer.Measure(x, entries, arg)
	}
}

func totalFits(entries []int64) bool {
	var total, wraps int64
	for _, entry := range entries {
		if _, fits := plan.Add.Apply(total, entry); !fits {
			wraps += 2*plan.OneIf(entry > 0) - 1
		}
		total += entry
	}
	return wraps == 0
}

// pop takes the entries above mark off the stack. They are good until the next push.
func (c *Compiler) pop(mark int) []int64 {
	entries := c.stack[mark:]
	c.stack = c.stack[:mark]
	c.Work += int64(len(entries)) + 1
	return entries
}

// pushSorted runs push, and sorts its entries from the highest down.
// They stay good through later pushes, which at worst move the stack and leave them behind.
func (c *Compiler) pushSorted(push func(Frame), f Frame) []int64 {
	mark := len(c.stack)
	push(f)
	sortDown(c.stack[mark:])
	return c.stack[mark:]
}

// replace puts result, which may lie in the stack, in the place of all above mark.
func (c *Compiler) replace(mark int, result []int64) {
	c.pop(mark)
	c.stack = append(c.stack, result...)
}

// checkSize vets the pool x, whose entries so far lie above mark.
func (c *Compiler) checkSize(x plan.Pool, mark int) {
	if len(c.stack)-mark > plan.MaxRolls {
		budget.Must(plan.TooManyEntries(x.About().Span))
	}
}

// pusher compiles x to a closure that pushes its entries, so that the parts of a pool are never interned.
func (c *Compiler) pusher(x plan.Pool) func(Frame) {
	switch x := x.(type) {
	case *plan.PoolRef:
		return func(f Frame) { c.stack = append(c.stack, c.pools.Entries(f[x.Var.Index])...) }
	case *plan.Entry:
		value := c.watched(x.X, opaque)
		return func(f Frame) {
			n := value(f)
			c.stack = append(c.stack, n)
		}
	case *plan.List:
		return func(Frame) { c.pushList(x) }
	case *plan.Interval:
		return c.interval(x)
	case *plan.Times:
		return c.times(x)
	case *plan.Merge:
		return c.merge(x)
	case *plan.Keep:
		return c.keep(x)
	case *plan.Each:
		return c.each(x)
	case *plan.Without:
		return c.sift(x.Pool, x.Other, false)
	case *plan.Common:
		return c.sift(x.Pool, x.Other, true)
	case *plan.PoolIf:
		return either(c.Node(x.Cond), c.pusher(x.Then), c.pusher(x.Else))
	case *plan.PoolLet:
		steps, push := c.Steps(x.Steps), c.pusher(x.Value)
		return func(f Frame) {
			steps(f)
			push(f)
		}
	case *plan.Dice, *plan.Draw, *plan.Sample:
	}
	panic(fmt.Sprintf("run: %T is not a pure pool", x))
}

func (c *Compiler) pushList(x *plan.List) {
	if x.Faces.Total() > plan.MaxRolls {
		budget.Must(plan.TooManyEntries(x.Span))
	}
	for face, copies := range x.Faces.All() {
		for range copies {
			c.stack = append(c.stack, face)
		}
	}
}

func (c *Compiler) interval(x *plan.Interval) func(Frame) {
	first, last := c.Node(x.First), c.Node(x.Last)
	return func(f Frame) {
		low, high := first(f), last(f)
		budget.Must(x.CheckEnds(low, high))
		c.tell(plan.Lt, low, high)
		if low <= high {
			for i := range high - low + 1 {
				c.stack = append(c.stack, high-i)
			}
		}
	}
}

func (c *Compiler) times(x *plan.Times) func(Frame) {
	count, body := c.watched(x.Count, 0), c.watched(x.Body, opaque)
	return func(f Frame) {
		n := count(f)
		budget.Must(plan.CheckCount(x.Count, n))
		if n == 0 {
			return
		}
		entry := body(f) // It rolls nothing, so every turn gives the same.
		for range n {
			c.stack = append(c.stack, entry)
		}
	}
}

func (c *Compiler) merge(x *plan.Merge) func(Frame) {
	parts := make([]func(Frame), len(x.Parts))
	for i, part := range x.Parts {
		parts[i] = c.pusher(part)
	}
	return func(f Frame) {
		mark := len(c.stack)
		for _, push := range parts {
			push(f)
			c.checkSize(x, mark)
		}
	}
}

func (c *Compiler) keep(x *plan.Keep) func(Frame) {
	push, count := c.pusher(x.Pool), c.Node(x.Count)
	return func(f Frame) {
		mark := len(c.stack)
		entries, n := c.pushSorted(push, f), count(f)
		budget.Must(x.CheckCount(n))
		c.tell(plan.Lt, n, int64(len(entries)))
		skip, take := x.Cut.Window(int64(len(entries)), n)
		c.replace(mark, entries[skip:skip+take])
	}
}

func (c *Compiler) sift(pool, other plan.Pool, matched bool) func(Frame) {
	pushPool, pushOther := c.pusher(pool), c.pusher(other)
	return func(f Frame) {
		mark := len(c.stack)
		entries, others := c.pushSorted(pushPool, f), c.pushSorted(pushOther, f)
		c.replace(mark, Sift(entries[:0], entries, others, matched))
	}
}

// Sift appends the entries that have an equal among the others, or those that have none. Both run from the highest down.
func Sift(kept, entries, others []int64, matched bool) []int64 {
	for _, entry := range entries {
		for len(others) > 0 && others[0] > entry {
			others = others[1:]
		}
		found := len(others) > 0 && others[0] == entry
		if found {
			others = others[1:]
		}
		if found == matched {
			kept = append(kept, entry)
		}
	}
	return kept
}

func (c *Compiler) each(x *plan.Each) func(Frame) {
	pushPool, pushOther, pushBody := c.pusher(x.Pool), func(Frame) {}, c.pusher(x.Body)
	if x.Other != nil {
		pushOther = c.pusher(x.Other)
	}
	return func(f Frame) {
		mark := len(c.stack)
		entries, others := c.pushSorted(pushPool, f), c.pushSorted(pushOther, f)
		results := len(c.stack)
		if x.Over == plan.OverPairs {
			entries = entries[:min(len(entries), len(others))]
		}
		for i, used := 0, 1; i < len(entries); i += used {
			f[x.First.Index] = entries[i]
			turn, copies := len(c.stack), 1
			switch x.Over {
			case plan.OverEntries: // the body rolls nothing, so equal entries give the same
				used = LeadingSet(entries[i:])
				copies = used
			case plan.OverSets:
				used = LeadingSet(entries[i:])
				f[x.Second.Index] = int64(used)
			case plan.OverPairs:
				f[x.Second.Index] = others[i]
			}
			pushBody(f)
			for made := c.stack[turn:]; copies > 1; copies-- {
				c.checkSize(x, results)
				c.stack = append(c.stack, made...)
			}
			c.checkSize(x, results)
		}
		c.replace(mark, c.stack[results:])
	}
}

// LeadingSet returns how many entries at the start of a pool equal the first.
func LeadingSet(entries []int64) int {
	n := 1
	for n < len(entries) && entries[n] == entries[0] {
		n++
	}
	return n
}
