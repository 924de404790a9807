package workdir

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/limit"
)

// An arm cannot see which names are taken, and may give its branch that of a withheld one.
// A check that names the withheld branch would then get the arm's.

// freeName is a name for one of the arm's refs that no withheld ref stands in the way of.
func (r *repository) freeName(ref string) string {
	for line := range strings.Lines(r.hiddenRefs) {
		_, hidden, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(ref+"/", hidden+"/") || strings.HasPrefix(hidden, ref+"/") {
			return "refs/heads/arm-" + strings.ReplaceAll(strings.TrimPrefix(ref, "refs/"), "/", "-")
		}
	}
	return ref
}

// renameClashingRefs renames those that are files, and has HEAD follow. dir is r.dir in root.
// An error here is the arm's doing, as in [repository.uninstall].
func (r *repository) renameClashingRefs(root *os.Root, dir string) {
	dir = filepath.ToSlash(dir)
	var clashing []string
	_ = fs.WalkDir(root.FS(), path.Join(dir, "refs"), func(name string, entry fs.DirEntry, err error) error {
		if ref := strings.TrimPrefix(name, dir+"/"); err == nil && !entry.IsDir() && r.freeName(ref) != ref {
			clashing = append(clashing, ref)
		}
		return nil
	})
	for _, ref := range clashing {
		_ = root.Rename(path.Join(dir, ref), path.Join(dir, r.freeName(ref)))
		// An empty folder may stand where a withheld ref belongs. One that holds anything stays.
		for folder := path.Dir(ref); strings.Count(folder, "/") > 1; folder = path.Dir(folder) {
			_ = root.Remove(path.Join(dir, folder))
		}
	}
	head, _ := readPlain(root, path.Join(dir, "HEAD"))
	ref, onBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: ")
	if onBranch && r.freeName(ref) != ref {
		_ = root.WriteFile(path.Join(dir, "HEAD"), []byte("ref: "+r.freeName(ref)+"\n"), 0o666)
	}
}

// readPlain is not ok for what an arm may have put in a file's place, such as a pipe that would never end.
func readPlain(root *os.Root, name string) (content []byte, ok bool) {
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > limit.Text {
		return nil, false
	}
	content, err := root.ReadFile(name)
	return content, err == nil
}
