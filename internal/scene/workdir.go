package scene

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
	parts := []string{s.setup.Hash}
	for _, path := range s.setup.Paths() {
		if name := disk.Rel(source, path); filepath.IsLocal(name) {
			parts = append(parts, name)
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
	at, argv := sitting{Play: cell.Play{Key: key}, of: s.byID[key.CaseID]}, slices.Clone(s.setup.Anywhere)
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

// guard returns the names of a check's files inside the workdir, and notes a
// check that the arm could rewrite.
func (s *Scene) guard(c *check, program *proc.Program) (names []string) {
	if s.setup == nil {
		return nil
	}
	for _, path := range c.Files {
		if name := disk.Rel(s.Workdir.Path, path); filepath.IsLocal(name) && name != "." {
			names = append(names, filepath.FromSlash(name))
		}
	}
	if len(program.Paths()) == 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("scene %s: the arm can edit any tests that the axis %s runs in the workdir; list them in the axis's files, and they are put back first", s.Name, c.Name))
	}
	for i, word := range program.Argv {
		if program.Anywhere[i] != word && filepath.IsLocal(word) && disk.Exists(filepath.Join(s.Workdir.Path, word)) {
			s.Notes = append(s.Notes, fmt.Sprintf("scene %s: the axis %s uses the %s beside the scene, and not the one in the workdir", s.Name, c.Name, word))
		}
	}
	return names
}
