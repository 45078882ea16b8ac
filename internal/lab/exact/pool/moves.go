package pool

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/exact/dist"
	"example.com/fluke/internal/lab/plan"
)

// A moveTable is the dice's half of a walk: the ways in which the dice that are left can show the
// present face. It knows nothing of statistics, so each move is worked out once for all the states
// of the fold, and is kept from face to face for as long as the faces weigh the same.
type moveTable struct {
	meter   *budget.Meter
	dice    Spec
	size    int64
	cursors []cursor

	lefts    *dist.TupleIndex // how many dice are left in each group; number 0 is none at all
	showings *dist.TupleIndex // for each lane, twice the dice that show the face, plus 1 if more are to come

	fans   [][]fan        // by the dice left
	later  []*big.Int     // by the dice left, the weight of their showing any later faces
	shape  []int64        // all that the fans depend on
	memory budget.Account // of the fans

	left, shown, showing []int64 // scratch: by group, by group and by lane
}

// A fan is the moves that differ only in how many dice of one group, the last that can, show the face.
// They are made as they are needed, since a walk often stops at the first few.
type fan struct {
	left, shown []int64  // by group, after the earlier groups have moved
	weight      *big.Int // of their moves
	group       int      // or -1 if no dice can show the face
	least, most int64
	others      claim
	moves       []move // from least up
}

// A move is a number of dice from each group that show the present face.
type move struct {
	showing, left int32
	weight        *big.Int
}

const fanBytes, moveBytes = 128, 80

func newMoveTable(m *budget.Meter, dice Spec, lanes int, ascending bool) *moveTable {
	groups := len(dice.groups)
	t := &moveTable{
		meter: m, memory: m.Account(), dice: dice, size: dice.size(), lefts: dist.NewTupleIndex(m, groups), showings: dist.NewTupleIndex(m, lanes),
		left: make([]int64, groups), shown: make([]int64, groups), showing: make([]int64, lanes),
	}
	for _, g := range dice.groups {
		t.cursors = append(t.cursors, newCursor(m, g, ascending))
	}
	t.lefts.Put(t.left)
	return t
}

func (t *moveTable) free() {
	t.lefts.Free()
	t.showings.Free()
	t.memory.Free()
}

// moveTo moves the cursors on to the next face.
func (t *moveTable) moveTo(face int64) {
	t.meter.Spend(len(t.cursors)+1, 2*budget.OutcomeCost+2*len(t.cursors))
	for i := range t.cursors {
		c := &t.cursors[i]
		c.leave()
		c.joins = slices.IndexFunc(t.cursors[:i], c.sameFromHere)
	}
	var shape []int64
	for i := range t.cursors {
		c := &t.cursors[i]
		c.moveTo(face)
		shape = append(shape, int64(c.joins), plan.OneIf(c.shows), min(int64(len(c.ahead)), 2))
		if c.shows {
			shape = append(shape, int64(len(c.weights[0].Bits())))
			for _, word := range c.weights[0].Bits() {
				shape = append(shape, int64(word))
			}
		}
		if c.group.bag != nil {
			shape = append(shape, min(c.restWeight.Int64(), t.size))
		}
	}
	if clear(t.later); !slices.Equal(shape, t.shape) {
		clear(t.fans)
		t.memory.Free()
		t.shape = shape
	}
}

// fansFrom returns all the moves of the dice that are left.
func (t *moveTable) fansFrom(left int) []fan {
	if t.fans = grown(t.fans, left); t.fans[left] == nil {
		copy(t.left, t.lefts.At(left))
		clear(t.shown)
		for i, c := range t.cursors {
			if c.joins >= 0 {
				t.left[c.joins], t.left[i] = t.left[c.joins]+t.left[i], 0
			}
		}
		t.fans[left] = t.branch(nil, t.nextShowing(0), dist.One)
	}
	return t.fans[left]
}

// grown returns a slice that has a place i.
func grown[T any](s []T, i int) []T {
	if i < len(s) {
		return s
	}
	return append(s, make([]T, i+1-len(s))...)
}

// nextShowing returns the first group from i on that has dice which could show the face, or -1.
func (t *moveTable) nextShowing(i int) int {
	for ; i < len(t.cursors); i++ {
		if t.cursors[i].shows && t.left[i] > 0 {
			return i
		}
	}
	return -1
}

