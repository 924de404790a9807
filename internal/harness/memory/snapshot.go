package memory

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// undated is the time of a snapshot in which no row has one.
var undated = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// A Snapshot is what a store starts from. It never changes, so goroutines may share it.
type Snapshot struct {
	// Hash covers the entries, and not the file's name or how it spells them.
	Hash string

	path    string
	entries []*entry
	newest  time.Time
}

// Load reads a snapshot from a file that a person or a lasting store wrote. The
// empty path gives the empty snapshot.
func Load(path string) (*Snapshot, error) {
	if path == "" {
		return parse("", nil)
	}
	raw, err := read(path)
	if err != nil {
		return nil, err
	}
	s, err := parse(text.Path(path), raw)
	if err != nil {
		return nil, err
	}
	s.path = disk.Abs(path)
	return s, nil
}

// read leaves the bytes undecoded, since a cut line may end inside a character.
func read(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= limit.CasesFile {
		return os.ReadFile(path)
	}
	content, err := text.Read(path, limit.CasesFile) // for its wording of the refusal
	return []byte(content), err
}

func parse(name string, raw []byte) (*Snapshot, error) {
	content, err := text.Decode(withoutCutLine(raw))
	if err != nil {
		return nil, fault.Within(name, err)
	}
	parseRows := table.ParseJSON
	if ending := strings.ToLower(filepath.Ext(name)); ending == ".csv" || ending == ".tsv" {
		parseRows = table.ParseDelimited
	}
	columns := []string{"text", "tried", "decided", "learned", "format"}
	rows, err := parseRows(name, content, table.Options{Columns: columns})
	if err != nil {
		return nil, err
	}
	b := builder{index: map[string]int{}}
	if len(rows) > 0 && rows[0].Get("format") != nil && rows[0].Get("text") == nil {
		if err := checkHeader(rows[0]); err != nil {
			return nil, err
		}
		b.stored = true
		rows = rows[1:]
	}
	for _, row := range rows {
		if mistake := b.add(row); mistake != nil {
			return nil, placed(row.Place, mistake)
		}
	}
	return b.finish()
}

// withoutCutLine drops what a killed store left of its last write. In a file
// that a person wrote, the same thing is a mistake to report.
func withoutCutLine(raw []byte) []byte {
	whole := bytes.LastIndexByte(raw, '\n') + 1
	if whole > 0 && bytes.HasPrefix(raw, []byte(`{"format":`)) && !json.Valid(raw[whole:]) {
		return raw[:whole]
	}
	return raw
}

func checkHeader(row table.Row) error {
	f := fields{values: row.All()}
	if found := f.count("format"); f.mistake == nil && (found < 1 || found > format) {
		return fault.Newer(row.Place, found, format)
	}
	f.only("format")
	if f.mistake != nil {
		return placed(row.Place, f.mistake)
	}
	return nil
}

func placed(place string, mistake *fault.Error) error {
	mistake.Place = place
	return mistake
}

// A builder gathers rows into a snapshot.
type builder struct {
	stored  bool // a store wrote the file, so a later row replaces an earlier one with its id
	entries []*entry
	places  []string
	index   map[string]int
}

func (b *builder) add(row table.Row) *fault.Error {
	f := fields{values: row.All()}
	e := f.entry("at", "uses", "worked", "failed", "failing")
	e.Category = e.impliedCategory()
	e.At = f.time("at")
	e.Uses = f.count("uses")
	e.Worked = f.count("worked")
	e.Failed = f.count("failed")
	e.Failing = f.count("failing")
	f.fail(e.check())
	if f.mistake != nil {
		return f.mistake
	}
	switch i, seen := b.index[e.ID]; {
	case seen && b.stored:
		b.entries[i], b.places[i] = e, row.Place
		return nil
	case seen:
		return fault.New("the id %q is also at %s", e.ID, b.places[i]).Hint("give each row its own id, or none")
	case len(b.entries) == mostEntries:
		return fault.New("a memory holds at most %d entries", mostEntries).Hint("remove some rows")
	case e.ID != "":
		b.index[e.ID] = len(b.entries)
	}
	b.entries = append(b.entries, e)
	b.places = append(b.places, row.Place)
	return nil
}

func (b *builder) has(id string) bool { _, found := b.index[id]; return found }

// finish fills in the ids and times that were left out, and checks the rows against each other.
func (b *builder) finish() (*Snapshot, error) {
	s := &Snapshot{entries: slices.Clip(b.entries)}
	for i, e := range b.entries {
		if e.ID == "" {
			e.ID = newID(e.Category, i+1, b.has)
			b.index[e.ID] = i
		}
		s.newest = later(s.newest, e.At)
	}
	if s.newest.IsZero() {
		s.newest = undated
	}
	lines := []string{"memory"}
	for i, e := range b.entries {
		for _, link := range e.Links {
			if !b.has(link) {
				return nil, fault.At(b.places[i], "links to %q, and no row has that id", link).
					Hint("remove the link, or give a row that id")
			}
		}
		if mistake := checkPins(b.entries[:i], e); mistake != nil {
			return nil, placed(b.places[i], mistake.Hint("pin fewer or shorter facts"))
		}
		if e.At.IsZero() {
			e.At = s.newest
		}
		e.index()
		lines = append(lines, string(e.line()))
	}
	s.Hash = seal.Hash(lines...)
	return s, nil
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
