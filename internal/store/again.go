package store

import (
	"path/filepath"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// TestAgain says how to put other arms to the test that a record's run was put to.
func TestAgain(l *ledger.Ledger, record *results.Record) string {
	next := newGateAfter(l, record)
	run := "run the spec"
	if next.Spec != "" {
		run = text.Command("run", text.Path(next.Spec))
	}
	spent, _ := l.Spent(record.Hashes["lock"], "")
	if next.Standing || spent < record.Attempts {
		return run
	}
	return next.Way() + ", then " + run
}

// TestForReal says how to follow a simulated run in a workshop with a real one.
func TestForReal(l *ledger.Ledger, record *results.Record, shop string) string {
	const first = "put real models in the spec, then "
	if filepath.Dir(l.Dir) == shop {
		// Part of the run was real, so it spent attempts.
		return first + TestAgain(l, record)
	}
	return first + text.Command("run", text.Path(join(shop, record.Spec)))
}

// continueAfter gives the command that carries a record's run on.
func continueAfter(l *ledger.Ledger, record *results.Record) string {
	if spec := newGateAfter(l, record).Spec; spec != "" {
		return text.Command("run", text.Path(spec), "--continue")
	}
	return "run its spec with --continue"
}

// newGateAfter describes a record's gate, as far as its files are still there.
func newGateAfter(l *ledger.Ledger, record *results.Record) hold.NewGate {
	shop := filepath.Dir(l.Dir)
	next := hold.NewGate{Standing: stamp.Has(record.Stamps, stamp.Standing)}
	if spec := join(shop, record.Spec); record.Spec != "" && disk.Exists(spec) {
		next.Spec = spec
	}
	if lock, err := gates.ReadLock(gates.LockPath(join(shop, record.Gate))); err == nil {
		next.Pilot = lock.Pilot != ""
	}
	return next
}
