package store

import (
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

// storedTag is that of a run's last ending, or else the one that it began with.
func storedTag(journal *results.Journal, l *ledger.Ledger) Tag {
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
