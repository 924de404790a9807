package results

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A Journal is a run's append-only file, one JSON value a line. A line reaches
// the system when it is added, so it outlives a killed process, and the disk
// within about a second. Its methods must not be called concurrently.
type Journal struct {
	// Header is nil until the run has started: until a cell is done.
	Header *Header
	Looks  []Look
	// Setpoints are those that passed last.
	Setpoints []string
	// Failures counts the plays that failed or whose check timed out, even if that was then tried again.
	Failures int
	// Policy is the last that was noted.
	Policy  Policy
	Redraws RedrawIndex
	Prices  PriceList
	Audit   AuditIndex

	file      lineFile
	cells     cellIndex
	labels    labelIndex
	accounts  accounts
	tentative tentativeIndex

	begun     *Header // the first line, whether or not the run has started
	dataEnd   int64   // where the last line ends that is no end marker
	passedEnd int64   // where the line of Setpoints ends
}

// index takes in a line that lies at this place in the file.
func (j *Journal) index(l *line, at int64, size int) {
	end := at + int64(size)
	if l.End == "" {
		j.dataEnd = end
	}
	indexTentative(j, l, at, end)
	switch {
	case l.Header != nil:
		j.begun = l.Header
		j.Prices = newPriceList(l.Header.Arms)
	case l.Play != nil:
		kept := j.cells.addPlay(l.Play, at, size)
		if kept {
			j.Redraws.addPlay(l.Play, at)
		}
		if kept && l.Play.Status == Failed {
			j.Failures++
		}
		done := kept && l.Play.Status == Done
		j.accounts.addPlay(l.Play, done)
		if done {
			j.Header = j.begun
		}
	case l.Look != nil:
		j.Looks = append(j.Looks, *l.Look)
	case l.Passed != nil:
		j.Setpoints = l.Passed
		j.passedEnd = end
	case l.Doubt != nil:
		for _, key := range l.Doubt {
			if was := j.cells.doubt(key); was.done {
				j.accounts.doubt(key.Arm, was.paid)
			}
		}
		allPlayAgain := func(key Key) bool { return j.cells.allPlayAgain(key, j.begun.Arms) }
		j.Redraws.addDoubt(l.Doubt, j.passedEnd, at, allPlayAgain)
	case l.Redraw != nil:
		j.Redraws.add(l.Redraw.Key, l.Redraw.Redraws, at, true)
		if slices.ContainsFunc(l.Redraw.Redraws, func(r Redraw) bool { return r.Failed }) {
			j.cells.reopen(l.Redraw.Key)
		}
	case l.Policy != nil:
		j.Policy = *l.Policy
	case l.Price != nil:
		j.Prices.changed[l.Price.Arm] = chat.Rates{Flat: new(l.Price.Price)}
	case l.ModelPrices != nil:
		j.Prices.changed[l.ModelPrices.Arm] = chat.Rates{ByName: l.ModelPrices.Prices}
	case l.Label != nil:
		j.labels.add(*l.Label, Place{at, uint32(size)})
		j.accounts.spent.add(l.Label.Usage)
	case l.Audit != nil:
		j.Audit.add(*l.Audit)
	case l.Biased != "":
		j.Audit.Biased = l.Biased
	case l.Void:
		j.Looks = nil
		j.Audit.Judge, j.Audit.Biased, j.Audit.Voided = "", "", true
	case l.Scored != nil:
		j.cells.addScores(l.Scored.Key, at, size)
		if slices.ContainsFunc(l.Scored.Scores, timedOut) {
			j.Failures++
		}
	case l.Spent != nil:
		for _, s := range l.Spent {
			j.accounts.addSpending(s)
		}
	}
}

// timedOut also knows the reason that the first release gave, which had no field for it.
func timedOut(s Score) bool {
	return s.TimedOut || s.Value == nil && strings.Contains(s.Why, "context deadline exceeded")
}

// ID is the journal's own id, or empty until the run has started.
func (j *Journal) ID() string {
	if j.Header == nil {
		return ""
	}
	return j.Header.ID
}

