package table

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/limit"
)

// parseJSONFile also reads what pandas writes by default: an object of columns, each from row number to value.
func parseJSONFile(name, content string, opt Options) ([]Row, error) {
	whole := strings.HasPrefix(strings.TrimSpace(content), "{") && opt.Path == "" && !opt.AsFirstRead
	var columns map[string]json.RawMessage
	if !whole || json.Unmarshal([]byte(content), &columns) != nil {
		return ParseJSON(name, content, opt)
	}
	rows, numbered := transpose(name, columns)
	if !numbered {
		rows, err := ParseJSON(name, content, opt)
		if err == nil {
			noteOnOneObject(rows[0], opt)
		}
		return rows, err
	}
	for _, row := range rows {
		if written, _ := Text(row.Values); len(written) > limit.Case {
			return nil, tooLarge(row.Place)
		}
	}
	return rows, nil
}

// transpose reports false unless every column has the same row numbers. The rows stay in the file's order.
func transpose(name string, columns map[string]json.RawMessage) (rows []Row, numbered bool) {
	var numbers []string
	for column, cells := range columns {
		r := json.NewDecoder(strings.NewReader(string(cells)))
		r.UseNumber()
		if open, _ := r.Token(); open != json.Delim('{') {
			return nil, false
		}
		isFirst, count := rows == nil, 0
		for ; r.More(); count++ {
			key, _ := r.Token() // the whole file is known to be JSON
			number, _ := key.(string)
			if isFirst {
				numbers = append(numbers, number)
				rows = append(rows, Row{Place: fmt.Sprintf("%s, row %q", name, number), Values: map[string]any{}})
			}
			var value any
			_, notNumber := strconv.ParseUint(number, 10, 64)
			if notNumber != nil || count >= len(numbers) || numbers[count] != number || r.Decode(&value) != nil {
				return nil, false
			}
			rows[count].Values[column] = value
		}
		if count == 0 || count != len(numbers) {
			return nil, false
		}
	}
	return rows, rows != nil
}

// noteOnOneObject speaks up if a file's only row may hold columns, as it may when each value is a list or an object.
func noteOnOneObject(row Row, opt Options) {
	for _, value := range row.Values {
		switch value.(type) {
		case []any, map[string]any:
		default:
			return
		}
	}
	opt.note(`%s: the file is one object, and so one row; if it holds several, save them as a list, `+
		`as to_json(orient="records") does in pandas`, row.Place)
}
