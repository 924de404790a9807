package scene

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/answer"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/specs"
)

// An expectedList is the texts that a check looks for. A list may stand in the spec, in a case, or in both.
type expectedList struct {
	axis      specs.Axis
	templates []template
	// textsOnly is set where [1, 2] in a case could as well be the very text to look for.
	textsOnly bool
}

func newExpectedList(axis specs.Axis) (expectedList, error) {
	e := expectedList{axis: axis}
	if !axis.Structured {
		e.templates = []template{parseTemplate(axis.Value)}
		return e, nil
	}
	items, _ := answer.JSON(axis.Value).([]any)
	if len(items) == 0 {
		return e, fault.New("is an empty list").Hint(`write the texts to look for, such as ["yes", "{{answer}}"]`)
	}
	for _, item := range items {
		e.templates = append(e.templates, parseTemplate(textOf(item)))
	}
	return e, nil
}

func (e expectedList) columns() (columns []string) {
	for _, t := range e.templates {
		columns = append(columns, t.columns...)
	}
	return columns
}

// texts gives one for each item of each list.
func (e expectedList) texts(row table.Row) (texts []string) {
	for _, t := range e.templates {
		listed := slices.IndexFunc(t.columns, func(column string) bool { return listIn(row, column) != nil })
		if listed < 0 {
			texts = append(texts, t.fill(row))
			continue
		}
		for _, item := range listIn(row, t.columns[listed]) {
			withItem := t.showing(t.columns[listed], func(table.Row) string { return textOf(item) })
			texts = append(texts, withItem.fill(row))
		}
	}
	return texts
}

func (e expectedList) first(row table.Row) string { return e.texts(row)[0] }

func (e expectedList) describe(row table.Row) string { return strings.Join(e.texts(row), " | ") }

// vet refuses a case that leaves nothing to look for, or whose list cannot be read with certainty.
func (e expectedList) vet(row table.Row) error {
	for _, t := range e.templates {
		lists := 0
		for _, column := range t.columns {
			if err := e.vetColumn(row, column); err != nil {
				return err
			}
			if listIn(row, column) != nil {
				lists++
			}
		}
		if lists > 1 {
			return refuseCase(e.axis, row, t.fill(row), "which joins several lists in one text").
				Hint(`give each its own text, as in ["{{a}}", "{{b}}"]`)
		}
		if err := vetBlank(e.axis, t, row); err != nil {
			return err
		}
	}
	return nil
}

func (e expectedList) vetColumn(row table.Row, column string) error {
	written, _ := row.Text(column)
	refuse := func(why string) *fault.Error { return refuseCase(e.axis, row, written, why) }
	const asText = `to look for that very text, use matches: "{{%s}}"`
	items := listIn(row, column)
	_, isText := row.Get(column).(string)
	_, isObject := row.Get(column).(map[string]any)
	switch {
	case isObject:
		return refuse("which is an object").Hint("name the list inside it, as in {{%s.NAME}}; "+asText, column, column)
	case items == nil && pythonList.MatchString(written):
		return refuse("which is a list as Python prints one").
			Hint(`save it as JSON, as in ["a", "b"]; `+asText, column)
	case items == nil:
		return nil
	case len(items) == 0 || slices.ContainsFunc(items, isBlank):
		return refuse("which is a list with nothing in it, or with a blank item").
			Hint("fill in the expected values, or remove the case")
	case !e.textsOnly:
		return nil
	case slices.ContainsFunc(items, isNested), isText && slices.ContainsFunc(items, isNoString):
		return refuse("which could be a list of texts, or one text").
			Hint(`for a list, put each item in quotes, as in ["1", "2"]; `+asText, column)
	}
	return nil
}

// pythonList is what pandas writes to a CSV file for a list of texts.
var pythonList = regexp.MustCompile(`(?s)^\s*\[['"].*['"]\]\s*$`)

// listIn returns a column's list, or nil. A CSV file or a sheet holds one as JSON text.
func listIn(row table.Row, column string) []any {
	value := row.Get(column)
	if written, isText := value.(string); isText {
		value = answer.JSON(written)
	}
	list, _ := value.([]any)
	return list
}

// textOf is a list's item as it would stand in a question.
func textOf(item any) string {
	written, _ := table.Text(item)
	return written
}

func isBlank(item any) bool { return strings.TrimSpace(textOf(item)) == "" }

func isNoString(item any) bool {
	_, isString := item.(string)
	return !isString
}

func isNested(item any) bool {
	switch item.(type) {
	case string, json.Number, bool:
		return false
	}
	return true
}

// vetBlank refuses a case that leaves nothing to look for. A space that the axis itself spells out is meant.
func vetBlank(axis specs.Axis, t template, row table.Row) error {
	want := t.fill(row)
	if want != "" && (len(t.columns) == 0 || strings.TrimSpace(want) != "") {
		return nil
	}
	why := "which every reply contains"
	if axis.Check == "equals" || axis.Check == "one_of" {
		why = "so only an empty reply would pass"
	}
	return refuseCase(axis, row, want, why).Hint("fill in the expected value, or remove the case")
}
