package label

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// A SharedDesk is a [Desk] that leaves the run to other commands, and holds its lock only while it writes.
// It replaces no label, but can take back the latest few. None of its errors names an arm or a case.
// Its methods must not be called concurrently. Close it.
type SharedDesk struct {
	// Slips, Decided and Again are as in a [Desk].
	Slips   []*Slip
	Decided bool
	Again   []string
	// Audits is set when the labels are to check a model's.
	Audits bool

	desk *Desk
	// specDate and endings are the spec's date and the count of the run's endings, as the desk was opened.
	specDate time.Time
	endings  int
}

// A Tentative is an answer that can still be taken back.
type Tentative struct {
	Slip *Slip
	// Given tells it from a later answer to the same slip.
	Given time.Time
}

// OpenShared refuses what [Open] does. It takes no lock.
func OpenShared(path string) (*SharedDesk, error) {
	run, err := store.View(path, "")
	if err != nil {
		return nil, err
	}
	d, err := newDesk(run, "", false)
	if _, reveals := errors.AsType[revealing](err); reveals {
		return nil, unreadable(run.Dir)
	}
	if err != nil {
		return nil, err
	}
	s := &SharedDesk{Slips: d.Slips, Decided: d.Decided, Again: d.Again, Audits: d.audits, desk: d}
	s.specDate = dateOf(d.Spec)
	s.endings = s.countEndings()
	return s, nil
}

// unreadable stands in for an error that a labeller must not see.
func unreadable(dir string) error {
	return fault.At(text.Path(dir), "its spec or its cells cannot be read").
		Hint("the cause may name an arm, so have someone who does not label look at it: %s",
			text.Command("label", text.Path(dir)))
}

func dateOf(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (s *SharedDesk) countEndings() int {
	run := s.desk.run
	if end := run.Ledger.LastEnd(run.Journal.ID()); end != nil {
		return end.Number
	}
	return 0
}

// Close releases the run's files.
func (s *SharedDesk) Close() error { return s.desk.Close() }

// Outdated reports whether the run or its spec was changed by anything but this desk. It must then be opened anew.
func (s *SharedDesk) Outdated() bool {
	hasEnded := s.countEndings() != s.endings
	return hasEnded || results.Outdated(s.desk.run.Journal) || !dateOf(s.desk.Spec).Equal(s.specDate)
}

// Find returns the slip with a ticket, or nil.
func (s *SharedDesk) Find(ticket string) *Slip {
	i := slices.IndexFunc(s.Slips, func(slip *Slip) bool { return slip.Ticket == ticket })
	if i < 0 {
		return nil
	}
	return s.Slips[i]
}

// Show returns all that a labeller may see of a slip. Images are given by their names in the run's folder.
func (s *SharedDesk) Show(slip *Slip) ([]scene.Field, error) {
	fields, err := s.desk.show(slip, func(f scene.Field) (string, error) { return f.Text, nil })
	if err != nil {
		return nil, unreadable(s.desk.Dir)
	}
	return fields, nil
}

// Image returns one of the images that [SharedDesk.Show] names.
func (s *SharedDesk) Image(name string) ([]byte, error) { return imagefile.Load(s.desk.Dir, name) }

// Save stores a tentative label durably, unless the slip has that one already.
func (s *SharedDesk) Save(slip *Slip, label, reason string) error {
	switch refused := s.desk.Allow(slip, label); {
	case label == slip.Label:
		return nil
	case slip.Label != "" && !s.Decided:
		return fault.New("it already has another label, perhaps from another tab").
			Hint("undo that one if you still can. Otherwise: %s", s.wayToReplace())
	case refused != nil:
		return refused
	}
	if err := s.add(results.TentativeEntry(slip.filledIn(label, reason), s.Audits)); err != nil {
		return err
	}
	slip.Label = label
	return nil
}

// Tentative returns the answers that can still be taken back, oldest first.
func (s *SharedDesk) Tentative() (answers []Tentative) {
	run := s.desk.run
	// The ledger is told of an ending before the journal is, so it has the last word.
	var ended results.Mark
	if run.End != nil {
		ended = run.End.Mark
	}
	for _, l := range run.Journal.Tentative.Since(ended) {
		if slip := s.Find(judge.Ticket(l)); slip != nil && slip.Label != "" {
			answers = append(answers, Tentative{slip, l.Date})
		}
	}
	return answers
}

// Withdraw takes back an answer, which leaves no stamp. It does nothing to a slip that has no label.
func (s *SharedDesk) Withdraw(answer Tentative) error {
	slip := answer.Slip
	if slip.Label == "" {
		return nil
	}
	isThis := func(t Tentative) bool { return t.Slip == slip && t.Given.Equal(answer.Given) }
	if !slices.ContainsFunc(s.Tentative(), isThis) {
		return fault.New("that answer is final: only the latest few can be taken back, until the run goes on").
			Hint("%s", s.wayToReplace())
	}
	if err := s.add(results.WithdrawalEntry(slip.blank)); err != nil {
		return err
	}
	slip.Label = ""
	return nil
}

func (s *SharedDesk) wayToReplace() string {
	if s.desk.compared {
		return auditIsFinal().Way
	}
	return text.Command("label", text.Path(s.desk.Dir), "--relabel") + " replaces a label, and stamps the run"
}

// add appends an entry, unless the run has had another ending since the desk was opened.
func (s *SharedDesk) add(e results.Entry) error {
	run := s.desk.run
	return results.WhileLocked(run.Journal, func() error {
		if err := run.Ledger.Refresh(); err != nil {
			return err
		}
		if s.countEndings() != s.endings {
			return fault.At(text.Path(run.Dir), "changed while it was in use").Hint("try again")
		}
		return run.Journal.Add(e)
	})
}