// branch appends a fan for each number of dice that could show the face, in the groups from i on but the last.
func (t *moveTable) branch(fans []fan, i int, weight *big.Int) []fan {
	f, next := fan{weight: weight, group: i}, -1
	if i >= 0 {
		f.others, next = t.claimBefore(i, t.shown, t.left), t.nextShowing(i+1)
		f.least, f.most = t.cursors[i].choices(t.left[i], f.others)
	}
	if next < 0 {
		t.meter.Spend(budget.OutcomeCost + 8*len(t.left))
		t.memory.Hold(fanBytes + 16*len(t.left))
		both := slices.Concat(t.left, t.shown)
		f.left, f.shown = both[:len(t.left)], both[len(t.left):]
		return append(fans, f)
	}
	n := t.left[i]
	for k := f.least; k <= f.most; k++ {
		t.left[i], t.shown[i] = n-k, k
		fans = t.branch(fans, next, t.meter.Times(weight, t.cursors[i].showing(n, k, f.others)))
	}
	t.left[i], t.shown[i] = n, 0
	return fans
}

func (t *moveTable) claimBefore(i int, shown, left []int64) claim {
	if t.cursors[i].group.bag == nil {
		return claim{}
	}
	return claim{t.dice.drawnBefore(i, shown), t.dice.drawnBefore(i, left)}
}

// extend adds the next move to a fan.
func (t *moveTable) extend(f *fan) {
	t.meter.Spend(2*budget.LookupCost + 8*len(t.left))
	copy(t.left, f.left)
	copy(t.shown, f.shown)
	weight := f.weight
	if f.group >= 0 {
		n, k := f.left[f.group], f.least+int64(len(f.moves))
		t.left[f.group], t.shown[f.group] = n-k, k
		weight = t.meter.Times(weight, t.cursors[f.group].showing(n, k, f.others))
	}
	clear(t.showing)
	for i, g := range t.dice.groups {
		t.showing[g.lane] = t.showing[g.lane] + 2*t.shown[i] | min(t.left[i], 1)
	}
	showing, _ := t.showings.Put(t.showing)
	left, _ := t.lefts.Put(t.left)
	t.memory.Hold(moveBytes + 8*budget.Words(weight))
	f.moves = append(f.moves, move{int32(showing), int32(left), weight})
}

// describe sets the counts of a step to those of a move.
func (t *moveTable) describe(mv move, step *faceStep) {
	for lane, n := range t.showings.At(int(mv.showing)) {
		step.counts[lane], step.more[lane] = n>>1, n&1 == 1
	}
}

// anyLater weighs the ways in which the dice that are left can show the faces after this one.
func (t *moveTable) anyLater(left int) *big.Int {
	if t.later = grown(t.later, left); t.later[left] == nil {
		t.later[left] = t.weighLater(t.lefts.At(left), -1)
	}
	return t.later[left]
}

func (t *moveTable) weighLater(left []int64, except int) *big.Int {
	weight := dist.One
	for i, n := range left {
		if n > 0 && i != except {
			weight = t.meter.Times(weight, t.cursors[i].showingLater(n, t.claimBefore(i, left, left)))
		}
	}
	return weight
}

// anyFrom weighs a fan's moves from number i on, with the dice that they leave showing any later faces.
func (t *moveTable) anyFrom(f *fan, i int) *big.Int {
	weight := t.meter.Times(f.weight, t.cursors[f.group].showingAtLeast(f.left[f.group], f.least+int64(i)))
	return t.meter.Times(weight, t.weighLater(f.left, f.group))
}

// sharesBags reports whether two groups draw from one bag.
func (t *moveTable) sharesBags() bool {
	most := t.dice.most()
	for i, g := range t.dice.groups {
		if g.bag != nil && t.dice.drawnBefore(i, most) > 0 {
			return true
		}
	}
	return false
}

// A cursor is a group of dice part way through a walk. It weighs the ways in which
// they can show the present face.
type cursor struct {
	meter      *budget.Meter
	group      diceGroup
	ahead      []int64    // its faces from the present one on, in walking order
	weights    []*big.Int // theirs
	shows      bool       // it has the present face
	restWeight *big.Int   // of its faces after the present one
	joins      int        // a group that from here on is the same die, or -1

	// What has been worked out for the present face, by number of dice.
	powers, later map[int64]*big.Int
	atLeast       map[[2]int64]*big.Int
}

