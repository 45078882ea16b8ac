package secret

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/model"
)

// beliefs is a model.Model that wraps the world of a game with one chooser. Its states are what the chooser
// believes: a weight for each state of the world that fits all that was seen. Nothing in it is hidden any more.
type beliefs struct {
	*world
	all     []belief
	numbers map[string]int32
	heard   *trie // numbers what can be seen on the way from one belief to the next; its root is 0

	leaps     []*leaps // by state of the world; nil until a belief has it
	fans      map[string]*model.Fan
	seed      maphash.Seed
	buckets   []bucket   // scratch, by what was heard
	endings   []ending   // scratch
	landings  []landing  // scratch
	weights   []weighted // scratch, for the endings
	scales    []weighted // scratch, for one belief
	scaledFor int32
	key       []byte
	owed      int  // landings that the beliefs found so far will need weighed
	outgrown  bool // some belief comes back again and again, ever sharper
}

// The points of beliefs.
const (
	believing = iota // its field is a belief
	acting           // its fields are a belief and an option
	ended            // its field is a state of the world in which nobody chooses again
)

// A belief has its states in order, and weights with no common divisor. So equal beliefs are one.
type belief struct {
	states []weighted

	parent  int32  // the belief from which it was first found
	support uint64 // a hash of its states
	total   weight
	returns int // how often those states have come back on the way to it, each time with larger weights
}

// A bucket gathers the states that fit one thing that can be heard.
type bucket struct {
	states   []weighted
	belief   int32
	numbered bool
}

// The leaps of a state are all that can follow it, up to the next pause or the end of choosing.
type leaps struct {
	landings [][]landing // by option; a state with no choice has one
	total    weight      // of the landings of each
}

type landing struct {
	ending
	weighted // the state
}

// An ending is what tells one edge out of a belief from another.
type ending struct {
	heard int32 // or the complement of a state in which nobody chooses again
	gain  int64
}

// landingCost is the steps to weigh one landing.
const landingCost = 14

func newBeliefs(w *world) *beliefs {
	w.Meter.Hold(8 * int(w.Len()))
	b := &beliefs{
		world: w, numbers: map[string]int32{}, heard: newTrie(), leaps: make([]*leaps, w.Len()),
		fans: map[string]*model.Fan{}, seed: maphash.MakeSeed(),
	}
	b.heard.root()
	b.number([]weighted{{0, weight{short: 1}}}, -1)
	return b
}

// Widths implements model.Model.
func (b *beliefs) Widths() []int { return []int{believing: 1, acting: 2, ended: 1} }

// Expand implements model.Model.
func (b *beliefs) Expand(point int, in *model.Batch, out *model.Moves) {
	for i := 0; i < in.Len && !out.Full(); i++ {
		switch n := int32(in.Fields[0].At(i)); {
		case point == ended:
			row := b.Row(n)
			first := out.Branch(row.Fan)
			for edge, next := range row.To {
				out.Set(first+edge, ended, []int64{int64(next)}, row.Reward(edge))
			}
		case point == acting:
			b.act(n, int(in.Fields[1].At(i)), out)
		case b.chooses(n):
			b.choose(n, out)
		default:
			b.act(n, 0, out)
		}
	}
}

func (b *beliefs) chooses(n int32) bool { return b.role(b.all[n].states[0].item) == choosing }

// choose gives the moves of the chooser. An option that can go just one way needs no state of chance.
func (b *beliefs) choose(n int32, out *model.Moves) {
	fan := b.Row(b.all[n].states[0].item).Fan
	first := out.Branch(fan)
	b.owe(b.all[n].states, -1)
	// Where one choice is much work, what follows it is found at once, so that a game which is too large soon shows it.
	eager := len(b.all[n].states)*fan.Count > 1<<16
	for option := range fan.Count {
		if b.weigh(n, option, 1) {
			b.set(out, first+option, n, 0)
			continue
		}
		out.Set(first+option, acting, []int64{int64(n), int64(option)}, 0)
		if eager {
			b.weigh(n, option, math.MaxInt)
			for _, e := range b.endings {
				if e.heard >= 0 {
					b.after(n, e.heard)
				}
			}
		}
	}
}

// act gives the moves of chance after an option.
func (b *beliefs) act(n int32, option int, out *model.Moves) {
	b.weigh(n, option, math.MaxInt)
	first := out.Branch(b.fan())
	for edge := range b.endings {
		b.set(out, first+edge, n, edge)
	}
}

