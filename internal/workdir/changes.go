package workdir

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/seal"
)

// A Snapshot is what a folder held, by path.
type Snapshot map[string]entry

type entry struct {
	mode fs.FileMode
	size int64
	link string
	sum  [sha256.Size]byte
}

// Look reads every file, or those at or under the given paths, since an edit need not change a size or a time.
func Look(dir string, only []string) (Snapshot, error) {
	s, files := Snapshot{}, os.DirFS(dir)
	return s, fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		under := func(name, top string) bool { return name == top || strings.HasPrefix(name, top+"/") }
		if only != nil && !slices.ContainsFunc(only, func(top string) bool { return under(name, top) }) {
			if d.IsDir() && !slices.ContainsFunc(only, func(top string) bool { return under(top, name) }) {
				return fs.SkipDir
			}
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		e := entry{mode: info.Mode()}
		switch {
		case d.IsDir():
		case d.Type() == fs.ModeSymlink:
			e.link, err = fs.ReadLink(files, name)
		case d.Type().IsRegular():
			e.size = info.Size()
			e.sum, err = sumOf(files, name)
		default:
			return nil // a socket or a pipe
		}
		s[name] = e
		return err
	})
}

// Hash covers all that a copy of a folder has: its name, and each path with its mode and content.
func Hash(dir string) (string, error) {
	held, err := Look(dir, nil)
	// A map is printed in the order of its keys.
	return seal.Hash(filepath.Base(dir), fmt.Sprintf("%#v", held)), err
}

func sumOf(files fs.FS, name string) (sum [sha256.Size]byte, err error) {
	f, err := files.Open(name)
	if err != nil {
		return sum, err
	}
	defer f.Close()
	h := sha256.New()
	_, err = io.Copy(h, f)
	return [sha256.Size]byte(h.Sum(nil)), err
}

// deleted is the archive's comment on an empty file that stands for one that is gone.
const deleted = "deleted"

// Changes packs how dir differs from before, as a .tar.gz, with strike applied
// to each file. It is nil if that is too much or cannot be read, which is the
// arm's own doing and does not stop the cell from being scored as it stands.
func Changes(dir string, only []string, before Snapshot, strike func(string) string) []byte {
	now, err := Look(dir, only)
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zip)
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, kept := now[name]; !kept && err == nil {
			header := &tar.Header{Name: name, Mode: 0o644, PAXRecords: map[string]string{"comment": deleted}}
			err = archive.WriteHeader(header)
		}
	}
	room := int64(limit.Changes)
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if e := now[name]; e != before[name] && err == nil {
			room -= e.size
			if room < 0 {
				return nil
			}
			err = pack(archive, dir, name, e, strike)
		}
	}
	if errors.Join(err, archive.Close(), zip.Close()) != nil {
		return nil
	}
	return packed.Bytes()
}

func pack(archive *tar.Writer, dir, name string, e entry, strike func(string) string) error {
	h, content := &tar.Header{Name: name, Mode: int64(e.mode.Perm()), Linkname: e.link}, ""
	switch {
	case e.mode.IsDir():
		h.Typeflag = tar.TypeDir
	case e.link != "":
		h.Typeflag = tar.TypeSymlink
	default:
		data, err := readInside(dir, name)
		if err != nil {
			return err
		}
		content = strike(string(data))
		h.Size = int64(len(content))
	}
	if err := archive.WriteHeader(h); err != nil {
		return err
	}
	_, err := io.WriteString(archive, content)
	return err
}

// readInside follows no link out of dir, since an arm that is still at work may have put one in a file's place.
func readInside(dir, name string) ([]byte, error) {
	f, err := os.OpenInRoot(dir, filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

// nameOf is where changes lie in a run's folder. It is their hash, so an edit shows.
func nameOf(changes []byte) string {
	sum := sha256.Sum256(changes)
	return "work/" + hex.EncodeToString(sum[:16]) + ".tar.gz"
}

// Save keeps changes in a run's folder, and returns their name there.
func Save(run string, changes []byte) (name string, err error) {
	name = nameOf(changes)
	return name, disk.Write(filepath.Join(run, name), changes)
}

// ErrNotKept stands for changes that were too large, or could not be read.
var ErrNotKept = errors.New("the arm's changes to its workdir were not kept, " +
	"as they passed " + limit.Size(limit.Changes) + " or could not be read")

// Load returns what Save kept.
func Load(run, name string) ([]byte, error) {
	if name == "" {
		return nil, ErrNotKept
	}
	changes, err := fs.ReadFile(os.DirFS(run), name)
	if err != nil || nameOf(changes) != name {
		return nil, errors.New(name + ", the arm's changes to its workdir, is gone or altered")
	}
	return changes, nil
}

// Apply makes those changes again, in a fresh copy.
func Apply(dir string, changes []byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	zip, err := gzip.NewReader(bytes.NewReader(changes))
	if err != nil {
		return err
	}
	return unpackAll(root, zip)
}

func unpackAll(root *os.Root, archive io.Reader) error {
	return eachEntry(archive, func(c Change) error { return unpack(root, c) })
}

func unpack(root *os.Root, c Change) error {
	name, mode := filepath.FromSlash(c.Path), c.Mode.Perm()
	if !c.Deleted {
		if err := clearWay(root, name); err != nil {
			return err
		}
	}
	info, absent := root.Lstat(name)
	if absent == nil && c.Mode.IsDir() && info.IsDir() {
		return nil
	} else if absent == nil {
		if err := root.RemoveAll(name); err != nil {
			return err
		}
	}
	switch {
	case c.Deleted:
		return nil
	case c.Mode.IsDir():
		return root.Mkdir(name, mode|0o700)
	case c.Mode&fs.ModeSymlink != 0:
		return root.Symlink(c.Link, name)
	}
	data, err := io.ReadAll(c.Content)
	return errors.Join(err, root.WriteFile(name, data, mode))
}
