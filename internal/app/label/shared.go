package label

import (
	"errors"
	"os"
	"path/filepath"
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
	desk *Desk
	// specDate and endings are the spec's date and the count of the run's endings, as the desk was opened.
	specDate time.Time
	endings  int
	// reasons are those of the answers that were taken back.
	reasons map[*Slip]string
}

// A Tentative is an answer that can still be taken back.
type Tentative struct {
	Slip *Slip
	// Given tells it from a later answer to the same slip.
	Given time.Time

	reason string
}

// OpenShared refuses what [Open] does. It takes no lock.
func OpenShared(path string) (*SharedDesk, error) {
	run, err := store.ViewToLabel(path)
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
	s := &SharedDesk{desk: d, specDate: dateOf(d.Spec), reasons: map[*Slip]string{}}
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

// Slips are all that take a label, in a shuffled order.
func (s *SharedDesk) Slips() []*Slip { return s.desk.Slips }

// Decided reports whether the run has its verdict.
func (s *SharedDesk) Decided() bool { return s.desk.Decided }

// Audits reports whether the labels are to check a model's.
func (s *SharedDesk) Audits() bool { return s.desk.audits }

// Again is the command that was held.
func (s *SharedDesk) Again() []string { return s.desk.Again }

// Close releases the run's files.
func (s *SharedDesk) Close() error { return s.desk.Close() }

// Outdated reports whether the run or its spec was changed by anything but this desk. It must then be opened anew.
func (s *SharedDesk) Outdated() bool {
	hasEnded := s.countEndings() != s.endings
	return hasEnded || results.Outdated(s.desk.run.Journal) || !dateOf(s.desk.Spec).Equal(s.specDate)
}

// Find returns the slip with a ticket, or nil.
func (s *SharedDesk) Find(ticket string) *Slip {
	i := slices.IndexFunc(s.desk.Slips, func(slip *Slip) bool { return slip.Ticket == ticket })
	if i < 0 {
		return nil
	}
	return s.desk.Slips[i]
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
	if label == slip.Label {
		return nil
	}
	if slip.Label != "" && !s.Decided() {
		return fault.New("it already has another label, perhaps from another tab").
			Hint("undo that one if you still can. Otherwise: %s", s.wayToReplace())
	}
	if refused := s.desk.Allow(slip, label); refused != nil {
		return refused
	}
	err := results.AddTentative(s.desk.run.Journal, slip.filledIn(label, reason), s.Audits(), s.checkEndings)
	if err != nil {
		return s.notWritten(err)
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
	open, _ := results.Tentative(run.Journal, ended)
	for _, l := range open {
		if slip := s.Find(judge.Ticket(l)); slip != nil && slip.Label != "" {
			answers = append(answers, Tentative{slip, l.Date, l.Reason})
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
	answers := s.Tentative()
	i := slices.IndexFunc(answers, isThis)
	if i < 0 {
		return fault.New("that answer is final: only the latest few can be taken back, until the run continues").
			Hint("%s", s.wayToReplace())
	}
	if err := results.Withdraw(s.desk.run.Journal, slip.blank, s.checkEndings); err != nil {
		return s.notWritten(err)
	}
	slip.Label = ""
	s.reasons[slip] = answers[i].reason
	return nil
}

// WithdrawnReason is the reason of the last answer to a slip that this desk took back.
func (s *SharedDesk) WithdrawnReason(slip *Slip) string { return s.reasons[slip] }

func (s *SharedDesk) wayToReplace() string {
	if s.desk.compared {
		return auditIsFinal().Way
	}
	return text.Command("label", text.Path(s.desk.Dir), "--relabel") + " replaces a label, and stamps the run"
}

// checkEndings refuses a run that has had another ending since the desk was opened.
func (s *SharedDesk) checkEndings() error {
	if err := s.desk.run.Ledger.Refresh(); err != nil {
		return err
	}
	if s.countEndings() != s.endings {
		return fault.At(text.Path(s.desk.Dir), "changed while it was in use").Hint("try again")
	}
	return nil
}

// Writable refuses a run whose journal this process may not write. It writes nothing and takes no lock.
func (s *SharedDesk) Writable() error {
	journal, err := os.OpenFile(filepath.Join(s.desk.Dir, store.JournalFile), os.O_WRONLY, 0)
	if err != nil {
		return fault.At(text.Path(s.desk.Dir), "cannot be written, so no answer can be saved: %v", errors.Unwrap(err)).
			Hint("ask whoever started the viewer to let it write to that folder, then load this page again")
	}
	return journal.Close()
}

// notWritten replaces the hint of a failed write, which is meant for someone who gave a command.
func (s *SharedDesk) notWritten(err error) error {
	if refused := s.Writable(); refused != nil {
		return refused
	}
	cause, isFault := errors.AsType[*fault.Error](err)
	if !isFault {
		return err
	}
	return fault.At(cause.Place, "%s", cause.What).
		Hint("wait a moment, and try again on this page. If it still fails, show this to whoever started the viewer")
}
