// Package pool finds the joint distribution of statistics of dice that have no order.
//
// The sources of a query become a Spec: groups of like dice, and how many there are of each. Its statistics become a Fold: a small
// state that is told, face by face, how many dice show that face. Sources that no statistic tells apart share a lane, and so a count.
//
// The walk (walker.go) takes the fold over every way in which the dice can fall, and never lists the hands (Liu, "Icepool:
// Efficient Computation of Dice Pool Probabilities", AIIDE 2022). A state is the dice left and the state of the fold. Each half's
// moves are worked out once and shared. One output, usually a total, is a dense row in each state.
//
// For best(3d6, 2), the walk starts at the 6 with three dice left and two to keep. In 3 ways one die shows it, which leads to the state
// "two left, one to keep" and adds 6 to the total. If two show it, the keep is full: the total is 12 in 3 × 5 ways, as the
// third die may show any later face. So no layer has more than two open states, however many faces there are.
//
// Every operation joins that walk:
//
//	without, common, sets, a filter   A function of the counts of the present face
//	pairs                             The entries that lead wait in a queue, lumped where the body treats them alike
//	A mapping, such as ranks          Added up as they come, or each waits until no later face can make one as high
//	Several hands from one deck       One group for each hand, drawing on the same copies of each face
//
// A number that depends on its own pool, as in count(p, highest(p)), is guessed value by value and checked. The hands are listed
// only where nothing else applies, which is always right but slow for a large pool: where each turn of a `for` asks its own question
// of the pool, rolls dice or may fail; where the lowest are cut from a pool of unknown size; where a deal depends on the cards before.
//
// Common shapes have shortcuts (shortcut.go). Tests hold each against the walk, and assert by step count that it runs.
//
//	300d6 + 200d8                  Miller's recurrence for a product of powers of polynomials
//	count(100000d2, 1) >= 50100    The same, keeping only the weights that the recurrence still needs
//	140d20kh70                     Condition on the lowest kept face; Horner's rule with a sliding window
//	[50d6, 50d8]kl60               Condition on the same face; a recurrence in the number of dice above it
//	nth(200d20, 100)               Binomial tails
//	matches(200d10)                A recurrence for "no face more than m times"
//	matches([70d8, 70d10])         Condition on how many dice land in each class of like faces
//	straight(70d40)                Count sets of faces, then weigh them by inclusion and exclusion
//	count(p, >= 8) * count(p, 1)   Lump the faces that no statistic tells apart
package pool
