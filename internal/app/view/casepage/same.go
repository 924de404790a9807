package casepage

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/table"
)

// A likeness is how a run may have the case that is shown.
type likeness int

const (
	unlike       likeness = iota
	sameScenes            // so an id means the same in both
	sameQuestion          // as the ledger's fingerprints show, under whatever id
	sameValues            // likewise, in a question that is worded otherwise
)

// A caseFinder finds one case in other runs. An id alone never does that, since it may be given to another question.
type caseFinder struct {
	own *playedCase
	// These fingerprints are known only while the spec has the run's scenes.
	ofQuestion, ofValues []uint64
}

func newCaseFinder(own *playedCase) caseFinder {
	f := caseFinder{own: own}
	if own.scene == nil {
		return f
	}
	printed := scene.WithPrints(own.scene, own.scene.Case(own.id))
	for _, seed := range own.seeds() {
		prints := plan.Task{Scene: own.scene, Case: printed, Seed: seed}.Prints()
		f.ofQuestion, f.ofValues = append(f.ofQuestion, prints[0]), prints[1:]
	}
	return f
}

// likenessOf reads no cell, so it may be asked of any run.
func (f caseFinder) likenessOf(run *catalog.Run) likeness {
	hash := f.own.run.Hash("scenes")
	switch {
	case run == f.own.run || hash != "" && run.Hash("scenes") == hash:
		return sameScenes
	case run.Start == nil:
		return unlike
	case run.Start.Inputs.HasAny(f.ofQuestion):
		return sameQuestion
	case run.Start.Inputs.HasAny(f.ofValues):
		return sameValues
	}
	return unlike
}

// locate gives the case's key in a run whose cases are not withheld.
func (f caseFinder) locate(run *catalog.Run, like likeness) (key caseKey, found bool) {
	own := f.own
	if like == sameScenes || own.id == "" {
		return own.caseKey, true
	}
	of := own.scene.Case(own.id)
	columns := scene.InputColumns(own.scene, of)
	if len(columns) == 0 {
		// Recorded results are known by their ids. Any other question is then the same in every case.
		return own.caseKey, true
	}
	// An earlier masterwork kept no columns.
	isAllAsked := !slices.ContainsFunc(columns, func(column string) bool { return !own.scene.Asks(column) })
	if isAllAsked && !store.HasCases(run.Dir) && opensWith(address{own.request, run, own.caseKey}, of) {
		return own.caseKey, true
	}
	var keys []caseKey
	eachStoredRow(run, columns, func(key caseKey, row storedRow) {
		// The same values in another scene may well be another question, as a sum and a product are.
		if like != sameQuestion && key.sceneName != own.sceneName {
			return
		}
		for i, column := range columns {
			if !sameValue(row.value(i), table.Trimmed(of.Row.Get(column))) {
				return
			}
		}
		keys = append(keys, key)
	})
	inOwnScene := slices.IndexFunc(keys, func(key caseKey) bool { return key.sceneName == own.sceneName })
	switch {
	case slices.Contains(keys, own.caseKey):
		return own.caseKey, true
	case inOwnScene >= 0:
		return keys[inOwnScene], true
	case len(keys) == 1:
		return keys[0], true
	}
	return caseKey{}, false
}

// sameValue allows for cases.arrow, which keeps 1.0 as a number and TRUE as true.
func sameValue(stored, written string) bool {
	if stored == "true" || stored == "false" {
		return strings.EqualFold(stored, written)
	}
	return stored == written || stored+".0" == written
}

// opensWith reports whether a run put a case's very words to its first cell at an address.
func opensWith(at address, of *scene.Case) bool {
	if of.Input == "" || len(of.History)+len(of.Images) > 0 {
		return false
	}
	c, err := openCase(at)
	if err != nil {
		return false
	}
	defer c.close()
	play, err := c.play(&c.outcomes[0])
	return err == nil && askedIn(&play, nil) == of.Input
}
