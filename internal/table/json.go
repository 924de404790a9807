package table

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// ParseJSON reads a list of objects, such a list inside an object, or objects
// one after another as in JSONL.
func ParseJSON(name, content string, opt Options) ([]Row, error) {
	r := jsonReader{json.NewDecoder(strings.NewReader(content)), lines{name: name, content: content}}
	r.UseNumber()
	if opt.Path != "" {
		for key := range strings.SplitSeq(opt.Path, ".") {
			if err := r.enter(key); err != nil {
				return nil, err
			}
		}
	}
	listed := opt.Path != "" || strings.HasPrefix(strings.TrimSpace(content), "[")
	if listed {
		if open, err := r.Token(); err != nil || open != json.Delim('[') {
			return nil, noList(r.here(), opt.Path)
		}
	}
	var rows []Row
	for r.More() {
		row, err := r.row()
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	if listed {
		if _, err := r.Token(); err != nil {
			return nil, r.broken(err)
		}
	}
	if _, err := r.Token(); opt.Path == "" && !errors.Is(err, io.EOF) {
		return nil, r.broken(errors.New("there is more after the last row"))
	}
	if !listed && len(rows) == 1 {
		return rows, wrapper(rows[0], opt.Columns)
	}
	return rows, nil
}

type jsonReader struct {
	*json.Decoder
	lines lines
}

// next is the offset of the value to come.
func (r *jsonReader) next() int {
	rest := r.lines.content[r.InputOffset():]
	return len(r.lines.content) - len(strings.TrimLeft(rest, ",: \t\r\n"))
}

func (r *jsonReader) here() string { return r.lines.place(r.next()) }

func (r *jsonReader) broken(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.At(r.here(), "the file ends in the middle of a row or list").
			Hint("it may have been cut short; save it again")
	}
	return fault.At(r.here(), "not valid JSON: %v", err).Hint("fix the row that starts on this line")
}

func (r *jsonReader) row() (Row, error) {
	start := r.next()
	row := Row{Place: r.here()}
	var value any
	if err := r.Decode(&value); err != nil {
		return row, r.broken(err)
	}
	if int(r.InputOffset())-start > limit.Case {
		return row, tooLarge(row.Place)
	}
	row.Values, _ = value.(map[string]any)
	if row.Values == nil {
		return row, fault.At(row.Place, "a row must be an object").
			Hint(`write each as {"question": "...", "answer": "..."}`)
	}
	return row, nil
}

// enter moves to the value of one key of the object that comes next.
func (r *jsonReader) enter(key string) error {
	place := r.here()
	if open, err := r.Token(); err != nil || open != json.Delim('{') {
		return noObject(place, key)
	}
	var keys []string
	for r.More() {
		token, err := r.Token()
		if err != nil {
			return r.broken(err)
		}
		name, _ := token.(string)
		if name == key {
			return nil
		}
		keys = append(keys, name)
		if err := r.Decode(new(json.RawMessage)); err != nil {
			return r.broken(err)
		}
	}
	return noKey(place, key, keys)
}

func noList(place, path string) error {
	return fault.At(place, "path %q does not lead to a list", path).
		Hint(`name each key on the way, as in path: "data.test"`)
}

func noObject(place, key string) error {
	return fault.At(place, "path looks for %q, but there is no object here", key).
		Hint("remove path if the file is already a list of rows")
}

func noKey(place, key string, keys []string) error {
	return fault.At(place, "path looks for %q, and the object has no such key", key).
		Hint("%s", text.Suggest(key, keys))
}

// wrapper refuses an object that only holds the rows, which would pass for one row.
func wrapper(row Row, wanted []string) error {
	for _, column := range wanted {
		if _, ok := row.Lookup(column); ok {
			return nil
		}
	}
	var refusal *fault.Error
	for _, key := range row.Columns() {
		list, _ := row.Values[key].([]any)
		if len(list) == 0 {
			continue
		}
		refusal = fault.At(row.Place, "the file holds one object, not a list of rows")
		if _, holdsRows := list[0].(map[string]any); holdsRows {
			return refusal.Hint("say where the list is: {file: ..., path: %q}", key)
		}
	}
	if refusal != nil {
		return refusal.Hint(`save a list of objects, as to_json(orient="records") does in pandas`)
	}
	return nil
}
