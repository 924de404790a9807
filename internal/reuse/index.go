package reuse

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
)

const (
	indexFile   = ".reuse"
	indexFormat = 1
)

// An index lists the receipts of one journal. Its file is the head as one line of JSON, and then the entries.
type index struct {
	head    head
	entries []byte
}

// A head is all of an index but its entries.
type head struct {
	Format int `json:"format"`
	// Size and Changed are the journal's. If either differs, the index is out of date.
	Size    int64 `json:"size"`
	Changed int64 `json:"changed"`

	Journal string `json:"journal"`
	Lock    string `json:"lock,omitempty"`
	Entries int    `json:"entries"`
	// Served is each set of names that an entry has. Latest is each model's last name.
	Served []Served          `json:"served"`
	Latest map[string]naming `json:"latest"`
	// Redraws are all those of each play that had any, by its place in the journal.
	Redraws map[int64][]chat.Redraw `json:"redraws,omitempty"`
}

// A naming is a name that a model answered under, and when.
type naming struct {
	Name string `json:"name"`
	Date int64  `json:"date"`
}

// An entry is one play or label.
type entry struct {
	key   Key
	date  int64 // in milliseconds
	place results.Place
	// served is its place in the head's list.
	served              uint32
	ofIncumbent, failed bool
}

const entrySize = 16 + 8 + 8 + 4 + 4 + 1 + 1

func (e entry) appendTo(raw []byte) []byte {
	raw = append(raw, e.key[:]...)
	raw = binary.BigEndian.AppendUint64(raw, uint64(e.date))
	raw = binary.BigEndian.AppendUint64(raw, uint64(e.place.At))
	raw = binary.BigEndian.AppendUint32(raw, e.place.Size)
	raw = binary.BigEndian.AppendUint32(raw, e.served)
	return append(raw, byteOf(e.ofIncumbent), byteOf(e.failed))
}

func byteOf(flag bool) byte {
	if flag {
		return 1
	}
	return 0
}

func parseEntry(raw []byte) entry {
	number := binary.BigEndian
	return entry{
		key:         Key(raw),
		date:        int64(number.Uint64(raw[16:])),
		place:       results.Place{At: int64(number.Uint64(raw[24:])), Size: number.Uint32(raw[32:])},
		served:      number.Uint32(raw[36:]),
		ofIncumbent: raw[40] == 1,
		failed:      raw[41] == 1,
	}
}

// parseIndex reads the file of an index. ok is false if it is damaged, or of another format.
func parseIndex(data []byte) (x index, ok bool) {
	line, entries, _ := bytes.Cut(data, []byte("\n"))
	x.entries = entries
	whole := json.Unmarshal(line, &x.head) == nil && len(entries)%entrySize == 0
	return x, whole && x.head.Format == indexFormat && x.head.Entries == len(entries)/entrySize
}

// each visits the entries whose keys pass a test. It leaves out any that names no set of the head's.
func (x *index) each(wanted func(Key) bool, visit func(entry)) {
	for raw := range slices.Chunk(x.entries, entrySize) {
		if !wanted(Key(raw)) {
			continue
		}
		if e := parseEntry(raw); int64(e.served) < int64(len(x.head.Served)) {
			visit(e)
		}
	}
}

// readIndex returns the index in dir if it is of the journal as that now stands.
func readIndex(dir string, journal os.FileInfo) (x index, ok bool) {
	data, _ := os.ReadFile(filepath.Join(dir, indexFile)) // without one, it is made
	x, ok = parseIndex(data)
	return x, ok && x.head.Size == journal.Size() && x.head.Changed == journal.ModTime().UnixNano()
}

// write may fail, as in a folder that is read-only. That costs only the time to make the index again.
func (x *index) write(dir string) {
	line, _ := json.Marshal(x.head) // strings and numbers encode
	_ = disk.Write(filepath.Join(dir, indexFile), slices.Concat(line, []byte("\n"), x.entries))
}

// Index brings the index of the run in dir up to its open journal, so that the next run need not.
func Index(dir string, j *results.Journal) {
	info, err := os.Stat(filepath.Join(dir, store.JournalFile))
	if err != nil || j.Header == nil || !j.Header.Receipts {
		return
	}
	if _, upToDate := readIndex(dir, info); upToDate {
		return
	}
	if x, err := build(dir, j, info); err == nil {
		x.write(dir)
	}
}