// set makes a move of one of the endings of a belief.
func (b *beliefs) set(out *model.Moves, place int, n int32, edge int) {
	if e := b.endings[edge]; e.heard < 0 {
		out.Set(place, ended, []int64{int64(^e.heard)}, e.gain)
	} else {
		out.Set(place, believing, []int64{int64(b.after(n, e.heard))}, e.gain)
	}
}

// weigh finds the endings of an option with their weights, and the states that fit each thing
// that can be heard, which is Bayes's rule. It reports whether there are at most so many endings, and otherwise stops.
func (b *beliefs) weigh(n int32, option, most int) bool {
	for _, e := range b.endings {
		if e.heard >= 0 {
			b.buckets[e.heard] = bucket{states: b.buckets[e.heard].states[:0]}
		}
	}
	b.endings, b.weights = b.endings[:0], b.weights[:0]
	work := budget.OutcomeCost
	defer func() { b.Meter.Spend(work) }()
	edge := 0
	for _, s := range b.scaled(n) {
		landings, scale := b.leaps[s.item].landings[option], s.weight
		work += len(landings) * (landingCost + scale.cost())
		for i := range landings {
			l := &landings[i]
			if edge == len(b.endings) || b.endings[edge] != l.ending {
				if edge = b.edgeFor(l.ending); edge >= most {
					return false
				}
			}
			w := scale.times(l.weight)
			if b.weights[edge].weight = b.weights[edge].plus(w); l.heard >= 0 {
				b.buckets[l.heard].states = append(b.buckets[l.heard].states, weighted{l.item, w})
			}
		}
	}
	return true
}

// scaled returns the states of a belief, with weights that bring their leaps to a common denominator.
func (b *beliefs) scaled(n int32) []weighted {
	if b.scales != nil && b.scaledFor == n {
		return b.scales
	}
	common := weight{short: 1}
	b.scales, b.scaledFor = append(b.scales[:0], b.all[n].states...), n
	for _, s := range b.scales {
		if b.leaps[s.item] == nil {
			b.leaps[s.item] = b.leapsFrom(s.item)
		}
		common = common.lcm(b.leaps[s.item].total)
	}
	for i, s := range b.scales {
		b.scales[i].weight = s.times(common.over(b.leaps[s.item].total))
	}
	return b.scales
}

// after returns the belief that follows what was heard, after the option that was last weighed.
func (b *beliefs) after(n, heard int32) int32 {
	found := &b.buckets[heard]
	if !found.numbered {
		found.belief, found.numbered = b.number(found.states, n), true
	}
	return found.belief
}

func (b *beliefs) edgeFor(e ending) int {
	edge := slices.Index(b.endings, e)
	if b.Meter.Spend(len(b.endings)); edge < 0 {
		edge, b.endings, b.weights = len(b.endings), append(b.endings, e), append(b.weights, weighted{})
	}
	return edge
}

// fan returns the odds of the endings.
func (b *beliefs) fan() *model.Fan {
	total := reduce(b.weights)
	b.key = b.key[:0]
	for _, w := range b.weights {
		b.key = w.appendTo(b.key)
	}
	fan := b.fans[string(b.key)]
	if fan == nil {
		weights := make([]*big.Int, len(b.weights))
		for i, w := range b.weights {
			weights[i] = w.whole()
		}
		b.Meter.Hold(250 + 2*len(b.key) + 64*len(weights))
		fan = model.NewOdds(weights, total.whole())
		b.fans[string(b.key)] = fan
	}
	return fan
}

// number returns that of the belief in some states, which it reorders and does not keep.
func (b *beliefs) number(states []weighted, parent int32) int32 {
	if byState := func(x, y weighted) int { return cmp.Compare(x.item, y.item) }; !ascends(states) {
		b.Meter.Spend(len(states), 2*budget.LookupCost)
		slices.SortFunc(states, byState)
		joined := states[:1]
		for _, s := range states[1:] {
			if last := &joined[len(joined)-1]; last.item == s.item {
				last.weight = last.plus(s.weight)
			} else {
				joined = append(joined, s)
			}
		}
		states = joined
	}
	total := reduce(states)
	b.key = b.key[:0]
	for _, s := range states {
		b.key = binary.LittleEndian.AppendUint32(b.key, uint32(s.item))
	}
	support := len(b.key)
	for i := 0; i < len(states) && total.short != uint64(len(states)); i++ { // equal weights go without saying
		b.key = states[i].appendTo(b.key)
	}
	b.key = binary.LittleEndian.AppendUint32(b.key, uint32(len(states)))
	n, found := b.numbers[string(b.key)]
	if !found {
		b.Meter.Hold(200 + 2*len(b.key) + 24*len(states))
		n, b.found = int32(len(b.all)), b.found+1
		b.numbers[string(b.key)] = n
		b.owe(states, 1)
		b.add(belief{states: slices.Clone(states), parent: parent, support: maphash.Bytes(b.seed, b.key[:support]), total: total})
	}
	return n
}

