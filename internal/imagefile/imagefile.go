// Package imagefile knows an image by its content, and keeps one copy of it in a run's folder.
//
// Start with [Identify]. Bytes are read only when they are needed, and are checked against their name each time.
package imagefile

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// endings has the ending of a name for each media type that the models' APIs take.
var endings = map[string]string{"image/png": ".png", "image/jpeg": ".jpeg", "image/gif": ".gif", "image/webp": ".webp"}

// A File is an image where its user keeps it.
type File struct {
	// Name is its SHA-256 and its format, as in images/9f86…08.png. That is also its path in a run's folder.
	Name string
	// Path is empty for an image that is known only from a stored run.
	Path string
	Size int
}

// Identify reads the image at path, and keeps none of it in memory.
func Identify(path string) (File, error) {
	data, err := read(path)
	if err != nil {
		return File{}, err
	}
	name := nameOf(data)
	switch {
	case name != "":
		return File{Name: name, Path: path, Size: len(data)}, nil
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return File{}, fault.At(text.Path(path), "is a Git LFS pointer, and not the image").Hint("run git lfs pull")
	}
	return File{}, fault.At(text.Path(path), "is not a PNG, JPEG, GIF or WebP image").
		Hint("convert it to one of those; the format is read from the file's content, and not its name")
}

// Read returns the image's bytes. It reports false if the file no longer holds them.
func (f File) Read() (data []byte, same bool) {
	data, err := read(f.Path)
	return data, err == nil && nameOf(data) == f.Name
}

// Names are those of the files, in order.
func Names(files []File) (names []string) {
	for _, f := range files {
		names = append(names, f.Name)
	}
	return names
}

// MediaType is that of the image with a name.
func MediaType(name string) string { return "image/" + strings.TrimPrefix(path.Ext(name), ".") }

// nameOf is empty for bytes that are no image.
func nameOf(data []byte) string {
	ending, isImage := endings[http.DetectContentType(data)]
	if !isImage {
		return ""
	}
	return fmt.Sprintf("%s/%x%s", folder, sha256.Sum256(data), ending)
}

func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.At(text.Path(path), "no such file").
			Hint("an image's path is relative to the file that holds its row; " +
				`several are written as a JSON list, such as ["a.png", "b.png"]`)
	case err != nil:
		return nil, unreadable(path, err)
	case !info.Mode().IsRegular():
		return nil, fault.At(text.Path(path), "is not a regular file").Hint("name each image, and not their folder")
	case info.Size() > limit.Image:
		return nil, fault.At(text.Path(path), "is larger than the limit of %s", limit.Size(limit.Image)).
			Hint("scale it down, or save it as JPEG")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	return data, nil
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fault.At(text.Path(path), "cannot be read: %v", err).Hint("fix the path, or the file's permissions")
}
