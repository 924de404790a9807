package recorded

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// A file is as much of one as tells its format.
type file struct {
	path, name string
	sel        Select
	container  string // zipped, arrowed or packed, for a file that is not text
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

// packed stands for a table in Parquet, xlsx or gzip, which the reader of cases unpacks.
const packed = "packed"

func container(path string) string {
	start := magic(path)
	workbook := start == zipped && strings.EqualFold(filepath.Ext(path), ".xlsx")
	switch {
	case workbook, start == "PAR1", strings.HasPrefix(start, "\x1f\x8b"):
		return packed
	case start == zipped, start == arrowed:
		return start
	}
	return ""
}

func open(path string, sel Select) (*file, error) {
	f := &file{path: path, name: text.Path(path), sel: sel, container: container(path)}
	if f.container != "" {
		return f, nil
	}
	content, err := text.Read(path, limit.CasesFile)
	if err != nil {
		return nil, err
	}
	f.content = unwrap(content)
	if !f.isJSON() {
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
	if !isRegular(path) {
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

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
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
