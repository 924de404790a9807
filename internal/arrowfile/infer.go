package arrowfile

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/table"
)

// Inferred is a column of booleans, integers or numbers if every row's text is one, and otherwise of strings.
// A blank text is null. Only the texts decide, since a CSV file has no types.
func Inferred[T any](name string, rows []T, get func(*T) string) Column[T] {
	trimmed := func(row *T) string { return strings.TrimSpace(get(row)) }
	switch {
	case allParse(rows, trimmed, parseBool):
		return parsed(name, asBool, trimmed, parseBool)
	case allParse(rows, trimmed, parseInt):
		return parsed(name, asInt, trimmed, parseInt)
	case allParse(rows, trimmed, parseFloat) && !mergesSpellings(rows, trimmed):
		return parsed(name, asFloat, trimmed, parseFloat)
	}
	return WordsIf(name, func(row *T) (string, bool) {
		written := get(row)
		return written, strings.TrimSpace(written) != ""
	})
}

func parsed[T, V any](name string, as encoding[V], get func(*T) string, parse func(string) (V, bool)) Column[T] {
	return newColumn(name, as, func(row *T) (V, bool) { return parse(get(row)) })
}

// allParse is false if every text is blank.
func allParse[T, V any](rows []T, get func(*T) string, parse func(string) (V, bool)) (some bool) {
	for i := range rows {
		written := get(&rows[i])
		if written == "" {
			continue
		}
		if _, ok := parse(written); !ok {
			return false
		}
		some = true
	}
	return some
}

// mergesSpellings reports whether two texts are one number, as the versions 3.1 and 3.10 would be.
func mergesSpellings[T any](rows []T, get func(*T) string) bool {
	spellings := map[float64]string{}
	for i := range rows {
		written := get(&rows[i])
		x, present := parseFloat(written)
		if !present {
			continue
		}
		if earlier, seen := spellings[x]; seen && earlier != written {
			return true
		}
		spellings[x] = written
	}
	return false
}

func parseBool(written string) (value, ok bool) {
	value = strings.EqualFold(written, "true")
	return value, value || strings.EqualFold(written, "false")
}

// parseInt refuses 007 and +7, which are codes.
func parseInt(written string) (int64, bool) {
	n, err := strconv.ParseInt(written, 10, 64)
	return n, err == nil && strconv.FormatInt(n, 10) == written
}

// parseFloat refuses an integer that is too long for a float to keep its digits.
func parseFloat(written string) (float64, bool) {
	const exactDigits = 15
	number, isNumber := table.NumberOrText(written).(json.Number)
	if !isNumber || len(written) > exactDigits && !strings.ContainsAny(written, ".eE") {
		return 0, false
	}
	x, err := number.Float64()
	return x, err == nil
}
