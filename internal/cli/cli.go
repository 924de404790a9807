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
  0    ACCEPTED, or measured with no gate (COMPLETE or DIAGNOSTIC)
  1    REJECTED, or a judge failed its exam
  2    bad input, or an error
  3    UNRESOLVED: too few cases to tell. Also a search's NO_DURABLE_RESULT
  4    something is missing (HELD_... or NEEDS_SIGNATURE), or a check or --require is not met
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
	root.Version = version()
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
		printHold(t, hold)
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

// releaseVersion is set by the linker in a release archive.
var releaseVersion string

// version is the release's, or else the one that Go stamped into the build.
func version() string {
	build, ok := debug.ReadBuildInfo()
	if releaseVersion != "" || !ok {
		return releaseVersion
	}
	return build.Main.Version
}
