// Package differ says where two stored values part.
package differ

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
)

// A Difference is one field, as JSON, in the value that was found and in the one expected.
type Difference struct{ Field, Found, Expected string }

// Values compares two values as JSON spells them, but for the fields named in
// except. An absent field is null, and numbers may differ as two machines' do.
func Values(found, expected any, except ...string) []Difference {
	return walk("", plain(found), plain(expected), except)
}

func plain(v any) (decoded any) {
	data, _ := json.Marshal(v) // stored values encode
	_ = json.Unmarshal(data, &decoded)
	return decoded
}

func walk(field string, found, expected any, except []string) []Difference {
	switch f := found.(type) {
	case map[string]any:
		if e, ok := expected.(map[string]any); ok {
			return walkObjects(field, f, e, except)
		}
	case []any:
		if e, ok := expected.([]any); ok && len(e) == len(f) {
			return walkLists(field, f, e, except)
		}
	case float64:
		if e, ok := expected.(float64); ok && math.Abs(f-e) <= 1e-12+1e-7*math.Abs(e) {
			return nil
		}
	default:
		if found == expected {
			return nil
		}
	}
	return []Difference{{field, spell(found), spell(expected)}}
}

func walkObjects(field string, found, expected map[string]any, except []string) (all []Difference) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(found)), maps.Keys(expected))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if slices.Contains(except, name) {
			continue
		}
		inner := strings.TrimPrefix(field+"."+name, ".")
		all = append(all, walk(inner, found[name], expected[name], except)...)
	}
	return all
}

func walkLists(field string, found, expected []any, except []string) (all []Difference) {
	for i := range found {
		all = append(all, walk(fmt.Sprintf("%s[%d]", field, i), found[i], expected[i], except)...)
	}
	return all
}

func spell(v any) string {
	if s, ok := v.(string); ok {
		return text.Excerpt(s)
	}
	data, _ := json.Marshal(v)
	return text.Head(string(data), 120)
}