// owe counts the work on a choice that is yet to be spelled out, or for -1 takes it back. So a game that is too large is refused early.
func (b *beliefs) owe(states []weighted, sign int) {
	const optionBytes = 40
	if b.role(states[0].item) == choosing {
		options := sign * len(b.Next(states[0].item))
		b.owed += options * len(states)
		b.Meter.Hold(optionBytes * options)
		b.Meter.Expect(b.owed, landingCost)
	}
}

func ascends(states []weighted) bool {
	for i := 1; i < len(states); i++ {
		if states[i-1].item >= states[i].item {
			return false
		}
	}
	return true
}

// add keeps a new belief, unless the game seems to have no end of them. If the same evidence can be
// gathered again and again, the same states keep coming back with weights that grow, and no two are one belief.
func (b *beliefs) add(found belief) {
	const lookBack, mostReturns, leastBeliefs = 64, 6, 20_000
	for n, i := found.parent, 0; n >= 0 && i < lookBack; n, i = b.all[n].parent, i+1 {
		if earlier := &b.all[n]; earlier.support == found.support {
			if earlier.total.whole().Cmp(found.total.whole()) < 0 {
				found.returns = earlier.returns + 1
			}
			break
		}
	}
	b.outgrown = b.outgrown || found.returns >= mostReturns
	if b.all = dist.Push(b.all, found); b.outgrown && (len(b.all) > leastBeliefs || found.returns > 50*mostReturns) {
		budget.Must(errEndlessBeliefs)
	}
}

func (b *beliefs) leapsFrom(state int32) *leaps {
	b.Meter.Hold(64)
	starts := []arrival{{state, 0, certain}}
	if row := b.Row(state); b.role(state) == choosing {
		starts = starts[:0]
		for edge := range row.To {
			next, gain := b.move(row, edge, 0)
			starts = append(starts, arrival{next, gain, certain})
		}
	}
	found, chances := &leaps{make([][]landing, len(starts)), weight{short: 1}}, []*big.Rat(nil)
	for option, start := range starts {
		b.landings = b.landings[:0]
		b.land(start, 0, func(a arrival, heard int32) {
			b.landings = append(b.landings, landing{ending{heard, a.gain}, weighted{item: a.state}})
			chances, found.total = append(chances, a.chance), found.total.lcm(weightOf(a.chance.Denom()))
			b.Meter.Hold(72)
			b.Meter.Spend(budget.OutcomeCost)
		})
		found.landings[option] = slices.Clone(b.landings)
	}
	for _, landings := range found.landings {
		for i := range landings {
			landings[i].weight, chances = weightOf(chances[0].Num()).times(found.total.over(weightOf(chances[0].Denom()))), chances[1:]
		}
	}
	b.buckets = append(b.buckets, make([]bucket, len(b.heard.steps)-len(b.buckets))...)
	return found
}

// land calls visit for each way from an arrival to the next pause or the end of choosing.
func (b *beliefs) land(a arrival, heard int32, visit func(a arrival, heard int32)) {
	switch b.role(a.state) {
	case over:
		visit(a, ^a.state)
	case unseen:
		for _, next := range b.settle(a.state) {
			b.land(arrival{next.state, b.sum(a.gain, next.gain), b.times(a.chance, next.chance)}, heard, visit)
		}
	case looking:
		signal := b.shown[a.state]
		heard = b.heard.extend(b.Meter, heard, signal)
		if a.state, a.gain = b.move(b.Row(a.state), 0, a.gain); b.signals[signal].pause {
			visit(a, heard)
		} else {
			b.land(a, heard, visit)
		}
	case choosing:
		panic("secret: a choice comes with no look at its options")
	}
}
