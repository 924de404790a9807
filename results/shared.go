package results

import (
	"errors"
	"os"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// Outdated reports whether another writer has changed a journal's file since [ReadJournal] read it.
func Outdated(j *Journal) bool {
	then := j.file.scanned
	now, err := os.Stat(j.file.path)
	if err != nil || then == nil {
		return true
	}
	return !os.SameFile(then, now) || then.Size() != now.Size() || !then.ModTime().Equal(now.ModTime())
}

// addShared appends a line to a journal that was opened only to be read. It holds the lock only meanwhile.
func addShared(j *Journal, l line, check func() error) error {
	changed := fault.At(text.Path(j.file.path), "changed while it was in use").Hint("try again")
	// This comes first as well, since to open a journal that is gone would create it.
	if Outdated(j) {
		return changed
	}
	reader := j.file
	writer := lineFile{path: reader.path, size: reader.size, torn: reader.torn}
	if err := writer.open(); err != nil {
		return errors.Join(err, writer.close())
	}
	if Outdated(j) {
		return errors.Join(changed, writer.close())
	}
	if err := check(); err != nil {
		return errors.Join(err, writer.close())
	}

	j.file = writer
	err := errors.Join(j.Add(entryOf(l)), j.file.sync())
	writer, j.file = j.file, reader
	j.file.size, j.file.torn = writer.size, writer.torn
	// After a failure the file may not hold what the index does, so the journal counts as outdated.
	j.file.scanned = nil
	if err == nil {
		j.file.scanned, _ = writer.handle.Stat()
	}
	return errors.Join(err, writer.close())
}
