package results

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

const journalFile = "journal.jsonl"

// A Header is a journal's first line: what was settled before any cell.
type Header struct {
	Format int                    `json:"format"`
	ID     string                 `json:"id"` // random: tells this journal from another of the same run
	Arms   []Arm                  `json:"arms"`
	Tried  string                 `json:"tried,omitempty"` // the inputs left out, as the ledger spells them
	Order  string                 `json:"order,omitempty"` // the lock's, which shuffles the units
	Tools  map[string][]chat.Tool `json:"tools,omitempty"` // by scene, of the worlds
	Seen   int                    `json:"seen,omitempty"`  // cases whose results were known
}

// An Arm is how a journal knows an arm.
type Arm struct {
	Name     string         `json:"name"`
	Hash     string         `json:"hash"`
	Kind     string         `json:"kind,omitempty"`     // model, command, reporting or recorded
	Preamble []chat.Message `json:"preamble,omitempty"` // its system text and examples
	Model    string         `json:"model,omitempty"`    // its name in the spec
	Piece    string         `json:"piece,omitempty"`    // the name that its piece gave itself
	Origin   *Origin        `json:"origin,omitempty"`
}

// An Origin is what the results of a recorded arm say of themselves.
type Origin struct {
	Format   string            `json:"format"`
	Produced bool              `json:"produced,omitempty"` // by this run
	Started  time.Time         `json:"started,omitzero"`
	Replayed bool              `json:"replayed,omitempty"` // from a cache, so perhaps older than that
	Notes    []string          `json:"notes,omitempty"`
	Kinds    map[string]string `json:"kinds"` // of the axes that they score
	Stamps   []string          `json:"stamps,omitempty"`
	Unlike   string            `json:"unlike,omitempty"` // how their test differs from the incumbent's
}

// A Look is one that was decided before the last. It is never taken again.
type Look struct {
	Number  int      `json:"number"`
	Stopped []string `json:"stopped"` // the candidates that play no further
}

// A Mark is the length and SHA-256 of a journal at an ending.
type Mark struct {
	Bytes int64  `json:"bytes"`
	Hash  string `json:"hash"`
}

// A line has one of its fields set.
type line struct {
	Header *Header         `json:"header,omitempty"`
	Play   *cell.Play      `json:"play,omitempty"`
	Scored *scored         `json:"scored,omitempty"`
	Label  *cell.Label     `json:"label,omitempty"`
	Look   *Look           `json:"look,omitempty"`
	End    verdict.Verdict `json:"end,omitempty"`
}

type scored struct {
	cell.Key
	Scores []cell.Score `json:"scores"`
}

// An extent is where a line lies. An entry is where a cell's lines lie.
type (
	extent struct{ at, size int64 }
	entry  struct {
		play, scores extent
		replays      int32
		settled      bool // done or failed: no later play replaces it
	}
)

// A Journal is a run's append-only file, one JSON value a line. A line reaches
// the system when it is added, so it outlives a killed process, and the disk
// within about a second. Its methods must not be called concurrently.
type Journal struct {
	// Header is nil until the run has started: until a cell is done.
	Header *Header
	Looks  []Look

	path     string
	lock     *flock.Flock
	file     *os.File
	cells    map[cell.Key]entry
	labels   map[labelKey]labelled
	judging  Judging
	spent    chat.Usage
	begun    *Header
	size     int64 // of its whole lines
	data     int64 // the end of the last line that is no end marker
	torn     bool  // something follows the whole lines
	lastSync time.Time
	syncing  chan error // nil unless a sync is under way, or has yet to be heard from
	encoder  *json.Encoder
	encoded  bytes.Buffer
	raw      []byte
}

