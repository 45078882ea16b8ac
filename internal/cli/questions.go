package cli

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
	"example.com/fluke/internal/report/export"
	"example.com/fluke/internal/report/screen"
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
		if !exact && !program.HasChoices() {
			defer debug.SetMemoryLimit(debug.SetMemoryLimit(lab.PromptHeap))
		}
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
	view.addFlags(cmd)
	return rollsProgram(cmd, &exact, func(program *lab.Program) error {
		o := run.options(compare)
		o.Exact = exact
		answers, err := run.watch(cmd, program.Simulate, o)
		return view.show(cmd, answers, err)
	})
}

// rollsProgram is takesProgram for a command that rolls. Its --exact is accepted but changes nothing: best play always goes on.
func rollsProgram(cmd *cobra.Command, exact *bool, run func(*lab.Program) error) *cobra.Command {
	cmd.Flags().BoolVar(exact, "exact", false, "work out best play, however long it takes")
	cmd.Flag("exact").Hidden = true
	return takesProgram(cmd, func(program *lab.Program) error {
		if *exact && !program.HasChoices() {
			return usageErrorf("here --exact is for best play, and this program has no choice; for exact answers, use fluke odds")
		}
		return run(program)
	})
}

func newRoll() *cobra.Command {
	var (
		seed     seedFlag
		trials   = countFlag{value: 1, min: 1, max: lab.MaxTrials}
		format   choiceFlag
		exact    bool
		options  report.Options
		progress watcher
	)
	cmd := &cobra.Command{
		Use:   "roll [PROGRAM...]",
		Short: "Roll dice once, and show each die",
		Long: `Roll runs one trial of a program. It shows each die, and which were dropped,
rerolled or added. With --trials and --format, it writes a line for each of many
trials, for a spreadsheet or a script.`,
		Example: `  fluke roll 4d6kh3
  fluke roll 'times(6, 4d6kh3)' --seed 1
  fluke roll 'd20 + 5 >= 15' '2d6ro<3 + 3'
  fluke roll 2d6 --trials 500 --format csv`,
	}
	cmd.Flags().Var(&seed, "seed", "repeat a roll: the same seed gives the same dice")
	cmd.Flags().Var(&trials, "trials", "how many trials to roll")
	format.add(cmd, "format", "write the trials as", "text", "json", "csv")
	cmd.Flags().BoolVar(&options.All, "all", false, "show every die, however many there are")
	progress.addPlainFlag(cmd)
	return rollsProgram(cmd, &exact, func(program *lab.Program) error {
		o := lab.Options{Seed: seed.value(), Trials: uint64(trials.value), Exact: exact}
		wipe := func() {}
		if program.HasChoices() {
			wipe = progress.start(cmd, &o)
		}
		defer wipe()
		// The progress line ends before the first trial is written.
		// JSON and CSV stop between trials, so that Ctrl-C leaves no half of a line.
		ctx, out := cmd.Context(), guardedWriter{func() error { wipe(); return nil }, cmd.OutOrStdout()}
		switch format.value {
		case "json":
			return export.TrialsJSON(ctx, out, program, o)
		case "csv":
			return export.TrialsCSV(ctx, out, program, o)
		}
		return screen.Roll(ctx, interruptible(ctx, out), program, o, options)
	})
}

