package logs

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// A file is one on disk or in an archive.
type file struct {
	name string // as the user would spell it, with forward slashes
	raw  func() (io.ReadCloser, error)
	header
}

// A Set is the histories under some paths.
type Set struct {
	reader
	files    []*file
	found    map[string]bool
	archives []io.Closer
}

// Find lists the histories under paths. A path that is given may be a link; no link under one is followed.
func Find(ctx context.Context, paths []string, sink Sink) (*Set, error) {
	s := newSet(ctx, sink)
	for _, given := range paths {
		if err := s.walk(given); err != nil {
			s.Close()
			return nil, err
		}
	}
	s.order()
	return s, nil
}

func newSet(ctx context.Context, sink Sink) *Set {
	return &Set{found: map[string]bool{}, reader: reader{
		ctx: ctx, sink: sink, results: map[string]*file{}, seen: new(keySet), billed: map[uint64][4]uint32{},
		sessions: hermesSessions{parents: map[string]string{}, billed: map[string]Usage{}},
	}}
}

// Len is the number of files that hold histories.
func (s *Set) Len() int { return len(s.files) }

// Read gives the sink every event, and calls done after each file.
func (s *Set) Read(done func(files int)) error {
	for _, f := range s.files {
		if f.format == Hermes {
			s.file = f
			s.listHermes()
		}
	}
	for i, f := range s.files {
		s.file = f
		switch f.format {
		case ClaudeCode:
			s.claudeCode()
		case Codex:
			s.codex()
		case Hermes:
			s.hermes()
		default:
			s.export()
		}
		if s.stopped() {
			return s.err
		}
		done(i + 1)
	}
	return nil
}

// Close releases the archives.
func (s *Set) Close() {
	for _, a := range s.archives {
		_ = a.Close() // they were only read
	}
}

func (s *Set) walk(given string) error {
	if given == "" { // it would stand for the working folder
		return fault.New("one of the paths is empty").Hint("name a file or a folder; a shell variable may be unset")
	}
	root, err := filepath.Abs(given)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return text.Absent(given)
	} else if err != nil {
		return unreadable(given, err)
	}
	return filepath.WalkDir(root, func(at string, d fs.DirEntry, err error) error {
		name := filepath.ToSlash(filepath.Join(given, strings.TrimPrefix(at, root)))
		switch {
		case s.stopped():
			return s.err
		case err != nil && at == root:
			return unreadable(given, err)
		case err != nil:
			s.sink.Skip(Corrupt, "folder that cannot be read", name, 0)
		case d.IsDir(), s.found[at]:
		case !d.Type().IsRegular() && at == root:
			return fault.At(given, "is neither a file nor a folder").Hint("save the history in a file, and name that")
		case !d.Type().IsRegular():
			s.sink.Skip(Unopened, "link or device", name, 0)
		case strings.EqualFold(path.Ext(name), ".zip"):
			s.found[at] = true
			return s.unzip(at, name, at == root)
		default:
			s.found[at] = true
			s.consider(&file{name: name, raw: func() (io.ReadCloser, error) { return os.Open(at) }}, at == root)
		}
		return nil
	})
}

func unreadable(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fault.At(name, "cannot be read: %v", err).Hint("check the path and its permissions")
}

func (s *Set) unzip(at, name string, given bool) error {
	archive, err := zip.OpenReader(at)
	if err != nil && given {
		return fault.At(name, "cannot be opened as a zip file: %v", err).
			Hint("download the export again, or unpack it and name the folder")
	}
	if err != nil {
		s.sink.Skip(Corrupt, "zip file", name, 0)
		return nil //nolint:nilerr // one bad file in a folder is counted, and the rest are read
	}
	before := len(s.files)
	for _, entry := range archive.File {
		if entry.Mode().IsRegular() {
			s.consider(&file{name: name + "/" + entry.Name, raw: entry.Open}, false)
		}
	}
	if len(s.files) == before {
		return archive.Close()
	}
	s.archives = append(s.archives, archive)
	return nil
}

// consider goes by a file's name only to decide whether to open it. One that was given is always opened.
func (s *Set) consider(f *file, given bool) {
	base := strings.ToLower(path.Base(f.name))
	lines := strings.HasSuffix(strings.TrimSuffix(base, ".zst"), ".jsonl")
	export := strings.HasSuffix(base, ".json") && strings.HasPrefix(base, "conversations")
	s.file = f
	switch {
	case !given && path.Base(path.Dir(f.name)) == "tool-results":
		s.results[f.name] = f
	case !given && (!lines && !export || strings.HasPrefix(base, "._")):
		s.skip(Unopened, "file of another kind", 0)
	default:
		var err error
		if !export {
			err = s.survey()
		}
		switch {
		case f.format != "":
			s.files = append(s.files, f)
		case err != nil:
			s.skip(Corrupt, "file that cannot be read", 0)
		case s.holdsNothing():
			s.skip(Bookkeeping, "file with no message", 0)
		case !lines:
			s.files = append(s.files, f)
		default:
			s.skip(Unknown, "file with no record of a known kind", 0)
		}
	}
}
