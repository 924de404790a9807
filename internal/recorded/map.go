package recorded

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

var mapFormat = format{name: "JSON map", holds: isMap, read: readMap, tabular: true}

func isMap(f *file) bool { return f.alone && !f.isRow() && len(f.lists()) == 0 }

// A member is a key of a JSON object, with its value.
type member struct {
	key, place string
	value      any
	end        int // of the key, in the file
}

// readMap reads {id: result}, or {arm: {id: result}}.
func readMap(r *reading) error {
	results, err := r.members(0)
	if err != nil {
		return err
	}
	if r.sel.keysAreArms(results) {
		results, err = membersOfArm(r, results)
		if err != nil {
			return err
		}
	}
	var rows []table.Row
	flat := false
	for _, m := range results {
		values, nested := m.value.(map[string]any)
		if !nested {
			values = map[string]any{soleAxis: m.value}
			flat = true
		}
		values[caseColumn] = m.key
		rows = append(rows, table.Row{Place: m.place, Values: values})
	}
	if flat && areTotals(rows) {
		keys := make([]string, len(results))
		for i, m := range results {
			keys[i] = m.key
		}
		return fault.At(r.name, "holds totals, which cannot be paired: %s", text.List(keys, 4)).
			Hint("give a file with a result for each case; if these are cases, save them as rows with a case_id")
	}
	return r.rows(rows)
}

// members reads the first object from an offset on. It goes key by key, since
// a map would keep only the last of two results for one id.
func (f *file) members(offset int) (members []member, err error) {
	offset += strings.Index(f.content[offset:], "{")
	dec := json.NewDecoder(strings.NewReader(f.content[offset:]))
	dec.UseNumber()
	if _, err := dec.Token(); err != nil {
		return nil, err
	}
	line, counted := 1, 0
	for dec.More() {
		key, err := dec.Token()
		if err != nil {
			return nil, err
		}
		m := member{key: spell(key), end: offset + int(dec.InputOffset())}
		line += strings.Count(f.content[counted:m.end], "\n")
		counted = m.end
		m.place = fmt.Sprintf("%s:%d", f.name, line)
		if err := dec.Decode(&m.value); err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	return members, nil
}

// keysAreArms tells {arm: {id: result}} from {id: {axis: score}}: by what was chosen, or else by their shape.
func (s Select) keysAreArms(members []member) bool {
	inner := map[string]any{}
	for _, m := range members {
		object, _ := m.value.(map[string]any)
		maps.Copy(inner, object)
	}
	keys := slices.Collect(maps.Keys(inner))
	for _, name := range append(slices.Collect(maps.Values(s.Columns)), s.Scorer, armColumn, soleAxis) {
		if _, found := (table.Row{Values: inner}).Lookup(name); name != "" && (found || named(keys, name) != "") {
			return false
		}
	}
	if s.Arm != "" {
		return len(inner) > 0
	}
	const mostAxes = 20
	nested, numbered := true, true
	for key, value := range inner {
		_, isObject := value.(map[string]any)
		nested = nested && isObject
		numbered = numbered && strings.ContainsAny(key, "0123456789")
	}
	return len(inner) > len(members) && (nested || numbered || len(inner) > mostAxes)
}

func membersOfArm(r *reading, members []member) ([]member, error) {
	var names []string
	arms := map[string]member{}
	for _, m := range members {
		if _, isObject := m.value.(map[string]any); !isObject {
			continue
		}
		if first, twice := arms[m.key]; twice {
			return nil, fault.At(m.place, "the arm %q appears twice, first at %s", m.key, first.place).
				Hint("remove one, or rename it")
		}
		names = append(names, m.key)
		arms[m.key] = m
	}
	name, err := r.arm(names)
	if err != nil {
		return nil, err
	}
	return r.members(arms[name].end)
}