// Adopt counts a journal with no done cell as started, if started knows its id.
// The ledger is told first, so a kill can fall between the two.
func (j *Journal) Adopt(started func(id string) bool) {
	if j.begun != nil && started(j.begun.ID) {
		j.Header = j.begun
	}
}

// Begin starts the journal of a run that has not started, in place of any earlier try at it.
// Only what those tries spent is kept. It makes room for so many cells, and takes more.
func (j *Journal) Begin(h Header, cells int) error {
	if err := checkWritable(&j.file); err != nil {
		return err
	}
	if j.file.handle == nil {
		if err := os.MkdirAll(filepath.Dir(j.file.path), 0o777); err != nil {
			return disk.Unwritable(j.file.path, err)
		}
		if err := load(j, Format); err != nil {
			return err
		}
	}
	if j.Header != nil {
		return fault.At(text.Path(j.file.path), "another masterwork has just started this run").
			Hint("run the same command again")
	}

	h.Format = Format
	lines := []line{{Header: &h}}
	if earlier := j.accounts.unfinished(); earlier != nil {
		lines = append(lines, line{Spent: earlier})
	}
	j.file.startOver()
	j.cells = cellIndex{entries: make(map[place]entry, max(cells, 0))}
	j.Redraws = RedrawIndex{}
	j.Policy = Policy{}
	j.Failures = 0
	j.accounts = accounts{}
	j.Looks = nil
	j.Setpoints = nil
	j.begun = &h
	return j.Add(entryOf(lines...))
}

func checkWritable(f *lineFile) error {
	if f.path == "" {
		return fault.New("the journal was not opened").Hint("open it with OpenJournal")
	}
	if f.readOnly {
		return fault.At(text.Path(f.path), "was opened only to be read").Hint("open it with OpenJournal to add to it")
	}
	return nil
}

// Add appends an entry, once, in one write.
func (j *Journal) Add(e Entry) error {
	if e.raw == nil {
		return fault.New("the entry is empty").Hint("make it with Prepare")
	}
	defer e.raw.release()
	if err := checkWritable(&j.file); err != nil {
		return err
	}
	if j.begun == nil {
		return fault.At(text.Path(j.file.path), "has not been begun").Hint("call Begin before adding to it")
	}
	if e.raw.err != nil {
		return disk.Unwritable(j.file.path, e.raw.err)
	}
	at := j.file.size
	if err := j.file.append(e.raw.bytes); err != nil {
		return err
	}
	for i, size := range e.raw.sizes {
		j.index(&e.raw.lines[i], at, size)
		at += int64(size)
	}
	return nil
}

// AddPlay appends a play.
func (j *Journal) AddPlay(play Play) error { return j.Add(Prepare(play, nil)) }

// AddScores appends the scores of a cell's play, in place of any earlier ones.
func (j *Journal) AddScores(key Key, scores []Score) error {
	return j.Add(entryOf(line{Scored: &scored{key, scores}}))
}

// AddLook appends a look.
func (j *Journal) AddLook(look Look) error { return j.Add(entryOf(line{Look: &look})) }

// End notes an ending for whoever reads the file. No [Mark] depends on it.
func (j *Journal) End(v verdict.Verdict) error { return j.Add(entryOf(line{End: v})) }

// Mark hashes the journal. Unless it was opened only to be read, it first makes it durable.
func (j *Journal) Mark() (Mark, error) {
	if err := j.file.sync(); err != nil {
		return Mark{}, err
	}
	return j.file.markAt(j.dataEnd)
}

// Extends reports whether the journal still begins with what was marked.
func (j *Journal) Extends(m Mark) bool {
	if m.Bytes > j.file.size {
		return false
	}
	now, err := j.file.markAt(m.Bytes)
	return err == nil && now == m
}

// Matches reports whether it holds what was marked and no more.
func (j *Journal) Matches(m Mark) bool { return j.dataEnd == m.Bytes && j.Extends(m) }

// Close releases the journal.
func (j *Journal) Close() (err error) { return j.file.close() }
