package cli

import (
	"cmp"
	"fmt"
	"os"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
	xterm "golang.org/x/term"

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
