package best

import (
	"encoding/binary"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/compile"
	"example.com/fluke/internal/lab/plan"
)

// A round is a stage that no loop of its own marks out. Pig for two may be one loop, in which `turn` says whose score is read:
//
//	repeat until a >= 100 or b >= 100 { … if (if turn == 1 then a else b) + total >= 100 { … a += total; turn = 3 - turn } }
//
// The passes up to the next change of a, b or turn are a round, which carries those three. It does read them, but only
// through `a >= 100 or b >= 100` and `if turn == 1 then a else b`. All scores with the same view (see compile.Viewer) share a sheet.

// mostRound is the most edges that one sheet of a round may add.
const mostRound = 1 << 15

// findRounds returns the round of each innermost loop that has one.
func findRounds(g *Game, m *budget.Meter) (rounds []*stage) {
	points := g.Program.Points
	for i, head := range points {
		if head.Kind != compile.Head {
			continue
		}
		end, outside := i+1, slices.Repeat([]bool{true}, len(points))
		for ; points[end].Depth() == head.Depth() && points[end].Kind != compile.Head; end++ {
			outside[end] = false
		}
		if points[end].Depth() > head.Depth() {
			continue
		}
		var carried []*plan.Var
		for _, v := range head.Live {
			if more := append(slices.Clone(carried), v); comesRound(head, more, outside) {
				carried = more
			}
		}
		if s := newStage(g, m, head, carried, outside, true); s != nil {
			s.viewer = g.Program.NewViewer(head, s.inside, carried, g.Pools)
			s.cargoes, s.byView, rounds = model.NewStore(m, []int{len(carried)}), map[string][]int64{}, append(rounds, s)
		}
	}
	return rounds
}

// comesRound reports whether some pass of a loop leaves the Vars as they are.
func comesRound(head *compile.Point, vars []*plan.Var, outside []bool) bool {
	seen := slices.Clone(outside)
	for queue := []*compile.Point{head}; len(queue) > 0; queue = queue[1:] {
		if len(unchanged(queue[0], vars)) < len(vars) {
			continue
		}
		for _, next := range queue[0].Next {
			if next == head {
				return true
			}
			if !seen[next.Index] {
				seen[next.Index], queue = true, append(queue, next)
			}
		}
	}
	return false
}

// standIn returns the carried fields with which the stage is spelled out, in place of some real ones. For a round,
// they are the first that had the same view. Goroutines may share it once every cargo is known.
func (s *stage) standIn(cargo []int64) []int64 {
	if s.viewer == nil {
		return s.madeUp
	}
	if n, known := s.cargoes.Find(0, cargo); known {
		return s.standIns[n]
	}
	var view []int64
	var full bool
	if attempt(func() { view, full = s.viewer.View(cargo) }) != nil || full {
		budget.Must(errNotStaged)
	}
	key := string(appendAll(nil, view))
	if s.byView[key] == nil {
		s.byView[key] = slices.Clone(cargo)
	}
	s.cargoes.Put(0, cargo)
	s.standIns = append(s.standIns, s.byView[key])
	return s.byView[key]
}

func appendAll(key []byte, values []int64) []byte {
	for _, value := range values {
		key = binary.AppendVarint(key, value)
	}
	return key
}
