package distill

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/app/mine"
	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Source is one cell, or one passage of a conversation, as the roles are shown it.
type Source struct {
	ID    string `json:"id"` // by which the roles name it
	Place string `json:"place"`
	// Hash is that of its text, which only the evidence has.
	Hash string `json:"hash"`

	about  string // masterwork's own words, which cannot be quoted
	text   string
	prints []uint64 // of the cases that it makes seen
}

// Seen counts what the roles were shown, and what a gate may still test the skill on.
type Seen struct {
	Unit  string `json:"unit"` // case or conversation
	Shown int    `json:"shown"`
	// Earlier counts the others that were seen already.
	Earlier int `json:"earlier"`
	Fresh   int `json:"fresh"`
}

// Material is what may be shown of a run, or of mine's folder.
type material struct {
	name, hash string
	// failures are the finder's. further are what the skeptic is shown besides.
	failures, further []*Source
	countSeen         func(shown []*Source) *Seen
	wayToFailures     string

	// A run has these.
	scenes    []*scene.Scene
	ledgers   []string
	simulated bool
}

func (m *material) all() []*Source { return slices.Concat(m.failures, m.further) }

// gather reads the folder that the user named, and redacts all that it takes from it.
func gather(opt Options, spec *specs.Spec, p proposer.Proposer) (m *material, err error) {
	clean := func(s string) string { return cleaned(p, s) }
	switch dir := store.Folder(opt.From); {
	case store.HoldsRun(dir):
		m, err = fromRun(opt, spec)
	case disk.Exists(filepath.Join(dir, mine.SummaryFile)):
		m, err = fromMined(dir, opt, spec, clean)
	default:
		err = fault.At(text.Path(opt.From), "is neither a run nor a folder that mine wrote").
			Hint("masterwork log --all lists the runs; or give the folder that you gave to mine --output")
	}
	if err != nil {
		return nil, err
	}
	m.name = clean(m.name)
	for n, s := range m.all() {
		s.ID = fmt.Sprint("s", n+1)
		s.Place = clean(s.Place)
		s.text = clean(s.text)
		s.Hash = seal.Hash(s.text)[:shortHash]
	}
	return m, nil
}

const shortHash = 16

// cleaned is a text without the spec's keys, and without anything else that looks secret.
func cleaned(p proposer.Proposer, s string) string { return redact.Text(p.Pool.Keys.FromReply(s)) }

func printsOf(sources []*Source) (prints ledger.Inputs) {
	for _, s := range sources {
		prints = prints.Union(s.prints)
	}
	return prints
}

// furtherFailures is how many failures the skeptic gets that the finder did not.
func furtherFailures(opt Options) int { return (opt.Failures + 1) / 2 }

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
