package label

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
)

// An imageSpeller gives a field's images as the paths at which a labeller finds them, one to a line.
type imageSpeller func(scene.Field) (string, error)

// storedImages spells a field's images as the paths of the run's own copies, for a person to open.
func (d *Desk) storedImages(f scene.Field) (string, error) {
	var paths []string
	for _, name := range f.Images() {
		if _, err := imagefile.Load(d.Dir, name); err != nil {
			return "", err
		}
		paths = append(paths, text.Path(imagefile.StoredPath(d.Dir, name)))
	}
	return strings.Join(paths, "\n"), nil
}

// exportImages copies a field's images to a folder beside a sheet, and spells their paths from there.
// Whoever gets the sheet then needs nothing of the run's folder, which would show the arms.
func (d *Desk) exportImages(f scene.Field, sheet string) (string, error) {
	folder := strings.TrimSuffix(filepath.Base(sheet), filepath.Ext(sheet)) + "-images"
	var paths []string
	for _, name := range f.Images() {
		beside := path.Join(folder, path.Base(name))
		paths = append(paths, beside)
		target := filepath.Join(filepath.Dir(sheet), beside)
		if disk.Exists(target) {
			continue
		}
		data, err := imagefile.Load(d.Dir, name)
		if err != nil {
			return "", err
		}
		if err := disk.Write(target, data); err != nil {
			return "", err
		}
	}
	return strings.Join(paths, "\n"), nil
}
