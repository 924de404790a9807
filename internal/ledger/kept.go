package ledger

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
)

// A Kept is a run's folder, opened to be looked at again.
type Kept struct {
	Dir      string
	Workshop string
	Journal  *results.Journal
	OnDisk   *results.Record // nil if record.json cannot be read, and Unread says why
	Unread   error
	Ledger   *Ledger
	End      *End // the journal's last ending, or nil
}

// Reopen opens the run that a user named, which must have a journal. Close that.
// spec may be empty; if not, its workshop is searched for the ledger too.
func Reopen(path, spec string) (s *Kept, err error) {
	s = &Kept{Dir: Folder(path)}
	if s.OnDisk, s.Unread = results.ReadRecord(s.Dir); s.Unread != nil {
		s.OnDisk = nil
	}
	if s.Journal, err = results.OpenJournal(s.Dir); err != nil {
		return nil, err
	}
	if s.Journal.Header == nil {
		err = cmp.Or(s.Unread, error(fault.At(text.Path(s.Dir), "holds no journal with a finished cell").
			Hint("give a run that played; if its journal was deleted, masterwork log still shows how it ended")))
	} else {
		err = s.findLedger(spec)
	}
	if err != nil {
		return nil, errors.Join(err, s.Journal.Close())
	}
	return s, nil
}

// findLedger takes the record's word for where the ledger is only as a last
// resort, since the record is among the things to be checked.
func (s *Kept) findLedger(spec string) error {
	type place struct{ workshop, ledger string }
	var places []place
	for _, from := range []string{s.Dir, disk.Abs(cmp.Or(spec, "here"))} {
		root := workshop.Find(filepath.Dir(from))
		places = append(places, place{root, filepath.Join(root, workshop.Ledger)})
	}
	if r := s.OnDisk; r != nil {
		// Runs may lie outside the workshop, and a rehearsal's ledger lies among them.
		root := filepath.Join(s.Dir, filepath.FromSlash(r.Workshop))
		places = append(places, place{root, filepath.Join(s.Dir, filepath.FromSlash(r.Ledger))})
	}
	places = append(places, place{places[0].workshop, filepath.Join(filepath.Dir(s.Dir), workshop.Ledger)})
	for i, p := range places {
		l, err := Read(p.ledger)
		if err != nil {
			return err
		}
		end := l.LastEnd(s.Journal.ID())
		known := end != nil || l.StartOf(s.Journal.ID()) != nil
		if known || i == 0 || i == 2 && s.OnDisk != nil { // a run that no ledger has is taken at its word
			s.Workshop, s.Ledger, s.End = p.workshop, l, end
		}
		if known {
			break
		}
	}
	// Outside git, the folder of a rehearsal's ledger looks like a workshop.
	if r := s.OnDisk; r != nil && !disk.Exists(filepath.Join(s.Workshop, filepath.FromSlash(r.Spec))) && s.Workshop == filepath.Dir(s.Dir) {
		s.Workshop = filepath.Join(s.Dir, filepath.FromSlash(r.Workshop))
	}
	return nil
}

// Record is the ledger's, if the journal still begins as that saw it. A run
// that no ledger has, as rescore makes, is taken at its word.
func (s *Kept) Record() (*results.Record, error) {
	if s.End == nil {
		return s.OnDisk, s.Unread
	} else if !s.Journal.Extends(s.End.Mark) {
		return nil, fault.At(text.Path(s.Dir), "its journal is not the one that the ledger recorded").Hint("%s says what was altered", text.Command("verify", text.Path(s.Dir)))
	}
	return s.End.Record, nil
}

// Spec is the path of a record's spec, unless a user named another.
func (s *Kept) Spec(record *results.Record, named string) (string, error) {
	path := filepath.Join(s.Workshop, filepath.FromSlash(record.Spec))
	switch {
	case named != "":
		return named, nil
	case record.Spec == "":
		return "", fault.At(text.Path(s.Dir), "was made without a spec").Hint("name one with --spec")
	case !disk.Exists(path):
		return "", fault.At(text.Path(path), "the run's spec is gone").Hint("restore it, or say where it is now with --spec")
	}
	return path, nil
}

// Ledgers are the run's, and the workshop's too if the run was a rehearsal.
func (s *Kept) Ledgers() []*Ledger {
	if own, err := Read(filepath.Join(s.Workshop, workshop.Ledger)); err == nil && own.Dir != s.Ledger.Dir {
		return []*Ledger{s.Ledger, own}
	}
	return []*Ledger{s.Ledger}
}

// Labelling reports whether labels were added since the run was last held.
func (s *Kept) Labelling() bool {
	if s.End == nil || !s.End.Record.Verdict.Held() || s.End.Record.Judge == nil {
		return false
	}
	then, now := s.End.Record.Judge, s.Journal.Judging("")
	return now.Labels+now.Replaced > then.Labels+then.Replaced && s.Journal.Extends(s.End.Mark)
}

// Unsettled refuses such a run.
func (s *Kept) Unsettled() error {
	return fault.At(text.Path(s.Dir), "has labels that its scores do not show yet").Hint("give the command that was held again first")
}
