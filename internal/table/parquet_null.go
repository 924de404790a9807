package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
)

// Parquet gives each struct of a column the fields of all of them.
// So a null field may be a null that was meant, or a key that this row never had.

// nullField stands for such a field until it is known what the column is used for.
var nullField = Unread{
	What: "a struct with a null field, and Parquet cannot say whether a right answer has that key",
	Way:  "save that column as JSON text, or the cases as JSONL",
}

func markNullFields(fields map[string]any) map[string]any {
	for key, value := range fields {
		if value == nil {
			fields[key] = nullField
		}
	}
	return fields
}

// unmarked is for an item of a list or a map, whose null is always meant.
func unmarked(value any) any {
	if value == any(nullField) {
		return nil
	}
	return value
}

// dropNullFields leaves them out, with a note. They stay, as [Unread], in a struct that a reply must equal.
func dropNullFields(rows []Row, opt Options) {
	changed := map[string]bool{}
	for _, row := range rows {
		for column, value := range row.Values {
			inDoubt := func(name string) bool { return isInside(name, column) && holdsNullField(row.Get(name)) }
			if slices.ContainsFunc(opt.Compared, inDoubt) {
				continue
			}
			if dropFrom(value) {
				changed[column] = true
			}
		}
	}
	if len(changed) > 0 {
		opt.note("the null fields of the structs in %s are left out, since Parquet cannot tell them from absent ones",
			text.List(slices.Sorted(maps.Keys(changed)), 5))
	}
}

func isInside(name, column string) bool { return name == column || strings.HasPrefix(name, column+".") }

// holdsNullField is false for such a field itself, which is only a value that the row lacks.
func holdsNullField(value any) bool {
	_, found := FindUnread(unmarked(value))
	return found
}

// dropFrom changes a value in place, and reports whether it had a null field.
func dropFrom(value any) (dropped bool) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			dropped = dropFrom(item) || dropped
		}
	case map[string]any:
		had := len(v)
		maps.DeleteFunc(v, func(_ string, field any) bool { return field == any(nullField) })
		dropped = len(v) < had
		for _, field := range v {
			dropped = dropFrom(field) || dropped
		}
	}
	return dropped
}
