package compile

import (
	"cmp"
	"errors"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/exact/eval"
	"example.com/fluke/internal/lab/model"
	"example.com/fluke/internal/lab/model/run"
	"example.com/fluke/internal/lab/plan"
)

// A fanMaker works out the moves of a Chance or a Choice, once for each different value of its inputs.
type fanMaker struct {
	deciding []int // the fields that the inputs read
	inputs   []run.Func
	key      []int64
	known    *dist.TupleIndex
	fans     []*model.Fan // by number in known; nil until it is worked out

	legal      run.Func // the `where` of a choice
	summariser *summariser
	coin       *coin
	mixes      map[*plan.Mix]*model.Fan
}

func (m *Machine) newFanMaker(point *Point) (s fanMaker) {
	for _, input := range point.inputs {
		s.inputs = append(s.inputs, m.pure.Node(input))
	}
	if choice, ok := point.taking.(*plan.Choose); ok {
		if s.mixes = map[*plan.Mix]*model.Fan{}; choice.Where != nil {
			s.legal = m.pure.Node(choice.Where)
		}
	}
	if point.summary != nil {
		s.summariser = m.newSummariser(point.summary)
	}
	if point.chunk != nil {
		s.coin = coinOf(point.chunk)
	}
	reads, _ := uses(point.inputs...)
	for field, v := range point.Live {
		if slices.Contains(reads, v) {
			s.deciding = append(s.deciding, field)
		}
	}
	s.key, s.known = make([]int64, len(s.inputs)), dist.NewTupleIndex(m.meter, len(s.inputs))
	return s
}

// Offer returns how many entries a Choice takes, or -1 for any, and the pool that it takes them from.
func (m *Machine) Offer(point *Point, f run.Frame) (count, pool int64) {
	s := &m.stops[point.Index]
	return s.inputs[0](f), s.inputs[1](f)
}

// overflowed is the fan of a state whose inputs overflow.
var overflowed = new(*model.Certain)

// Fan returns the moves out of the state that is in a frame. Their Values are for the point's Targets.
func (m *Machine) Fan(point *Point, f run.Frame) *model.Fan {
	s := &m.stops[point.Index].fanMaker
	choice, _ := point.taking.(*plan.Choose)
	switch {
	case point.Kind == End || point.Kind == Dropped:
		return model.Absorbing
	case point.Kind != Chance && point.Kind != Choice:
		return model.Certain
	case point.Kind == Chance && choice != nil:
		return m.mix(s, choice, f)
	}
	if m.forgives(budget.Catch(func() {
		for i, input := range s.inputs {
			s.key[i] = input(f)
		}
	})) {
		m.endless[overflowed] = true
		return overflowed
	}
	i, added := s.known.Put(s.key)
	if added {
		s.fans = append(s.fans, nil)
	} else if s.summariser != nil {
		s.summariser.credit += s.summariser.saves[i]
	}
	switch {
	case s.fans[i] != nil:
	case choice != nil:
		s.fans[i] = m.options(s, choice, f)
	case point.taking != nil:
		s.fans[i] = m.odds(point, m.take(point.taking, s.key[0], s.key[1]))
	case point.summary != nil:
		s.fans[i] = m.odds(point, s.summariser.outcomes(point, s.key))
	default:
		s.fans[i] = m.odds(point, m.toss(s.coin, point.chunk, s.key))
	}
	return s.fans[i]
}

// odds returns the fan of some outcomes. An endless roll is followed only so far, and one more move has the weight that the others leave.
func (m *Machine) odds(point *Point, found *dist.Dist) *model.Fan {
	found = found.Reduced(m.meter)
	m.meter.Hold(found.Bytes())
	weights, values, rest := found.Weights, found.Values[:found.Len()*len(point.Targets)], new(big.Int)
	endless := found.Truncated && rest.Sub(found.Total, dist.SumOf(weights)).Sign() > 0
	if endless {
		weights, values = append(slices.Clip(weights), rest), slices.Concat(values, make([]int64, len(point.Targets)))
	}
	fan := model.NewOdds(weights, found.Total)
	if fan.Values = values; endless {
		m.endless[fan] = true
	}
	return fan
}

