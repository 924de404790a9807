package play

import (
	"cmp"
	"crypto/rand"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/reuse"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/results"
)

// A tryJournal keeps what a try pays for, so that a run need not pay for it again.
type tryJournal struct {
	terms   *admit.Terms
	dir     string
	journal *results.Journal // nil until there is something to keep
}

func (j *tryJournal) begin() (err error) {
	t := j.terms
	j.dir = reuse.NewTryFolder(t.Plan.Runs)
	j.journal, err = results.OpenJournal(j.dir)
	if err != nil {
		return err
	}
	if err := t.Plan.MakeRuns(); err != nil {
		return err
	}
	if err := j.journal.Begin(results.Header{ID: rand.Text(), Arms: storedArms(t), Receipts: true}, 0); err != nil {
		return err
	}
	// No setpoint follows a try. So if the spec has any, its plays are never vouched for, and never reused.
	return j.journal.Vouch(setpointNames(t.Plan.Spec))
}

// keep stores a cell, if its play or one of its labels is new and can be reused.
func (j *tryJournal) keep(play cell.Play, scores []cell.Score, labels []cell.Label) (err error) {
	isNew := func(r *cell.Receipt) bool { return r != nil && !r.Reused() }
	if !isNew(play.Receipt) && !slices.ContainsFunc(labels, func(l cell.Label) bool { return isNew(l.Receipt) }) {
		return nil
	}
	if j.journal == nil {
		if err := j.begin(); err != nil {
			return err
		}
	}
	if err := saveWork(j.dir, &play); err != nil {
		return err
	}
	err = j.journal.Add(results.Prepare(play, scores))
	for _, label := range labels {
		err = cmp.Or(err, j.journal.AddLabel(label))
	}
	return err
}

func (j *tryJournal) close() {
	if j.journal != nil {
		reuse.Index(j.dir, j.journal)
		_ = j.journal.Close() // at worst its plays are paid for again
	}
}

// saveWork moves what an arm changed in its workdir from the play to a run's folder.
func saveWork(dir string, play *cell.Play) (err error) {
	if play.Work != nil {
		play.Changes, err = workdir.Save(dir, play.Work)
		play.Work = nil
	}
	return err
}