func newCursor(m *budget.Meter, g diceGroup, ascending bool) cursor {
	c := cursor{
		meter: m, group: g, restWeight: g.faces.Resolved(),
		ahead: slices.Clone(g.faces.Values), weights: slices.Clone(g.faces.Weights),
	}
	if !ascending {
		slices.Reverse(c.ahead)
		slices.Reverse(c.weights)
	}
	return c
}

// sameFromHere reports whether the dice left in two groups are alike, as a d8 is
// like a d6 once it is known not to show 7 or 8.
func (c *cursor) sameFromHere(other cursor) bool {
	return len(c.ahead) > 0 && c.group.lane == other.group.lane && c.group.bag == nil && other.group.bag == nil &&
		slices.Equal(c.ahead, other.ahead) &&
		slices.EqualFunc(c.weights, other.weights, func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
}

// leave moves past the present face.
func (c *cursor) leave() {
	if c.shows {
		c.ahead, c.weights = c.ahead[1:], c.weights[1:]
	}
}

func (c *cursor) moveTo(face int64) {
	if c.joins >= 0 {
		c.ahead = nil
	}
	if c.shows = len(c.ahead) > 0 && c.ahead[0] == face; c.shows {
		c.restWeight = new(big.Int).Sub(c.restWeight, c.weights[0])
		c.powers, c.later, c.atLeast = nil, nil, nil
	}
}

// A claim is what other groups take from the same bag: copies of the present face, and later ones.
type claim struct{ now, later int64 }

// choices returns how few and how many of n dice can show the face.
func (c *cursor) choices(n int64, others claim) (least, most int64) {
	switch {
	case c.group.bag != nil:
		return max(0, n-(c.restWeight.Int64()-others.later)), min(n, c.weights[0].Int64()-others.now)
	case len(c.ahead) == 1:
		return n, n
	default:
		return 0, n
	}
}

// showing weighs the ways in which k of n dice show the face.
func (c *cursor) showing(n, k int64, others claim) *big.Int {
	switch m, weight := c.meter, c.weights[0]; {
	case c.group.bag != nil:
		return m.Binomial(weight.Int64()-others.now, k)
	case dist.IsOne(weight):
		return m.Binomial(n, k)
	default:
		return m.Times(m.Binomial(n, k), cached(&c.powers, k, func() *big.Int { return m.Power(weight, k) }))
	}
}

// showingLater weighs the ways in which n dice show the faces after this one.
func (c *cursor) showingLater(n int64, others claim) *big.Int {
	if c.group.bag != nil {
		return c.meter.Binomial(c.restWeight.Int64()-others.later, n)
	}
	return cached(&c.later, n, func() *big.Int { return c.meter.Power(c.restWeight, n) })
}

// showingAtLeast weighs the ways in which k or more of n dice show the face, and the
// others later ones. No other group may share its bag.
func (c *cursor) showingAtLeast(n, k int64) *big.Int {
	return cached(&c.atLeast, [2]int64{n, k}, func() *big.Int {
		m, sum := c.meter, new(big.Int)
		exactly := func(i int64) *big.Int { return m.Times(c.showing(n, i, claim{}), c.showingLater(n-i, claim{})) }
		least, most := c.choices(n, claim{})
		if k-least > most-k {
			for i := k; i <= most; i++ {
				sum.Add(sum, exactly(i))
			}
			return sum
		}
		if sum.Add(c.restWeight, c.weights[0]); c.group.bag != nil {
			sum.Set(m.Binomial(sum.Int64(), n))
		} else {
			sum.Set(m.Power(sum, n))
		}
		for i := least; i < k; i++ {
			sum.Sub(sum, exactly(i))
		}
		return sum
	})
}

func cached[K comparable](known *map[K]*big.Int, key K, compute func() *big.Int) *big.Int {
	if *known == nil {
		*known = map[K]*big.Int{}
	}
	value := (*known)[key]
	if value == nil {
		value = compute()
		(*known)[key] = value
	}
	return value
}