// roll has the loop-free engine work out a chunk.
func (m *Machine) roll(k *chunk, inputs []int64) *dist.Dist {
	p := &plan.Plan{Vars: m.program.Vars, Words: m.program.Plan.Words}
	at, known := plan.Operands(k.steps[len(k.steps)-1])[0].About().Span, map[*plan.Var]plan.Node{}
	for i, v := range k.inputs {
		if known[v] = constant(at, inputs[i]); v.Pool {
			known[v] = listOf(at, m.pools.Entries(inputs[i]))
		}
		p.Steps = append(p.Steps, assign(v, known[v]))
	}
	if hands := m.throw(k, known); hands != nil {
		return hands
	}
	for _, step := range k.steps { // the passes may have used one mention twice, which a plan must not
		p.Steps = append(p.Steps, substituted(step, func(x plan.Node) plan.Node {
			if v := plan.Reads(x); v != nil {
				return refLike(v, x)
			}
			return lumpedDie(x, known)
		}))
	}
	ask := &plan.Ask{Span: at}
	for _, output := range k.outputs {
		if hand, isPool := output.(plan.Pool); isPool {
			ask.Hand = hand
		} else {
			ask.Parts = append(ask.Parts, m.program.capped(output.(plan.Number)))
		}
	}
	if len(k.outputs) == 0 {
		ask.Value = constant(at, 0)
	}
	p.Steps = append(p.Steps, ask)
	found, multisets := eval.Joint(m.meter, p)
	if ask.Hand == nil {
		return found
	}
	hands := *found
	hands.Values = make([]int64, found.Len())
	for i, id := range found.Values {
		hands.Values[i] = m.intern(multisets.Entries(id))
	}
	return &hands
}

// A coin is a comparedDie that is all that reads the inputs of its chunk, as in a draw from an urn that changes.
// The rest of the chunk is then worked out once for yes and once for no, and the inputs only weigh the two.
type coin struct {
	step  int
	sides [2]*dist.Dist // nil until one is needed
}

func coinOf(k *chunk) *coin {
	for i, step := range k.steps {
		if bind, ok := step.(*plan.Bind); ok && len(k.inputs) > 0 {
			if die, _ := comparedDie(bind.Value); die != nil {
				reads, _ := uses(slices.Concat(k.steps[:i], k.steps[i+1:])...)
				if shown, _ := uses(k.outputs...); !slices.ContainsFunc(append(reads, shown...), setOf(k.inputs...).has) {
					return &coin{step: i}
				}
			}
		}
	}
	return nil
}

// toss is roll for a chunk that may have a coin.
func (m *Machine) toss(c *coin, k *chunk, inputs []int64) *dist.Dist {
	if c == nil {
		return m.roll(k, inputs)
	}
	bind, known := k.steps[c.step].(*plan.Bind), map[*plan.Var]plan.Node{}
	at := bind.Value.About().Span
	for i, v := range k.inputs {
		known[v] = constant(at, inputs[i])
	}
	test, ok := lumpedDie(bind.Value, known).(*plan.Binary)
	if !ok {
		return m.roll(k, inputs)
	}
	m.meter.Spend(5 * budget.OutcomeCost)
	mixed, faces := dist.NewMixture(m.meter, max(1, len(k.outputs))), all[*plan.Dice](test)[0].Faces
	for face, weight := range faces.All() {
		x, y := face, face
		if n, fixed := valueOf(test.X, nil); fixed {
			x = n
		} else {
			y, _ = valueOf(test.Y, nil)
		}
		side := plan.OneIf(test.Op.Holds(x, y))
		if c.sides[side] == nil {
			settled := &chunk{steps: slices.Clone(k.steps), outputs: k.outputs}
			settled.steps[c.step] = assign(bind.Var, constant(at, side))
			c.sides[side] = m.roll(settled, nil)
		}
		mixed.AddAll(c.sides[side], big.NewInt(weight))
	}
	return mixed.Finish(big.NewInt(faces.Total()), false)
}

// valueOf returns that of a constant, or of a name that is known to hold one.
func valueOf(x plan.Node, known map[*plan.Var]plan.Node) (value int64, ok bool) {
	fixed, ok := cmp.Or(known[plan.Reads(x)], x).(*plan.Const)
	return cmp.Or(fixed, &plan.Const{}).N, ok
}

// capped returns a mention of a name, within its cap. A lottery ticket that is only compared then has three outcomes.
func (p *Program) capped(x plan.Number) plan.Number {
	limits, at := p.Cap(plan.Reads(x)), x.About().Span
	if limits.Min > x.About().Value.Min {
		x = binary(plan.Max, x, constant(at, limits.Min))
	}
	if limits.Max < x.About().Value.Max {
		x = binary(plan.Min, x, constant(at, limits.Max))
	}
	return x
}

// MostOptions is as many as fit in memory, each being a pool.
const MostOptions = 5_000_000

// ErrManyOptions halts work at a choice that has more.
var ErrManyOptions = errors.New("a choice has too many options")

