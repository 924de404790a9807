package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Setback is a case on which a candidate did worse than the incumbent, over its seeds.
type Setback struct {
	Scene     string  `json:"scene"`
	Case      string  `json:"case_id"`
	Axis      string  `json:"axis"`
	Incumbent float64 `json:"incumbent"`
	Candidate float64 `json:"candidate"`
	Input     string  `json:"input"`
	Was       string  `json:"was"`
	Now       string  `json:"now"`
	loss      float64
}

// compare sets a candidate beside the incumbent, if the journal is still there.
func (r *Review) compare(c *Candidate) error {
	if r.Journal.Header == nil {
		return nil
	}
	old := armNamed(r.Journal.Header, specs.Incumbent)
	next := armNamed(r.Journal.Header, c.Name)
	c.Diff = unified(specs.Incumbent, display.Preamble(old), c.Name, display.Preamble(next))
	files := display.ChangedTexts(old, next)
	for _, name := range files {
		c.Diff += unified(specs.Incumbent+": "+name, old.Texts[name], c.Name+": "+name, next.Texts[name])
	}
	switch {
	case old.Model != next.Model:
		c.Besides = "its model, which is " + text.Excerpt(next.Model) + " and not " + text.Excerpt(old.Model)
	case len(files) > 0:
		// The frames cover these files, so they cannot say whether more differs.
		c.Besides = strings.Join(otherSettings(old, next), ", ")
	case old.Frame != next.Frame:
		c.Besides = "its endpoint, params, wording, examples, harness or command"
	}
	return r.compareCases(c)
}

// unified is a diff without its first line, which only repeats the names.
func unified(oldName, old, nextName, next string) string {
	_, changes, _ := strings.Cut(string(diff.Diff(oldName, []byte(old), nextName, []byte(next))), "\n")
	return changes
}

// otherSettings names the settings in which two arms differ, but for those that a promotion writes.
func otherSettings(old, next results.Arm) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(old.Settings)), maps.Keys(next.Settings))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		written := strings.HasPrefix(name, "overlay.") || strings.HasPrefix(name, "skills.")
		// An arm with no skills does not say where it would get them.
		unknown := name == "skills_dir" && (old.Skills == nil || next.Skills == nil)
		return written || unknown || old.Settings[name] == next.Settings[name]
	})
}

func armNamed(header *results.Header, name string) results.Arm {
	for _, a := range header.Arms {
		if a.Name == name {
			return a
		}
	}
	return results.Arm{}
}

// compareCases finds the cases that got better and those that got worse.
func (r *Review) compareCases(c *Candidate) error {
	const rounding = 1e-12
	tallies, err := r.tallyCases(c.Name)
	if err != nil {
		return err
	}
	for _, t := range tallies {
		mean := t.mean()
		if mean.loss > rounding {
			c.Worse = append(c.Worse, mean)
		} else if mean.loss < -rounding {
			c.Better++
		}
	}
	slices.SortFunc(c.Worse, func(a, b Setback) int {
		return cmp.Or(
			cmp.Compare(b.loss, a.loss),
			cmp.Compare(a.Scene, b.Scene),
			cmp.Compare(a.Case, b.Case),
			cmp.Compare(a.Axis, b.Axis),
		)
	})
	return nil
}

// A caseAxis is one case on one axis.
type caseAxis struct{ scene, name, axis string }

// tallyCases sums up an arm's cells beside the incumbent's, on the axes that say how a cell came out.
func (r *Review) tallyCases(arm string) (map[caseAxis]*tally, error) {
	axes := slices.DeleteFunc(slices.Clone(r.Record.Axes), func(a verdict.Axis) bool {
		return a.Unbounded() || cell.BuiltIn(a.Name) || cell.KeptAxis(a.Name) || a.FromServer
	})
	tallies := map[caseAxis]*tally{}
	err := r.Journal.Each(func(play cell.Play, scores []cell.Score) error {
		twin := play.Key
		twin.Arm = specs.Incumbent
		if play.Arm != arm || !r.Journal.Has(twin) {
			return nil
		}
		twinPlay, twinScores, err := r.Journal.Cell(twin)
		if err != nil {
			return err
		}
		for _, a := range axes {
			was := score(a, twinPlay, twinScores)
			now := score(a, play, scores)
			if a.Pairwise && now != nil {
				was = new(cell.RestOfPair(*now))
			}
			if was == nil || now == nil {
				continue
			}
			// A play's strings share memory with its whole line, which a tally should not keep.
			key := caseAxis{strings.Clone(play.Scene), strings.Clone(caseName(play.Key)), a.Name}
			if tallies[key] == nil {
				tallies[key] = &tally{Setback: Setback{Scene: key.scene, Case: key.name, Axis: key.axis}}
			}
			tallies[key].add(a, scored{twinPlay, *was}, scored{play, *now})
		}
		return nil
	})
	return tallies, err
}

// caseName is the seed where that makes the task, as in a world.
func caseName(key cell.Key) string {
	if key.CaseID == "" {
		return fmt.Sprint("seed ", key.Seed)
	}
	return key.CaseID
}

// score is the worst for a cell that failed, so that a failure shows as a setback.
func score(a verdict.Axis, play cell.Play, scores []cell.Score) *float64 {
	i := slices.IndexFunc(scores, func(s cell.Score) bool { return s.Axis == a.Name })
	if i < 0 {
		return nil
	}
	if play.Status == cell.Failed || play.Overflowed || play.Leaked {
		return new(a.Worst())
	}
	return scores[i].Value
}

// A scored is a play with its score on one axis.
type scored struct {
	play  cell.Play
	score float64
}

// A tally holds a case's sums over its seeds, and the words of the seed that lost most.
type tally struct {
	Setback
	seeds     float64
	worstLoss float64
}

func (t *tally) add(a verdict.Axis, was, now scored) {
	loss := (was.score - now.score) / (a.Max - a.Min)
	if a.Better == "lower" {
		loss = -loss
	}
	t.seeds++
	t.Incumbent += was.score
	t.Candidate += now.score
	t.loss += loss
	if loss <= t.worstLoss {
		return
	}
	t.worstLoss = loss
	t.Was = text.Excerpt(cmp.Or(was.play.Text, was.play.Reason))
	t.Now = text.Excerpt(cmp.Or(now.play.Text, now.play.Reason))
	if now.play.History < len(now.play.Events) {
		t.Input = text.Excerpt(now.play.Events[now.play.History].Content)
	}
}

func (t *tally) mean() Setback {
	mean := t.Setback
	mean.Incumbent /= t.seeds
	mean.Candidate /= t.seeds
	mean.loss /= t.seeds
	return mean
}
