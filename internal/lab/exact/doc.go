// Package exact answers a plan's questions with whole-number weights over one denominator.
//
// A plan with a loop goes to package chain. Any other is turned by lower into an expression whose parts are independent, and
// eval works that out. Statistics of dice come from pool or, where order matters, from sequence. All do their arithmetic in dist.
//
// # One question through every stage
//
//	p = 6d6
//	bonus = d4
//	if count(p, 6) >= 2 { bonus += 2 }
//	best(p, 3) - count(p, 1) + bonus
//
// This goes through six stages:
//
//  1. Resolve. bonus gets three definitions: the d4, that plus 2, and after the block an `if` that picks between them.
//  2. Lower. p becomes one query with three statistics, each in a slot. The dice themselves are never kept.
//     The sixes are only compared with 2, so that is their cap: they are counted no further.
//  3. Fuse. best(p, 3) and count(p, 1) are only subtracted, so they become one running total.
//  4. Place. Each name moves to the smallest part that holds all its mentions: the query to the top, the d4 just above the `if`.
//  5. Walk. From the 6 down, each state tries every number of the dice left that could show the face. A state is the dice
//     left, how many the keep still takes, and the sixes: 0, 1 or 2. It holds a row of weights by the running total.
//  6. Evaluate. For each count of sixes, the `if` gives the distribution of bonus. These are mixed, and the slots summed out.
//
// # Endless rolls
//
// They are followed until a chance of 2^-60 is left. Weights are then rounded down, never up, so whatever is missing from the
// denominator bounds the error. They are followed further where a given keeps few trials, and where that makes a mean or a standard
// deviation known (norm.go). The question is then tried as a whole game, which has the exact mean of a wait or of a sum of exploding dice.
//
// # Adding a function of a pool
//
// Add an entry to plan.Statistics, and a naive definition to the tests of package roll, which fail until there is one. The
// evaluators and the generator of test programs read that table. Leaving out a trait such as Setwise costs only speed, and
// claiming a false one fails the property tests. Package sim uses the plain evaluator until the function has a column form.
package exact