// An offer is what a choice is made from.
type offer struct {
	count int64 // of entries to take, or -1 for any number
	pool  int64
	parts bool // the options are pools, not single entries
	kind  model.Kind
}

// options returns the legal moves of a Choice, whose inputs are in its key.
func (m *Machine) options(s *fanMaker, choice *plan.Choose, f run.Frame) *model.Fan {
	o := offer{s.key[0], s.key[1], choice.Var.Pool || choice.Look, model.Max}
	if choice.Opponent {
		o.kind = model.Min
	}
	if choice.Count != nil {
		budget.Must(choice.CheckCount(o.count, int64(len(m.pools.Entries(o.pool)))))
	}
	fanOf := func(options []int64) *model.Fan {
		m.meter.Hold(150 + 8*cap(options))
		return &model.Fan{Kind: o.kind, Count: len(options), Values: options}
	}
	if m.offers[o] == nil {
		m.offers[o] = fanOf(m.list(o))
	}
	if s.legal == nil {
		return m.offers[o]
	}
	m.meter.Spend(m.offers[o].Count, budget.LookupCost)
	var legal []int64
	for _, option := range m.offers[o].Values {
		if f[choice.Option.Index] = option; s.legal(f) != 0 {
			legal = append(legal, option)
		}
	}
	if legal == nil {
		budget.Must(choice.NoOption())
	}
	return fanOf(legal)
}

// list returns the different things that can be taken, in the order in which ties are broken: the fewest entries, and then the lowest.
func (m *Machine) list(o offer) (options []int64) {
	entries := slices.Sorted(slices.Values(m.pools.Entries(o.pool)))
	if m.meter.Spend(len(entries), 20); !o.parts {
		return slices.Compact(entries)
	}
	from, least, most := bagOf(entries), o.count, o.count
	hands := from.hands(o.count)
	if o.count < 0 {
		least, most = 0, int64(len(entries))
	}
	if hands > MostOptions {
		budget.Must(ErrManyOptions)
	}
	m.expect(hands, (least+most)/2)
	for count := least; count <= most; count++ {
		m.eachHand(from, count, nil, func(hand []int64, _ *big.Int) { options = append(options, m.intern(hand)) })
	}
	return options
}

// follower compiles a choice that the plan's strategy makes.
func (m *Machine) follower(choice *plan.Choose) run.Func {
	p := m.program.Plan
	wanted, _ := taking(choice)
	count, from, reads := m.pure.Node(wanted), m.pure.Node(choice.From), m.program.decides(choice)
	var state [][]int64
	return func(f run.Frame) int64 {
		n, options := count(f), m.pools.Entries(from(f))
		if choice.Count != nil {
			budget.Must(choice.CheckCount(n, int64(len(options))))
		}
		m.steps, state = m.steps+budget.OutcomeCost, m.situation(reads, f, state[:0])
		return m.taken(choice, p.Strategy.Pick(p.Choices[choice.Index], state, options))
	}
}

// mix returns the odds of a choice for which the plan's strategy draws lots.
func (m *Machine) mix(s *fanMaker, choice *plan.Choose, f run.Frame) *model.Fan {
	p := m.program.Plan
	mix := p.Strategy.(plan.Mixer).Mix(p.Choices[choice.Index], m.situation(m.program.decides(choice), f, nil))
	if m.meter.Spend(budget.OutcomeCost); s.mixes[mix] != nil {
		return s.mixes[mix]
	}
	weights, values := make([]*big.Int, len(mix.Takes)), make([]int64, len(mix.Takes))
	for i, take := range mix.Takes {
		weights[i], values[i] = new(big.Int).SetUint64(mix.Weights[i]), m.taken(choice, take)
	}
	m.meter.Hold(200 + 80*len(weights))
	s.mixes[mix] = model.NewOdds(weights, new(big.Int).SetUint64(mix.Total))
	s.mixes[mix].Values = values
	return s.mixes[mix]
}

// situation appends what each Var holds in a frame, as a plan.Strategy takes it.
func (m *Machine) situation(vars []*plan.Var, f run.Frame, state [][]int64) [][]int64 {
	for _, v := range vars {
		if v.Pool {
			state = append(state, m.pools.Entries(f[v.Index]))
		} else {
			state = append(state, f[v.Index:][:1])
		}
	}
	return state
}

// taken returns what the register of a choice holds when a strategy takes some entries.
func (m *Machine) taken(choice *plan.Choose, entries []int64) int64 {
	if choice.Var.Pool {
		return m.pools.Intern(entries)
	}
	return entries[0]
}
