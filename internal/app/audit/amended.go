package audit

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/freeze"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// Amended is a standing gate whose test has changed since a revision, with a person's reason for each step.
type Amended struct {
	Gate       string              `json:"gate"`
	Amendments []*ledger.Amendment `json:"amendments"`
	// Changes come from the two locks, and not from what the amendments say.
	Changes []string `json:"changes"`
}

// A replacement is a standing gate's lock that has taken the place of another with the same rules.
type replacement struct {
	shop, gate string
	old, now   *gates.Lock
}

// replacementAt reports whether what became of a file since a revision is such a replacement.
func replacementAt(rev git.Revision, path string) (r replacement, replaced bool) {
	if filepath.Ext(path) != ".lock" {
		return r, false
	}
	now, err := gates.ReadLock(path)
	if err != nil {
		return r, false
	}
	then, _ := rev.Read(path) // what cannot be read is no lock
	words, _ := text.Decode(then)
	old := &gates.Lock{}
	if json.Unmarshal([]byte(words), old) != nil {
		return r, false
	}
	return replacement{rev.Root, gateOf(path), old, now}, freeze.SameRules(old, now)
}

// onRecord is nil unless amendments in the ledger lead from exactly the old lock to exactly today's.
func (r replacement) onRecord() (*Amended, error) {
	l, err := ledger.Read(filepath.Join(r.shop, workshop.Ledger))
	if err != nil {
		return nil, err
	}
	steps := ledger.Steps(l.Amendments, disk.Rel(r.shop, r.gate), freeze.Freezing(r.old), freeze.Freezing(r.now))
	nameless := func(a *ledger.Amendment) bool { return conclude.Attributed("", a.By, a.Reason) != nil }
	if steps == nil || slices.ContainsFunc(steps, nameless) {
		return nil, nil
	}
	return &Amended{Gate: r.gate, Amendments: steps, Changes: freeze.Changes(r.old, r.now)}, nil
}

func (r replacement) wayToRecord(named []string) string {
	record := "freeze its spec with --by and --reason"
	if spec := specOf(r.gate, named); spec != "" {
		record = hold.Amend(spec)
	}
	return "to keep the change to the test, restore the lock, then a person records why: " + record +
		"\nif that was done, commit the entry that it added to ledger/"
}
