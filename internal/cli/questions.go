package cli

import (
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"

	"example.com/fluke/internal/lab"
)

func newOdds() *cobra.Command {
	var (
		seed            seedFlag
		exact, strategy bool
		view            view
		progress        watcher
	)
	cmd := &cobra.Command{
		Use:   "odds [PROGRAM...]",
		Short: "Work out the exact odds of a dice question",
		Long: `Odds answers a question about dice with exact fractions. Rolls that can go on
for ever are answered within a stated bound. If the exact answer would take more
than a few seconds, odds simulates instead and says so. For a program with
choices, it works out the best play and says how to play.`,
		Example: `  fluke odds '2d6 == 7'
  fluke odds 4d6kh3 3d6
  fluke odds 'for n in 1..30' 'matches((n)d365) >= 2'
  fluke odds -f examples/craps.fluke --format json`,
	}
	cmd.Flags().BoolVar(&exact, "exact", false, "never simulate, however long it takes")
	cmd.Flags().Var(&seed, "seed", "repeat an answer that had to be simulated")
	cmd.Flags().BoolVar(&strategy, "strategy", false, "list the best option in every situation, in place of the answers")
	progress.addPlainFlag(cmd)
	view.addFlags(cmd)
	return takesProgram(cmd, func(program *lab.Program) error {
		collectLate()
		o := lab.Options{Exact: exact, Seed: seed.value()}
		if strategy {
			return view.showStrategy(cmd, program, &progress, o)
		}
		answers, err := progress.watch(cmd, program.Odds, o)
		return view.show(cmd, answers, err)
	})
}

// collectLate puts off the first garbage collection from 4 MB to 32, by when most questions are answered.
var collectLate = sync.OnceFunc(func() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
})

func newSim() *cobra.Command {
	var (
		run            = simulation{trials: countFlag{value: lab.DefaultTrials}}
		compare, exact bool
		view           view
	)
	cmd := &cobra.Command{
		Use:   "sim [PROGRAM...]",
		Short: "Answer a dice question by rolling it many times",
		Long: `Sim rolls a question about dice many times, and gives what it saw with 95%
intervals. Ctrl-C stops it early and shows the counts so far.`,
		Example: `  fluke sim 'count(4d6, 6) >= 1'
  fluke sim 4d6kh3 --trials 1e9 --seed 1
  fluke sim '3d6 >= 15' --compare`,
	}
	run.addFlags(cmd, "trials", "how many trials to start, such as 50000 or 1e9")
	cmd.Flags().BoolVar(&compare, "compare", false, "put the exact value beside each answer")
	addExactPlayFlag(cmd, &exact)
	view.addFlags(cmd)
	return takesProgram(cmd, func(program *lab.Program) error {
		if exact && !program.HasChoices() {
			return errNoPlay
		}
		o := run.options(compare)
		o.Exact = exact
		answers, err := run.watch(cmd, program.Simulate, o)
		return view.show(cmd, answers, err)
	})
}

// addExactPlayFlag is for commands that roll, whose --exact is accepted but changes nothing: best play always goes on.
func addExactPlayFlag(cmd *cobra.Command, exact *bool) {
	cmd.Flags().BoolVar(exact, "exact", false, "work out best play, however long it takes")
	cmd.Flags().Lookup("exact").Hidden = true
}

var errNoPlay = usageErrorf("here --exact is for best play, and this program has no choice; for exact answers, use fluke odds")
