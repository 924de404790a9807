package catalog

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/stamp"
)

// mayShareCases reports whether a run may have some of the cases of another, which is no comparison.
func mayShareCases(r, other *Run) bool {
	other = other.played()
	o := originOf(r)
	// Only a run of recorded arms can have another tool's results.
	if o.unknown || o.foreign && stamp.Has(other.Outline.Stamps, stamp.Recorded) {
		return true
	}
	return slices.ContainsFunc(o.runs, func(played *Run) bool { return mayHavePlayedAlike(played, other) })
}

// mayHavePlayedAlike goes by the ledger's fingerprints. Where one of the runs has none, it goes by their arms.
func mayHavePlayedAlike(a, b *Run) bool {
	switch {
	case a.Start != nil && b.Start != nil:
		few, many := a.Start.Inputs, b.Start.Inputs
		if len(few) > len(many) {
			few, many = many, few
		}
		return many.HasAny(few)
	case a.playedNoCell() || b.playedNoCell():
		return false
	}
	isInB := func(hash string) bool { return slices.Contains(armHashes(b), hash) }
	return slices.ContainsFunc(armHashes(a), isInB)
}

func armHashes(r *Run) (hashes []string) {
	if r.Start != nil {
		return slices.Concat([]string{r.Start.Incumbent}, r.Start.Candidates)
	}
	if r.Record == nil {
		return nil
	}
	for name, hash := range r.Record.Hashes {
		if strings.HasPrefix(name, "arms.") {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}
