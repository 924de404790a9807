package arrowfile

import (
	"math"
	"strconv"
	"strings"
)

// Inferred is a column of booleans, integers or numbers if every row's text is one, and otherwise of strings.
// It never changes a value or makes two of them one, so the column divides the rows as their texts do.
// A text loses the space at its ends, and a blank one is null. Only the texts decide, since a CSV file has no types.
func Inferred[T any](name string, rows []T, get func(*T) string) Column[T] {
	trimmed := func(row *T) string { return strings.TrimSpace(get(row)) }
	switch {
	case allParse(rows, trimmed, parseBool) && !mergesSpellings(rows, trimmed, parseBool):
		return parsed(name, asBool, trimmed, parseBool)
	case allParse(rows, trimmed, parseInt):
		return parsed(name, asInt, trimmed, parseInt)
	case allParse(rows, trimmed, parseFloat) && !mergesSpellings(rows, trimmed, parseFloat):
		return parsed(name, asFloat, trimmed, parseFloat)
	}
	return WordsIf(name, func(row *T) (string, bool) {
		written := trimmed(row)
		return written, written != ""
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

// mergesSpellings reports whether two texts are one value, as 1 and 1.0 or TRUE and true would be.
func mergesSpellings[T any, V comparable](rows []T, get func(*T) string, parse func(string) (V, bool)) bool {
	spellings := map[V]string{}
	for i := range rows {
		written := get(&rows[i])
		x, present := parse(written)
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

// parseFloat takes a number only as a program would print it, such as 2.5, 1.0 or 1e-07.
// So it refuses the version 3.10, the code 12e3 and more digits than a float keeps.
func parseFloat(written string) (float64, bool) {
	const exactBelow = 1 << 53
	x, err := strconv.ParseFloat(written, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, false
	}
	if written == strconv.FormatFloat(x, 'e', -1, 64) {
		return x, true
	}
	plain := strconv.FormatFloat(x, 'f', -1, 64)
	return x, math.Abs(x) < exactBelow && (written == plain || written == plain+".0")
}
