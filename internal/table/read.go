package table

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// Options say where the rows are.
type Options struct {
	Path    string   // the dotted way to the list inside a JSON or YAML object
	Sheet   string   // of an xlsx file
	Columns []string // those the caller will use; they tell a header from a title
	Ragged  bool     // a row may leave off its empty last fields
	// Compared names the values that a reply must equal, key for key.
	Compared []string
	// AsFirstRead takes a JSON object of columns for one row, as the first release did.
	AsFirstRead bool
	// Note hears of what may have been read otherwise than it was meant. It may be nil.
	Note func(format string, args ...any)
}

func (opt Options) note(format string, args ...any) {
	if opt.Note != nil {
		opt.Note(format, args...)
	}
}

// A fileType is one format of file.
type fileType struct {
	parse func(name, content string, opt Options) ([]Row, error)
	// A binary format's content is the file's bytes. One that expands can be far larger in memory than on disk.
	binary, expands bool
	// These say which of the options it takes.
	path, sheet bool
}

// fileTypes are known by the ending of a file's name.
var fileTypes = map[string]fileType{
	".csv":     {parse: ParseDelimited},
	".tsv":     {parse: ParseDelimited},
	".txt":     {parse: ParseDelimited},
	".json":    {parse: parseJSONFile, path: true},
	".jsonl":   {parse: ParseJSON, path: true},
	".ndjson":  {parse: ParseJSON, path: true},
	".yaml":    {parse: parseYAML, expands: true, path: true},
	".yml":     {parse: parseYAML, expands: true, path: true},
	".parquet": {parse: parseParquet, binary: true, expands: true},
	".xlsx":    {parse: parseWorkbook, binary: true, expands: true, sheet: true},
}

// Read returns a file's rows. The name's ending gives the format, and .gz may follow it.
func Read(path string, opt Options) ([]Row, error) {
	name := text.Path(path)
	inner, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	f, known := fileTypes[filepath.Ext(inner)]
	switch {
	case !known:
		return nil, fault.At(name, "cannot read rows from a %q file", filepath.Ext(inner)).
			Hint("save it as .csv, .tsv, .json, .jsonl, .yaml, .parquet or .xlsx; .gz may follow any of these")
	case opt.Path != "" && !f.path:
		return nil, fault.At(name, "path finds a list inside a JSON or YAML object, and this is a table").
			Hint("remove path")
	case opt.Sheet != "" && !f.sheet:
		return nil, fault.At(name, "has no sheets, as only an xlsx file does").Hint("remove sheet")
	}
	content, err := f.content(path, zipped)
	if err != nil {
		return nil, err
	}
	if !f.expands && !zipped {
		return f.parse(name, content, opt)
	}
	return f.unpack(name, content, opt)
}

// unpack parses within the limits of time and memory, and words what a library has to say of a damaged file.
func (f fileType) unpack(name, content string, opt Options) ([]Row, error) {
	rows, err := limit.Unpack(func() ([]Row, error) { return f.parse(name, content, opt) })
	if runaway, ok := errors.AsType[limit.Runaway](err); ok {
		return nil, fault.At(name, "reading it was stopped after %s", string(runaway)).Hint(saveLess)
	}
	if _, worded := errors.AsType[*fault.Error](err); err != nil && !worded {
		return nil, unreadable(name, content, err)
	}
	return rows, err
}

func (f fileType) content(path string, zipped bool) (string, error) {
	if !f.binary && !zipped {
		return text.Read(path, limit.CasesFile)
	}
	raw, err := readBytes(path)
	if err == nil && zipped {
		raw, err = gunzip(text.Path(path), raw)
	}
	if err != nil || f.binary {
		return string(raw), err
	}
	if bytes.Count(raw, []byte("\n")) > limit.Values {
		return "", expandsPast(text.Path(path), fmt.Sprintf("%d lines", limit.Values))
	}
	content, err := text.Decode(raw)
	if err != nil {
		return "", fault.Within(text.Path(path), err)
	}
	return content, nil
}

// readBytes reads a file that is not text.
func readBytes(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, text.Absent(path)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fault.At(text.Path(path), "is not a regular file").Hint("name a file, not a folder or a device")
	case info.Size() > limit.CasesFile:
		return nil, fault.At(text.Path(path), "is larger than the limit of %s", limit.Size(limit.CasesFile)).
			Hint(saveLess)
	}
	return os.ReadFile(path)
}

// gunzip measures before it keeps anything, so that a file past the limit costs no memory.
func gunzip(name string, raw []byte) ([]byte, error) {
	expand := func(to io.Writer) (int64, error) {
		r, err := gzip.NewReader(bytes.NewReader(raw))
		if err != nil {
			return 0, err
		}
		return io.Copy(to, io.LimitReader(r, limit.CasesFile+1))
	}
	size, err := expand(io.Discard)
	if err != nil {
		return nil, unreadable(name, string(raw), err)
	}
	if size > limit.CasesFile {
		return nil, expandsPast(name, limit.Size(limit.CasesFile))
	}
	out := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = expand(out)
	return out.Bytes(), err
}

// unreadable words a library's error.
func unreadable(name, content string, err error) error {
	if strings.HasPrefix(content, "version https://git-lfs") {
		return fault.At(name, "is a Git LFS pointer, not the file itself").Hint("fetch the file with git lfs pull")
	}
	return fault.At(name, "cannot be read as its name says: %s", text.Head(err.Error(), 200)).
		Hint("it may be cut short, locked with a password or of another format; save it again")
}

const saveLess = "save only the rows and columns that you need in a file of their own"

func expandsPast(name, most string) error {
	return fault.At(name, "expands to more than the limit of %s", most).Hint(saveLess)
}

// An expansion counts what a file has expanded to so far.
type expansion struct {
	name                string
	rows, values, bytes int64
	// counted is how many of the bytes belong to earlier rows.
	counted int64
}

func (e *expansion) addValue(bytes int) {
	e.values++
	e.bytes += int64(bytes)
}

// addRow ends the row whose values were just added.
func (e *expansion) addRow(place string) error {
	if e.bytes-e.counted > limit.Case {
		return tooLarge(place)
	}
	e.rows++
	e.counted = e.bytes
	return e.check()
}

func (e *expansion) check() error {
	switch {
	case e.rows > limit.Rows:
		return expandsPast(e.name, fmt.Sprintf("%d rows", limit.Rows))
	case e.values > limit.Values:
		return expandsPast(e.name, fmt.Sprintf("%d values", limit.Values))
	case e.bytes > limit.CasesFile:
		return expandsPast(e.name, limit.Size(limit.CasesFile))
	}
	return nil
}
