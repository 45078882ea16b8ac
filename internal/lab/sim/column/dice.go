package column

import (
	"math"
	"slices"

	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/sim/graph"
	"example.com/fluke/internal/lab/sim/pool"
)

// die rolls any faces: a ticket for each unit of weight, and then the face that owns it.
func (c *compiler) die(faces plan.Faces, need *graph.Value) *graph.Value {
	c.countRoll(need)
	if len(faces) == 1 {
		c.g.Spend(1)
		return c.g.Roll(faces[0].Range, need)
	}
	return c.g.Face(faces, c.g.Roll(graph.Between(0, faces.Total()-1), need))
}

// ticket rolls a number from 0 to sides-1.
func (c *compiler) ticket(sides, need *graph.Value) *graph.Value {
	c.countRoll(need)
	if sides.IsConstant() && !c.unsure {
		return c.g.Roll(graph.Between(0, max(sides.Max-1, 0)), need)
	}
	return c.g.RollBelow(sides, need)
}

func (c *compiler) dice(d *plan.Dice) *pool.Pool {
	g, n := c.g, c.count(d.Count)
	if d.Sides != nil {
		return c.diceOfRolledSides(d, n)
	}
	pool.Vet(d.Faces.Range())
	var entries []pool.Entry
	for _, present := range c.turns(n) {
		entries = append(entries, pool.Entry{Value: c.die(d.Faces, g.And(c.live, present)), Copies: present})
	}
	p := pool.Of(g, entries...).Sized(n)
	for _, suffix := range d.Suffixes {
		if suffix.Kind == plan.CutSuffix {
			p = p.Keep(suffix.Cut, g.Constant(suffix.N))
		} else {
			p = c.trigger(suffix, d.Faces).apply(p)
		}
	}
	return p
}

func (c *compiler) diceOfRolledSides(d *plan.Dice, n *graph.Value) *pool.Pool {
	if len(d.Suffixes) > 0 {
		panic(graph.Refusal{})
	}
	g := c.g
	sides := c.vetted(c.number(d.Sides), graph.Between(1, plan.MaxSides), func(sides int64) error {
		_, err := d.Die(sides)
		return err
	})
	var entries []pool.Entry
	for _, present := range c.turns(n) {
		face := g.Sum(c.ticket(sides, g.And(c.live, present)), g.Constant(1))
		entries = append(entries, pool.Entry{Value: face, Copies: present})
	}
	return pool.Of(g, entries...).Sized(n)
}

// taken returns n, the value of count, as a number of entries to take from a pool that holds held.
func (c *compiler) taken(n *graph.Value, count plan.Number, held *graph.Value, check func(n, held int64) error) *graph.Value {
	g := c.g
	bad := g.Max(g.Compare(n, plan.Lt, g.Constant(0)), g.Compare(n, plan.Gt, held))
	g.FailWhere(g.And(c.live, bad), n, held, check)
	return g.Max(g.Min(n, held, g.Constant(count.About().Value.Max)), g.Constant(0))
}

func (c *compiler) draw(d *plan.Draw) *pool.Pool {
	g, held := c.g, d.Bag.Total()
	pool.Vet(d.Bag.Range())
	n := c.taken(c.number(d.Count), d.Count, g.Constant(held), func(n, _ int64) error { return d.CheckCount(n) })
	var tickets []pool.Entry
	for i, present := range c.turns(n) {
		need := g.And(c.live, present)
		c.countRoll(need)
		tickets = append(tickets, pool.Entry{Value: g.Roll(graph.Between(0, held-1-int64(i)), need), Copies: present})
	}
	return pool.Draw(g, d.Bag, tickets).Sized(n)
}

// deal takes n entries at random from deck.
func (c *compiler) deal(n *graph.Value, count plan.Number, deck *pool.Pool, check func(n, held int64) error) (hand, rest *pool.Pool) {
	g := c.g
	n = c.taken(n, count, deck.Size(), check)
	var tickets []pool.Entry
	for i, present := range c.turns(n) {
		left := g.Sub(deck.Size(), g.Constant(int64(i)))
		tickets = append(tickets, pool.Entry{Value: c.ticket(left, g.And(c.live, present)), Copies: present})
	}
	return deck.Deal(tickets, n)
}

