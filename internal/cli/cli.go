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
