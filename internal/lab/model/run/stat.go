package run

import "example.com/fluke/internal/lab/plan"

func (c *Compiler) stat(x *plan.Stat) func(Frame) int64 {
	push, argument := c.pusher(x.Pool), func(Frame) int64 { return 0 }
	if x.Arg != nil {
		argument = c.Number(x.Arg)
	}
	return func(f Frame) int64 {
		mark := len(c.stack)
		push(f)
		arg := argument(f)
		Check(x.CheckArg(arg))
		entries := c.pop(mark)
		if x.Kind.Is(plan.MayOverflow) && !totalFits(entries) {
			Check(plan.Overflow(x.Span))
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
