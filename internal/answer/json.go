package answer

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// JSON decodes a text that is one JSON object or list. It returns nil for any other.
func JSON(s string) (value any) {
	s = strings.TrimSpace(s)
	opens := strings.HasPrefix(s, "{") || strings.HasPrefix(s, "[")
	if !opens || !json.Valid([]byte(s)) {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(s))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// SameJSON compares two values from [JSON]. The order of keys does not matter, and 1 is 1.0.
func SameJSON(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, SameJSON)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, SameJSON)
	case json.Number:
		b, ok := b.(json.Number)
		return ok && sameJSONNumber(a, b)
	}
	return a == b
}

// sameJSONNumber compares exactly, so that no long integer is rounded.
func sameJSONNumber(a, b json.Number) bool {
	if a == b || len(a) > longest || len(b) > longest {
		return a == b
	}
	x, okX := new(big.Rat).SetString(string(a))
	y, okY := new(big.Rat).SetString(string(b))
	return okX && okY && x.Cmp(y) == 0
}
