package scene

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/answer"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A form is one way in which a case may name its right option. Each is a value of written_as.
type form string

const (
	asLetter     form = "letter"
	asText       form = "text"
	asIndexFrom0 form = "index_from_0"
	asIndexFrom1 form = "index_from_1"
)

var allForms = []form{asLetter, asText, asIndexFrom0, asIndexFrom1}

var oneLetter = regexp.MustCompile(`^\(?([A-Za-z])[).]?$`)

// indexes returns the options that an expected value names in this form. Without options, only a letter names one.
func (f form) indexes(want string, options []string) (found []int) {
	switch f {
	case asLetter:
		if match := oneLetter.FindStringSubmatch(want); match != nil {
			index := int(strings.ToUpper(match[1])[0] - 'A')
			return inRange(index, len(options) == 0 || index < len(options))
		}
	case asText:
		for n, option := range options {
			if strings.TrimSpace(option) == want {
				found = append(found, n)
			}
		}
	case asIndexFrom0, asIndexFrom1:
		// A spreadsheet may save 2 as 2.0.
		index, err := strconv.Atoi(strings.TrimSuffix(want, ".0"))
		if f == asIndexFrom1 {
			index--
		}
		return inRange(index, err == nil && 0 <= index && index < len(options))
	}
	return found
}

func inRange(index int, fits bool) []int {
	if fits {
		return []int{index}
	}
	return nil
}

// A choiceKey says which option of each case is right.
type choiceKey struct {
	axis    specs.Axis
	want    template
	choices string // the scene's column of options, or ""
	// forms are those in which the scene's cases may be written.
	forms []form
}

func choiceCheck(l loader, axis specs.Axis) (method, error) {
	key := &choiceKey{axis: axis, want: parseTemplate(axis.Value), choices: l.Choices}
	right := func(row table.Row) string { return answer.Letter(key.named(row, key.forms)[0]) }
	chosen := func(got string, row table.Row) string {
		if index, found := answer.Choice(got, key.options(row)); found {
			return answer.Letter(index)
		}
		return ""
	}
	m := textMethod(axis, textTest{
		expected: right,
		sample:   func(row table.Row) string { return "The answer is " + right(row) + "." },
		passes:   func(got string, row table.Row) bool { return chosen(got, row) == right(row) },
		read:     chosen,
		unread: func(got string, row table.Row) string {
			if chosen(got, row) == "" {
				return "found no one choice"
			}
			return ""
		},
	})
	m.settle = key.settle
	return m, nil
}

func (k *choiceKey) options(row table.Row) []string {
	if k.choices == "" {
		return nil
	}
	return optionsIn(row, k.choices)
}

func (k *choiceKey) expected(row table.Row) string { return strings.TrimSpace(k.want.fill(row)) }

// named returns the options that a case's expected value names in any of these forms.
func (k *choiceKey) named(row table.Row, forms []form) (found []int) {
	want, options := k.expected(row), k.options(row)
	for _, f := range forms {
		found = append(found, f.indexes(want, options)...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// settle finds how the cases are written, and refuses one that could name two options or names none.
func (k *choiceKey) settle(cases []*Case) error {
	k.forms = k.formsOf(cases)
	for _, c := range cases {
		if named := k.named(c.Row, k.forms); len(named) != 1 {
			return k.refuse(c.Row, named)
		}
	}
	return nil
}

// formsOf goes by all the cases together, since one alone is often ambiguous: 1 may be an index or an option.
func (k *choiceKey) formsOf(cases []*Case) []form {
	if k.axis.WrittenAs != "" {
		return []form{form(k.axis.WrittenAs)}
	}
	if forms := k.fitting(allForms, cases); len(forms) > 0 {
		return forms
	}
	// The forms are mixed. The cases that can only be indexes show where those count from.
	others, indexes := []form{asLetter, asText}, []form{asIndexFrom0, asIndexFrom1}
	onlyIndexes := slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool {
		return len(k.named(c.Row, others)) > 0 || len(k.named(c.Row, indexes)) == 0
	})
	if fitting := k.fitting(indexes, onlyIndexes); len(fitting) > 0 {
		return append(others, fitting...)
	}
	return allForms
}

// fitting keeps the forms in which every case names an option.
func (k *choiceKey) fitting(forms []form, cases []*Case) []form {
	return slices.DeleteFunc(slices.Clone(forms), func(f form) bool {
		return slices.ContainsFunc(cases, func(c *Case) bool { return len(k.named(c.Row, []form{f})) == 0 })
	})
}

func (k *choiceKey) refuse(row table.Row, named []int) *fault.Error {
	refuse := func(why string) *fault.Error { return refuseCase(k.axis, row, k.expected(row), why) }
	switch {
	case len(named) == 0 && k.choices == "":
		return refuse("which is not a letter").
			Hint(`for an index or an option's text, name the column of options in the scene, as in choices: "options"`)
	case len(named) == 0:
		return refuse("which names none of its options: " + text.List(k.options(row), 6)).
			Hint("write the right option's letter, its index or its text")
	}
	var letters, ways []string
	for _, index := range named {
		letters = append(letters, answer.Letter(index))
	}
	for _, f := range k.forms {
		if len(k.named(row, []form{f})) > 0 {
			ways = append(ways, "written_as: "+strconv.Quote(string(f)))
		}
	}
	err := refuse("which could be " + strings.Join(letters, " or "))
	if len(ways) == 1 {
		return err.Hint("those options have the same text; change one, or write the right one's letter")
	}
	return err.Hint("say on the axis how the cases are written: %s", strings.Join(ways, " or "))
}
