package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
	xterm "golang.org/x/term"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/guess"
	"example.com/fluke/internal/game/mu"
	"example.com/fluke/internal/game/rps"
	"example.com/fluke/internal/term"
)

// A console is the players' terminal. The menu and the games share one, so that
// answers read ahead by the menu reach the game.
type console struct {
	plain    bool
	terminal *term.Terminal
}

func (c *console) addPlainFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.plain, "plain", false, "no colour, pictures or pauses, as for a screen reader")
}

func (c *console) open(cmd *cobra.Command) *term.Terminal {
	if c.terminal == nil {
		c.terminal = term.New(cmd.InOrStdin(), cmd.OutOrStdout(), c.options(cmd))
	}
	return c.terminal
}

func (c *console) options(cmd *cobra.Command) term.Options {
	options := term.Options{Echo: !isTerminal(cmd.InOrStdin())}
	if !isTerminal(cmd.OutOrStdout()) {
		return options
	}
	columns, _, _ := xterm.GetSize(int(os.Stdout.Fd())) // 0 if unknown
	options.Width = cmp.Or(columns, term.MaxWidth)
	if c.plain || os.Getenv("TERM") == "dumb" {
		return options
	}
	lipgloss.EnableLegacyWindowsANSI(os.Stdout)
	options.Pictures, options.Pauses = true, !options.Echo
	if os.Getenv("NO_COLOR") == "" {
		options.Colours = colorprofile.Env(os.Environ())
	}
	return options
}

// addMenu makes root offer the five programs when it is run alone.
func (c *console) addMenu(root *cobra.Command) {
	c.addPlainFlag(root)
	root.RunE = func(*cobra.Command, []string) error {
		programs := []term.Item{
			{Name: "mu", Title: "Going to MU: a dice race"},
			{Name: "rps", Title: "Rock, Paper, Scissors"},
			{Name: "guess", Title: "Magic Number: guess the computer's number"},
			{Name: "reverse", Title: "Reverse: the computer guesses your number"},
			{Name: "yahtzee", Title: "Yahtzee: how likely are these rolls?"},
			{Name: "play", Title: "More games, with a coach: Pig, blackjack and others"},
		}
		choice, err := choose(c.open(root), programs)
		if err != nil || choice == term.NoItem {
			return err
		}
		root.SetArgs([]string{programs[choice].Name, fmt.Sprint("--plain=", c.plain)})
		return root.ExecuteContext(root.Context())
	}
}

func choose(terminal *term.Terminal, items []term.Item) (int, error) {
	if terminal.Echo || !terminal.Pictures {
		return terminal.ChooseByNumber(items)
	}
	keyboard := int(os.Stdin.Fd())
	cooked, err := xterm.MakeRaw(keyboard)
	if err != nil {
		return term.NoItem, err
	}
	choice, err := terminal.ChooseByArrows(items)
	return choice, cmp.Or(err, xterm.Restore(keyboard, cooked))
}

func newMU(c *console) *cobra.Command {
	var (
		options mu.Options
		players []string
		miles   = countFlag{min: 1, max: mu.MaxMiles}
	)
	cmd := &cobra.Command{
		Use:   "mu",
		Short: "Play Going to MU, a dice race for small children",
		Long: `Going to MU is a dice race that helps small children recognise numbers.

Everyone rolls two dice and keeps one. Whoever keeps the highest moves that many
miles; if the highest is shared, nobody moves. The first to reach MU wins.`,
		Example: "  fluke mu\n  fluke mu --miles 10 --hints\n  fluke mu --players Ann,Zoë,computer",
	}
	cmd.Flags().StringArrayVar(&players, "players", nil, "two to six `names`, with commas; any may be \"computer\"")
	cmd.Flags().Var(&miles, "miles", fmt.Sprintf("the distance, from 1 to %d, instead of being asked", mu.MaxMiles))
	cmd.Flags().BoolVar(&options.Hints, "hints", false, "show each die's chance of winning (two players only)")
	return c.plays(cmd, func(source game.Source) (game.Game, []game.Event, error) {
		if len(players) > 0 {
			options.Players = strings.Split(strings.Join(players, ","), ",")
		}
		options.Miles = int(miles.value)
		return mu.New(options, source)
	})
}

