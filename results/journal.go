package results

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

const journalFile = "journal.jsonl"

// A Journal is a run's append-only file, one JSON value a line. A line reaches
// the system when it is added, so it outlives a killed process, and the disk
// within about a second. Its methods must not be called concurrently.
type Journal struct {
	// Header is nil until the run has started: until a cell is done.
	Header *Header
	Looks  []Look
	// Setpoints are those that were last green, and vouched is where that line ends.
	Setpoints []string
	vouched   int64

	path     string
	lock     *flock.Flock
	file     *os.File
	cells    map[place]entry
	names    text.Numbering // of arms, scenes and cases
	labels   map[labelKey]labelled
	judging  Judging
	accounts accounts
	readOnly bool
	begun    *Header
	size     int64 // of its whole lines
	data     int64 // the end of the last line that is no end marker
	torn     bool  // something follows the whole lines
	lastSync time.Time
	syncing  chan error // nil unless a sync is under way, or has yet to be heard from
}

// OpenJournal reads the journal in dir and keeps other processes from it. If
// there is none it creates nothing, and the journal is empty.
func OpenJournal(dir string) (*Journal, error) {
	j := &Journal{path: filepath.Join(dir, journalFile), cells: map[place]entry{}}
	if !disk.Exists(j.path) {
		return j, nil
	}
	if err := j.open(); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// ReadJournal reads the journal in dir with no lock and no write, so the folder may be
// read-only and the run may still be playing. It holds the lines that were whole when it was
// called. If there is no journal it is empty.
func ReadJournal(dir string) (*Journal, error) {
	j := &Journal{path: filepath.Join(dir, journalFile), cells: map[place]entry{}, readOnly: true}
	if !disk.Exists(j.path) {
		return j, nil
	}
	var err error
	if j.file, err = os.Open(j.path); err != nil {
		return nil, err
	}
	if err := j.load(); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (j *Journal) refuseWrite() error {
	return fault.At(text.Path(j.path), "was opened only to be read").Hint("open it with OpenJournal to add to it")
}

func (j *Journal) open() error {
	dir := filepath.Dir(j.path)
	j.lock = flock.New(filepath.Join(dir, ".lock"), flock.SetPermissions(0o666))
	if locked, err := j.lock.TryLock(); err != nil {
		return disk.Unwritable(j.path, err)
	} else if !locked {
		return fault.At(text.Path(dir), "another masterwork is using this run").Hint("wait for it to end, or stop it; the same command then resumes")
	}
	var err error
	if j.file, err = os.OpenFile(j.path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return disk.Unwritable(j.path, err)
	}
	return j.load()
}

func (j *Journal) load() error {
	reader := bufio.NewReaderSize(j.file, 1<<20)
	for n := 1; ; n++ {
		raw, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			j.torn = len(raw) > 0
			return nil
		} else if err != nil {
			return err
		}
		var l line
		if json.Unmarshal(raw, &l) != nil || (n == 1) != (l.Header != nil) {
			if _, err := reader.Peek(1); errors.Is(err, io.EOF) {
				j.torn = true
				return nil
			}
			return fault.Altered(fmt.Sprintf("%s:%d", text.Path(j.path), n), "the journal is damaged").
				Hint("restore it from a copy, or cut it off before this line to keep the cells above")
		}
		if n == 1 && l.Header.Format != Format {
			return fault.Newer(text.Path(j.path), l.Header.Format, Format)
		}
		j.index(l, len(raw))
	}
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

// Begin starts the journal of a run that has not started, in place of any
// earlier try at it. It makes room for so many cells, and takes more.
func (j *Journal) Begin(h Header, cells int) error {
	if j.readOnly {
		return j.refuseWrite()
	}
	if j.file == nil {
		if err := os.MkdirAll(filepath.Dir(j.path), 0o777); err != nil {
			return disk.Unwritable(j.path, err)
		}
		if err := j.open(); err != nil {
			return err
		}
	}
	if j.Header != nil {
		return fault.At(text.Path(j.path), "another masterwork has just started this run").Hint("run the same command again")
	}
	h.Format, j.size, j.torn = Format, 0, true
	j.cells = make(map[place]entry, cells)
	j.Looks, j.Setpoints = nil, nil
	earlier := j.accounts.unfinished()
	j.accounts = accounts{}
	if earlier == nil {
		return j.add(line{Header: &h})
	}
	return j.Add(spare.Get().(*encoded).of(line{Header: &h}, line{Spent: earlier}))
}

// AddPlay appends a play.
func (j *Journal) AddPlay(play cell.Play) error { return j.add(line{Play: &play}) }

// AddScores appends the scores of a cell's play, in place of any earlier ones.
func (j *Journal) AddScores(key cell.Key, scores []cell.Score) error {
	return j.add(line{Scored: &scored{key, scores}})
}

// AddLook appends a look.
func (j *Journal) AddLook(look Look) error { return j.add(line{Look: &look}) }

// Spent is what is known of all that the run has paid for, lost cells and labels too.
func (j *Journal) Spent() chat.Usage { return j.accounts.spent.usage() }

// Usage is what each arm took, over every play that the journal ever held.
func (j *Journal) Usage() map[string]Usage { return j.accounts.usage() }

// AddSpent notes what a play took that is not kept, such as one that was interrupted.
// It does nothing if the play took nothing.
func (j *Journal) AddSpent(play cell.Play) error {
	if !paidFor(&play) {
		return nil
	}
	return j.add(line{Spent: []spending{{Arm: play.Arm, Calls: callsOf(&play), Usage: play.Usage}}})
}

// End notes an ending for whoever reads the file. No [Mark] depends on it.
func (j *Journal) End(v verdict.Verdict) error { return j.add(line{End: v}) }

func (j *Journal) add(l line) error { return j.Add(spare.Get().(*encoded).of(l)) }

// Add appends an entry, once, in one write.
func (j *Journal) Add(e Entry) error {
	defer e.raw.release()
	if j.readOnly {
		return j.refuseWrite()
	}
	err := e.raw.err
	if err == nil && j.torn {
		err = j.file.Truncate(j.size)
	}
	if err == nil {
		_, err = j.file.WriteAt(e.raw.bytes, j.size)
	}
	if err == nil && time.Since(j.lastSync) > time.Second {
		err = j.syncBehind()
	}
	if j.torn = err != nil; j.torn {
		return disk.Unwritable(j.path, err)
	}
	for i, l := range e.raw.lines {
		j.index(l, e.raw.ends[i+1]-e.raw.ends[i])
	}
	return nil
}

// syncBehind lets cells go on while the disk catches up. It returns the last sync's error.
func (j *Journal) syncBehind() (err error) {
	if j.syncing != nil {
		select {
		case err = <-j.syncing:
		default:
			return nil
		}
	}
	done := make(chan error, 1)
	j.syncing, j.lastSync = done, time.Now()
	go func() { done <- j.file.Sync() }()
	return err
}

func (j *Journal) awaitSync() (err error) {
	if j.syncing != nil {
		err, j.syncing = <-j.syncing, nil
	}
	return err
}

// Mark makes the journal durable and hashes it.
func (j *Journal) Mark() (Mark, error) {
	if j.readOnly {
		return j.markAt(j.data)
	}
	if err := cmp.Or(j.awaitSync(), j.file.Sync()); err != nil {
		return Mark{}, disk.Unwritable(j.path, err)
	}
	return j.markAt(j.data)
}

func (j *Journal) markAt(size int64) (Mark, error) {
	h := sha256.New()
	n, err := io.Copy(h, io.NewSectionReader(j.file, 0, size))
	return Mark{n, hex.EncodeToString(h.Sum(nil))}, err
}

// Extends reports whether the journal still begins with what was marked.
func (j *Journal) Extends(m Mark) bool {
	now, err := j.markAt(m.Bytes)
	return err == nil && now == m
}

// Matches reports whether it holds what was marked and no more.
func (j *Journal) Matches(m Mark) bool { return j.data == m.Bytes && j.Extends(m) }

// Close releases the journal.
func (j *Journal) Close() (err error) {
	if j.file != nil {
		err = errors.Join(j.awaitSync(), j.file.Close())
	}
	if j.lock != nil {
		err = errors.Join(err, j.lock.Close())
	}
	return err
}
