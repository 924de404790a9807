package recorded

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/table"
)

var mapFormat = format{name: "JSON map", holds: isMap, read: readMap, tabular: true}

func isMap(f *file) bool { return f.alone && !f.isRow() && len(f.lists()) == 0 }

// readMap reads {id: result}. It goes key by key, since a map would keep only
// the last of two results for one id.
func readMap(r *reading) error {
	dec := json.NewDecoder(strings.NewReader(r.content))
	dec.UseNumber()
	if _, err := dec.Token(); err != nil {
		return err
	}
	var rows []table.Row
	line, counted := 1, 0
	for dec.More() {
		id, err := dec.Token()
		if err != nil {
			return err
		}
		at := int(dec.InputOffset())
		line += strings.Count(r.content[counted:at], "\n")
		counted = at
		var result any
		if err := dec.Decode(&result); err != nil {
			return err
		}
		row := table.Row{Place: fmt.Sprintf("%s:%d", r.name, line)}
		row.Values, _ = result.(map[string]any)
		if row.Values == nil {
			row.Values = map[string]any{soleAxis: result}
		}
		row.Values[caseColumn] = id
		rows = append(rows, row)
	}
	return r.rows(rows)
}
