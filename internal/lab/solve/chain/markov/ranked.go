package markov

// A ranked is a state in a queue.
type ranked struct {
	rank        int64
	turn, state int32
}

// rankedStates is a heap by rank, and then by turn.
type rankedStates []ranked

func (q rankedStates) Len() int      { return len(q) }
func (q rankedStates) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *rankedStates) Push(x any)   { *q = append(*q, x.(ranked)) }

func (q rankedStates) Less(i, j int) bool {
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].turn < q[j].turn
}

func (q *rankedStates) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
