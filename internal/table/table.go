// Package table reads rows from CSV, TSV, JSON, JSONL, YAML, Parquet and xlsx files as people save them.
package table

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// A Row is one record. Its values are what encoding/json decodes to, with
// numbers kept as written; from a CSV file they are all strings. One that could not be read is an [Unread].
type Row struct {
	Place  string         // "cases.csv:12"
	Values map[string]any // nil once packed; Get and All serve both ways

	names  *[]string
	packed []any
}

// Pack returns the row in a fifth of the memory, sharing its column names with
// another packed row if they are the same.
func (r Row) Pack(like Row) Row {
	p := Row{Place: r.Place, names: like.names, packed: make([]any, 0, len(r.Values))}
	lacks := func(column string) bool {
		_, has := r.Values[column]
		return !has
	}
	if p.names == nil || len(*p.names) != len(r.Values) || slices.ContainsFunc(*p.names, lacks) {
		p.names = new(r.Columns())
	}
	for _, column := range *p.names {
		p.packed = append(p.packed, r.Values[column])
	}
	return p
}

// Get returns the value of a column or a dotted name, which is nil if it is absent. See [Row.Lookup].
func (r Row) Get(name string) any {
	value, _ := r.Lookup(name)
	return value
}

func (r Row) column(name string) (value any, found bool) {
	if r.names == nil {
		value, found = r.Values[name]
		return value, found
	}
	i, found := slices.BinarySearch(*r.names, name)
	if !found {
		return nil, false
	}
	return r.packed[i], true
}

// All returns every value.
func (r Row) All() map[string]any {
	all := map[string]any{}
	for _, column := range r.Columns() {
		all[column] = r.Get(column)
	}
	return all
}

// Text returns a column as it would stand in a question.
func (r Row) Text(column string) (string, bool) { return Text(r.Get(column)) }

// Text returns a value as it would stand in a question. It reports false for one that is absent.
func Text(value any) (string, bool) {
	switch v := value.(type) {
	case nil, Unread:
		return "", false
	case string:
		return v, true
	case json.Number:
		return string(v), true
	default:
		var out strings.Builder
		enc := json.NewEncoder(&out)
		enc.SetEscapeHTML(false)
		err := enc.Encode(v)
		return strings.TrimSuffix(out.String(), "\n"), err == nil
	}
}

// Trimmed is a value's [Text] without spaces at its ends. It is empty for one that is absent.
func Trimmed(value any) string {
	written, _ := Text(value)
	return strings.TrimSpace(written)
}

// Columns returns the row's column names in order. Do not change them.
func (r Row) Columns() []string {
	if r.names != nil {
		return *r.names
	}
	return slices.Sorted(maps.Keys(r.Values))
}

var wordBreaks = strings.NewReplacer(" ", "_", "-", "_")

// Plain spells a heading as a program would: "Case ID" is case_id.
func Plain(column string) string { return wordBreaks.Replace(strings.ToLower(text.Squeeze(column))) }

func tooLarge(place string) error {
	return fault.At(place, "the case is larger than the limit of %s", limit.Size(limit.Case)).
		Hint("keep a large input in a file of its own, and give a command arm its path")
}

// lines turns rising offsets into places without reading the text twice.
type lines struct {
	name, content string
	offset, above int
}

func (l *lines) place(offset int) string {
	offset = min(max(offset, l.offset), len(l.content))
	l.above += strings.Count(l.content[l.offset:offset], "\n")
	l.offset = offset
	return l.name + ":" + strconv.Itoa(l.above+1)
}
