package arm

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A recorded arm is a file of results from another tool, or from an earlier run.
var recordedArm = definition{
	matches: func(spec specs.Arm) bool { return spec.Recorded.Path != "" },
	load:    loadRecorded,
	stored:  []Traits{recordedTraits},
}

var recordedTraits = Traits{
	Name: "recorded", Opaque: true, Recorded: true, Instant: true,
	GivesUsage: true, GivesEvents: true, GivesScores: true,
}

type recordedKind struct {
	hash   string
	replay *replay // nil until both the results and the scenes can be read
}

func loadRecorded(spec specs.Arm, given Given) (Kind, error) {
	if given.Lenient && !disk.Exists(spec.Recorded.Path) {
		return recordedKind{}, nil
	}
	source, err := readSource(spec.Recorded.Path, spec.Select, given.Expected)
	if err != nil {
		return nil, fault.Within(spec.Recorded.Place, err)
	}
	hash, err := hashSource(source)
	if err != nil {
		return nil, fault.Within(spec.Recorded.Place, err)
	}
	if given.Expected == nil {
		return recordedKind{hash: hash}, nil
	}
	// The replies of a run of ours stay out of the hash, which its start and its scores already make its own.
	if err := source.AddReplies(); err != nil {
		return nil, fault.Within(spec.Recorded.Place, err)
	}
	r := newReplay(source, spec.Select, given.Expected)
	r.noteSpare(spec.Name, given.Expected, given.Note)
	return recordedKind{hash: hash, replay: r}, nil
}

// readSource takes a nil expected, for a spec whose scenes could not be read.
func readSource(path string, picked specs.Select, expected *Expected) (*recorded.Source, error) {
	sel := recorded.Select{Arm: picked.Arm, Scorer: picked.Scorer, Columns: picked.Columns}
	if expected != nil {
		sel.Reported = expected.Reported
	}
	return recorded.Read(path, sel)
}

// hashSource goes by what was read, so the same results saved another way are the same arm.
func hashSource(source *recorded.Source) (string, error) {
	parts := []string{fmt.Sprint(source.Started.UTC(), source.Stamps)}
	for _, c := range source.Cells {
		data, err := json.Marshal([]any{c.Key, c.Status, c.Reported, c.Text})
		if err != nil {
			return "", err
		}
		parts = append(parts, seal.Hash(string(data)))
	}
	slices.Sort(parts)
	return seal.Hash(parts...), nil
}

func (k recordedKind) Identity() []string { return []string{"recorded", k.hash} }
func (recordedKind) Traits() Traits       { return recordedTraits }
func (recordedKind) Needs() Needs         { return Needs{} }

func (k recordedKind) Open(_ context.Context, env Env) (cell.Player, error) {
	if k.replay == nil {
		return nil, fault.New("the arm %s was loaded without its results or its scenes", env.name).Hint("run its spec")
	}
	return k.replay, nil
}
