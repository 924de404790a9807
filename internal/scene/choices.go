package scene

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/answer"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// choicesName stands in an ask for the lettered options, whatever their column is called.
const choicesName = "choices"

// loadChoices has {{choices}} show the options. It comes before the columns of the ask are noted.
func (l loader) loadChoices() {
	if l.Choices == "" {
		return
	}
	if l.Ask != "" && !slices.Contains(l.ask.columns, choicesName) {
		l.note("scene %s: its ask has no {{choices}}, so the arms are not shown the lettered options", l.Name)
	}
	l.ask = l.ask.showing(choicesName, func(row table.Row) string { return lettered(optionsIn(row, l.Choices)) })
	for n, column := range l.ask.columns {
		if column == choicesName {
			l.ask.columns[n] = l.Choices
		}
	}
	l.use(l.Place+".choices", l.Choices)
	l.Hashes.Ask = seal.Hash(l.Hashes.Ask, choicesName, l.Choices)
}

// optionsIn reads a list of options, or an object with one for each letter from A on. It is nil for anything else.
func optionsIn(row table.Row, column string) (options []string) {
	items := listIn(row, column)
	if items == nil {
		items = byLetter(row, column)
	}
	if len(items) > answer.MostOptions || slices.ContainsFunc(items, isNested) {
		return nil
	}
	for _, item := range items {
		options = append(options, textOf(item))
	}
	return options
}

func byLetter(row table.Row, column string) (items []any) {
	written, _ := row.Text(column)
	object, _ := answer.JSON(written).(map[string]any)
	for n := range len(object) {
		// Any other key leaves a letter without its option.
		items = append(items, object[answer.Letter(n)])
	}
	return items
}

func lettered(options []string) string {
	lines := make([]string, len(options))
	for n, option := range options {
		lines[n] = answer.Letter(n) + ". " + option
	}
	return strings.Join(lines, "\n")
}

// vetChoices refuses a case whose options cannot be shown.
func (l loader) vetChoices() error {
	if l.Choices == "" {
		return nil
	}
	for _, c := range l.Cases {
		if len(optionsIn(c.Row, l.Choices)) >= 2 {
			continue
		}
		written, _ := c.Row.Text(l.Choices)
		const noOptions = "the column %q holds %s, which is not a list of 2 to %d options"
		return fault.At(c.Row.Place, noOptions, l.Choices, text.Excerpt(written), answer.MostOptions).
			Hint(`write it as JSON, such as ["Paris", "Rome"]; `+
				`a list inside an object is named as in choices: "%s.text"`, l.Choices)
	}
	return nil
}