func newRPS(c *console) *cobra.Command {
	var (
		options rps.Options
		rounds  = countFlag{min: 1, max: rps.MaxRounds}
	)
	cmd := &cobra.Command{
		Use:   "rps",
		Short: "Play Rock, Paper, Scissors",
		Long: `Rock smashes scissors, scissors cut paper, and paper wraps rock.

The computer chooses before you answer. It throws at random, unless you pick the
learner, which looks for habits in your earlier throws.`,
		Example: "  fluke rps\n  fluke rps --rounds 30 --opponent learner",
	}
	cmd.Flags().Var(&rounds, "rounds", "play a match of N throws, ties included")
	cmd.Flags().StringVar(&options.Opponent, "opponent", rps.Random, "a `style`: random or learner")
	_ = cmd.RegisterFlagCompletionFunc("opponent", // fails only if there is no such flag
		cobra.FixedCompletions([]string{rps.Random, rps.Learner}, cobra.ShellCompDirectiveNoFileComp))
	return c.plays(cmd, func(source game.Source) (game.Game, []game.Event, error) {
		options.Rounds = int(rounds.value)
		return rps.New(options, source)
	})
}

func newGuess(c *console) *cobra.Command {
	var (
		hints   bool
		highest = countFlag{value: guess.DefaultMax, min: 1, max: guess.LargestMax}
		tries   = countFlag{value: guess.DefaultTries, max: guess.MaxTries}
	)
	cmd := &cobra.Command{
		Use:   "guess",
		Short: "Play Magic Number: guess the computer's number",
		Long: `The computer picks a number, and says whether each guess is too high or too low.
A repeated guess is free.`,
		Example: "  fluke guess\n  fluke guess --max 20 --tries 0 --hints",
	}
	cmd.Flags().Var(&highest, "max", "the number is from 1 to N")
	cmd.Flags().Var(&tries, "tries", "the most guesses allowed, or 0 for no limit")
	cmd.Flags().BoolVar(&hints, "hints", false, "show the range still possible, and how halving would do")
	return c.plays(cmd, func(source game.Source) (game.Game, []game.Event, error) {
		return guess.New(guess.Options{Max: highest.value, Tries: int(tries.value), Hints: hints}, source)
	})
}

func newReverse(c *console) *cobra.Command {
	highest := countFlag{value: guess.DefaultReverseMax, min: 1, max: guess.LargestMax}
	cmd := &cobra.Command{
		Use:   "reverse",
		Short: "Think of a number, and let the computer guess it",
		Long: `Think of a number, and say whether each of the computer's guesses is too low,
correct or too high. Type undo to take back an answer.`,
		Example: "  fluke reverse\n  fluke reverse --max 1,000,000",
	}
	cmd.Flags().Var(&highest, "max", "your number is from 1 to N")
	c.plays(cmd, func(game.Source) (game.Game, []game.Event, error) { return guess.NewReverse(highest.value) })
	// Every game takes these, but this one leaves nothing to chance.
	cmd.Flag("seed").Hidden, cmd.Flag("draws").Hidden = true, true
	return cmd
}

// plays completes cmd with the flags that all games take, and makes it play the
// game that start begins.
func (c *console) plays(cmd *cobra.Command, start func(game.Source) (game.Game, []game.Event, error)) *cobra.Command {
	var (
		seed  seedFlag
		draws drawsFlag
	)
	cmd.Flags().Var(&seed, "seed", "the same seed and answers replay the same game")
	cmd.Flags().Var(&draws, "draws", "the random numbers to use, in order, such as 2,1,3")
	c.addPlainFlag(cmd)
	cmd.Flags().SortFlags = false
	cmd.Args, cmd.ValidArgsFunction = noArguments, cobra.NoFileCompletions

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		source := game.Seeded(seed.value())
		if draws != nil {
			if cmd.Flags().Changed("seed") {
				return usageErrorf("give --seed or --draws, not both")
			}
			source = game.Listed(draws...)
		}
		g, opening, err := start(source)
		if err != nil {
			return cmp.Or(c.open(cmd).Tell(cmd.Context(), opening), error(usageError{err}))
		}
		err = c.open(cmd).Play(cmd.Context(), g, opening)
		if errors.As(err, new(game.DrawError)) {
			return usageError{err}
		}
		return err
	}
	return cmd
}
