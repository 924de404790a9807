package arm

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A produce arm is a benchmark that the run starts, and whose results it then reads. It is stored as recorded.
var produceArm = definition{
	matches: func(spec specs.Arm) bool { return len(spec.Produce) > 0 },
	load:    loadProduce,
	stored:  []Traits{recordedTraits},
}

// Shown is the failure of a benchmark that left readable results. Were running
// it again free, a benchmark that fails on a low score would keep only its luck.
type Shown struct{ *chat.Loss }

func (s Shown) Unwrap() error { return s.Loss }

type produceKind struct {
	spec     specs.Arm
	program  *proc.Program
	expected *Expected
	replay   *replay // only in the copy that [Arm.WithResults] makes
}

func loadProduce(spec specs.Arm, given Given) (Kind, error) {
	program, err := proc.NewProgram(spec.Dir, spec.Produce, spec.Files)
	if err != nil {
		return nil, fault.Within(spec.Place, err)
	}
	program.SetEnv(spec.Env, spec.RefEnv)
	return &produceKind{spec: spec, program: program, expected: given.Expected}, nil
}

func (k *produceKind) Identity() []string { return []string{"produce", k.program.Hash} }

func (*produceKind) Traits() Traits {
	traits := recordedTraits
	traits.MakesOwnCalls = true
	return traits
}

func (k *produceKind) Needs() Needs { return Needs{Program: k.program} }

// Open runs the benchmark in a fresh folder under the run's. One that finished
// is never run again, because that would be a second draw.
func (k *produceKind) Open(ctx context.Context, env Env) (cell.Player, error) {
	if k.expected == nil {
		return nil, fault.New("the arm %s was loaded without its scenes", env.name).Hint("run its spec")
	}
	dir := producedDir(env.RunDir, env.hash, env.twin)
	if !disk.Exists(dir) {
		if env.Started {
			return nil, fault.At(text.Path(dir), "is gone, and the run has started on the results that it held").
				Hint("restore it; or move the run's folder away and start again, which under a gate spends an attempt")
		}
		if err := k.produce(ctx, env, dir); err != nil {
			return nil, err
		}
	}
	source, err := readSource(producedResults(dir), k.spec.Select, k.expected)
	if err == nil {
		err = source.AddReplies()
	}
	if err != nil {
		return nil, fault.Within(k.spec.Place+".produce", err)
	}
	r := newReplay(source, k.spec.Select, k.expected)
	r.produced = true
	r.noteSpare(env.name, k.expected, env.Say)
	return r, nil
}

func producedDir(runDir, hash string, twin int) string {
	return filepath.Join(runDir, "produced", fmt.Sprintf("%.12s-%d", hash, twin))
}

func producedResults(dir string) string { return filepath.Join(dir, "out") }

// produce works under another name, and takes dir only when it has succeeded.
func (k *produceKind) produce(ctx context.Context, env Env, dir string) error {
	work := dir + "-unfinished-" + rand.Text()[:6]
	system := filepath.Join(work, "system.md")
	out := producedResults(work)
	if err := env.MakeRuns(); err != nil {
		return err
	}
	if err := disk.Write(system, []byte(env.system)); err != nil {
		return err
	}
	env.Say(fmt.Sprintf("producing the results of %s with %s", env.name, k.spec.Produce[0]))
	output, failure := k.run(ctx, system, out)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if edited := k.program.Unchanged(); edited != nil {
		return edited
	}

	way := "try the command by hand, in " + text.Path(k.spec.Dir)
	if failure == nil {
		if disk.Exists(out) {
			return os.Rename(work, dir)
		}
		failure = fault.New("it wrote nothing at {{out}}")
		way = "have it write its results there, as a file or a folder"
	}
	cause := fmt.Sprintf("producing the results of %s failed: %v", env.name, failure)
	if words := text.Tail(env.Pool.Keys.FromError(output), 400); words != "" {
		cause += "; its output ends: " + words
	}
	loss := &chat.Loss{Cause: cause, Way: way, Fatal: true}
	if shown, _ := readSource(out, k.spec.Select, k.expected); shown == nil { // what cannot be read has shown nothing
		return loss
	}
	loss.Way = "it wrote results anyway, which counts as a try. If that exit only means a low score, " +
		"wrap the command so that it exits 0"
	return Shown{loss}
}

// run runs the benchmark, and returns the end of what it printed.
func (k *produceKind) run(ctx context.Context, system, out string) (string, error) {
	paths := strings.NewReplacer("{{system_file}}", system, "{{out}}", out)
	var argv []string
	for _, word := range k.spec.Produce {
		argv = append(argv, paths.Replace(word))
	}
	cmd, err := k.program.Env.Command(ctx, k.spec.Dir, argv)
	if err != nil {
		return "", err
	}
	var log proc.Log
	cmd.Stdout, cmd.Stderr = &log, &log
	if err := cmd.Start(); err != nil {
		return "", err
	}
	err = proc.Wait(cmd)
	return log.String(), err
}
