package cli

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
	"example.com/fluke/internal/report/export"
	"example.com/fluke/internal/report/screen"
)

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
		out = interruptible{cmd.Context(), out}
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
	return write(interruptible{cmd.Context(), cmd.OutOrStdout()}, plays)
}
