package store

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/results"
)

// CaseColumns reads a run's cases.arrow a column at a time, which is much quicker than [ReadCases].
type CaseColumns struct {
	// Names are the cases' own, in order.
	Names []string

	file   *arrowfile.File
	stored map[string]string // the file's name for each
}

// OpenCaseColumns opens the cases.arrow in dir.
func OpenCaseColumns(dir string) (*CaseColumns, error) {
	file, err := arrowfile.Open(filepath.Join(dir, CasesFile), results.Format, restoreHint)
	if err != nil {
		return nil, err
	}
	c := &CaseColumns{file: file, stored: map[string]string{}}
	renamed := renamedColumns(file.Meta(renamedKey))
	for _, stored := range file.Columns() {
		if !slices.Contains(takenNames, stored) {
			name := cmp.Or(renamed[stored], stored)
			c.Names = append(c.Names, name)
			c.stored[name] = stored
		}
	}
	return c, nil
}

// renamedColumns is empty if the entry cannot be read. The stored names then serve.
func renamedColumns(entry string) (renamed map[string]string) {
	_ = json.Unmarshal([]byte(entry), &renamed)
	return renamed
}

// Close releases the file.
func (c *CaseColumns) Close() { c.file.Close() }

// Has reports whether a name is a column's, or a dotted name within one.
func (c *CaseColumns) Has(name string) bool {
	outer, _, _ := strings.Cut(name, ".")
	return c.stored[name] != "" || c.stored[outer] != ""
}

// Each visits every case. value spells its value under one of the names, as a slice has it.
// Clone a string to keep it.
func (c *CaseColumns) Each(names []string, visit func(scene, id string, value func(name int) string)) error {
	return c.file.VisitAll(func(b arrowfile.Batch) error {
		scene, id := b.Words("scene"), b.Words("case_id")
		columns := make([]func(row int) any, len(names))
		for i, name := range names {
			columns[i] = c.column(b, name)
		}
		row := 0
		value := func(name int) string { return table.Trimmed(columns[name](row)) }
		for ; row < b.Len(); row++ {
			visit(scene(row), id(row), value)
		}
		return nil
	})
}

func (c *CaseColumns) column(b arrowfile.Batch, name string) func(row int) any {
	if stored, found := c.stored[name]; found {
		return b.Values(stored)
	}
	// An object or a list is stored as JSON.
	outer, _, _ := strings.Cut(name, ".")
	written := b.Words(c.stored[outer])
	return func(row int) any {
		decoder := json.NewDecoder(strings.NewReader(written(row)))
		decoder.UseNumber()
		var value any
		_ = decoder.Decode(&value) // what is not JSON has nothing within it
		return table.Row{Values: map[string]any{outer: value}}.Get(name)
	}
}
