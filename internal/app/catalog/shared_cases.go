package catalog

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/stamp"
)

// mayShareCases goes by the ledger's fingerprints. Where one of the runs has none, the doubt counts as a yes.
func mayShareCases(a, b *Run) bool {
	a, b = a.played(), b.played()
	switch {
	case a.Start != nil && b.Start != nil:
		few, many := a.Start.Inputs, b.Start.Inputs
		if len(few) > len(many) {
			few, many = many, few
		}
		return many.HasAny(few)
	case a.playedNoCell() || b.playedNoCell():
		return false
	case a.isComparison():
		hasThem := func(c Compared) bool { return c.mayHaveCasesOf(b) }
		// An earlier masterwork did not note what it compared.
		return a.Compared == nil || slices.ContainsFunc(a.Compared, hasThem)
	}
	isInB := func(hash string) bool { return slices.Contains(armHashes(b), hash) }
	return slices.ContainsFunc(armHashes(a), isInB)
}

func (c Compared) mayHaveCasesOf(r *Run) bool {
	switch {
	case !c.isOwn:
		// Only a run of recorded arms can have another tool's results.
		return stamp.Has(r.Outline.Stamps, stamp.Recorded)
	case c.run == nil || c.run.played().isComparison():
		return true
	}
	return mayShareCases(c.run, r)
}

func (r *Run) isComparison() bool {
	return r.Start == nil && stamp.Has(r.Outline.Stamps, stamp.Recorded)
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
