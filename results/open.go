package results

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

const journalFile = "journal.jsonl"

// OpenJournal reads the journal in dir and keeps other processes from it. If
// there is none it creates nothing, and the journal is empty.
func OpenJournal(dir string) (*Journal, error) {
	return openJournal(lineFile{path: filepath.Join(dir, journalFile)}, Format)
}

// ReadJournal reads the journal in dir with no lock and no write, so the folder may be
// read-only and the run may still be playing. It holds the lines that were whole when it was
// called, and cannot be added to. It is empty if the folder has no journal yet.
// If there is no such folder, the error wraps [os.ErrNotExist].
func ReadJournal(dir string) (*Journal, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("reading a run's folder: %w", err)
	}
	return openJournal(lineFile{path: filepath.Join(dir, journalFile), readOnly: true}, Format)
}

// ReadAudited is [ReadJournal] for the cases that an audit has asked people about, or for all if none has.
// It leaves out the plays, scores and labels of every other case, so its sums and counts are not the run's.
func ReadAudited(dir string) (*Journal, error) {
	// An audit's lines follow the plays that they name, so they are read first and alone.
	asks, err := readCases(dir, nil)
	if err != nil {
		return ReadJournal(dir)
	}
	defer asks.Close()
	if asks.Audit.Asked == 0 {
		return ReadJournal(dir)
	}
	audited := someCases{}
	for key := range asks.Audit.latest {
		audited[caseKey{key.Scene, key.CaseID}] = true
	}
	j, err := readCases(dir, audited)
	if err == nil && j.Audit.Asked != asks.Audit.Asked {
		// The run has asked about more in the meantime.
		_ = j.Close() // nothing was written
		return ReadJournal(dir)
	}
	return j, err
}

func readCases(dir string, cases someCases) (*Journal, error) {
	j := &Journal{file: lineFile{path: filepath.Join(dir, journalFile), readOnly: true}}
	if err := loadLines(j, Format, cases.passesOver); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	j.Header = j.begun
	return j, nil
}

// someCases pick their own lines from a journal.
type someCases map[caseKey]bool

type caseKey struct{ scene, id string }

// passesOver reports whether a line is a play, the scores or a label of another case.
func (c someCases) passesOver(raw []byte) bool {
	for _, start := range []string{`{"play":`, `{"scored":`, `{"label":`} {
		if object, found := bytes.CutPrefix(raw, []byte(start)); found {
			scene, hasScene := stringAfter(object, `,"scene":`)
			id, hasID := stringAfter(object, `,"case_id":`)
			return hasScene && hasID && !c[caseKey{string(scene), string(id)}]
		}
	}
	return false
}

// stringAfter decodes the string that follows the first mention of a field. A cell's key comes first in its line.
func stringAfter(object []byte, field string) (value []byte, found bool) {
	_, rest, _ := bytes.Cut(object, []byte(field))
	inside, opened := bytes.CutPrefix(rest, []byte(`"`))
	value, _, closed := bytes.Cut(inside, []byte(`"`))
	if !bytes.ContainsRune(value, '\\') {
		return value, opened && closed
	}
	var unescaped string
	_, err := json.Parse(rest, &unescaped, 0)
	return []byte(unescaped), err == nil
}

// openJournal accepts every format from 1 to newest.
func openJournal(file lineFile, newest int) (*Journal, error) {
	j := &Journal{file: file}
	if !disk.Exists(file.path) {
		return j, nil
	}
	if err := load(j, newest); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// load opens a journal's file and indexes its lines.
func load(j *Journal, newest int) error {
	return loadLines(j, newest, func([]byte) bool { return false })
}

// loadLines is [load] without the lines that are passed over.
func loadLines(j *Journal, newest int, passesOver func(raw []byte) bool) error {
	if err := j.file.open(); err != nil {
		return err
	}
	var decoder lineDecoder
	number := 0
	return j.file.scan(func(raw []byte, at int64, last bool) error {
		number++
		first := number == 1
		// A last line may be torn, and nothing must be added behind such a one.
		if !first && passesOver(raw) && (!last || json.Valid(raw)) {
			j.dataEnd = at + int64(len(raw))
			j.tentative.open = nil // as for a line that is read
			return nil
		}
		l, err := decoder.decode(raw)
		damaged := err != nil || first != (l.Header != nil)
		switch {
		case damaged && last:
			return errTorn
		case damaged:
			return fault.Altered(fmt.Sprintf("%s:%d", text.Path(j.file.path), number), "the journal is damaged").
				Hint("restore it from a copy, or cut it off before this line to keep the cells above")
		case first && (l.Header.Format < 1 || l.Header.Format > newest):
			return fault.Newer(text.Path(j.file.path), l.Header.Format, newest)
		}
		j.index(l, at, len(raw))
		return nil
	})
}

// A lineDecoder reuses its memory for plays and scores, which are nearly all of a journal.
// The index keeps no part of either.
type lineDecoder struct {
	line   line
	play   Play
	scored scored
}

// decode returns a line that is valid until the next call, and for as long as raw is.
func (d *lineDecoder) decode(raw []byte) (*line, error) {
	clear(d.play.Events)
	d.play = Play{Events: d.play.Events[:0]}
	clear(d.scored.Scores)
	d.scored = scored{Scores: d.scored.Scores[:0]}
	switch {
	case decodeOnly(raw, `{"play":{`, &d.play):
		d.line = line{Play: &d.play}
	case decodeOnly(raw, `{"scored":{`, &d.scored):
		d.line = line{Scored: &d.scored}
	default:
		d.line = line{}
		return &d.line, json.Unmarshal(raw, &d.line)
	}
	return &d.line, nil
}

// decodeOnly decodes a line that has this start and no second field. The strings stay in raw.
func decodeOnly(raw []byte, start string, into any) bool {
	if !bytes.HasPrefix(raw, []byte(start)) {
		return false
	}
	object := raw[len(start)-1:]
	rest, err := json.Parse(object, into, json.DontCopyString)
	return err == nil && string(rest) == "}\n"
}
