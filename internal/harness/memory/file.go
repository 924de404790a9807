package memory

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/masterwork/masterwork/internal/disk"
)

// format is the version of the stored file, given on its first line.
const format = 1

// slack is how many replaced rows a file may hold beyond one for each entry.
const slack = 64

// A file holds a lasting store as a log: a changed entry is appended whole, and
// replaces the earlier row with its id.
type file struct {
	path string
	rows int
	torn bool // it may end inside a row, so nothing may be appended
}

// save makes the changed entries durable. All is every entry, with the changes made.
func (f *file) save(all, changed []*entry) error {
	if !f.torn && f.rows+len(changed) <= 2*len(all)+slack {
		if f.append(changed) == nil {
			return nil
		}
		f.torn = true
	}
	return f.rewrite(all)
}

func (f *file) append(changed []*entry) error {
	w, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	f.rows += len(changed)
	return errors.Join(writeRows(w, changed), w.Sync(), w.Close())
}

func (f *file) rewrite(all []*entry) error {
	err := disk.Stream(f.path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "{\"format\":%d}\n", format)
		return errors.Join(err, writeRows(w, all))
	})
	if err == nil {
		f.rows, f.torn = len(all), false
	}
	return err
}

func writeRows(w io.Writer, entries []*entry) error {
	for _, e := range entries {
		if _, err := w.Write(e.line()); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) line() []byte {
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(e) // only a year past 9999 could fail, and none is read
	return line.Bytes()
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return disk.Abs(a) == disk.Abs(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
