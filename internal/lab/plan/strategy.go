package plan

// A Strategy makes each choice of a plan a plain function of some of its Vars.
// Goroutines may share it.
type Strategy interface {
	// Reads returns the Vars that decide the choice. All of them are set whenever it is reached.
	Reads(choice *Choose) []*Var

	// Pick returns the entries to take. The situation has an item for each Var of
	// Reads: a number alone, or a pool's entries in the order of rolling. The entries of
	// From are in options. Pick keeps neither argument, and the caller must not change the result.
	Pick(choice *Choose, situation [][]int64, options []int64) []int64
}

// A Mixer is a Strategy that draws lots among the options of a choice. Its Pick serves only for looks.
type Mixer interface {
	// Mix takes a situation as Pick does. The same one gives the same *Mix, which the caller must not change.
	Mix(choice *Choose, situation [][]int64) *Mix
}

// A Mix is the entries that may be taken at a choice, each with a positive weight.
type Mix struct {
	Takes   [][]int64
	Weights []uint64
	Total   uint64
}

// Following returns p with its choices made by s.
func (p *Plan) Following(s Strategy) *Plan {
	played := *p
	played.Strategy = s
	return &played
}