// sparse is the share of lanes below which rolling for each beats rolling a column.
const sparse = 1.0 / 200

// A trigger is a reroll or an explosion.
//
// Its chances only size the program. They are products and quotients, never sums,
// so that no processor fuses them and rounds another way.
type trigger struct {
	c            *compiler
	kind         plan.SuffixKind
	faces        plan.Faces
	match        plan.Match
	odds, rarity float64 // of a match, and of needing a deeper program
}

func (c *compiler) trigger(suffix plan.Suffix, faces plan.Faces) trigger {
	match := suffix.On(faces)
	c.g.Spend(int64(len(match) * len(faces)))
	c.unsure = c.unsure || suffix.Kind == plan.Explode || suffix.Kind == plan.Compound
	odds := float64(match.Weight(faces)) / float64(faces.Total())
	return trigger{c, suffix.Kind, faces, match, odds, math.Ldexp(1, -c.assumed.bits)}
}

func (t trigger) apply(p *pool.Pool) *pool.Pool {
	entries := slices.Clone(p.Entries())
	if t.kind == plan.Explode {
		return pool.Of(t.c.g, t.explode(entries)...)
	}
	for i, e := range entries {
		entries[i].Value = t.rollAgain(e)
	}
	return pool.Of(t.c.g, entries...).Sized(p.Size())
}

// fires returns 1 where a die is present and matches.
func (t trigger) fires(die, present *graph.Value) *graph.Value {
	g := t.c.g
	all, hits := t.faces.Range(), []*graph.Value{g.Constant(0)}
	for _, r := range t.match {
		hits = append(hits, g.Within(die, r.Intersect(all)))
	}
	return g.And(present, g.Max(hits...))
}

// explode appends the dice that explosions add: die k is there where more than k have exploded.
func (t trigger) explode(entries []pool.Entry) []pool.Entry {
	c, g := t.c, t.c.g
	var fired []*graph.Value
	for _, e := range entries {
		fired = append(fired, t.fires(e.Value, e.Copies))
	}
	explosions := g.Choose(c.live, g.Sum(fired...), g.Constant(0))

	// Die k needs k+1 explosions among n+k dice, which has at most this chance.
	n := len(entries)
	for k, chance := 0, float64(n)*t.odds; ; k++ {
		need := g.Above(explosions, int64(k))
		if chance <= t.rarity {
			c.failWhere(need, need, func(int64) error { return errTooShallow })
			return entries
		}
		added := c.die(t.faces, need)
		entries, explosions = append(entries, pool.Entry{Value: added, Copies: need}), g.Sum(explosions, t.fires(added, need))
		chance *= t.odds * float64(n+k+1) / float64(k+2)
	}
}

// rollAgain rerolls or compounds one die, in whole columns for as long as many lanes need it.
func (t trigger) rollAgain(e pool.Entry) *graph.Value {
	c, g := t.c, t.c.g
	need := g.And(c.live, t.fires(e.Value, e.Copies))
	if t.kind == plan.RerollOnce {
		return g.Choose(need, c.die(t.faces, need), e.Value)
	}
	v, chance := e.Value, t.odds
	var added []*graph.Value
	for ; chance > sparse; chance *= t.odds {
		fresh := c.die(t.faces, need)
		if t.kind == plan.Compound {
			added = append(added, g.Choose(need, fresh, g.Constant(0)))
		} else {
			v = g.Choose(need, fresh, v)
		}
		need = t.fires(fresh, need)
	}
	room := v.Union(t.faces.Range())
	if t.kind == plan.Compound {
		v = g.Sum(append(added, v)...)
		for room = v.Range; chance > t.rarity; chance *= t.odds {
			g.Spend(1)
			room = room.Union(room.Plus(t.faces.Range()))
		}
	}
	c.countRoll(need)
	chain := graph.Chain{Faces: t.faces, Match: t.match, Adds: t.kind == plan.Compound, Room: room, TooLarge: errTooShallow}
	return g.RollOn(chain, v, need)
}
