package table

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

// An Unread stands for a value that has no text, such as an image or a formula that was never calculated.
// It does no harm until its column is used.
type Unread struct {
	What string // completes "the column holds"
	Way  string
}

// MarshalJSON gives a user's program null.
func (Unread) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// FindUnread returns the first [Unread] in a value, at any depth.
func FindUnread(value any) (Unread, bool) {
	switch v := value.(type) {
	case Unread:
		return v, true
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if unread, found := FindUnread(v[key]); found {
				return unread, true
			}
		}
	case []any:
		for _, item := range v {
			if unread, found := FindUnread(item); found {
				return unread, true
			}
		}
	}
	return Unread{}, false
}

// NumberOrText keeps a text as it is written, and makes it a number if JSON would write one so.
func NumberOrText(written string) any {
	isNumber := strings.IndexAny(written, "-0123456789") == 0 && strings.TrimSpace(written) == written &&
		json.Valid([]byte(written))
	if isNumber {
		return json.Number(written)
	}
	return written
}

// floatValue is the shortest number that is the same float, so a float32's 0.1 stays 0.1.
func floatValue[F float32 | float64](f F) any {
	written, err := json.Marshal(f)
	if err != nil {
		return Unread{"NaN or an infinity", "fill it in, or remove the row"}
	}
	return json.Number(written)
}

const timeOfDay = "15:04:05.999999999"

// moment spells a time without a zone. Midnight is left off, since plain dates are often stored so.
func moment(t time.Time) string {
	return strings.TrimSuffix(t.Format(time.DateOnly+" "+timeOfDay), " 00:00:00")
}