func newYahtzee() *cobra.Command {
	var (
		run              = simulation{trials: countFlag{value: 20_000}}
		sides            = countFlag{value: 8, min: 1, max: plan.MaxSides}
		fullHouse, exact bool
	)
	cmd := &cobra.Command{
		Use:   "yahtzee",
		Short: "Roll five dice many times: how likely are these rolls?",
		Long: `Yahtzee rolls five eight-sided dice many times, and counts three kinds of roll:

  Low roll          every die is 1 or 2
  Three of a kind   three dice alike, and the other two different from them and
                    from each other: 4-7-4-4-2, but not the full house 4-7-4-4-7
  Large straight    the five can be put in consecutive order

Ctrl-C stops it early and shows the counts so far.`,
		Example: "  fluke yahtzee\n  fluke yahtzee --rolls 1e9 --exact\n  fluke yahtzee --sides 6 --full-house",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			program, err := lab.Parse(lab.Yahtzee(sides.value, fullHouse))
			if err != nil {
				return err
			}
			answers, err := run.watch(cmd, program.Simulate, run.options(exact))
			if answers == nil {
				return err
			}
			return cmp.Or(screen.Yahtzee(cmd.OutOrStdout(), answers), err)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	run.addFlags(cmd, "rolls", "how many times to roll, such as 50000 or 1e9")
	cmd.Flags().Var(&sides, "sides", "how many sides each die has")
	cmd.Flags().BoolVar(&fullHouse, "full-house", false, "count a full house as three of a kind too")
	cmd.Flags().BoolVar(&exact, "exact", false, "put the exact chance beside each percentage")
	return cmd
}

// A simulation is the flags that sim and yahtzee share.
type simulation struct {
	watcher
	trials, threads countFlag
	seed            seedFlag
}

func (s *simulation) addFlags(cmd *cobra.Command, trialsName, trialsUsage string) {
	const maxThreads = 1024
	s.trials.min, s.trials.max = 1, lab.MaxTrials
	s.threads.min, s.threads.max = 1, maxThreads
	cmd.Flags().Var(&s.trials, trialsName, trialsUsage)
	cmd.Flags().Var(&s.seed, "seed", "repeat a run: the same seed gives the same answer")
	cmd.Flags().Var(&s.threads, "threads", "use N threads, instead of one for each core")
	s.addPlainFlag(cmd)
}

func (s *simulation) options(compare bool) lab.Options {
	return lab.Options{Trials: uint64(s.trials.value), Seed: s.seed.value(), Threads: int(s.threads.value), Compare: compare}
}

// A view is the flags that say how answers are shown.
type view struct {
	format, chart choiceFlag
	all           bool
}

func (v *view) addFlags(cmd *cobra.Command) {
	v.format.add(cmd, "format", "write the answers as", "text", "json", "csv", "svg")
	v.chart.add(cmd, "chart", "what an SVG or a table's running total shows:",
		string(report.Exactly), string(report.AtLeast), string(report.AtMost))
	cmd.Flags().BoolVar(&v.all, "all", false, "list every outcome in text, instead of binning")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("chart") && v.format.value == "json" {
			return errors.New("--chart is for a picture or a table, so it has no effect on JSON")
		}
		return nil
	}
}

// show writes the answers of a run that ended with err, if it left any.
func (v *view) show(cmd *cobra.Command, answers *answer.Answers, err error) error {
	if answers == nil {
		return err
	}
	out := cmd.OutOrStdout()
	if !answers.Partial {
		out = interruptible(cmd.Context(), out)
	}
	switch v.format.value {
	case "json":
		return cmp.Or(export.JSON(out, answers), err)
	case "csv":
		return cmp.Or(export.CSV(out, answers), err)
	case "svg":
		return cmp.Or(chart.SVG(out, answers, chart.Options{Mode: report.Mode(v.chart.value)}), err)
	}
	return cmp.Or(screen.Answers(out, answers, report.Options{All: v.all, Mode: report.Mode(v.chart.value)}), err)
}

// showStrategy works out the best play, and writes the whole of it.
func (v *view) showStrategy(cmd *cobra.Command, program *lab.Program, progress *watcher, o lab.Options) error {
	write, ok := map[string]func(io.Writer, []answer.Play) error{
		"text": screen.Strategy, "json": export.StrategyJSON, "csv": export.StrategyCSV,
	}[v.format.value]
	if !ok {
		return usageErrorf("--strategy is a table, in text, json or csv; for a map of best play, leave it out")
	}
	if !program.HasChoices() {
		return usageErrorf("--strategy needs a program with a choice and a goal, such as:\n%s",
			"  kept = choose 2 of 4d6\n  maximize sum(kept)")
	}
	wipe := progress.start(cmd, &o)
	plays, err := program.Plays(cmd.Context(), o)
	wipe()
	if err != nil {
		return err
	}
	return write(interruptible(cmd.Context(), cmd.OutOrStdout()), plays)
}
