// Package sim answers a plan's questions by rolling every die of many trials. Nothing is sampled from a worked-out
// distribution, so it is an independent check on package exact.
//
// Trials are dealt out in blocks. A block's dice depend only on the seed and the block's number, and counts can be
// added in any order, so neither the number of threads nor the processor changes an answer.
//
// # Columns
//
// Package column compiles a plan to steps over columns of up to 4,096 trials, in the narrowest integers that the ranges allow.
// For `4d6kh3 >= 15`, four columns of bytes are rolled, a sorting network orders them, three are added, and one comparison
// gives the column that is counted. Package graph runs the steps on the vector code of package kernel, and tally counts.
//
//	if, and, or, given               Both sides are worked out. Faults and answers count only in the live trials.
//	A function of one small number   A table in registers, where that is cheaper than the arithmetic
//	Rolled counts, !, filters        A column for the most dice there can be, each marked present or absent
//	Lists and decks                  A column for each face, which holds its copies
//	draw, deal                       A die picks a place among the entries left.
//	rr, !!                           Whole columns while many trials need another roll, then trial by trial
//	Arithmetic that could overflow   Checked, trial by trial, in 64 bits
//
// A loop's body is compiled once, and runs on strips of trials that fit the first-level cache. A trial that has finished goes on
// through the passes, unchanged. When such trials have wasted as much time as dropping them would take, those still running join
// a queue, which is cut into full strips again. So the longest game does not set the pace. A `roll … until` keeps only what is
// read from its rolls: running values, or a bit or a byte for each face.
//
// # The plain evaluator
//
// These run on package roll instead, also on all cores: programs with choices; faces beyond 2^40, tens of thousands of dice, and
// rolled sides that have a suffix or may pass 32,767; a sort of a few thousand entries, or a draw of a few hundred; a loop whose pools
// pass 64 faces and 200 entries, or that reads the order of a pool from an earlier pass; and runs too short to repay compiling.
// If a rare trial outgrows the columns, the whole run starts again there.
//
// # Dice
//
// The generator is Chris Doty-Humphrey's SFC64, run eight times side by side. By Lemire's multiplication method,
// a 16-bit word gives one, two or four dice. The few words that would favour a face are drawn again, so there is no bias.
//
// # Tests
//
// Columns are held against the plain evaluator exactly, on every roll of a few dice, and by chi-squared tests on generated programs.
// Each kernel is held against its portable twin, and testdata/golden.txt pins the counts for one seed.
//
//	go generate ./internal/lab/sim/kernel                # after changing kernel/gen, which writes both sets of assembly
//	go test ./internal/lab/sim -run Pinned -update       # after changing which trial gets which dice
//	go test ./internal/lab/sim -run '^$' -fuzz Columns   # columns against the plain evaluator
//	go test ./internal/lab/sim{,/column} -programs 5000  # more generated programs
package sim
