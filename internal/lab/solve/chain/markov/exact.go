package markov

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
	"sync"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/solve/linear"
)

// A Solution is the exact chance of ending in each absorbing state, and the mean of the total reward.
type Solution struct {
	Ends    []int32
	Weights []*big.Int // one for each of Ends
	Total   *big.Int   // the sum of the weights
	Mean    *big.Rat
}

// A solver passes exact chances along a chain.
type solver struct {
	*Chain
	basis         basis
	chances       []*fraction // by state: of entering its component there, or nil for none
	gains, losses fraction
	floor         int64 // give up when the meter has only this many steps left

	digests  map[*model.Shape]*digest
	recent   [2]*digest // two players mostly take turns
	inverses map[string]*inverse
	key      []byte
}

// A digest is what a solver works out once for all rows of a shape.
type digest struct {
	shape  *model.Shape
	total  []power
	earned big.Int // the rewards times their weights
	words  int     // of all the weights
}

// Solve returns the solution of a chain that has no trap, or nil if it would take more than about so many steps.
func (c *Chain) Solve(steps int64) *Solution {
	m := c.meter
	s := &solver{
		Chain: c, basis: basis{meter: m, ids: map[string]int32{}, ratios: make([]ratio, 1<<min(bits.Len(uint(c.Len())), 11))},
		chances: model.Zeros[*fraction](int(c.Len())), floor: m.Left() - steps,
		digests: map[*model.Shape]*digest{}, recent: [2]*digest{{}, {}}, inverses: map[string]*inverse{},
	}
	defer func() { m.Free(s.basis.held) }()
	s.chance(0).num.SetInt64(1)
	solution := &Solution{}
	var ends []*fraction
	hopeless := sync.OnceValue(func() bool { return c.leastCost() > float64(steps) })
	for k := range c.components() {
		// Most games are over before it pays to work out whether they can be afforded.
		spent := s.floor + steps - m.Left() + int64(reducingCost*len(ends)*s.basis.longest*s.basis.longest)
		switch state, row := c.order[k.first], c.Row(c.order[k.first]); {
		case m.Left() < s.floor || spent > steps/16 && hopeless():
			return nil
		case len(row.To) == 0:
			solution.Ends, ends = append(solution.Ends, state), append(ends, s.chance(state))
		case !k.cyclic:
			s.basis.multiply(&s.chance(state).den, s.digest(row.Shape).total)
			s.leave(k, state, row)
		case k.size() <= smallCycle:
			s.crossSmall(k)
		case !s.cross(k):
			return nil
		}
	}
	solution.Total = s.basis.product(s.basis.common(ends))
	for _, end := range ends {
		solution.Weights = append(solution.Weights, &end.num)
	}
	total := s.basis.product(s.basis.common([]*fraction{&s.gains, &s.losses}))
	m.Spend(budget.GCDCost(total, s.gains.num.Sub(&s.gains.num, &s.losses.num)))
	solution.Mean = new(big.Rat).SetFrac(&s.gains.num, total)
	return solution
}

// reducingCost, times the square of its words, is the steps of whoever puts a chance in lowest terms.
const reducingCost = 8

// leastCost estimates the steps of Solve from below, by the longest product of totals that leads to each move.
func (c *Chain) leastCost() (steps float64) {
	c.meter.Spend(int(c.Len())+c.Edges(), 3)
	lengths := make([]float64, c.Len()) // in words
	for k := range c.components() {
		var words, added float64
		for _, state := range c.states(k) {
			if words = max(words, lengths[state]); len(c.Next(state)) > 0 {
				added += float64(c.Row(state).Total.BitLen()-1) / 64
			}
		}
		words += added
		leaving := 0
		for _, state := range c.states(k) {
			for _, to := range c.Next(state) {
				if !c.inside(k, to) {
					lengths[to], leaving = max(lengths[to], words), leaving+1
				}
			}
		}
		if steps += float64(float64(leaving) * (budget.LookupCost + words)); leaving == 0 {
			steps += float64(reducingCost * words * words)
		}
	}
	return steps
}

func (s *solver) chance(state int32) *fraction {
	if s.chances[state] == nil {
		s.chances[state] = s.basis.zero()
	}
	return s.chances[state]
}

func (s *solver) digest(shape *model.Shape) *digest {
	for _, d := range s.recent {
		if d.shape == shape {
			return d
		}
	}
	d := s.digests[shape]
	if d == nil {
		s.meter.Spend(2+len(shape.Rewards), budget.LookupCost)
		d = &digest{shape: shape, total: s.basis.split(shape.Total)}
		var term big.Int
		for i, weight := range shape.Weights {
			if d.words += budget.Words(weight); shape.Rewards != nil {
				d.earned.Add(&d.earned, term.Mul(term.SetInt64(shape.Rewards[i]), weight))
			}
		}
		s.digests[shape] = d
	}
	s.recent = [2]*digest{d, s.recent[0]}
	return d
}

