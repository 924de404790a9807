package recorded

import (
	"errors"
	"io/fs"
	"os"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// Read returns one arm's results from a file, or from a folder that holds one
// run at any depth. The content gives the format, except of a table in Parquet, xlsx or gzip.
func Read(path string, sel Select) (*Source, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, text.Absent(path)
	}
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		path, err = find(path, sel)
		if err != nil {
			return nil, err
		}
	}
	f, err := open(path, sel)
	if err != nil {
		return nil, err
	}
	format := f.format()
	if len(sel.Columns) > 0 && !sel.Shared && !format.tabular {
		return nil, fault.At(f.name, "columns are chosen in a table, and %s wrote this file", format.name).
			Hint("leave the columns out, and choose a scorer")
	}
	r := newReading(f, format.name)
	if err := format.read(r); err != nil {
		return nil, err
	}
	return r.finish()
}
