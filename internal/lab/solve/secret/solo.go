package secret

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/solve/best"
	"example.com/fluke/internal/lab/solve/best/decision"
)

// A solo is a solved game of one chooser.
type solo struct {
	*beliefs
	graph    *model.Explorer
	solution *decision.Solution

	// The graph does not say what is heard along its edges. That is worked out again for the few beliefs that are played.
	weighing    sync.Mutex
	transitions sync.Map // by belief
}

// A transition is a way from one belief to another.
type transition struct {
	heard, belief, option int32
	chance, gain          float64
}

// onward returns the transitions from a belief, in the order of what is heard.
func (s *solo) onward(belief int32) (found []transition) {
	if known, ok := s.transitions.Load(belief); ok {
		return known.([]transition)
	}
	s.weighing.Lock()
	defer s.weighing.Unlock()
	for option := range s.leaps[s.all[belief].states[0].item].landings {
		s.weigh(belief, option, math.MaxInt)
		for edge, chance := range s.fan().Chances {
			e := s.endings[edge]
			if e.heard < 0 {
				continue
			}
			if s.buckets[e.heard].numbered {
				found[slices.IndexFunc(found, func(t transition) bool { return t.heard == e.heard })].chance += chance
			} else {
				found = append(found, transition{e.heard, s.after(belief, e.heard), int32(option), chance, float64(e.gain)})
			}
		}
	}
	slices.SortFunc(found, func(x, y transition) int { return cmp.Compare(x.heard, y.heard) })
	s.transitions.Store(belief, found)
	return found
}

// solveSolo spells out the beliefs, and hands them to the solver of open games.
func solveSolo(w *world) (s *solo, start best.Amount) {
	s = &solo{beliefs: newBeliefs(w)}
	s.graph = model.NewExplorer(w.Meter, s.beliefs, believing, []int64{0})
	s.graph.Explore(nil)
	s.solution, start = w.Decide(s.graph.Graph, s.ranked)
	return s, start
}

// ranked returns what follows each option of the choices that best play comes to in just one situation.
func (s *solo) ranked(solution *decision.Solution) (states []int32) {
	s.solution = solution
	beliefs := make([][]int32, len(s.Choices))
	situations, _ := s.situations()
	for _, found := range situations {
		choice := s.Point(s.all[found.knowledge].states[0].item).Choose.Index
		beliefs[choice] = append(beliefs[choice], found.knowledge)
	}
	for _, only := range beliefs {
		if len(only) == 1 {
			states = append(states, s.graph.Next(s.stateOf(only[0]))...)
		}
	}
	return states
}

func (s *solo) stateOf(belief int32) int32 {
	state, _ := s.graph.States.Find(believing, []int64{int64(belief)})
	return state
}

// remember implements solved. A memory has a belief in its high half, and what was heard since in its low half.
func (s *solo) remember(memory int64, signal int32) int64 {
	heard := s.heard.next[[2]int32{int32(memory), signal}]
	if !s.signals[signal].pause {
		return memory>>32<<32 | int64(heard)
	}
	onward := s.onward(int32(memory >> 32))
	i, found := slices.BinarySearchFunc(onward, heard, func(t transition, heard int32) int { return cmp.Compare(t.heard, heard) })
	if !found {
		panic("secret: a trial has seen what its belief rules out")
	}
	return int64(onward[i].belief) << 32
}

// knowledge implements solved.
func (*solo) knowledge(memory int64, _ plan.Sides) int32 { return int32(memory >> 32) }

// outlook implements solved.
func (s *solo) outlook(belief int32) *outlook {
	found, state := &outlook{}, s.stateOf(belief)
	for _, weighted := range s.all[belief].states {
		found.states = append(found.states, weighted.item)
	}
	found.options, found.tied = s.Rank(s.Point(found.states[0]).Choose, s.solution, state), s.solution.Tied(state)
	return found
}

// situations implements solved. Where they are few, it has those after options that tie too, as a reader may take any of them.
func (s *solo) situations() (found []situation, withTies bool) {
	const few = 300
	if found = s.histories(true, few); len(found) < few {
		return found, true
	}
	return s.histories(false, math.MaxInt), false
}

// histories returns at most so many situations. At first it gives each history by itself, and once there are many only those that lead to a new belief.
func (s *solo) histories(ties bool, most int) (found []situation) {
	const mostHistories, tieVisits = 2000, 1e-6
	queue, held := []situation{{visits: 1}}, make([]bool, len(s.all))
	for count := 1; len(queue) > 0 && len(found) < most; queue = queue[1:] {
		at := queue[0]
		if s.chooses(at.knowledge) {
			found = append(found, at)
		}
		state := s.stateOf(at.knowledge)
		for _, t := range s.onward(at.knowledge) {
			if int(t.option) != s.solution.Pick(state) {
				if t.chance *= tieVisits; !ties || !s.solution.Best(state, int(t.option)) {
					continue
				}
			}
			if !held[t.belief] || count < mostHistories && !at.follows(t.belief) {
				held[t.belief], count = true, count+1
				queue = append(queue, situation{knowledge: t.belief, seen: s.heard.path(t.heard), before: &at, visits: at.visits * t.chance, gained: at.gained + t.gain})
			}
		}
	}
	return found
}
