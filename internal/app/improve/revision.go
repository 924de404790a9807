package improve

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

func nameOf(round int) string {
	if round == 0 {
		return specs.Incumbent
	}
	return fmt.Sprint("round-", round)
}

// Revision is the incumbent as a proposal changes it. Its files lie under runs,
// and are made again from the ledger if they are gone.
func Revision(incumbent specs.Arm, p *ledger.Proposal, runs string) (specs.Arm, error) {
	a, err := incumbent.Revised(p.Changes)
	if err != nil || p.Round == 0 {
		return a, err
	}
	changes, err := json.Marshal(p.Changes)
	if err != nil {
		return a, err
	}
	a.Name = nameOf(p.Round)
	dir := filepath.Join(runs, workshop.Revisions, seal.Hash(p.Incumbent, seal.Canonical(changes))[:12])
	if was := incumbent.Piece; was != nil && !sameSeeds(a.Piece, was) {
		a.Piece.File.Path = filepath.Join(dir, "piece.md")
		a.Piece.Deployed = specs.File{}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Changes)) {
		inFile := textNamed(name)
		if inFile == nil {
			continue
		}
		if inFile.source(a) == "" {
			return a, fault.At(incumbent.Place, "has no %s for round %d to change", name, p.Round).Hint("restore it")
		}
		words, _ := textOf(p.Changes[name]) // Revised has seen that it is a text
		if err := inFile.revise(&a, dir, words); err != nil {
			return a, err
		}
	}
	return a, nil
}

func sameSeeds(a, b *specs.Piece) bool {
	return a.QuestionSeed == b.QuestionSeed && a.SamplingSeed == b.SamplingSeed
}

// textOf reads a JSON value that is a text.
func textOf(value json.RawMessage) (words string, ok bool) {
	err := json.Unmarshal(value, &words)
	return words, err == nil
}

// revise also gives the revision's hash.
func (t *terms) revise(p *ledger.Proposal) (a specs.Arm, hash string, err error) {
	a, err = Revision(t.spec.Arms[0], p, t.dev.Runs)
	if err != nil {
		return a, "", err
	}
	alone, err := plan.Arms(t.spec.Developing(a), t.opt.Out)
	if err != nil {
		return a, "", err
	}
	return a, alone.Arms[0].Hash, nil
}

// armOf refuses a revision whose files were edited.
func (t *terms) armOf(p *ledger.Proposal) (specs.Arm, error) {
	a, hash, err := t.revise(p)
	if err != nil || hash == p.Arm {
		return a, err
	}
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(p.Changes)) {
		if inFile := textNamed(name); inFile != nil {
			paths = text.AppendNew(paths, text.Path(inFile.source(a)))
		}
	}
	return a, fault.At(strings.Join(paths, ", "), "is not the text that round %d proposed", p.Round).
		Hint("delete it, and it is made again from the ledger")
}
