package compile

import (
	"math/big"

	"example.com/fluke/internal/lab/plan"
)

// A varSet has a bit for each Var, by its Index. It never changes.
type varSet struct{ bits *big.Int }

var noVars = varSet{new(big.Int)}

func (s varSet) has(v *plan.Var) bool { return s.bits.Bit(v.Index) == 1 }

func (s varSet) union(t varSet) varSet { return varSet{new(big.Int).Or(s.bits, t.bits)} }

func (s varSet) with(vars ...*plan.Var) varSet { return s.setting(vars, 1) }

func (s varSet) without(vars ...*plan.Var) varSet { return s.setting(vars, 0) }

func (s varSet) setting(vars []*plan.Var, bit uint) varSet {
	bits := new(big.Int).Set(s.bits)
	for _, v := range vars {
		bits.SetBit(bits, v.Index, bit)
	}
	return varSet{bits}
}

// among returns the members, given all Vars.
func (s varSet) among(all []*plan.Var) (members []*plan.Var) {
	for _, v := range all[:s.bits.BitLen()] {
		if s.has(v) {
			members = append(members, v)
		}
	}
	return members
}
