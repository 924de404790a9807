package runner

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
)

// A stored is a run's folder, opened to be looked at again.
type stored struct {
	dir      string
	workshop string
	journal  *results.Journal
	onDisk   *results.Record // nil if record.json cannot be read, and unread says why
	unread   error
	ledger   *ledger.Ledger
	end      *ledger.End // the journal's last ending, or nil
}

func openStored(path string) (s *stored, err error) {
	s = &stored{dir: ledger.Folder(path)}
	if s.onDisk, s.unread = results.ReadRecord(s.dir); s.unread != nil {
		s.onDisk = nil
	}
	if s.journal, err = results.OpenJournal(s.dir); err != nil {
		return nil, err
	}
	if s.journal.Header == nil {
		err = cmp.Or(s.unread, error(fault.At(text.Path(s.dir), "holds no journal with a finished cell").
			Hint("give a run that played; if its journal was deleted, masterwork log still shows how it ended")))
	} else {
		err = s.findLedger()
	}
	if err != nil {
		return nil, errors.Join(err, s.journal.Close())
	}
	return s, nil
}

// findLedger takes the record's word for where the ledger is only as a last
// resort, since the record is among the things to be checked.
func (s *stored) findLedger() (err error) {
	s.workshop = workshop.Find(filepath.Dir(s.dir))
	places := []string{filepath.Join(s.workshop, workshop.Ledger), filepath.Join(filepath.Dir(s.dir), workshop.Ledger)}
	if s.onDisk != nil {
		places = append(places, filepath.Join(s.dir, filepath.FromSlash(s.onDisk.Ledger)))
	}
	for i, place := range places {
		if s.ledger, err = ledger.Read(place); err != nil {
			return err
		}
		if s.end = s.ledger.LastEnd(s.journal.ID()); s.end == nil {
			continue
		}
		// Runs may lie outside the workshop, and a rehearsal's ledger lies among them.
		if said := cmp.Or(s.onDisk, s.end.Record); i > 0 || !disk.Exists(filepath.Join(s.workshop, said.Spec)) {
			s.workshop = filepath.Join(s.dir, filepath.FromSlash(said.Workshop))
		}
		break
	}
	return nil
}

// line puts the run's arms and seeds together with the present scenes of a spec,
// by default its own.
func (s *stored) line(record *results.Record, spec string, opt Options) (*line, error) {
	if spec == "" && record.Spec == "" {
		return nil, fault.At(text.Path(s.dir), "was made without a spec").Hint("name one with --spec")
	} else if spec == "" {
		if spec = filepath.Join(s.workshop, filepath.FromSlash(record.Spec)); !disk.Exists(spec) {
			return nil, fault.At(text.Path(spec), "the run's spec is gone").Hint("restore it, or say where it is now with --spec")
		}
	}
	p, err := plan.LoadStored(spec, s.journal.Header, record)
	if err != nil {
		return nil, err
	}
	p.Runs = filepath.Dir(s.dir)
	l := newLine(p, opt, ledger.Run)
	l.dir, l.journal, l.ledger, l.cast = s.dir, s.journal, s.ledger, cast.New(p, s.ledger, l.opt.Note)
	l.cast.Run, l.unit = s.dir, cmp.Or(record.Unit, l.unit)
	return l, errors.Join(l.tried.UnmarshalText([]byte(s.journal.Header.Tried)), l.cast.Ready())
}
