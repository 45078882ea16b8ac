package roll

import "example.com/fluke/internal/lab/plan"

// A large pool's memory is counted while it is in use, and given back after.
const large = 1 << 13

// A store lends out pools, and keeps the memory of small ones from trial to trial.
// A pool is held by names and by a stack of the values being worked on, and is free once nothing holds it.
type store struct {
	stack []*pool
	named []*pool // by Var.Index
	given []int   // the indexes of the names that hold a pool
	free  []*pool
}

// push puts an empty pool on the stack, and returns it.
func (s *store) push() *pool {
	if len(s.free) == 0 {
		return s.share(&pool{})
	}
	p := s.free[len(s.free)-1]
	s.free = s.free[:len(s.free)-1]
	p.empty()
	return s.share(p)
}

// share puts p on the stack, and returns it.
func (s *store) share(p *pool) *pool {
	p.holders++
	s.stack = append(s.stack, p)
	return p
}

func (s *store) top(n int) []*pool { return s.stack[len(s.stack)-n:] }

func (s *store) pop() {
	top := len(s.stack) - 1
	s.release(s.stack[top])
	s.stack[top], s.stack = nil, s.stack[:top]
}

// collapse releases the n pools under the top one, which was made from them, and returns it.
func (s *store) collapse(n int) *pool {
	top := len(s.stack) - 1
	s.stack[top-n], s.stack[top] = s.stack[top], s.stack[top-n]
	for range n {
		s.pop()
	}
	return s.stack[top-n]
}

// name moves the top pool from the stack to v.
func (s *store) name(v *plan.Var) {
	p := s.stack[len(s.stack)-1]
	p.holders++
	p.named = true
	s.pop()
	if old := s.named[v.Index]; old != nil {
		s.release(old)
	} else {
		s.given = append(s.given, v.Index)
	}
	s.named[v.Index] = p
}

func (s *store) release(p *pool) {
	if p.holders--; p.holders == 0 && cap(p.faces) <= large {
		s.free = append(s.free, p)
	}
}

// reset takes back every pool.
func (s *store) reset() {
	for len(s.stack) > 0 {
		s.pop()
	}
	for _, i := range s.given {
		s.release(s.named[i])
		s.named[i] = nil
	}
	s.given = s.given[:0]
}

// listed returns how many entries the pools in use have in their lists.
func (s *store) listed() int {
	var shares float64 // a pool with several holders counts in part for each
	for _, p := range s.stack {
		shares += float64(len(p.faces)) / float64(p.holders)
	}
	for _, i := range s.given {
		shares += float64(len(s.named[i].faces)) / float64(s.named[i].holders)
	}
	return int(shares)
}

// copied accounts for n entries that x took from another pool. That takes no rolls, so the
// limit on rolls does not bound its time or memory.
func (r *Roller) copied(x plan.Pool, n int) {
	const maxHeld, maxHandled = 10 * plan.MaxRolls, 1000 * plan.MaxRolls
	if r.spend(n); n > few {
		r.handled += int64(n)
	}
	if r.handled > maxHandled {
		check(x.About().Span.Errorf("one trial remakes this large pool too many times").
			WithHint("Keep a running total or count in its place. Adding to a pool, as in p = [p, d6], copies nothing."))
	}
	if n > large && r.store.listed() > maxHeld {
		check(x.About().Span.Errorf("this passes the limit of 10,000,000 dice held at once, in copies of large pools"))
	}
}
