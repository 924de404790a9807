package arm

import (
	"context"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/specs"
)

// A repeat arm answers with its question, a number of times over. It is an example, which only a test builds in.
var repeatArm = definition{
	matches: func(spec specs.Arm) bool { return spec.Kind == "repeat" },
	load:    loadRepeat,
	stored:  []Traits{repeatTraits},
}

var repeatTraits = Traits{Name: "repeat", Instant: true}

type repeatKind struct{ times int }

func loadRepeat(spec specs.Arm, _ Given) (Kind, error) {
	times, err := strconv.Atoi(spec.Value)
	return repeatKind{times}, err
}

func (k repeatKind) Identity() []string { return []string{"repeat", strconv.Itoa(k.times)} }
func (repeatKind) Traits() Traits       { return repeatTraits }
func (repeatKind) Needs() Needs         { return Needs{} }

func (k repeatKind) Open(context.Context, Env) (cell.Player, error) { return k, nil }

func (k repeatKind) Play(_ context.Context, job cell.Job) (cell.Play, error) {
	answer := strings.Repeat(job.Input, k.times)
	return cell.Play{Key: job.Key, Status: cell.Done, Text: answer, Events: opening(job, job.Input)}, nil
}
