package scene

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// ImagesField is the field of a rubric that shows a case's images.
const ImagesField = "images"

// KnownImages are what a stored run knows of a scene's images. With them it loads when the files are gone.
type KnownImages struct {
	// Names has each image's name, by its path as the cases write it.
	Names map[string]string
	// Trusted takes those names even where the files are there.
	Trusted bool
}

// ImageNames are what a run must store to give [KnownImages] later.
func ImageNames(s *Scene) map[string]string {
	names := map[string]string{}
	for written, file := range s.images.files {
		names[written] = file.Name
	}
	return names
}

// useImages comes after every other use of a column is noted.
func (l loader) useImages() error {
	if l.Images == "" {
		return nil
	}
	place := l.Place + ".images"
	if l.Images == "id" {
		return fault.At(place, "names the column of ids").Hint("put the paths in a column of their own")
	}
	if other, used := l.uses[l.Images]; used {
		return fault.At(other, "uses the column %q as text, and it holds the scene's images", l.Images).
			Hint(`remove that: the arms get the images with the question, and a judge with "images" in its fields. ` +
				"To use a file's name, put it in another column too")
	}
	l.use(place, l.Images)
	l.Hashes.Ask = seal.Hash(l.Hashes.Ask, ImagesField, l.Images)
	return nil
}

// vetImagesColumn refuses a column that no row has. A single row may leave it out.
func vetImagesColumn(spec specs.Scene, rows []table.Row) error {
	hasColumn := func(row table.Row) bool {
		_, found := row.Lookup(spec.Images)
		return found
	}
	if spec.Images == "" || slices.ContainsFunc(rows, hasColumn) {
		return nil
	}
	return fault.At(spec.Place+".images", "names the column %q, which no row has", spec.Images).
		Hint("%s", rows[0].Suggest(spec.Images))
}

// withImages is a case's hash or print, made to differ by its images. Without any it stays as it is.
func withImages(hash seal.Digest, c *Case) seal.Digest {
	if len(c.Images) == 0 {
		return hash
	}
	return seal.Sum(append([]string{hash.String(), ImagesField}, imagefile.Names(c.Images)...)...)
}

// An imageFinder identifies the images that the rows of one file name, each once.
type imageFinder struct {
	dir   string
	known KnownImages
	files map[string]imagefile.File // by the path as it is written
}

// newImageFinder is for the rows of from. dir is the folder of the spec that names or holds them.
func newImageFinder(dir string, from *specs.Cases, known KnownImages) imageFinder {
	if from != nil && from.File.Path != "" {
		dir = filepath.Dir(from.File.Path)
	}
	return imageFinder{dir: dir, known: known, files: map[string]imagefile.File{}}
}

// named returns a row with the names of its images in place of their paths.
// Whatever hashes or reads the row then goes by their content, and a path can change nothing.
func (f imageFinder) named(row table.Row, column string) (table.Row, []imagefile.File, error) {
	files, err := f.in(row, column)
	if err != nil {
		return row, nil, err
	}
	return withNames(row, column, files), files, nil
}

func withNames(row table.Row, column string, files []imagefile.File) table.Row {
	names := []any{}
	for _, file := range files {
		names = append(names, file.Name)
	}
	return row.With(column, names)
}

// in returns the images in a column of a row.
func (f imageFinder) in(row table.Row, column string) (files []imagefile.File, err error) {
	paths, err := pathsIn(row, column)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, written := range paths {
		file, err := f.find(written)
		if err != nil {
			return nil, fault.Within(row.Place, err)
		}
		files = append(files, file)
		size += file.Size
	}
	if size > limit.Images {
		return nil, fault.At(row.Place, "its images together are larger than the limit of %s",
			limit.Size(limit.Images)).Hint("scale them down, or give the case fewer")
	}
	return files, nil
}

func (f imageFinder) find(written string) (imagefile.File, error) {
	if file, found := f.files[written]; found {
		return file, nil
	}
	path := filepath.FromSlash(written)
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.dir, path)
	}
	name, isKnown := f.known.Names[written]
	file := imagefile.File{Name: name, Path: path}
	if !isKnown || !f.known.Trusted {
		today, err := imagefile.Identify(path)
		if err == nil {
			file = today
		} else if !isKnown {
			return file, err
		}
	}
	f.files[written] = file
	return file, nil
}

var link = regexp.MustCompile(`(?i)^([a-z][a-z0-9+.-]+://|data:)`)

// pathsIn reads one path or a list of them. An empty or absent value has none.
func pathsIn(row table.Row, column string) (paths []string, err error) {
	if unread, found := table.FindUnread(row.Get(column)); found {
		return nil, fault.At(row.Place, "the column %q holds %s", column, unread.What).
			Hint("save each image as a file, and put its path in a column")
	}
	items := listIn(row, column)
	if items == nil {
		items = []any{row.Get(column)}
	}
	for _, item := range items {
		path := table.Trimmed(item)
		switch {
		case path == "":
		case isNoString(item):
			return nil, fault.At(row.Place, "the column %q holds %s, which is not a path", column, text.Excerpt(path)).
				Hint(`write a path, or a list such as ["a.png", "b.png"]; a path inside an object is named as in %q`,
					column+".path")
		case link.MatchString(path):
			return nil, fault.At(row.Place, "the column %q holds the URL %s", column, text.Excerpt(path)).
				Hint("save the image as a file, and write its path; masterwork fetches nothing")
		default:
			paths = append(paths, path)
		}
	}
	return paths, nil
}
