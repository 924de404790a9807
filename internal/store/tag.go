package store

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
)

// A Tag is what helps a person to find a run. It decides nothing, and is no part of the run's id.
// Its fields are those of a [results.Record].
type Tag struct {
	Note   string
	Commit string
	Dirty  bool
}

// TagOf is the tag that a record has.
func TagOf(record *results.Record) Tag { return Tag{record.Note, record.Commit, record.Dirty} }

// storedTag is the one that the run in dir has.
func storedTag(dir string, journal *results.Journal, l *ledger.Ledger) Tag {
	tag, pending := recordedTag(journal, l), readPendingTag(dir)
	tag.Note = cmp.Or(pending.Note, tag.Note)
	// A run without a done cell takes its commit anew.
	tag.Dirty = tag.Dirty || pending.Dirty && journal.Header != nil
	return tag
}

// recordedTag is that of a run's last ending, or else the one that it began with.
func recordedTag(journal *results.Journal, l *ledger.Ledger) Tag {
	if journal.Header == nil {
		return Tag{}
	}
	if end := l.LastEnd(journal.ID()); end != nil {
		return TagOf(end.Record)
	}
	if o := journal.Header.Outline; o != nil {
		return Tag{o.Note, o.Commit, o.Dirty}
	}
	return Tag{}
}

// PutInOutline tags a journal that is about to begin.
func (t Tag) PutInOutline(o *results.Outline) { o.Note, o.Commit, o.Dirty = t.Note, t.Commit, t.Dirty }

func (t Tag) putInStart(s *ledger.Start) { s.Note, s.Commit, s.Dirty = t.Note, t.Commit, t.Dirty }

func (t Tag) putInRecord(r *results.Record) { r.Note, r.Commit, r.Dirty = t.Note, t.Commit, t.Dirty }

const (
	pendingTagFile   = ".tag.json"
	pendingTagFormat = 1
)

// A pendingTag is what has changed in a run's tag since the ledger or the journal last heard of it.
type pendingTag struct {
	Format int    `json:"format"`
	Note   string `json:"note,omitempty"`
	Dirty  bool   `json:"dirty,omitempty"`
}

// KeepTag lets a new note, or that the run has become dirty, outlast a kill or a hold before the grid.
func (p *Playing) KeepTag() error {
	if p.Ledger == nil {
		return nil
	}
	stored := storedTag(p.Dir, p.Journal, p.Ledger)
	dirty := p.Tag.Dirty && p.Started()
	if p.Tag.Note == stored.Note && dirty == stored.Dirty {
		return nil
	}
	return disk.WriteJSON(filepath.Join(p.Dir, pendingTagFile), pendingTag{pendingTagFormat, p.Tag.Note, dirty})
}

// readPendingTag gives an empty one if the run in dir has none that can be read.
func readPendingTag(dir string) (pending pendingTag) {
	if disk.ReadJSON(filepath.Join(dir, pendingTagFile), pendingTagFormat, &pending) != nil {
		return pendingTag{}
	}
	return pending
}

// dropPendingTag follows an ending in the ledger.
func dropPendingTag(dir string) {
	_ = os.Remove(filepath.Join(dir, pendingTagFile)) // one that stays says only what that ending says
}
