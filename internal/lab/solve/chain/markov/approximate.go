package markov

// An Estimate is a Solution in floats.
type Estimate struct {
	// Chances has, for each state that is absorbing or not expanded, the chance of reaching it.
	Chances []Float

	// The mean of the total reward is Gains less Losses, as far as the graph goes.
	Gains, Losses Float

	// LetGo bounds the chances that were too small to follow, which no Error includes.
	LetGo float64
}

// Approximate returns the estimate for a graph that has no trap. It need not be complete.
func (g *Graph) Approximate() *Estimate {
	const batch = 1024 // rewards are added up in batches, so that each passes through few roundings
	estimate := &Estimate{Chances: make([]Float, g.Len()), LetGo: underflow}
	chances := estimate.Chances
	chances[0].Value = 1
	var gains, losses Float
	flush := func() {
		estimate.Gains.Add(gains)
		estimate.Losses.Add(losses)
		gains, losses = Float{}, Float{}
	}
	for c := range g.components() {
		if g.cyclic(c) {
			estimate.LetGo += g.countVisits(c, chances)
		}
		for i, state := range c.states {
			visits, r := chances[state], g.rows[state]
			if visits.Value < smallest {
				continue
			}
			g.meter.Spend(len(r.edges)+1, g.chanceCost(r))
			for _, e := range r.edges {
				chance := g.chance(e.weight, r.total)
				if _, inside := c.local(e.to); !inside {
					chances[e.to].add(visits, chance)
				}
				if reward := float64(g.rewards[e.reward]); reward > 0 {
					gains.add(visits.times(reward), chance)
				} else if reward < 0 {
					losses.add(visits.times(-reward), chance)
				}
			}
			if (int(c.first)+i)%batch == 0 {
				flush()
			}
		}
	}
	flush()
	return estimate
}
