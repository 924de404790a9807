package workdir

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"

	"github.com/masterwork/masterwork/internal/limit"
)

// A Change is one path that an arm made, altered or deleted.
type Change struct {
	// Path is as the archive has it, and so may lead anywhere.
	Path    string
	Deleted bool
	Mode    fs.FileMode
	Link    string // where a link points
	Size    int64
	// Content is valid while the change is being visited.
	Content io.Reader
}

// EachChange visits what [Changes] packed. It writes nothing.
func EachChange(changes []byte, visit func(Change) error) error {
	zip, err := gzip.NewReader(bytes.NewReader(changes))
	if err != nil {
		return err
	}
	// The limit leaves room for the headers, and ends an archive that was made to swell.
	return eachEntry(io.LimitReader(zip, 4*limit.Changes), visit)
}

// eachEntry visits a tar file that is not compressed.
func eachEntry(r io.Reader, visit func(Change) error) error {
	archive := tar.NewReader(r)
	for {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		change := Change{
			Path:    h.Name,
			Deleted: h.PAXRecords["comment"] == deleted,
			Mode:    h.FileInfo().Mode(),
			Link:    h.Linkname,
			Size:    h.Size,
			Content: archive,
		}
		if err := visit(change); err != nil {
			return err
		}
	}
}
