package arm

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A command arm is a program that is run once for each cell.
var commandArm = definition{
	matches: func(spec specs.Arm) bool { return len(spec.Command) > 0 },
	load:    loadCommand,
	stored:  []Traits{commandTraits, reportingTraits},
}

var (
	commandTraits = Traits{Name: "command", Opaque: true}
	// reportingTraits are those of a command with output: "json".
	reportingTraits = Traits{Name: "reporting", Opaque: true, GivesUsage: true, GivesEvents: true, GivesScores: true}
)

// exitTemporary is EX_TEMPFAIL, by which a command says that its surroundings failed.
const exitTemporary = 75

type commandKind struct {
	program *proc.Program
	starter starter
	reports bool // its stdout is a report, and not the reply alone
}

func loadCommand(spec specs.Arm, given Given) (Kind, error) {
	program, err := newProgram(spec, given)
	if err != nil {
		return nil, fault.Within(spec.Place, err)
	}
	program.SetEnv(spec.Env, spec.RefEnv)
	start, err := loadStarter(spec, program, given)
	if err != nil {
		return nil, err
	}
	return commandKind{program: program, starter: start, reports: spec.Output == "json"}, nil
}

func (k commandKind) Identity() []string {
	identity := []string{"command", k.program.Hash}
	if k.reports {
		identity = append(identity, "json")
	}
	return append(identity, k.starter.identity()...)
}

func (k commandKind) Traits() Traits {
	if k.reports {
		return reportingTraits
	}
	return commandTraits
}

func (k commandKind) Needs() Needs { return Needs{Program: k.program} }

func (k commandKind) Open(_ context.Context, env Env) (cell.Player, error) {
	return newProgramPlayer(k.player(env), k, env), nil
}

func (k commandKind) player(env Env) commandPlayer {
	return commandPlayer{commandKind: k, system: env.system, keys: env.Pool.Keys}
}

type commandPlayer struct {
	commandKind
	system string
	keys   provider.Keys // a command inherits them, and may print them
}

func (p commandPlayer) run(ctx context.Context, job cell.Job, t turn) (cell.Play, error) {
	running, err := p.prepare(job, t)
	if err != nil {
		return cell.Play{Key: job.Key}, chat.BeforeArm(err)
	}
	defer running.close()
	if t.tools == nil {
		return p.play(ctx, running, wiring{})
	}
	listener, address, err := running.listen()
	if err != nil {
		return cell.Play{Key: job.Key}, cannotListen("the server of its tools", err)
	}
	t.tools.serve(listener, address)
	return p.play(ctx, running, wiring{mcpURL: t.tools.url(address)})
}

func cannotListen(who string, err error) error {
	return &chat.Loss{Cause: who + " cannot listen: " + err.Error(), Way: "lower the spec's concurrency", Free: true}
}

func (p commandPlayer) prepare(job cell.Job, t turn) (*process, error) {
	return p.starter.prepare(job, p.system, t.session)
}

// play runs a process that has been prepared, and reads what it printed.
func (p commandPlayer) play(ctx context.Context, running *process, w wiring) (cell.Play, error) {
	job := running.job
	play := cell.Play{Key: job.Key, Status: cell.Done, Events: opening(job, job.Input), Opaque: true}
	play.History = len(play.Events) - 1
	began := time.Now()
	stdout, stderr, failure := running.run(ctx, w)
	play.Seconds = time.Since(began).Seconds()

	if decoded, err := text.Decode([]byte(stdout)); err == nil {
		stdout = decoded
	}
	if p.reports && failure != nil {
		enterSpent(&play, stdout)
	}
	if edited := p.starter.unchanged(); edited != nil {
		return play, edited
	}
	if _, ok := errors.AsType[proc.StartError](failure); ok {
		return play, &chat.Loss{Cause: failure.Error(), Way: p.starter.wayToStart(failure), Fatal: true, Free: true}
	}
	if failure != nil && ctx.Err() != nil {
		return play, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](failure); ok && exit.ExitCode() == exitTemporary {
		const kind = "the command exited 75, which means a temporary fault"
		return play, &chat.Loss{Cause: kind + p.lastWords(stderr), Kind: kind, Passing: true}
	}

	struck := p.keys.FromReply(stdout)
	play.Leaked = struck != stdout
	if failure == nil {
		failure = p.read(&play, strings.ToValidUTF8(struck, "\ufffd"))
	}
	if failure != nil {
		play.Status = cell.Failed
		play.Reason = "the command failed: " + failure.Error() + p.lastWords(stderr)
	}
	return play, nil
}

// lastWords quotes the end of what a command wrote to stderr, to follow a reason.
func (p commandPlayer) lastWords(stderr string) string {
	words := text.Tail(redact.Text(p.keys.FromError(stderr)), 300)
	if words == "" {
		return ""
	}
	return "; stderr ends: " + words
}

// read fills in a play from the stdout of a command that exited 0.
func (p commandPlayer) read(play *cell.Play, stdout string) (err error) {
	answer := strings.TrimRight(stdout, "\n")
	if p.reports {
		answer, err = readReport(play, stdout)
		if err != nil {
			enterSpent(play, stdout)
			return err
		}
	}
	enterAnswer(play, answer)
	return nil
}
