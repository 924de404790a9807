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
	oneObject := strings.HasPrefix(strings.TrimSpace(content), "{") && json.Valid([]byte(content))
	if !oneObject || opt.Path != "" || opt.AsFirstRead {
		return ParseJSON(name, content, opt)
	}
	rows, numbered := transpose(name, content)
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

// transpose takes a valid object. It reports false unless each of its values is an object with numbers for keys.
// It goes token by token, to keep the rows in the file's order.
func transpose(name, content string) (rows []Row, numbered bool) {
	r := json.NewDecoder(strings.NewReader(content))
	r.UseNumber()
	next := func() json.Token {
		token, _ := r.Token()
		return token
	}
	byNumber := map[string]map[string]any{}
	for next(); r.More(); next() { // these pass the opening brace, and each column's closing one
		column, _ := next().(string)
		if next() != json.Delim('{') {
			return nil, false
		}
		for r.More() {
			number, _ := next().(string)
			var value any
			if _, err := strconv.ParseUint(number, 10, 64); err != nil || r.Decode(&value) != nil {
				return nil, false
			}
			if byNumber[number] == nil {
				byNumber[number] = map[string]any{}
				rows = append(rows, Row{Place: fmt.Sprintf("%s, row %q", name, number), Values: byNumber[number]})
			}
			byNumber[number][column] = value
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
