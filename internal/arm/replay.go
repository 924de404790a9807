package arm

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// A replay plays an arm whose results were recorded or produced. It finds each cell in them by id.
type replay struct {
	source   *recorded.Source
	produced bool
	cells    map[cell.Key]*recorded.Cell // with no arm, and the spec's seeds
	scenes   map[string]bool             // those that the source has
	axes     map[string]string           // from the spec's name to the source's
}

func newReplay(source *recorded.Source, picked specs.Select, expected *Expected) *replay {
	r := &replay{
		source: source,
		cells:  map[cell.Key]*recorded.Cell{},
		scenes: map[string]bool{},
		axes:   map[string]string{},
	}
	seeds := map[int]int{}
	for _, found := range source.Cells {
		r.scenes[found.Scene] = true
		seeds[found.Seed] = found.Seed
	}
	// Tools count their repeats from 0, 1 or anywhere. If there are as many as the spec has, they are the spec's.
	if len(seeds) == len(expected.Seeds) {
		for i, seed := range slices.Sorted(maps.Keys(seeds)) {
			seeds[seed] = expected.Seeds[i]
		}
	}
	for i, found := range source.Cells {
		r.cells[r.key(found.Scene, found.CaseID, seeds[found.Seed])] = &source.Cells[i]
	}

	if picked.Scorer != "" && len(expected.Reported) == 1 && len(source.Axes) == 1 {
		r.axes[expected.Reported[0]] = source.Axes[0].Name
		return r
	}
	for _, axis := range source.Axes {
		r.axes[axis.Name] = axis.Name
	}
	return r
}

// noteSpare says how many of the results no cell will ask for, if there are any.
func (r *replay) noteSpare(arm string, expected *Expected, note func(string)) {
	spare := len(r.source.Cells)
	for scene, id := range expected.Cases {
		for _, seed := range expected.Seeds {
			if r.cells[r.key(scene, id, seed)] != nil {
				spare--
			}
		}
	}
	if spare > 0 {
		const spareResults = "arm %s: %d of its %d results are for cases or seeds that the spec does not list, " +
			"and are not used"
		note(fmt.Sprintf(spareResults, arm, spare, len(r.source.Cells)))
	}
}

// key leaves the scene out unless the source has several.
func (r *replay) key(scene, id string, seed int) cell.Key {
	if len(r.scenes) < 2 {
		scene = ""
	}
	return cell.Key{Scene: scene, CaseID: id, Seed: seed}
}

func (r *replay) Play(_ context.Context, job cell.Job) (cell.Play, error) {
	return r.Cell(job.Key), nil
}

func (r *replay) Cell(key cell.Key) cell.Play {
	found := r.cells[r.key(key.Scene, key.CaseID, key.Seed)]
	if found == nil {
		const reason = "the results do not hold this case on this seed"
		return cell.Play{Key: key, Recorded: true, Status: cell.Lost, Reason: reason}
	}
	play := found.Play
	play.Key = key
	play.Recorded = true
	play.Served = r.source.Model
	if play.Status != cell.Done {
		play.Status = cell.Lost // missing, so that on_failure cannot give it a score
	}
	play.Reported = map[string]float64{}
	for ours, theirs := range r.axes {
		if value, ok := found.Reported[theirs]; ok {
			play.Reported[ours] = value
		}
	}
	return play
}

// Origins says where the results of each arm come from. The incumbent is first.
// An origin is nil for an arm that is not recorded, or not yet produced.
func Origins(arms []*Arm) []*results.Origin {
	origins := make([]*results.Origin, len(arms))
	for i, a := range arms {
		if r := a.replay(); r != nil {
			origins[i] = r.origin(arms[0].replay())
		}
	}
	return origins
}

func (r *replay) origin(incumbent *replay) *results.Origin {
	o := &results.Origin{
		Format:   r.source.Format,
		Produced: r.produced,
		Started:  r.source.Started,
		Replayed: r.source.Replayed,
		Notes:    r.source.NotesUnderSpec(),
		Stamps:   stamp.Without(r.source.Stamps, stamp.Attempt),
		Kinds:    map[string]string{},
		Unlike:   r.source.Departure,
	}
	for ours, theirs := range r.axes {
		for _, axis := range r.source.Axes {
			if axis.Name == theirs {
				o.Kinds[ours] = axis.Kind
			}
		}
	}
	if incumbent != nil && incumbent != r {
		o.Unlike = cmp.Or(o.Unlike, r.unlike(incumbent))
	}
	return o
}

// unlike says how two sources show that they did not take the same test, or returns "".
func (r *replay) unlike(incumbent *replay) string {
	if r.source.Format != incumbent.source.Format {
		return "" // two tools hash nothing alike
	}
	if r.source.TookOtherTest(incumbent.source) {
		return "it took another version of the test than the incumbent"
	}
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	var ids []string
	for key, ours := range r.cells {
		if theirs := incumbent.cells[key]; theirs != nil && differ(ours.Question, theirs.Question) {
			ids = append(ids, key.CaseID)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	slices.Sort(ids)
	return "it was asked something else than the incumbent under the ids " + text.List(slices.Compact(ids), 5)
}
