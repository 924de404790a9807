// Package cli is the command line: flags, terminal output and exit codes.
// Results go to stdout; notes, progress and errors go to stderr.
package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/verdict"
)

// An exit is an exit code, carried as an error. Its cause has been printed.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit ", int(e)) }

const (
	exitOK          exit = 0
	exitRejected    exit = 1
	exitBadInput    exit = 2
	exitUnresolved  exit = 3
	exitHeld        exit = 4
	exitInterrupted exit = 130
)

const exitHelp = `Exit codes:
  0    ACCEPTED, COMPLETE or DIAGNOSTIC
  1    REJECTED, or a judge that failed its exam
  2    bad input, or a fault
  3    UNRESOLVED, or a search's NO_DURABLE_RESULT
  4    held (HELD_...), NEEDS_SIGNATURE, or a check or --require that is not met
  130  interrupted`

func exitFor(v verdict.Verdict) exit {
	switch v {
	case verdict.Accepted, verdict.Complete, verdict.Diagnostic:
		return exitOK
	case verdict.Rejected:
		return exitRejected
	case verdict.Unresolved, verdict.NoDurableResult:
		return exitUnresolved
	default:
		return exitHeld
	}
}

// Main runs one command and returns its exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	t := newTerminal(stdout, stderr)
	return execute(t, rootCommand(t), args)
}

func execute(t *terminal, root *cobra.Command, args []string) int {
	tuneCollector(0)
	ctx, stop := watchSignals(t)
	defer stop()

	cobra.EnableCommandSorting, root.SilenceUsage, root.SilenceErrors = false, true, true
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fault.New("%v", err).Hint("see %s --help", cmd.CommandPath())
	})
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", ".FlagUsagesWrapped 110 "))
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = func(_ *cobra.Command, topic []string) error { // or a slip would exit 0
			_, _, err := root.Find(topic)
			return err
		}
	}
	root.SetArgs(args)
	root.SetOut(t.stdout)
	root.SetErr(t.stderr)
	err := root.ExecuteContext(ctx)
	t.progress.end()

	code, printed := errors.AsType[exit](err)
	hold, held := errors.AsType[*verdict.Hold](err)
	switch {
	case err == nil, printed:
	case ctx.Err() != nil:
		t.note("interrupted")
		code = exitInterrupted
	case held:
		t.hold(hold)
		code = exitHeld
	default:
		t.note(err.Error())
		code = exitBadInput
	}
	if t.failed != nil && code == exitOK {
		t.note("the result could not be printed: " + t.failed.Error())
		code = exitBadInput
	}
	return int(code)
}

func rootCommand(t *terminal) *cobra.Command {
	root := &cobra.Command{
		Use:   "masterwork",
		Short: "Find out whether a change to an LLM agent helped",
		Long: "masterwork finds out whether a change to an LLM agent helped, by rules frozen before the run.\n" +
			"It refuses to answer when the run cannot support an answer. Start with masterwork init.\n\n" + exitHelp,
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	onRuns := func(cmd *cobra.Command) *cobra.Command { return takingRuns(t, cmd) }
	group("Start:", initCommand(t), runCommand(t, nil))
	group("Before a run:", bandCommand(t), freezeCommand(t), ceremonyCommand(t), sealCommand(t), qualifyCommand(t))
	group("When held:", onRuns(labelCommand(t)), onRuns(signCommand(t)))
	group("In CI:", gateCommand(t), onRuns(verifyCommand(t)))
	group("When unresolved:", extendCommand(t))
	group("Afterwards:", viewCommand(t), reportCommand(t), onRuns(compareCommand(t)),
		onRuns(rescoreCommand(t)), logCommand(t), onRuns(pairsCommand(t)))
	group("Beyond one run:", serveCommand(t), mineCommand(t), onRuns(distillCommand(t)),
		ablateCommand(t), improveCommand(t),
		onRuns(reviewCommand(t)))
	return root
}

// takes checks the number of arguments, and shows the usage line if it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fault.New("usage: %s", cmd.UseLine()).Hint("see %s --help", cmd.CommandPath())
		}
		return nil
	}
}

func outFlag(cmd *cobra.Command, out *string) {
	cmd.Flags().StringVar(out, "out", "", "use `DIR` in place of the workshop's runs/")
}

// required reads --require.
func required(cmd *cobra.Command) (bool, error) {
	flag := cmd.Flags().Lookup("require")
	if flag.Changed && flag.Value.String() != string(verdict.Accepted) {
		return false, fault.New("--require cannot be %q", flag.Value).Hint("the one thing to require is ACCEPTED")
	}
	return flag.Changed, nil
}
