package arm

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// Results are what a recorded arm will play, which can be known before any cell is.
type Results interface {
	// Cell is the play of a cell. It is lost if the results do not hold it.
	Cell(cell.Key) cell.Play
	// Better is the way that the source itself says is better on one of the spec's axes, or "".
	Better(axis string) string
	// AskedOtherwise reports whether a cell is known to have been asked something else than this.
	AskedOtherwise(cell.Key, Question) bool
}

// A Question is what a scene puts to an arm in one case.
type Question struct {
	Text   string
	Images []string // their names
	Print  uint64   // its fingerprint, as a ledger has it
}

// Results is nil for an arm that is played here, that is stored, or whose benchmark has yet to run.
func (a *Arm) Results() Results {
	if r := a.replay(); r != nil {
		return r
	}
	return nil
}

func (a *Arm) replay() *replay {
	switch kind := a.Kind.(type) {
	case recordedKind:
		return kind.replay
	case *produceKind:
		return kind.replay
	}
	return nil
}

// WithResults returns the arm as it is once it is open. Only one with a benchmark changes, and is then a copy.
func (a *Arm) WithResults(player cell.Player) *Arm {
	kind, produces := a.Kind.(*produceKind)
	r, opened := player.(*replay)
	if !produces || !opened {
		return a
	}
	produced, withResults := *kind, *a
	produced.replay = r
	withResults.Kind = &produced
	return &withResults
}

// ReadAgain reads the results of a stored run's arm as today's readers do. It has none if they cannot be found.
func ReadAgain(stored results.Arm, spec specs.Arm, runDir string, expected *Expected) (*Arm, error) {
	a, path := Stored(stored), spec.Recorded.Path
	if stored.Origin != nil && stored.Origin.Produced {
		path = producedResults(producedDir(runDir, stored.Hash, 1))
	}
	if stored.Origin == nil || spec.Ref != "" && !stored.Origin.Produced || !disk.Exists(path) {
		return a, nil
	}
	source, err := readSource(path, spec.Select, expected)
	if err != nil {
		return nil, err
	}
	a.Kind = recordedKind{replay: newReplay(source, spec.Select, expected)}
	return a, nil
}

func (r *replay) Better(axis string) string { return r.source.Stated[r.axes[axis]] }

func (r *replay) AskedOtherwise(key cell.Key, q Question) bool {
	found := r.cells[r.key(key.Scene, key.CaseID, key.Seed)]
	onlyListsIDs := q.Text == "" && len(q.Images) == 0
	if found == nil || onlyListsIDs {
		return false
	}
	if found.KnowsImages && !slices.Equal(found.AskedOf, q.Images) {
		return true
	}
	if !found.ShowsQuestion || q.Text == "" {
		return false
	}
	// The arm's own user text may have stood around the question. Only the ledger can tell that from a longer ask.
	mayBeWrapped := r.source.Inputs.Has(q.Print)
	fromUser := func(e cell.Event) bool { return e.Role == chat.User }
	asks := func(e cell.Event) bool {
		return fromUser(e) && (e.Content == q.Text || mayBeWrapped && strings.Contains(e.Content, q.Text))
	}
	return slices.ContainsFunc(found.Events, fromUser) && !slices.ContainsFunc(found.Events, asks)
}
