package scene

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/masterwork/masterwork/internal/answer"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/specs"
)

// These checks compare a reply with the texts that they expect: all of it, or a part.

func equalsCheck(_ loader, axis specs.Axis) (method, error) {
	template := parseTemplate(axis.Value)
	want := template.fill
	if axis.Structured {
		want = func(row table.Row) string { return template.fillWith(row, inJSONString) }
	}
	m := textMethod(axis, textTest{
		expected: want,
		sample:   want,
		alone:    true,
		passes:   func(got string, row table.Row) bool { return equal(fold(axis, got), fold(axis, want(row))) },
		unread:   func(got string, row table.Row) string { return whyUnequal(got, want(row)) },
	})
	m.comparesValues = true
	// equals: "" in the spec is meant.
	if len(template.columns) > 0 {
		m.vet = func(row table.Row) error { return vetBlank(axis, template, row) }
	}
	return m, nil
}

func oneOfCheck(_ loader, axis specs.Axis) (method, error) {
	wants, err := newExpectedList(axis)
	m := listMethod(wants, equal)
	m.comparesValues = true
	m.text.alone = true
	m.text.unread = func(got string, row table.Row) string {
		if slices.ContainsFunc(wants.texts(row), func(want string) bool { return holdsAsWords(got, want) }) {
			return amongOtherWords
		}
		return ""
	}
	return m, err
}

func containsCheck(_ loader, axis specs.Axis) (method, error) {
	wants, err := newExpectedList(axis)
	wants.textsOnly = true
	return listMethod(wants, strings.Contains), err
}

func lacksCheck(l loader, axis specs.Axis) (method, error) {
	m, err := containsCheck(l, axis)
	contains := m.text.passes
	m.text.passes = func(got string, row table.Row) bool { return !contains(got, row) }
	m.text.forbids = true
	return m, err
}

// listMethod passes a reply that fits any of the expected texts.
func listMethod(wants expectedList, fits func(got, want string) bool) method {
	m := textMethod(wants.axis, textTest{
		expected: wants.describe,
		sample:   wants.first,
		passes: func(got string, row table.Row) bool {
			got = fold(wants.axis, got)
			return slices.ContainsFunc(wants.texts(row), func(want string) bool {
				return fits(got, fold(wants.axis, want))
			})
		},
	})
	m.columns = wants.columns()
	m.vet = wants.vet
	return m
}

func fold(axis specs.Axis, s string) string {
	if axis.IgnoreCase {
		return strings.ToLower(s)
	}
	return s
}

// equal compares an expected object or list as a JSON value. Anything else is text, so 1.10 is not 1.1.
func equal(got, want string) bool {
	if strings.TrimSpace(got) == strings.TrimSpace(want) {
		return true
	}
	value := answer.JSON(want)
	return value != nil && answer.SameJSON(value, answer.JSON(got))
}

const amongOtherWords = "the answer is there, but with other text or in other capitals"

// whyUnequal tells a reply in another format from one that is only wrong, for which it returns "".
func whyUnequal(got, want string) string {
	value := answer.JSON(want)
	_, isList := value.([]any)
	switch {
	case value == nil && holdsAsWords(got, want):
		return amongOtherWords
	case value == nil || answer.JSON(got) != nil:
		return ""
	case isList:
		return "the reply is not a JSON list (for a list of right answers, use one_of)"
	}
	return "the reply is not JSON"
}

// holdsAsWords reports whether a text holds another between spaces or punctuation, in any capitals.
func holdsAsWords(s, part string) bool {
	words := func(s string) string {
		parts := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
		return " " + strings.Join(parts, " ") + " "
	}
	wanted := words(part)
	return strings.TrimSpace(wanted) != "" && strings.Contains(words(s), wanted)
}

// inJSONString escapes what a case puts into a string of a JSON value, so that its text stays text.
func inJSONString(s string) string {
	quoted, _ := json.Marshal(s) // a string always can be
	return string(quoted[1 : len(quoted)-1])
}
