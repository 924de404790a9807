package results

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// A lineFile is a file that grows by whole lines. It knows nothing of what they hold.
type lineFile struct {
	path     string
	readOnly bool
	handle   *os.File // nil until the file exists
	lock     *flock.Flock
	size     int64 // of its whole lines
	torn     bool  // something follows the whole lines
	// scanned is the file as it was when its lines were read.
	scanned  os.FileInfo
	lastSync time.Time
	syncing  chan error // nil unless a sync is under way or its result is unread
}

// open opens the file. Unless it is read-only, it is locked, and created if it is missing.
func (f *lineFile) open() error {
	if f.readOnly {
		return f.openToRead()
	}
	dir := filepath.Dir(f.path)
	f.lock = flock.New(filepath.Join(dir, ".lock"), flock.SetPermissions(0o666))
	locked, err := f.lock.TryLock()
	if err != nil {
		return disk.Unwritable(f.path, err)
	}
	if !locked {
		return fault.At(text.Path(dir), "another masterwork is using this run").
			Hint("wait for it to end, or stop it; the same command then resumes")
	}
	f.handle, err = os.OpenFile(f.path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return disk.Unwritable(f.path, err)
	}
	return nil
}

func (f *lineFile) openToRead() (err error) {
	f.handle, err = os.Open(f.path)
	if err != nil {
		return f.unreadable(err)
	}
	return nil
}

func (f *lineFile) unreadable(err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	return fault.At(text.Path(f.path), "cannot be read: %v", err).Hint("check that it is a file that you may read")
}

// errTorn is what a visit returns for a last line that is to be dropped.
var errTorn = errors.New("the line was not written in full")

// scan visits each line that is whole now, however the file grows meanwhile.
// A line's bytes are valid only during its visit.
func (f *lineFile) scan(visit func(raw []byte, at int64, last bool) error) error {
	info, err := f.handle.Stat()
	if err != nil {
		return f.unreadable(err)
	}
	f.scanned = info
	reader := bufio.NewReaderSize(io.NewSectionReader(f.handle, 0, info.Size()), 1<<20)
	for {
		raw, err := readLine(reader)
		if errors.Is(err, io.EOF) {
			f.torn = len(raw) > 0
			return nil
		}
		if err != nil {
			return f.unreadable(err)
		}
		end := f.size + int64(len(raw))
		err = visit(raw, f.size, end == info.Size())
		if errors.Is(err, errTorn) {
			f.torn = true
			return nil
		}
		if err != nil {
			return err
		}
		f.size = end
	}
}

// readLine copies only a line that is longer than the reader's buffer.
func readLine(reader *bufio.Reader) ([]byte, error) {
	raw, err := reader.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return raw, err
	}
	start := append([]byte(nil), raw...)
	rest, err := reader.ReadBytes('\n')
	return append(start, rest...), err
}

func (f *lineFile) read(into []byte, at int64) error {
	_, err := f.handle.ReadAt(into, at)
	return err
}

// startOver has the next append replace all that the file holds.
func (f *lineFile) startOver() {
	f.size = 0
	f.torn = true
}

// append adds whole lines in one write.
func (f *lineFile) append(lines []byte) error {
	if err := f.write(lines); err != nil {
		f.torn = true
		return disk.Unwritable(f.path, err)
	}
	f.torn = false
	f.size += int64(len(lines))
	return nil
}

func (f *lineFile) write(lines []byte) error {
	if f.torn {
		if err := f.handle.Truncate(f.size); err != nil {
			return err
		}
	}
	if _, err := f.handle.WriteAt(lines, f.size); err != nil {
		return err
	}
	if time.Since(f.lastSync) > time.Second {
		return f.syncBehind()
	}
	return nil
}

// syncBehind lets cells go on while the disk catches up. It returns the last sync's error.
func (f *lineFile) syncBehind() (err error) {
	if f.syncing != nil {
		select {
		case err = <-f.syncing:
		default:
			return nil
		}
	}
	done := make(chan error, 1)
	f.syncing = done
	f.lastSync = time.Now()
	go func() { done <- f.handle.Sync() }()
	return err
}

func (f *lineFile) awaitSync() error {
	if f.syncing == nil {
		return nil
	}
	err := <-f.syncing
	f.syncing = nil
	return err
}

// sync makes all that was appended durable.
func (f *lineFile) sync() error {
	if f.readOnly || f.handle == nil {
		return nil
	}
	if err := cmp.Or(f.awaitSync(), f.handle.Sync()); err != nil {
		return disk.Unwritable(f.path, err)
	}
	return nil
}

// markAt hashes so many of the file's first bytes.
func (f *lineFile) markAt(size int64) (Mark, error) {
	hash := sha256.New()
	n, err := io.Copy(hash, io.NewSectionReader(f.handle, 0, size))
	return Mark{Bytes: n, Hash: hex.EncodeToString(hash.Sum(nil))}, err
}

func (f *lineFile) close() (err error) {
	if f.handle != nil {
		err = errors.Join(f.awaitSync(), f.handle.Close())
	}
	if f.lock != nil {
		err = errors.Join(err, f.lock.Close())
	}
	return err
}
