package cast

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// A replay plays a recorded arm: it finds each cell in the source, by id.
type replay struct {
	source *recorded.Source
	cells  map[cell.Key]*recorded.Cell // with no arm, and the spec's seeds
	scenes map[string]bool             // those that the source has
	axes   map[string]string           // the spec's name -> the source's
}

func (c *Cast) newReplay(a *arm.Arm, source *recorded.Source) *replay {
	r := &replay{source: source, cells: map[cell.Key]*recorded.Cell{}, scenes: map[string]bool{}, axes: map[string]string{}}
	seeds := map[int]int{}
	for _, found := range source.Cells {
		r.scenes[found.Scene], seeds[found.Seed] = true, found.Seed
	}
	// Tools count their repeats from 0, 1 or anywhere; as many as the spec's are the spec's.
	if theirs := slices.Sorted(maps.Keys(seeds)); len(theirs) == len(c.plan.Spec.Seeds) {
		for i, seed := range theirs {
			seeds[seed] = c.plan.Spec.Seeds[i]
		}
	}
	for i, found := range source.Cells {
		r.cells[r.key(found.Scene, found.CaseID, seeds[found.Seed])] = &source.Cells[i]
	}

	var reported []string
	used := 0
	for _, s := range c.plan.Scenes {
		for _, axis := range s.Axes {
			if s.Reported(axis.Name) && !slices.Contains(reported, axis.Name) {
				reported = append(reported, axis.Name)
			}
		}
		for _, row := range s.Cases {
			for _, seed := range c.plan.Spec.Seeds {
				if r.cells[r.key(s.Name, row.ID, seed)] != nil {
					used++
				}
			}
		}
	}
	for _, axis := range source.Axes {
		r.axes[axis.Name] = axis.Name
	}
	if a.Spec.Select.Scorer != "" && len(reported) == 1 && len(source.Axes) == 1 {
		r.axes = map[string]string{reported[0]: source.Axes[0].Name}
	}
	if spare := len(source.Cells) - used; spare > 0 {
		c.say(fmt.Sprintf("arm %s: %d of its %d results are for cases or seeds that the spec does not list, and are not used", a.Name, spare, len(source.Cells)))
	}
	return r
}

// key leaves the scene out unless the source has several.
func (r *replay) key(scene, id string, seed int) cell.Key {
	if len(r.scenes) < 2 {
		scene = ""
	}
	return cell.Key{Scene: scene, CaseID: id, Seed: seed}
}

func (r *replay) Play(_ context.Context, job cell.Job) (cell.Play, error) {
	found := r.cells[r.key(job.Scene, job.CaseID, job.Seed)]
	if found == nil {
		return cell.Play{Key: job.Key, Recorded: true, Status: cell.Lost, Reason: "the results do not hold this case on this seed"}, nil
	}
	play := found.Play
	play.Key, play.Recorded, play.Served, play.Reported = job.Key, true, r.source.Model, map[string]float64{}
	if play.Status != cell.Done {
		play.Status = cell.Lost // missing, so that on_failure cannot give it a score
	}
	for ours, theirs := range r.axes {
		if value, ok := found.Reported[theirs]; ok {
			play.Reported[ours] = value
		}
	}
	return play, nil
}

// Origin says where a recorded arm's results come from. It is nil for any other
// arm, and for results that are yet to be produced.
func (c *Cast) Origin(a *arm.Arm) *results.Origin {
	r := c.replays[a]
	if r == nil {
		return nil
	}
	o := &results.Origin{Format: r.source.Format, Produced: a.Produces(), Started: r.source.Started, Replayed: r.source.Replayed, Notes: r.source.Notes, Kinds: map[string]string{}}
	o.Stamps = slices.DeleteFunc(slices.Clone(r.source.Stamps), func(stamp string) bool { return strings.HasPrefix(stamp, "attempt=") })
	for ours, theirs := range r.axes {
		for _, axis := range r.source.Axes {
			if axis.Name == theirs {
				o.Kinds[ours] = axis.Kind
			}
		}
	}
	if incumbent := c.replays[c.plan.Arms[0]]; incumbent != nil {
		o.Unlike = r.unlike(incumbent)
	}
	return o
}

// unlike says how two sources show that they did not take the same test, or returns "".
func (r *replay) unlike(other *replay) string {
	if r.source.Format != other.source.Format {
		return "" // two tools hash nothing alike
	}
	if a, b := r.source.Test, other.source.Test; a != "" && b != "" && a != b {
		return "it took another version of the test than the incumbent"
	}
	var ids []string
	for key, ours := range r.cells {
		if theirs := other.cells[key]; theirs != nil && ours.Question != "" && theirs.Question != "" && ours.Question != theirs.Question {
			ids = append(ids, key.CaseID)
		}
	}
	if slices.Sort(ids); len(ids) > 0 {
		return "it was asked something else than the incumbent under the ids " + text.List(slices.Compact(ids), 5)
	}
	return ""
}