// OpenJournal reads the journal in dir and keeps other processes from it. If
// there is none it creates nothing, and the journal is empty.
func OpenJournal(dir string) (*Journal, error) {
	j := &Journal{path: filepath.Join(dir, journalFile), cells: map[cell.Key]entry{}}
	if !disk.Exists(j.path) {
		return j, nil
	}
	if err := j.open(); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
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

func (j *Journal) index(l line, size int) {
	here := extent{j.size, int64(size)}
	if j.size += here.size; l.End == "" {
		j.data = j.size
	}
	switch {
	case l.Header != nil:
		j.begun = l.Header
	case l.Play != nil:
		if !l.Play.Recorded {
			j.spent = j.spent.Plus(l.Play.Usage)
		}
		e, known := j.cells[l.Play.Key]
		if e.settled {
			return
		}
		if known {
			e.replays++
		}
		j.cells[l.Play.Key] = entry{play: here, replays: e.replays, settled: l.Play.Status != cell.Lost}
		if l.Play.Status == cell.Done {
			j.Header = j.begun
		}
	case l.Look != nil:
		j.Looks = append(j.Looks, *l.Look)
	case l.Label != nil:
		j.spent = j.spent.Plus(l.Label.Usage)
		j.indexLabel(*l.Label)
	case l.Scored != nil:
		if e, known := j.cells[l.Scored.Key]; known {
			e.scores = here
			j.cells[l.Scored.Key] = e
		}
	}
}

// ID is the journal's own id, or empty until the run has started.
func (j *Journal) ID() string {
	if j.Header == nil {
		return ""
	}
	return j.Header.ID
}

// Begin starts the journal of a run that has not started, in place of any
// earlier try at it.
func (j *Journal) Begin(h Header) error {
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
	clear(j.cells)
	j.Looks = nil
	return j.add(line{Header: &h})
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
func (j *Journal) Spent() chat.Usage { return j.spent }

// End notes an ending for whoever reads the file. No [Mark] depends on it.
func (j *Journal) End(v verdict.Verdict) error { return j.add(line{End: v}) }

func (j *Journal) add(l line) error {
	if j.encoder == nil {
		j.encoder = json.NewEncoder(&j.encoded)
		j.encoder.SetEscapeHTML(false)
	}
	raw := &j.encoded
	raw.Reset()
	err := j.encoder.Encode(&l)
	if err == nil && j.torn {
		err = j.file.Truncate(j.size)
	}
	if err == nil {
		_, err = j.file.WriteAt(raw.Bytes(), j.size)
	}
	if err == nil && time.Since(j.lastSync) > time.Second {
		err = j.syncBehind()
	}
	if j.torn = err != nil; j.torn {
		return disk.Unwritable(j.path, err)
	}
	j.index(l, raw.Len())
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

func (j *Journal) read(e extent) (l line, err error) {
	j.raw = slices.Grow(j.raw[:0], int(e.size))
	raw := j.raw[:e.size]
	if _, err = j.file.ReadAt(raw, e.at); err == nil {
		err = json.Unmarshal(raw, &l)
	}
	if err != nil {
		return l, fault.At(text.Path(j.path), "changed while it was in use: %v", err).Hint("run the same command again")
	}
	return l, nil
}

// Has reports whether the journal holds a play of the cell.
func (j *Journal) Has(key cell.Key) bool {
	_, known := j.cells[key]
	return known
}

// Cell returns a cell's play, and its scores if it has been scored. Each time
// that it was lost counts among its retries.
func (j *Journal) Cell(key cell.Key) (cell.Play, []cell.Score, error) {
	e := j.cells[key]
	played, err := j.read(e.play)
	if err != nil {
		return cell.Play{}, nil, err
	}
	if played.Play.Retries += int(e.replays); e.scores.size == 0 {
		return *played.Play, nil, nil
	}
	l, err := j.read(e.scores)
	if err != nil {
		return cell.Play{}, nil, err
	}
	return *played.Play, l.Scored.Scores, nil
}

// Each visits every cell, in an order that does not depend on how they finished.
func (j *Journal) Each(visit func(cell.Play, []cell.Score) error) error {
	keys := slices.SortedFunc(maps.Keys(j.cells), func(a, b cell.Key) int {
		return cmp.Or(cmp.Compare(a.Scene, b.Scene), cmp.Compare(a.CaseID, b.CaseID), a.Seed-b.Seed, cmp.Compare(a.Arm, b.Arm))
	})
	for _, key := range keys {
		play, scores, err := j.Cell(key)
		if err == nil {
			err = visit(play, scores)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Mark makes the journal durable and hashes it.
func (j *Journal) Mark() (Mark, error) {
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
