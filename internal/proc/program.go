package proc

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// A Program is an argv together with the files that shape what it does.
type Program struct {
	Dir  string
	Argv []string
	Env  Env
	Hash string // of the argv, the files' contents and the variables that the spec sets

	// Anywhere is Argv with the files and listed folders among its words made
	// absolute, for running in another folder than Dir.
	Anywhere []string

	words   []string // the paths of the words that are files
	files   []file
	listed  map[string][]string // the files under each extra path
	skipped map[string]bool
}

type file struct {
	path, hash string
	info       fs.FileInfo
}

// NewProgram hashes argv, the words of it that are files, and the extra files
// and folders. It passes over what is skipped inside those folders, which is named with its links followed.
func NewProgram(dir string, argv, extra []string, skipped ...string) (*Program, error) {
	p := &Program{Dir: dir, Argv: argv, listed: map[string][]string{}, skipped: map[string]bool{}}
	for _, path := range skipped {
		p.skipped[path] = true
	}
	p.words = p.anchor(extra)
	paths := slices.Clone(p.words)
	for _, root := range extra {
		found, err := p.filesUnder(root)
		if err != nil {
			return nil, err
		}
		paths, p.listed[root] = append(paths, found...), found
	}
	parts := []string{seal.Hash(argv...)}
	for _, path := range paths {
		f, err := readFile(path)
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, f)
		parts = append(parts, filepath.Base(path), f.hash)
	}
	p.Hash = seal.Hash(parts...)
	return p, nil
}

// SetEnv gives a new program its variables. Those of the spec enter its hash.
// Those of a ref do not, since they hold paths of this machine.
func (p *Program) SetEnv(ofSpec, ofRef Env) {
	if len(ofSpec) > 0 {
		p.Hash = seal.Hash(append([]string{p.Hash, "env"}, ofSpec.entries()...)...)
	}
	p.Env = Env{}
	maps.Copy(p.Env, ofSpec)
	maps.Copy(p.Env, ofRef)
}

// Instance is alike for two programs only if either can stand in for the other.
// A hash is not enough, since another folder has other files that nobody listed.
func (p *Program) Instance() string {
	return seal.Hash(append([]string{p.Hash, p.Dir}, p.Env.entries()...)...)
}

// An Edited is the path of a file that no longer holds what was hashed.
type Edited string

func (e Edited) Error() string { return text.Path(string(e)) + " changed while the run was using it" }

// Unchanged returns an [Edited] or nil. A program reads its files anew for each
// cell, so an edit would mix two versions in one run.
func (p *Program) Unchanged() error {
	for _, f := range p.files {
		info, err := os.Stat(f.path)
		untouched := err == nil && info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime())
		if untouched {
			continue
		}
		if now, err := readFile(f.path); err != nil || now.hash != f.hash {
			return Edited(f.path)
		}
	}
	for root, before := range p.listed {
		if now, _ := p.filesUnder(root); !slices.Equal(now, before) {
			return Edited(root)
		}
	}
	return nil
}

// anchor sets Anywhere, and returns the words that are files.
func (p *Program) anchor(listed []string) (paths []string) {
	p.Anywhere = slices.Clone(p.Argv)
	for i, word := range p.Argv {
		if i == 0 && filepath.Base(word) == word {
			continue // found on PATH, like a shell or an interpreter
		}
		flag, path := CutFlag(word)
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths, p.Anywhere[i] = append(paths, path), flag+path
		} else if path != p.Dir && slices.Contains(listed, path) {
			p.Anywhere[i] = flag + path
		}
	}
	return paths
}

// CutFlag parts a word such as --model=weights after its =. Any other word is all value.
func CutFlag(word string) (flag, value string) {
	if name, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(word, "-") {
		return name + "=", value
	}
	return "", word
}

// Named are the words that are files, and the extra files and folders.
func (p *Program) Named() []string {
	return slices.Concat(p.words, slices.Sorted(maps.Keys(p.listed)))
}

// FilesAmong returns the paths of the words that are files, and reads none.
func FilesAmong(dir string, argv []string) []string {
	return (&Program{Dir: dir, Argv: argv}).anchor(nil)
}

// Paths are those of the files that were hashed.
func (p *Program) Paths() (paths []string) {
	for _, f := range p.files {
		paths = append(paths, f.path)
	}
	return paths
}

// Contents are the hashes of those files.
func (p *Program) Contents() (hashes []string) {
	for _, f := range p.files {
		hashes = append(hashes, f.hash)
	}
	return hashes
}

// Large returns the files that are large enough to be weights, and are no program.
func (p *Program) Large() (large []LargeFile) {
	for _, f := range p.files {
		if f.info.Size() > limit.Text && f.path != p.Anywhere[0] {
			large = append(large, LargeFile{f.path, f.hash})
		}
	}
	return large
}

// A LargeFile is one that [Program.Large] gives.
type LargeFile struct{ Path, Hash string }

// Call is a run in the program's own folder, or in workdir if that is not empty.
func (p *Program) Call(workdir string, stdin []byte) Call {
	if workdir == "" {
		return Call{Dir: p.Dir, Argv: p.Argv, Env: p.Env, Stdin: stdin}
	}
	return Call{Dir: workdir, Argv: p.Anywhere, Env: p.Env, Stdin: stdin}
}

var toolCache = regexp.MustCompile(`^\.\w+_cache$`)

// ShapesNothing reports whether a folder of this name changes by being used, and is no part of any program.
func ShapesNothing(folder string) bool {
	return folder == ".git" || folder == "__pycache__" || toolCache.MatchString(folder)
}

func (p *Program) filesUnder(root string) (paths []string, err error) {
	target, err := filepath.EvalSymlinks(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, text.Absent(root)
	} else if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(target, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if d.IsDir() && (ShapesNothing(d.Name()) || p.skipped[path]) {
			return filepath.SkipDir
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !p.skipped[path] {
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

func readFile(path string) (file, error) {
	info, err := os.Stat(path)
	if err != nil {
		return file{}, err
	}
	if info.Size() > limit.Text {
		hash, err := hashLarge(path, info)
		return file{path, hash, info}, err
	}
	raw, err := os.ReadFile(path)
	content := string(raw)
	if utf8.Valid(raw) {
		if normal, err := text.Decode(raw); err == nil {
			content = normal
		}
	}
	return file{path, seal.Hash(content), info}, err
}

// hashLarge remembers its answer by size and time, as weights take minutes to read.
func hashLarge(path string, info fs.FileInfo) (string, error) {
	memo := ""
	if cache, err := os.UserCacheDir(); err == nil {
		memo = filepath.Join(cache, "masterwork", seal.Hash(path, fmt.Sprint(info.Size(), info.ModTime().UnixNano())))
		if known, err := os.ReadFile(memo); err == nil && len(known) == 2*sha256.Size {
			return string(known), nil
		}
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return "", err
	}
	hash := hex.EncodeToString(h.Sum(nil))
	if memo != "" {
		_ = disk.Write(memo, []byte(hash)) // without it, the next run reads the file again
	}
	return hash, nil
}
