package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/syntax"
	"example.com/fluke/internal/report"
)

const (
	programHelp = `The program is the arguments, each one a line, or else the file that -f names,
or else standard input. Quote it, so that the shell leaves > and ( alone, and
put -- before a program that starts with a minus.`

	minusHint = "a program that starts with a minus goes after --"
)

// takesProgram makes cmd read and check a program, and pass it to run.
func takesProgram(cmd *cobra.Command, run func(*lab.Program) error) *cobra.Command {
	cmd.Long += "\n\n" + programHelp
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	files := cmd.Flags().StringArrayP("file", "f", nil, "read the program from `FILE`")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() != "" {
			return fmt.Errorf("%w; %s", err, minusHint)
		}
		return err
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := readProgram(cmd, args, *files)
		if err != nil {
			return err
		}
		program, err := lab.ParseContext(cmd.Context(), text)
		if err != nil {
			return explain(err, cmp.Or(quotesHint(runtime.GOOS, cmd, args, err), argumentsHint(cmd, args)))
		}
		return explain(run(program), "")
	}
	return cmd
}

func readProgram(cmd *cobra.Command, args, files []string) (text string, err error) {
	switch {
	case len(files) > 1, len(files) > 0 && len(args) > 0:
		return "", usageErrorf("give one program: either as arguments or with one -f")
	case len(files) > 0 && files[0] != "-":
		return readFile(files[0])
	case len(args) > 0:
		text = strings.Join(args, "\n")
	case len(files) > 0 || !isTerminal(cmd.InOrStdin()):
		text, err = readBounded(cmd.InOrStdin())
	}
	if err == nil && text == "" {
		return "", usageErrorf("there is no program, so no question to answer. Try one of these:\n%s", cmd.Example)
	}
	return text, err
}

func readFile(name string) (string, error) {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		if strings.Contains(name, "(") { // as when -floor(d6/2) is taken for -f
			return "", usageErrorf("there is no file %q; %s", name, minusHint)
		}
		return "", usageErrorf("there is no file %q", name)
	}
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return readBounded(file)
}

// readBounded reads just enough for the parser to tell that a program is too long.
func readBounded(r io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(r, syntax.MaxRawBytes))
	return string(text), err
}

// argumentsHint names a slip on the command line that may be why a program is wrong.
func argumentsHint(cmd *cobra.Command, args []string) string {
	if len(args) == 1 {
		if info, err := os.Stat(args[0]); err == nil && info.Mode().IsRegular() {
			return fmt.Sprintf("To read a file, use -f: %s -f %s", cmd.CommandPath(), args[0])
		}
	}
	if len(args) > 1 && !strings.Contains(strings.Join(args, ""), " ") {
		return fmt.Sprintf("Each argument is one line, so quote a line with spaces: %s '2d6 + 3'", cmd.CommandPath())
	}
	return ""
}

// explain words an error of the lab for the command line. A fault of the program also gets the hint.
func explain(err error, hint string) error {
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return usageErrorf("%s", strings.TrimSpace(report.Fault(fault)+"\n"+hint))
	}
	if tooMany, ok := errors.AsType[*lab.TooManyError](err); ok {
		return fmt.Errorf("%w\n%s", err, tooMany.Hint)
	}
	if errors.Is(err, lab.ErrTooBig) {
		return fmt.Errorf("%w of 2 GiB\nAsk for fewer rows, questions or dice or, if you gave --exact, leave it out", err)
	}
	return err
}
