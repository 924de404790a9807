package imagefile

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// folder holds the images in a run's folder.
const folder = "images"

// wellFormed keeps a name from an edited journal or Arrow file from leading out of that folder.
var wellFormed = regexp.MustCompile(`^` + folder + `/[0-9a-f]{64}\.[a-z]+$`)

// StoredPath is where the run in a folder keeps an image.
func StoredPath(run, name string) string { return filepath.Join(run, filepath.FromSlash(name)) }

// Load returns the bytes of an image that a run has stored.
func Load(run, name string) ([]byte, error) {
	if data, whole := stored(run, name); whole {
		return data, nil
	}
	return nil, fault.At(text.Path(StoredPath(run, name)), "is gone or altered").
		Hint("copy the case's image there; the name is its SHA-256")
}

func stored(run, name string) (data []byte, whole bool) {
	if !wellFormed.MatchString(name) {
		return nil, false
	}
	return File{Name: name, Path: StoredPath(run, name)}.Read()
}

// Share gives another run a stored image, unless it has that one. Where it can, it takes no more room.
// An image that is gone or altered is passed over.
func Share(from, to, name string) error {
	target := StoredPath(to, name)
	if disk.Exists(target) {
		return nil
	}
	data, whole := stored(from, name)
	if !whole {
		return nil
	}
	if os.MkdirAll(filepath.Dir(target), 0o777) == nil && os.Link(StoredPath(from, name), target) == nil {
		return nil
	}
	return disk.Write(target, data)
}
