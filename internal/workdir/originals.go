package workdir

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/seal"
)

// An original is what a file held when the arm began, after any setup. A run keeps those of the files that an arm
// changed, so that a reader can see what it did. No score, hash or verdict depends on them.
const (
	// LargestText is the size in bytes beyond which a file has no original.
	LargestText = 1_000_000
	// MostOriginals is how many of a cell's changed files may have one.
	MostOriginals = 300

	// originalsFolder has each text under its hash, so that cells share it, and a list for each cell.
	originalsFolder = "work/before/"
	// mostHeld is how many bytes of what a setup wrote are held in memory while a cell is played.
	mostHeld = 8 << 20
)

// IsText reports whether a file is one that lines can be shown of.
func IsText(content []byte) bool { return utf8.Valid(content) && !bytes.Contains(content, []byte{0}) }

// A Start is a copy of a workdir as it was when the arm began.
type Start struct {
	source string
	before Snapshot
	// setUp has the files that the setup wrote. The source still has the rest.
	setUp map[string][]byte
}

// NewStart is for a copy that is as its source. before is what the copy holds.
func NewStart(source string, before Snapshot) *Start {
	return &Start{source: source, before: before, setUp: map[string][]byte{}}
}

// HoldSetup reads what a setup wrote in dir, before the arm can change it. ofSource is what the source holds.
// Files that it edited come before those that it made, which may be thousands of installed ones.
func (s *Start) HoldSetup(dir string, ofSource Snapshot) {
	var edited, made []string
	for _, name := range slices.Sorted(maps.Keys(s.before)) {
		was, existed := ofSource[name]
		switch {
		case was.sum == s.before[name].sum || slices.ContainsFunc(strings.Split(name, "/"), proc.ShapesNothing):
		case existed:
			edited = append(edited, name)
		default:
			made = append(made, name)
		}
	}
	room := int64(mostHeld)
	for _, name := range slices.Concat(edited, made) {
		if size := s.before[name].size; size <= min(room, LargestText) {
			room -= size
			s.setUp[name], _ = ReadText(dir, name) // one that cannot be read has no original
		}
	}
}

// original is a file's text, unless that is no longer to be had.
func (s *Start) original(name string) (content []byte, found bool) {
	content, held := s.setUp[name]
	if !held {
		content, _ = ReadText(s.source, name) // the sum tells
	}
	return content, sha256.Sum256(content) == s.before[name].sum
}

// SaveOriginals keeps those of the files in some changes in a run's folder, with strike applied to each.
// task names the scene, the case and the seed, since cells that began otherwise may end with the same changes.
func (s *Start) SaveOriginals(run, task string, changes []byte, strike func(string) string) error {
	texts := map[string]string{}
	err := EachChange(changes, func(c Change) error {
		if c.Deleted || !c.Mode.IsRegular() || len(texts) == MostOriginals {
			return nil
		}
		if _, existed := s.before[c.Path]; !existed {
			texts[c.Path] = ""
			return nil
		}
		content, found := s.original(c.Path)
		if !found {
			return nil
		}
		content = []byte(strike(string(content)))
		// The arm's work may have been to take a secret out. A run's folder is often shared, and must not keep it.
		if redact.Secret(string(content)) {
			return nil
		}
		texts[c.Path] = textName(content)
		return writeOnce(filepath.Join(run, originalsFolder, texts[c.Path]), content)
	})
	if err != nil || len(texts) == 0 {
		return err
	}
	return disk.WriteJSON(filepath.Join(run, listName(task, nameOf(changes))), texts)
}

func writeOnce(path string, content []byte) error {
	if disk.Exists(path) {
		return nil
	}
	return disk.Write(path, content)
}

func textName(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

func listName(task, changes string) string {
	return originalsFolder + seal.Hash(task, changes)[:32] + ".json"
}

// Originals are those that a run keeps for one cell.
type Originals struct {
	run string
	// texts has the name of each path's text, or "" if the arm made the file.
	texts map[string]string
}

// LoadOriginals is nil if a run has none for a task that ended with the changes of this name.
func LoadOriginals(run, task, changes string) *Originals {
	o := &Originals{run: run}
	list, err := ReadText(run, listName(task, changes))
	if err != nil || json.Unmarshal(list, &o.texts) != nil {
		return nil
	}
	return o
}

// ErrNoText stands for a file that is binary, too large or not a regular one, or whose text was not kept.
var ErrNoText = errors.New("the file's text cannot be had")

// Of gives a path's original. The error is [fs.ErrNotExist] if the arm made the file.
func (o *Originals) Of(path string) ([]byte, error) {
	name, listed := o.texts[path]
	if listed && name == "" {
		return nil, fs.ErrNotExist
	}
	content, err := ReadText(o.run, originalsFolder+name)
	if err != nil || textName(content) != name {
		return nil, ErrNoText
	}
	return content, nil
}

// ReadText reads a text of at most [LargestText] bytes. It follows no link out of the folder.
func ReadText(dir, name string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, ErrNoText
	}
	defer root.Close()
	name = filepath.FromSlash(name)
	info, err := root.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > LargestText {
		return nil, ErrNoText
	}
	content, err := root.ReadFile(name)
	if err != nil || !IsText(content) {
		return nil, ErrNoText
	}
	return content, nil
}
