package roll

import (
	"slices"

	"example.com/fluke/internal/lab/plan"
)

// A sampler numbers the copies of each face from 0, so that a uniform number picks one.
type sampler struct {
	faces plan.Faces
	ends  []uint64 // the weight up to the end of each run; nil for a single run
	total uint64
}

// sampler returns the sampler of the faces that x rolls or draws. It is good until the next call.
func (r *Roller) sampler(x plan.Node, faces plan.Faces) *sampler {
	if len(faces) == 1 {
		r.oneRun.faces, r.oneRun.total = faces, uint64(faces.Total())
		return &r.oneRun
	}
	s := r.samplers[x]
	if s == nil {
		s = &sampler{faces: faces}
		for i := range faces {
			s.total += uint64(faces[i : i+1].Total())
			s.ends = append(s.ends, s.total)
		}
		r.samplers[x] = s
	}
	return s
}

// face returns the face of copy number n.
func (s *sampler) face(n uint64) int64 {
	i := 0
	if s.ends != nil {
		if i, _ = slices.BinarySearch(s.ends, n+1); i > 0 {
			n -= s.ends[i-1]
		}
	}
	run := &s.faces[i]
	if run.Weight > 1 {
		n /= uint64(run.Weight)
	}
	return run.Min + int64(n)
}

func (r *Roller) dice(x *plan.Dice) *pool {
	n, faces := r.number(x.Count), x.Faces
	check(plan.CheckCount(x.Count, n))
	if x.Sides != nil {
		var err error
		faces, err = x.Die(r.number(x.Sides))
		check(err)
	}
	die, p := r.sampler(x, faces), r.store.push()
	r.count(int(n), x.Span)
	p.faces = slices.Grow(p.faces, int(n))
	for range n {
		p.faces = append(p.faces, die.face(r.src.Uint64N(die.total)))
	}
	term := r.trace.rolled(x, p.faces)
	for _, suffix := range x.Suffixes {
		p.faces = r.apply(x, suffix, die, p.faces, term)
		r.spend(len(p.faces))
	}
	return p
}

// apply returns faces after one suffix of x.
func (r *Roller) apply(x *plan.Dice, suffix plan.Suffix, die *sampler, faces []int64, term *liveTerm) []int64 {
	if suffix.Kind == plan.CutSuffix {
		low, high := window(suffix.Cut, len(faces), suffix.N)
		r.arrange(len(faces), len(faces))
		slices.Sort(faces)
		term.cut(low, high)
		return append(faces[:0], faces[low:high]...)
	}
	match := suffix.On(die.faces)
	// The pool may grow meanwhile: an added die gets its turn too.
	for i := 0; i < len(faces); i++ {
		for again := match.Contains(faces[i]); again; {
			r.count(1, x.Span)
			fresh := die.face(r.src.Uint64N(die.total))
			switch suffix.Kind {
			case plan.Explode:
				faces = append(faces, fresh)
			case plan.Compound:
				sum, ok := plan.Add.Apply(faces[i], fresh)
				if !ok {
					check(plan.Overflow(x.Span))
				}
				faces[i] = sum
			case plan.RerollOnce, plan.RerollAlways:
				faces[i] = fresh
			case plan.CutSuffix:
				panic("roll: a cut rolls no dice")
			}
			term.rolledAgain(i, suffix.Kind, fresh)
			again = (suffix.Kind == plan.RerollAlways || suffix.Kind == plan.Compound) && match.Contains(fresh)
		}
	}
	return faces
}

// A shuffle picks places in a bag by Fisher and Yates's method, moving only as many as it takes.
type shuffle struct {
	places []uint32 // in order between draws
	moved  []uint32 // the places that a draw has changed
	taken  []uint32
}

// take returns n different numbers below held. They are good until the next call.
func (s *shuffle) take(src Source, n, held int) []uint32 {
	for len(s.places) < held {
		s.places = append(s.places, uint32(len(s.places)))
	}
	s.moved, s.taken = s.moved[:0], s.taken[:0]
	for left := held; left > held-n; left-- {
		place := src.Uint64N(uint64(left))
		s.taken = append(s.taken, s.places[place])
		s.places[place], s.moved = s.places[left-1], append(s.moved, uint32(place))
	}
	for _, place := range s.moved {
		s.places[place] = place
	}
	return s.taken
}

func (r *Roller) draw(x *plan.Draw) *pool {
	n := r.number(x.Count)
	check(x.CheckCount(n))
	r.count(int(n), x.Span)
	bag, hand := r.sampler(x, x.Bag), r.store.push()
	for _, place := range r.shuffle.take(r.src, int(n), int(bag.total)) {
		hand.faces = append(hand.faces, bag.face(uint64(place)))
	}
	r.trace.rolled(x, hand.faces)
	return hand
}

func (r *Roller) sample(x *plan.Sample) *pool {
	n := r.number(x.Count)
	bag := r.pool(x.Bag)
	check(x.CheckCount(n, int64(bag.size())))
	r.count(int(n), x.Span)
	r.trace.rolled(x, r.take(int(n), bag).faces)
	return r.store.collapse(1)
}

// take pushes a pool of n entries of bag. Their places are then in r.shuffle.taken.
func (r *Roller) take(n int, bag *pool) *pool {
	hand := r.store.push()
	for _, place := range r.shuffle.take(r.src, n, bag.size()) {
		hand.faces = append(hand.faces, bag.faces[place])
	}
	return hand
}

func (r *Roller) deal(step *plan.Deal) {
	n := r.number(step.Count)
	deck := r.pool(step.Deck)
	check(step.CheckCount(n, int64(deck.size())))
	r.count(int(n), step.Span)
	hand := r.take(int(n), deck)
	rest, from := r.store.push(), 0
	slices.Sort(r.shuffle.taken)
	for _, place := range r.shuffle.taken {
		rest.faces, from = append(rest.faces, deck.faces[from:place]...), int(place)+1
	}
	rest.faces = append(rest.faces, deck.faces[from:]...)
	r.copied(step.Deck, rest.size())
	r.trace.pool(hand)
	r.store.name(step.Rest)
	r.store.name(step.Hand)
	r.store.pop()
}
