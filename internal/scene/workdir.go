package scene

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/seal"
)

var testName = regexp.MustCompile(`(?i)test|spec|check`)

// loadWorkdir returns a hash of the folder and its setup.
func (s *Scene) loadWorkdir() (hash string, err error) {
	source, err := filepath.EvalSymlinks(s.Workdir.Path)
	if info, _ := os.Stat(source); err != nil || info == nil || !info.IsDir() {
		return "", fault.At(s.Workdir.Place, "%s is not a folder", text.Path(s.Workdir.Path)).Hint("name the folder that each cell starts from, relative to this file")
	}
	if filepath.IsLocal(disk.Rel(source, s.Dir)) {
		return "", fault.At(s.Workdir.Place, "holds the scene itself, so an arm would get its answers and checks").Hint("put the files to work on in a folder of their own")
	}
	if s.setup, err = proc.NewProgram(s.Dir, s.Setup, []string{source}); err != nil {
		return "", fault.Within(s.Workdir.Place, err)
	}
	parts := []string{s.setup.Hash, seal.Hash(s.Editable...)}
	for _, path := range s.setup.Paths() {
		if name := disk.Rel(source, path); filepath.IsLocal(name) {
			parts, s.holdsTests = append(parts, name), s.holdsTests || testName.MatchString(name)
		}
	}
	for _, name := range s.Editable {
		if s.Setup == nil && !disk.Exists(filepath.Join(source, name)) {
			s.Notes = append(s.Notes, fmt.Sprintf("scene %s: the editable path %s is not in the workdir; it is named as seen from inside it", s.Name, name))
		}
	}
	return seal.Hash(parts...), nil
}

// Prepare makes a cell's workdir inside parent. A setup that fails is a [chat.Loss].
func (s *Scene) Prepare(ctx context.Context, key cell.Key, parent string) (dir string, err error) {
	if err := s.setup.Unchanged(); err != nil {
		return "", err
	}
	if dir, err = workdir.Copy(s.Workdir.Path, parent); err != nil {
		return "", &chat.Loss{Cause: "the workdir could not be copied: " + err.Error(), Way: "free some space in " + os.TempDir() + ", or mend the folder", Fatal: true}
	}
	if s.Setup == nil {
		return dir, nil
	}
	at, argv := sitting{Play: cell.Play{Key: key}, of: s.Case(key.CaseID)}, slices.Clone(s.setup.Anywhere)
	for i, word := range argv {
		argv[i] = parseTemplate(word).fill(at.of.Row)
	}
	stdin, err := cellJSON(at)
	if err != nil {
		return "", err
	}
	_, stderr, err := proc.Run(ctx, dir, argv, stdin)
	if err == nil {
		return dir, nil
	}
	if workdir.Discard(dir); errors.Is(err, context.Canceled) {
		return "", err
	}
	_, never := errors.AsType[proc.StartError](err)
	loss := &chat.Loss{Cause: fmt.Sprintf("the setup of the scene %s failed: %v", s.Name, err), Way: "try the setup by hand, in a copy of the workdir", Fatal: never}
	if stderr = text.Tail(s.Strike(stderr), 300); stderr != "" {
		loss.Cause += "; stderr ends: " + stderr
	}
	return "", loss
}

// GradesWork reports whether a check looks at the workdir.
func (s *Scene) GradesWork() bool {
	return s.setup != nil && slices.ContainsFunc(s.checks, func(c *check) bool { return c.Check == "command" })
}

// Guarded are the paths in the workdir that the checks have listed.
func (s *Scene) Guarded() []string { return s.guarded }

// checker hashes a command check. Its files inside the workdir are hashed with
// that, and are put back before it runs.
func (s *Scene) checker(c *check) (program *proc.Program, hash string, err error) {
	if s.setup == nil {
		if program, err = proc.NewProgram(s.Dir, c.Command, c.Files); err != nil {
			return nil, "", err
		}
		return program, program.Hash, nil
	}
	var outside, inside []string
	for _, path := range c.Files {
		switch name := disk.Rel(s.Workdir.Path, path); {
		case name == ".":
			return nil, "", fault.New("its files hold the whole workdir, so the arm's work would be undone").Hint("list only the tests, or give the scene editable")
		case filepath.IsLocal(name):
			inside = append(inside, name)
		default:
			outside = append(outside, path)
		}
	}
	if program, err = proc.NewProgram(s.Dir, c.Command, outside); err != nil {
		return nil, "", err
	}
	note := func(format string, args ...any) {
		s.Notes = append(s.Notes, fmt.Sprintf("scene %s, axis %s: ", s.Name, c.Name)+fmt.Sprintf(format, args...))
	}
	for i, word := range program.Argv {
		if name := disk.Rel(s.Workdir.Path, filepath.Join(s.Dir, word)); filepath.IsLocal(name) && name != "." && disk.Exists(filepath.Join(s.Dir, word)) {
			program.Anywhere[i], inside = "./"+name, append(inside, name) // the copy's, which sees the arm's work
		} else if program.Anywhere[i] != word && filepath.IsLocal(word) && disk.Exists(filepath.Join(s.Workdir.Path, word)) {
			note("it uses the %s beside the scene, and not the one in the workdir", word)
		}
	}
	present := slices.ContainsFunc(inside, func(name string) bool { return s.Setup != nil || disk.Exists(filepath.Join(s.Workdir.Path, name)) })
	if !present && s.Editable == nil && (s.holdsTests || len(program.Paths()) == 0) {
		note("the arm can edit any tests that it runs in the workdir; say what it may change with the scene's editable, or list the tests in the axis's files")
	}
	s.guarded = append(s.guarded, inside...)
	return program, seal.Hash(program.Hash, seal.Hash(inside...)), nil
}
