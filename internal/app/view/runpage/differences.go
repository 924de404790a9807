package runpage

import (
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/worddiff"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
)

// A difference is what sets one candidate apart from the incumbent.
type difference struct {
	Arm      string
	Settings []setting
	// Preambles are the two system texts with their examples. It is nil if they are the same.
	Preambles *worddiff.Diff
	// Remark says what the rest does not.
	Remark string
}

// A setting is one that the two arms do not share. It is empty in an arm that lacks it.
type setting struct{ Name, Incumbent, Candidate string }

// differences goes by the journal's first line, since the spec may have changed. It is nil without a journal.
func differences(run *catalog.Run) (all []difference) {
	arms := store.ReadHeader(run.Dir).Arms
	if len(arms) == 0 {
		return nil
	}
	for _, candidate := range arms[1:] {
		all = append(all, between(arms[0], candidate))
	}
	return all
}

func between(incumbent, candidate results.Arm) difference {
	d := difference{Arm: candidate.Name}
	before, after := settingsOf(incumbent), settingsOf(candidate)
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if before[name] != after[name] {
			d.Settings = append(d.Settings, setting{name, before[name], after[name]})
		}
	}
	if was, now := display.Preamble(incumbent), display.Preamble(candidate); was != now {
		d.Preambles = new(worddiff.Compare(was, now))
	}

	switch {
	case candidate.Origin != nil || incumbent.Origin != nil:
		d.Remark = "Recorded results do not say all that differs between their arms."
	case candidate.Hash == incumbent.Hash && d.Settings == nil:
		d.Remark = "Nothing differs that masterwork can see."
	case candidate.Frame != incumbent.Frame && d.Settings == nil:
		d.Remark = "They differ in something that the journal does not spell out, " +
			"such as their endpoint, params, examples, harness, service or files."
	}
	return d
}

func settingsOf(a results.Arm) map[string]string {
	settings := map[string]string{"kind": a.Kind, "model": a.Model, "piece": a.Piece}
	maps.Copy(settings, a.Settings)
	return settings
}
