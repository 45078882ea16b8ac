// Package cli holds fluke's commands, their flags and the exit statuses.
//
// A command reads cmd.InOrStdin() and writes cmd.OutOrStdout(). Ctrl-C cancels
// cmd.Context() and ends any read in progress. A failed write does the same,
// and is reported even if the command overlooks it.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"

	"example.com/fluke/internal/printable"
)

// Exit statuses, besides 0.
const (
	statusFailed      = 1
	statusWrongInput  = 2
	statusInterrupted = 130
)

// A usageError is a wrong flag, argument or program.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// Main runs the command line and returns the exit status.
func Main() int {
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once

	out := &output{File: os.Stdout, failed: stop}
	root := NewRoot()
	root.SetIn(input{File: os.Stdin, ctx: ctx, lag: interruptLag(runtime.GOOS, isTerminal(os.Stdin))})
	root.SetOut(out)
	if mousetrap.StartedByExplorer() {
		defer holdWindow(root)
	}
	err := execute(ctx, root)
	if out.err != nil {
		err = out.err
	}

	switch {
	case err == nil, isClosedPipe(err):
		return 0
	case errors.Is(err, context.Canceled):
		return statusInterrupted
	}
	fmt.Fprintln(os.Stderr, "fluke:", printable.Lines(err.Error()))
	if errors.As(err, new(usageError)) {
		return statusWrongInput
	}
	return statusFailed
}

// execute runs root. An error from before a command starts can only be about
// the command line, so it becomes a usageError of one line.
func execute(ctx context.Context, root *cobra.Command) error {
	addHelpCommands(root)
	started := false
	walk(root, func(cmd *cobra.Command) {
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				started = true
				return run(cmd, args)
			}
		}
	})
	err := root.ExecuteContext(ctx)
	if err != nil && !started {
		return usageErrorf("%s", printable.Line(err.Error()))
	}
	return err
}

func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		walk(sub, visit)
	}
}

// NewRoot returns the command `fluke` with all its subcommands.
func NewRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // a double click on Windows opens the menu
	root := &cobra.Command{
		Use:   "fluke",
		Short: "Play small games of chance and find out how likely things are",
		Long: "Fluke plays small games of chance and finds out how likely things are.\n" +
			"Run it alone for a menu of the games.",
		Example:       "  fluke\n  fluke mu --miles 10\n  fluke odds '2d6 >= 7'",
		Version:       buildVersion(),
		Args:          noSuchCommand,
		SilenceErrors: true,
		SilenceUsage:  true,

		SuggestionsMinimumDistance: 2,
	}
	console := new(console)
	console.addMenu(root)
	root.AddCommand(
		newMU(console),
		newRPS(console),
		newGuess(console),
		newReverse(console),
		newYahtzee(),
		newPlay(console),
		newOdds(),
		newSim(),
		newRoll(),
		newServe(),
	)
	return root
}

// version is set by the linker in a release.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	return version
}

// noSuchCommand refuses any argument to a command that only holds others.
func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 && args[0] != "" {
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("unknown command %q; \"%s --help\" lists the commands", args[0], cmd.CommandPath())
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q; \"%s --help\" lists the flags", args[0], cmd.CommandPath())
	}
	return nil
}

// addHelpCommands fits the lists of flags to 80 columns. It adds cobra's help
// and completion commands, and holds them to the habits of the others: an
// example, and an error for a wrong argument.
func addHelpCommands(root *cobra.Command) {
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", ".FlagUsagesWrapped 80 "))
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	examples := map[string]string{
		"help":       "fluke help mu",
		"completion": "source <(fluke completion bash)",
		"bash":       "source <(fluke completion bash)",
		"zsh":        "source <(fluke completion zsh)",
		"fish":       "fluke completion fish | source",
		"powershell": "fluke completion powershell | Out-String | Invoke-Expression",
	}
	walk(root, func(cmd *cobra.Command) {
		if example, ok := examples[cmd.Name()]; ok {
			cmd.Example = "  " + example
		}
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				topic, rest, err := root.Find(args)
				if err != nil {
					return err
				}
				return noSuchCommand(topic, rest)
			}
		case "completion":
			cmd.Args = noSuchCommand
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	})
}
