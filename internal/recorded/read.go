package recorded

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// A format is one tool's way of writing results.
type format struct {
	name  string
	holds func(*file) bool
	read  func(*reading) error
}

const (
	journeyman = "journeyman"
	ownRun     = "masterwork"
	lmEval     = "lm-evaluation-harness"
	idMap      = "JSON map"
	plainTable = "table"
)

// formats are tried in order. The last takes whatever is left.
var formats = []format{
	{"Inspect", isInspect, readInspect},
	{"promptfoo", isPromptfoo, readPromptfoo},
	{lmEval, isLMEval, readLMEval},
	{journeyman, isJourneyman, readJourneyman},
	{"tau-bench", isTau, readTau},
	{ownRun, isOwn, readOwn},
	{idMap, isMap, readMap},
	{plainTable, func(*file) bool { return true }, readTable},
}

// Read returns one arm's results from a file, or from a folder that holds one
// run at any depth. The content gives the format, never the name.
func Read(path string, sel Select) (*Source, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, text.Absent(path)
	} else if err != nil {
		return nil, err
	}
	if info.IsDir() {
		if path, err = find(path, sel); err != nil {
			return nil, err
		}
	}
	f, err := open(path, sel)
	if err != nil {
		return nil, err
	}
	format := f.format()
	if len(sel.Columns) > 0 && !sel.Shared && format.name != plainTable && format.name != idMap {
		return nil, fault.At(f.name, "columns are chosen in a table, and %s wrote this file", format.name).Hint("leave the columns out, and choose a scorer")
	}
	r := newReading(f, format.name)
	if err := format.read(r); err != nil {
		return nil, err
	}
	return r.finish()
}

// A file is as much of one as tells its format.
type file struct {
	path, name string
	sel        Select
	container  string // zipped or arrowed, for a file that is not text
	content    string
	// first is the first JSON object, whether it stands alone or starts a list
	// or JSONL. alone says which.
	first map[string]json.RawMessage
	alone bool
}

// How the two binary formats begin.
const (
	zipped  = "PK\x03\x04"
	arrowed = "ARRO"
)

func open(path string, sel Select) (f *file, err error) {
	f = &file{path: path, name: text.Path(path), sel: sel}
	if start := magic(path); start == zipped || start == arrowed {
		f.container = start
		return f, nil
	}
	if f.content, err = text.Read(path, limit.CasesFile); err != nil {
		return nil, err
	}
	if f.content = unwrap(f.content); !f.isJSON() {
		return f, nil
	}
	f.content = strictJSON(f.content)
	rest, listed := strings.CutPrefix(strings.TrimSpace(f.content), "[")
	dec := json.NewDecoder(strings.NewReader(rest))
	if dec.Decode(&f.first) == nil { // the table's reader says where broken JSON is broken
		f.alone = !listed && int(dec.InputOffset()) == len(rest)
	}
	return f, nil
}

var (
	fence = regexp.MustCompile("^\\s*```\\w*\n")
	// In a table the header's reader skips such lines, and # may be a heading.
	aboveJSON = regexp.MustCompile(`^(\s*(?://|#).*\n)+\s*[\[{]`)
)

// unwrap blanks a Markdown fence, and comments above JSON. Lines keep their numbers.
func unwrap(content string) string {
	blank := func(n int) string { return strings.Repeat("\n", strings.Count(content[:n], "\n")) + content[n:] }
	if opening := fence.FindString(content); opening != "" {
		content = strings.TrimSuffix(strings.TrimRight(blank(len(opening)), " \n"), "```")
	}
	if comments := aboveJSON.FindString(content); comments != "" {
		return blank(len(comments) - 1)
	}
	return content
}

// magic is a file's first four bytes. Reading it as text explains any failure.
func magic(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	in, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer in.Close()
	var start [4]byte
	n, _ := io.ReadFull(in, start[:])
	return string(start[:n])
}

func (f *file) format() format {
	last := len(formats) - 1
	for _, format := range formats[:last] {
		if format.holds(f) {
			return format
		}
	}
	return formats[last]
}

func (f *file) isJSON() bool {
	start, listed := strings.CutPrefix(strings.TrimSpace(f.content), "[")
	start = strings.TrimSpace(start) // a table's title may start with [ too
	return strings.HasPrefix(start, "{") || listed && json.Valid([]byte(f.content))
}

// has reports whether the first object has all these keys.
func (f *file) has(keys ...string) bool {
	for _, key := range keys {
		if _, ok := f.first[key]; !ok {
			return false
		}
	}
	return true
}
