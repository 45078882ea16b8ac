package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/report/screen"
)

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
