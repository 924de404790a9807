package store

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/workshop"
)

// A place is where a run's ledger may lie, with the workshop that the run then belongs to.
type place struct{ workshop, ledger string }

func placeIn(root string) place { return place{root, filepath.Join(root, workshop.Ledger)} }

// join follows a path as a record stores it.
func join(dir, stored string) string { return filepath.Join(dir, filepath.FromSlash(stored)) }

// places lists where to look for the ledger, and gives the one for a run that none of them has.
// The record's word comes late, since the record is among the things to be checked.
func (r *Run) places(journal, spec string) (places []place, otherwise place) {
	runs := filepath.Dir(r.Dir)
	around := placeIn(workshop.Find(runs))
	rehearsal := place{around.workshop, filepath.Join(runs, workshop.Ledger)}
	places = []place{around}
	// Two workshops can give a run the same name, so only a journal ties it to one that lies elsewhere.
	if journal != "" {
		specDir := filepath.Dir(disk.Abs(cmp.Or(spec, "here")))
		places = append(places, placeIn(workshop.Find(specDir)))
	}
	if r.OnDisk == nil {
		return append(places, rehearsal), around
	}
	// Runs may lie outside the workshop.
	recorded := place{join(r.Dir, r.OnDisk.Workshop), join(r.Dir, r.OnDisk.Ledger)}
	return append(places, recorded, rehearsal, placeIn(recorded.workshop)), recorded
}

// findLedger sets the run's Workshop, Ledger and End. journal is its journal's id, or empty if it has none.
func (r *Run) findLedger(journal, spec string) error {
	found, err := r.search(journal, spec)
	if err != nil {
		return err
	}
	r.Ledger, err = r.ledgers.Read(found.ledger)
	if err != nil {
		return err
	}
	if journal != "" {
		r.End = r.Ledger.LastEnd(journal)
	}
	r.Workshop = found.workshop

	// Outside git, the folder of a rehearsal's ledger looks like a workshop.
	if r.OnDisk != nil && r.Workshop == filepath.Dir(r.Dir) {
		record := r.OnDisk
		if r.End != nil {
			record = r.End.Record
		}
		if !disk.Exists(join(r.Workshop, record.Spec)) {
			r.Workshop = join(r.Dir, r.OnDisk.Workshop)
		}
	}
	return nil
}

// search returns the first place whose ledger has the run.
// A ledger that cannot be read is an error if no other has the run, since that one might.
func (r *Run) search(journal, spec string) (place, error) {
	places, otherwise := r.places(journal, spec)
	var unread error
	for _, p := range places {
		l, err := r.ledgers.Read(p.ledger)
		if err != nil {
			unread = cmp.Or(unread, err)
			continue
		}
		if r.isIn(l, journal) {
			return p, nil
		}
	}
	return otherwise, unread
}

func (r *Run) isIn(l *ledger.Ledger, journal string) bool {
	if journal == "" {
		return started(l, r.idIn(l, ""))
	}
	return l.StartOf(journal) != nil || l.LastEnd(journal) != nil
}

// idIn returns the id by which a ledger knows the run. Here too the record's word comes last.
func (r *Run) idIn(l *ledger.Ledger, journal string) string {
	if start := l.StartOf(journal); start != nil {
		return idOf(start.Run)
	}
	ofFolder := idOf(filepath.Base(r.Dir))
	if r.OnDisk == nil || started(l, ofFolder) {
		return ofFolder
	}
	return idOf(r.OnDisk.Run)
}

// idOf returns the id with which a run's name ends.
func idOf(name string) string { return name[strings.LastIndex(name, "-")+1:] }

func started(l *ledger.Ledger, id string) bool {
	return slices.ContainsFunc(l.Starts, func(s *ledger.Start) bool { return s.Journal != "" && idOf(s.Run) == id })
}
