package scene

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A wantedCall is what called or never_called looks for.
type wantedCall struct {
	tool template
	// arguments are as JSON decodes them. Their strings may hold {{column}}.
	arguments map[string]any
	// times is 0 for any number.
	times int
}

// decodeExactly keeps numbers as they are written.
func decodeExactly(written string) (any, error) {
	return jsonschema.UnmarshalJSON(strings.NewReader(written))
}

// parseWantedCalls reads a tool's name, a call, or a list of those. The schema has settled their shapes.
func parseWantedCalls(axis specs.Axis) (wanted []wantedCall, err error) {
	var value any = axis.Value
	if axis.Structured {
		value, err = decodeExactly(axis.Value)
		if err != nil {
			return nil, err
		}
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		fields, isCall := item.(map[string]any)
		if !isCall {
			fields = map[string]any{"tool": item}
		}
		w := wantedCall{tool: parseTemplate(textOf(fields["tool"]))}
		if strings.TrimSpace(textOf(fields["tool"])) == "" {
			return nil, fault.New("has a blank where a tool's name should be").Hint("name the tool")
		}
		w.arguments, _ = fields["arguments"].(map[string]any)
		if times, given := fields["times"]; given {
			_, err = fmt.Sscan(textOf(times), &w.times)
		}
		wanted = append(wanted, w)
	}
	if len(wanted) == 0 {
		return nil, fault.New("lists no call, so it could not fail").Hint("name a tool, or remove the axis")
	}
	return wanted, err
}

// toolsOf names the tools that are looked for in a case.
func toolsOf(wanted []wantedCall, row table.Row) (names []string) {
	for _, w := range wanted {
		names = append(names, w.tool.fill(row))
	}
	return names
}

func (w wantedCall) columns() []string { return append(columnsWithin(w.arguments), w.tool.columns...) }

func columnsWithin(value any) (columns []string) {
	switch v := value.(type) {
	case string:
		return parseTemplate(v).columns
	case []any:
		for _, item := range v {
			columns = append(columns, columnsWithin(item)...)
		}
	case map[string]any:
		for _, field := range v {
			columns = append(columns, columnsWithin(field)...)
		}
	}
	return columns
}

// among gives the places of the calls that match. unsure names a call that may match, but cannot be read.
func (w wantedCall) among(calls []madeCall, row table.Row) (places []int, unsure error) {
	tool := w.tool.fill(row)
	for place, c := range calls {
		if c.tool != tool {
			continue
		}
		got, _ := decodeExactly(cmp.Or(strings.TrimSpace(c.arguments), "{}")) // it is nil if that fails
		_, isObject := got.(map[string]any)
		switch {
		case len(w.arguments) == 0, isObject && holds(got, w.arguments, &row):
			places = append(places, place)
		case !isObject && c.ran:
			const unread = "the arguments of a call to %s are not a JSON object: %s"
			unsure = fmt.Errorf(unread, tool, text.Excerpt(c.arguments))
		}
	}
	return places, unsure
}

// holds reports whether a value has all that is wanted. An object may have more fields, and a list no more items.
// row fills the strings of what is wanted. It is nil for a case's own value, which is never a template.
func holds(got, wanted any, row *table.Row) bool {
	switch w := wanted.(type) {
	case map[string]any:
		fields, isObject := got.(map[string]any)
		for name, field := range w {
			if !holds(fields[name], field, row) {
				return false
			}
		}
		return isObject
	case []any:
		items, isList := got.([]any)
		if !isList || len(items) != len(w) {
			return false
		}
		for n, item := range w {
			if !holds(items[n], item, row) {
				return false
			}
		}
		return true
	case string:
		if row != nil {
			w = parseTemplate(w).fill(*row)
		}
		return holdsText(got, w)
	}
	if spelt, isText := got.(string); isText {
		return holdsText(wanted, spelt)
	}
	return sameScalar(got, wanted)
}

// holdsText reads the text as JSON for any value but a string, since a CSV file has only text.
func holdsText(got any, wanted string) bool {
	switch g := got.(type) {
	case string:
		return g == wanted
	case bool:
		return strings.EqualFold(strings.TrimSpace(wanted), fmt.Sprint(g))
	}
	value, err := decodeExactly(wanted)
	_, isText := value.(string)
	return err == nil && !isText && holds(got, value, nil)
}

// sameScalar compares numbers by their value, so that 12 is 12.0.
func sameScalar(got, wanted any) bool {
	a, isNumber := got.(json.Number)
	b, wantsNumber := wanted.(json.Number)
	if !isNumber || !wantsNumber {
		return textOf(got) == textOf(wanted)
	}
	const bits = 256
	x, _, errA := big.ParseFloat(string(a), 10, bits, big.ToNearestEven)
	y, _, errB := big.ParseFloat(string(b), 10, bits, big.ToNearestEven)
	return a == b || errA == nil && errB == nil && x.Cmp(y) == 0
}
