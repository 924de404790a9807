package runner

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

func load(spec *specs.Spec, opt Options) (*line, error) {
	p, err := plan.Of(spec, opt.Out)
	if err != nil {
		return nil, err
	}
	if opt.Relabel && (p.Judge == nil || p.Judge.Human()) {
		return nil, fault.At(text.Path(p.Spec.Path), "has no model that judges, so --relabel has none to ask").Hint("people replace labels with masterwork label RUN --relabel")
	}
	l := newLine(p, opt, ledger.Run)
	l.diagnostic = opt.Diagnostic || p.Spec.Purpose.Kind == "diagnostic"
	if p.Spec.Purpose.Kind == specs.Development {
		l.kind, l.diagnostic = ledger.Develop, true
	}
	gate, err := p.Gate()
	if gate != nil {
		l.unit = gate.Unit
	}
	switch {
	case l.diagnostic:
		l.closes = gate // always open, so even a broken gate does not stop it
	case err != nil:
		return nil, err
	case gate != nil:
		if l.gate = gate; disk.Exists(gates.LockPath(gate.Path)) {
			l.lock, l.lockErr = gates.ReadLock(gates.LockPath(gate.Path))
		}
	}
	return l, l.open()
}

func newLine(p *plan.Plan, opt Options, kind string) *line {
	if opt.Note == nil {
		opt.Note = func(string) {}
	}
	if opt.Progress == nil {
		opt.Progress = func(int, int) {}
	}
	if opt.Labelling == nil {
		opt.Labelling = func(int, int) {}
	}
	for _, note := range p.Notes {
		opt.Note(note)
	}
	return &line{Plan: p, opt: opt, kind: kind, unit: plan.ByCase}
}

// lockID is empty for a run under no lock.
func (l *line) lockID() string {
	if l.lock == nil {
		return ""
	}
	return l.lock.ID
}

func (l *line) open() (err error) {
	if l.id = l.ID(l.lockID()); l.gate != nil && l.lock == nil {
		l.id = l.ID("unfrozen")
	} else if l.kind == ledger.Develop {
		l.id = l.ID(l.kind)
	}
	l.dir = filepath.Join(l.Runs, l.Spec.Name+"-"+l.id)
	// A name is no part of a run, so a renamed spec finds its folder.
	folders, _ := os.ReadDir(l.Runs) // none yet, if it cannot be listed
	for _, f := range folders {
		if strings.HasSuffix(f.Name(), "-"+l.id) && !disk.Exists(l.dir) {
			l.dir = filepath.Join(l.Runs, f.Name())
		}
	}
	// The journal is locked first, so that the ledger read is at least as new.
	if l.journal, err = results.OpenJournal(l.dir); err != nil {
		return err
	}
	if l.ledger, err = ledger.Read(l.Ledger); err != nil {
		return errors.Join(err, l.journal.Close())
	}
	l.journal.Adopt(func(id string) bool { return l.ledger.StartOf(id) != nil })
	l.cast = cast.New(l.Plan, l.ledger, l.opt.Note)
	l.cast.Run, l.cast.Carrier = l.dir, l.opt.Carrier
	l.keepNames()
	return nil
}

// keepNames gives renamed arms the names under which their cells are stored.
func (l *line) keepNames() {
	if l.journal.Header == nil {
		return
	}
	free := map[string]string{} // name -> hash
	for _, stored := range l.journal.Header.Arms[1:] {
		free[stored.Name] = stored.Hash
	}
	var renamed []int
	for i, a := range l.Candidates() {
		if free[a.Name] == a.Hash {
			delete(free, a.Name)
		} else {
			renamed = append(renamed, i)
		}
	}
	for _, i := range renamed {
		a := l.Candidates()[i]
		for _, stored := range l.journal.Header.Arms[1:] {
			if free[stored.Name] == a.Hash {
				l.opt.Note("the arm " + a.Name + " began this run as " + stored.Name + ", and keeps that name in it")
				a.Name = stored.Name
				delete(free, stored.Name)
				break
			}
		}
	}
}

func (l *line) close() {
	l.cast.Close()
	_ = l.journal.Close() // every line that matters has been written and synced
}
