package cli

import (
	"github.com/spf13/cobra"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/export"
	"example.com/fluke/internal/report/screen"
)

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
	addExactPlayFlag(cmd, &exact)
	progress.addPlainFlag(cmd)
	return takesProgram(cmd, func(program *lab.Program) error {
		if exact && !program.HasChoices() {
			return errNoPlay
		}
		o := lab.Options{Seed: seed.value(), Trials: uint64(trials.value), Exact: exact}
		wipe := func() {}
		if program.HasChoices() {
			wipe = progress.start(cmd, &o)
		}
		defer wipe()
		// JSON and CSV stop between trials, so that Ctrl-C leaves no half of a line.
		ctx, out := cmd.Context(), afterWiping{wipe, cmd.OutOrStdout()}
		switch format.value {
		case "json":
			return export.TrialsJSON(ctx, out, program, o)
		case "csv":
			return export.TrialsCSV(ctx, out, program, o)
		}
		return screen.Roll(ctx, interruptible{ctx, out}, program, o, options)
	})
}
