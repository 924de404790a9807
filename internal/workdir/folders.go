package workdir

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
)

// A File is one of a folder that is held in memory.
type File struct {
	Name       string // from the folder, with forward slashes
	Data       []byte
	Executable bool
}

// LayFolders is [Lay] for whole folders, which it puts in parent. Each replaces all that had its name.
func LayFolders(dir, parent string, folders map[string][]File) (lift func() error, err error) {
	parent = FollowInside(dir, parent)
	byName := map[string][]File{}
	for name, files := range folders {
		byName[path.Join(parent, name)] = files
	}
	return layEach(dir, slices.Sorted(maps.Keys(byName)), func(root *os.Root, name string) error {
		return writeFolder(root, name, byName[name])
	})
}

// FollowInside follows the links in a name, as far as they stay in dir.
// .claude/skills is often a link to .agents/skills, and to replace that would take the other skills away.
func FollowInside(dir, name string) string {
	if name == "." {
		return name
	}
	name = path.Join(FollowInside(dir, path.Dir(name)), path.Base(name))
	top, topErr := filepath.EvalSymlinks(dir)
	end, endErr := filepath.EvalSymlinks(filepath.Join(dir, filepath.FromSlash(name)))
	if inside := disk.Rel(top, end); topErr == nil && endErr == nil && filepath.IsLocal(inside) {
		return inside
	}
	return name
}

func writeFolder(root *os.Root, name string, files []File) error {
	folder := filepath.FromSlash(name)
	if err := errors.Join(clearWay(root, folder), root.RemoveAll(folder)); err != nil {
		return err
	}
	for _, f := range files {
		mode := fs.FileMode(0o666)
		if f.Executable {
			mode = 0o777
		}
		file := filepath.Join(folder, filepath.FromSlash(f.Name))
		if err := root.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := root.WriteFile(file, f.Data, mode); err != nil {
			return err
		}
	}
	return nil
}
