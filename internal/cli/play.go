package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"example.com/fluke/internal/examples"
	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/referee"
	"example.com/fluke/internal/term"
)

// playFlags are the flags of fluke play.
type playFlags struct {
	file, log string
	side      choiceFlag
	seed      seedFlag
	hints     bool
}

func newPlay(c *console) *cobra.Command {
	var (
		flags playFlags
		names []string
		menu  []term.Item
	)
	for _, ready := range examples.Games() {
		names, menu = append(names, ready.Name), append(menu, term.Item{Name: ready.Name, Title: ready.Title})
	}
	cmd := &cobra.Command{
		Use:   "play [GAME]",
		Short: "Play a game that you wrote, or one of six, against a perfect coach",
		Long: `Any program with a choice is a game. You take one side and best play takes the
other. Afterwards a review tells luck from choices, and names your costliest
moves. Type ? at any choice for a hint.

These come ready: ` + english.WordSeries(names, "and") + ".",
		Example:   "  fluke play\n  fluke play pig --hints\n  fluke play -f mine.fluke --as opponent --log games.jsonl",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
	}
	cmd.Flags().StringVarP(&flags.file, "file", "f", "", "play the program in `FILE`")
	flags.side.add(cmd, "as", "the side to take:", "player", "opponent")
	cmd.Flags().BoolVar(&flags.hints, "hints", false, "rank the options of every choice")
	cmd.Flags().StringVar(&flags.log, "log", "", "add a line of JSON to `FILE` for each finished game")
	cmd.Flags().Var(&flags.seed, "seed", "the same seed and answers replay the same game")
	c.addPlainFlag(cmd)
	cmd.Flags().SortFlags = false

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var text string
		switch fromFile := cmd.Flags().Changed("file"); {
		case fromFile && len(args) > 0:
			return usageErrorf("give a game's name or -f, not both")
		case fromFile:
			text, err = readFile(flags.file)
		case len(args) > 0:
			ready, ok := examples.Game(strings.ToLower(args[0]))
			if !ok {
				return usageErrorf("there is no game %q: choose %s.\nTo play a program of your own, use -f FILE.", args[0], english.WordSeries(names, "or"))
			}
			text = ready.Program
		default:
			choice, err := choose(c.open(cmd), menu)
			if err != nil || choice == term.NoItem {
				return err
			}
			text = examples.Games()[choice].Program
		}
		if err != nil {
			return err
		}
		err = explain(c.playProgram(cmd, text, &flags), "")
		if errors.Is(err, referee.ErrNoChoice) || errors.Is(err, play.ErrNoOpponent) {
			return usageError{err}
		}
		return err
	}
	return cmd
}

func (c *console) playProgram(cmd *cobra.Command, text string, flags *playFlags) (err error) {
	program, err := lab.ParseContext(cmd.Context(), text)
	if err != nil {
		return err
	}
	cover, err := referee.Cover(program)
	if err != nil {
		return err
	}
	options := play.Options{Opponent: flags.side.value == "opponent", Hints: flags.hints}
	if options.Opponent && !cover.HasOpponent {
		return play.ErrNoOpponent
	}
	if flags.log != "" {
		log, openErr := os.OpenFile(flags.log, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
		if openErr != nil {
			return fmt.Errorf("cannot write the log: %w", openErr)
		}
		defer func() { err = errors.Join(err, log.Close()) }()
		options.Finished = func(review *play.Review) error {
			_, err := log.Write(review.Log())
			return err
		}
	}

	terminal := c.open(cmd)
	row, ok, err := terminal.Introduce(cover)
	if !ok {
		return err
	}
	var limits lab.Options
	wipe := (&watcher{c.plain}).start(cmd, &limits)
	table, err := referee.New(cmd.Context(), program, row, limits)
	if wipe(); err != nil {
		return err
	}
	g, opening, err := play.New(table.Position, options, game.Seeded(flags.seed.value()))
	if err != nil {
		return err
	}
	return terminal.Play(cmd.Context(), g, opening)
}