// leave passes on what leaves the component from a state, and counts what all its moves earn.
// By now the state's chance must be its expected visits, divided by its total.
func (s *solver) leave(k component, state int32, row model.Row) {
	visits, d := s.chances[state], s.digest(row.Shape)
	s.basis.pay(visits, len(row.To), d.words)
	for i, to := range row.To {
		if !s.inside(k, to) {
			s.basis.add(s.chance(to), visits, row.Weights[i])
		}
	}
	if d.earned.Sign() > 0 {
		s.basis.add(&s.gains, visits, &d.earned)
	} else if d.earned.Sign() < 0 {
		s.basis.add(&s.losses, visits, new(big.Int).Neg(&d.earned))
	}
	s.basis.release(visits)
	s.chances[state] = nil
}

// cross takes the chances through a component that has cycles. It reports false if that is too much work.
func (s *solver) cross(k component) bool {
	entering, b := make([]*fraction, k.size()), make([]*big.Int, k.size())
	var wanted []int32
	for i, state := range s.states(k) {
		entering[i] = s.chance(state)
		b[i] = &entering[i].num
		if s.Row(state).Rewards != nil || s.leaves(k, state) {
			wanted = append(wanted, int32(i))
		}
	}
	den := s.basis.common(entering)
	system := s.system(k)
	if system.Cost(dist.SumOf(b).BitLen(), len(wanted)) > s.meter.Left()-max(s.floor, 0) {
		return false
	}
	nums, det := system.Visits(b, wanted)
	den = append(den, s.basis.split(det)...)
	for _, state := range s.states(k) {
		s.basis.release(s.chances[state])
		s.chances[state] = nil
	}
	for n, i := range wanted {
		state := s.states(k)[i]
		s.chance(state).num.Set(nums[n])
		s.basis.multiply(&s.chance(state).den, den)
		s.leave(k, state, s.Row(state))
	}
	return true
}

func (c *Chain) system(k component) *linear.System {
	rows := make([]linear.Row, k.size())
	for i, state := range c.states(k) {
		row, r := c.Row(state), &rows[i]
		c.meter.Spend(len(row.To)+1, budget.LookupCost)
		r.Total = row.Total
		for edge, to := range row.To {
			if j, inside := c.local(k, to); inside {
				r.Cols, r.Weights = append(r.Cols, j), append(r.Weights, row.Weights[edge])
			}
		}
	}
	return linear.NewSystem(c.meter, rows)
}

const smallCycle = 8 // states

// An inverse is that of a small component's matrix, in lowest terms.
type inverse struct {
	nums  [][]*big.Int // by the state that is entered, and then the state that is visited
	den   []power
	words int // of the denominator
}

// crossSmall is cross for a few states. A game has thousands of such cycles, as when both
// sides miss in a round of a fight, but few different ones, so each is inverted only once.
func (s *solver) crossSmall(k component) {
	var rows [smallCycle]model.Row
	var visits [smallCycle]*fraction
	states := s.states(k)
	for i, state := range states {
		rows[i], visits[i] = s.Row(state), s.basis.zero()
	}
	inverse := s.inverseOf(k, rows[:len(states)])
	for j, state := range states {
		if entering := s.chances[state]; entering != nil {
			s.basis.pay(entering, len(states), len(states)*inverse.words)
			s.basis.multiply(&entering.den, inverse.den)
			for i, num := range inverse.nums[j] {
				s.basis.add(visits[i], entering, num)
			}
			s.basis.release(entering)
		}
	}
	for i, state := range states {
		s.chances[state] = visits[i]
		s.leave(k, state, rows[i])
	}
}

func appendWhole(key []byte, n *big.Int) []byte {
	key = binary.AppendUvarint(key, uint64(len(n.Bits())))
	for _, word := range n.Bits() {
		key = binary.LittleEndian.AppendUint64(key, uint64(word))
	}
	return key
}

func (s *solver) inverseOf(k component, rows []model.Row) *inverse {
	key := s.key[:0]
	for _, row := range rows {
		key = appendWhole(key, row.Total)
		for edge, to := range row.To {
			if j, inside := s.local(k, to); inside {
				key = appendWhole(append(key, byte(j+1)), row.Weights[edge])
			}
		}
		key = append(key, 0)
	}
	s.key = key
	if known := s.inverses[string(key)]; known != nil {
		return known
	}
	system, found := s.system(k), &inverse{}
	var det *big.Int
	shared := new(big.Int)
	for entry := range rows {
		b := slices.Repeat([]*big.Int{new(big.Int)}, len(rows))
		b[entry] = dist.One
		var nums []*big.Int
		nums, det = system.Visits(b, nil)
		for _, num := range nums {
			shared.GCD(nil, nil, shared, num)
		}
		found.nums = append(found.nums, nums)
	}
	shared.GCD(nil, nil, shared, det)
	for _, num := range append(slices.Concat(found.nums...), det) {
		num.Quo(num, shared)
	}
	found.den, found.words = s.basis.split(det), budget.Words(det)
	s.inverses[string(key)] = found
	return found
}
