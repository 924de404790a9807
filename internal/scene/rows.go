package scene

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A noter hears of what may have been read otherwise than it was meant.
type noter = func(format string, args ...any)

// readRows returns the rows that where, skip and limit keep.
// compared are those of the columns that a reply must equal.
func readRows(from *specs.Cases, columns, compared []string, note noter) (rows []table.Row, err error) {
	where, err := parseWhere(from.Place+".where", from.Where)
	if err != nil {
		return nil, err
	}
	if from.File.Path == "" {
		rows, err = table.ParseJSON(from.Place, from.Inline, table.Options{})
		for i := range rows {
			rows[i].Place = fmt.Sprintf("%s[%d]", from.Place, i)
		}
	} else {
		rows, err = table.Read(from.File.Path, table.Options{
			Path: from.Path, Sheet: from.Sheet, AsFirstRead: from.AsFirstRead, Note: note, Compared: compared,
			Columns: slices.Concat([]string{"id"}, columns, where.columns()),
		})
	}
	switch {
	case err != nil:
		return nil, fault.Within(from.Place, err)
	case len(rows) == 0:
		return nil, fault.At(from.Place, "there are no cases in it").
			Hint("add rows; in a CSV file they go under a header that names the columns")
	}
	rows, err = where.keep(from.Place+".where", rows, note)
	if err != nil {
		return nil, err
	}
	if from.Skip >= len(rows) {
		all := text.Count(len(rows), "row")
		return nil, fault.At(from.Place, "skips %d of its %s, which leaves no cases", from.Skip, all).Hint("lower skip")
	}
	rows = rows[from.Skip:]
	if from.Limit > 0 && from.Limit < len(rows) {
		rows = slices.Clone(rows[:from.Limit])
	}
	return rows, nil
}

// refuseUnread refuses a row that has, under a name that is used, a value that could not be read.
func refuseUnread(row table.Row, name string) error {
	if unread, found := table.FindUnread(row.Get(name)); found {
		return fault.At(row.Place, "the column %q holds %s", name, unread.What).Hint("%s", unread.Way)
	}
	return nil
}

// A filter has, by column, the values of which a row must have one.
type filter map[string][]any

func parseWhere(place, where string) (filter, error) {
	if where == "" {
		return nil, nil
	}
	var written map[string]any
	dec := json.NewDecoder(strings.NewReader(where))
	dec.UseNumber()
	if err := dec.Decode(&written); err != nil {
		return nil, fault.At(place, "is not a JSON object").Hint(`write {"COLUMN": "value"}`)
	}
	f := filter{}
	for column, value := range written {
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		f[column] = values
	}
	return f, nil
}

func (f filter) columns() []string { return slices.Sorted(maps.Keys(f)) }

// hash is alike whatever the order of columns and of values.
func (f filter) hash() string {
	var parts []string
	for _, column := range f.columns() {
		var values []string
		for _, value := range f[column] {
			values = append(values, table.Trimmed(value))
		}
		slices.Sort(values)
		parts = append(parts, column, seal.Hash(values...))
	}
	return seal.Hash(parts...)
}

func (f filter) keep(place string, rows []table.Row, note noter) ([]table.Row, error) {
	for _, column := range f.columns() {
		if err := f.vet(place, column, rows, note); err != nil {
			return nil, err
		}
	}
	all := text.Count(len(rows), "row")
	rows = slices.DeleteFunc(rows, func(row table.Row) bool { return !f.keeps(row) })
	if len(rows) == 0 {
		return nil, fault.At(place, "keeps none of the %s", all).
			Hint("a row must have a value that is named for each column; name other values, or fewer columns")
	}
	return rows, nil
}

func (f filter) keeps(row table.Row) bool {
	for column, values := range f {
		if !slices.ContainsFunc(values, isValueOf(row.Get(column))) {
			return false
		}
	}
	return true
}

// vet refuses a column or a value that no row has, since a slip of spelling would drop cases in silence.
func (f filter) vet(place, column string, rows []table.Row, note noter) error {
	present := map[string]any{} // the column's values, by their text
	for _, row := range rows {
		if err := refuseUnread(row, column); err != nil {
			return err
		}
		if value, found := row.Lookup(column); found {
			present[table.Trimmed(value)] = value
		}
		if _, isList := row.Get(column).([]any); isList {
			return fault.At(place, "the column %q holds lists, and where compares single values", column).
				Hint(`name one item, as in "%s.0"`, column)
		}
	}
	if len(present) == 0 {
		return fault.At(place, "names the column %q, which no row has", column).Hint("%s", rows[0].Suggest(column))
	}
	spellings := slices.Sorted(maps.Keys(present))
	for _, wanted := range f[column] {
		matches := func(spelling string) bool { return isValueOf(present[spelling])(wanted) }
		if !slices.ContainsFunc(spellings, matches) {
			return fault.At(place, "no row has %s in the column %q", text.Excerpt(table.Trimmed(wanted)), column).
				Hint("%s", text.Head(text.Suggest(table.Trimmed(wanted), spellings), 400))
		}
		for _, spelling := range spellings {
			kept := slices.ContainsFunc(f[column], isValueOf(present[spelling]))
			if !kept && loosely(spelling) == loosely(table.Trimmed(wanted)) {
				note("where leaves out the rows whose %s is %q, which is not quite %q; list both to keep them",
					column, spelling, table.Trimmed(wanted))
			}
		}
	}
	return nil
}

// loosely is alike for the ways in which people type one word.
func loosely(word string) string {
	return strings.ToLower(strings.TrimRight(norm.NFKC.String(word), ".,;:! "))
}

// isValueOf returns a test of whether a cell has a value. A file's format must not matter, so the number 1
// is also the text 1.0, and true is also TRUE.
func isValueOf(cell any) func(wanted any) bool {
	got := table.Trimmed(cell)
	return func(wanted any) bool {
		switch want := wanted.(type) {
		case bool:
			return strings.EqualFold(got, strconv.FormatBool(want))
		case json.Number:
			number, isNumber := table.NumberOrText(got).(json.Number)
			return isNumber && equalExactly(number, want)
		}
		return got == table.Trimmed(wanted)
	}
}

// equalExactly is exact far past the digits of a float, which could not tell two long ids apart.
func equalExactly(a, b json.Number) bool {
	const bits = 256
	x, _, errA := big.ParseFloat(string(a), 10, bits, big.ToNearestEven)
	y, _, errB := big.ParseFloat(string(b), 10, bits, big.ToNearestEven)
	return a == b || errA == nil && errB == nil && x.Cmp(y) == 0
}
