package plan

import "fmt"

// blockFacts returns the Rolls and MayFail of running steps.
func blockFacts(steps []Step) (facts Facts) {
	mayStop := false
	for _, step := range steps {
		part := StepFacts(step)
		if mayStop {
			part.Rolls.Min = 0
		}
		facts.Include(&part)
		mayStop = mayStop || MayStop(step)
	}
	return facts
}

// StepFacts returns the Rolls and MayFail of running step.
func StepFacts(step Step) (facts Facts) {
	switch s := step.(type) {
	case *Bind, *Given, *Ask:
		parts(s, func(part any) { facts.Include(part.(Node)) })
	case *Stop:
	case *Until:
		facts = Facts{Rolls: Range{max(1, s.Body.About().Rolls.Min), endless}, MayFail: s.Body.About().MayFail || s.Cond.About().MayFail}
	case *Deal:
		facts = TakingFacts(s.Count, s.Deck)
		facts.Rolls = facts.Rolls.Plus(TakenSize(s.Count, s.Deck))
	case *Choose:
		if s.Count != nil {
			facts = TakingFacts(s.Count, s.From)
		} else {
			facts.Include(s.From)
		}
		facts.MayFail = facts.MayFail || s.Where != nil
	case *Branch:
		then, otherwise := blockFacts(s.Then), blockFacts(s.Else)
		facts = Facts{Rolls: then.Rolls.Union(otherwise.Rolls), MayFail: then.MayFail || otherwise.MayFail}
		facts.Include(s.Cond)
	case *Repeat:
		pass := blockFacts(s.Body)
		facts = Facts{Rolls: Range{0, endless}, MayFail: pass.MayFail}
		if s.Until != nil {
			facts.Include(s.Until)
		}
		if s.Count != nil {
			passes := s.Count.About().Value
			facts.MayFail = facts.MayFail || passes.Min < 0 || passes.Max > MaxRolls
			facts.Rolls.Max = TotalOf(passes.Clamp(0, MaxRolls), Range{1, max(1, pass.Rolls.Max)}).Max
			facts.Include(s.Count)
		}
	default:
		panic(fmt.Sprintf("plan: unknown step %T", s))
	}
	return facts
}

// TakingFacts returns the Rolls and MayFail of working out count and from, and finding enough entries.
func TakingFacts(count Number, from Pool) Facts {
	wanted := count.About().Value
	facts := Facts{MayFail: wanted.Min < 0 || wanted.Max > from.AboutPool().Size.Min}
	facts.Include(count)
	facts.Include(from)
	return facts
}

// TakenSize bounds how many entries are taken from a pool, in a trial that does not fail.
func TakenSize(count Number, from Pool) Range {
	return count.About().Value.Clamp(0, max(1, from.AboutPool().Size.Max))
}
