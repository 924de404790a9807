package scene

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/shape"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A textTest passes or fails the text of a reply, or what the axis extracts from it.
type textTest struct {
	passes func(got string, row table.Row) bool
	// expected is what the test looks for, to show to a person. It may be nil.
	expected func(table.Row) string
	// read is the part of a text that the test goes by, or "" if there is none. It is nil for all of it.
	read func(got string) string

	// The rest tells the simulated model how to pass or fail.
	sample  func(table.Row) string // a text that passes
	forbids bool                   // the sample is what fails
	alone   bool                   // nothing may stand beside the sample
	last    bool                   // the sample must end the reply
}

// textMethod is the method of a text test whose field may hold {{column}}.
func textMethod(axis specs.Axis, test textTest) method {
	return method{
		definition:  axis.Value,
		columns:     parseTemplate(axis.Value).columns,
		text:        &test,
		checkTraits: checkTraits{binary: true, instant: true},
	}
}

// comparing is a test that compares the reply with the axis's own text.
func comparing(axis specs.Axis, passes func(got, want string) bool) textTest {
	want := parseTemplate(axis.Value)
	return textTest{
		expected: want.fill,
		sample:   want.fill,
		passes: func(got string, row table.Row) bool {
			if axis.IgnoreCase {
				return passes(strings.ToLower(got), strings.ToLower(want.fill(row)))
			}
			return passes(got, want.fill(row))
		},
	}
}

func equalsCheck(_ loader, axis specs.Axis) (method, error) {
	test := comparing(axis, func(got, want string) bool { return strings.TrimSpace(got) == strings.TrimSpace(want) })
	test.alone = true
	return textMethod(axis, test), nil
}

func containsCheck(_ loader, axis specs.Axis) (method, error) {
	m := textMethod(axis, comparing(axis, strings.Contains))
	m.vet = vetBlank(axis)
	return m, nil
}

func lacksCheck(_ loader, axis specs.Axis) (method, error) {
	test := comparing(axis, func(got, want string) bool { return !strings.Contains(got, want) })
	test.forbids = true
	m := textMethod(axis, test)
	m.vet = vetBlank(axis)
	return m, nil
}

func matchesCheck(_ loader, axis specs.Axis) (method, error) {
	want := parseTemplate(axis.Value)
	// What a case puts in is quoted, so that its text stays text.
	pattern := func(row table.Row) string { return want.fillWith(row, regexp.QuoteMeta) }
	compiled := func(row table.Row) (*regexp.Regexp, error) { return compile(pattern(row), axis.IgnoreCase) }
	if len(want.columns) == 0 {
		re, err := compile(axis.Value, axis.IgnoreCase)
		if err != nil {
			return method{}, err
		}
		compiled = func(table.Row) (*regexp.Regexp, error) { return re, nil }
	}

	m := textMethod(axis, textTest{
		expected: want.fill,
		sample:   func(row table.Row) string { return example(pattern(row), nil) },
		passes: func(got string, row table.Row) bool {
			re, err := compiled(row) // vet has compiled it once
			return err == nil && re.MatchString(got)
		},
	})
	notBlank := vetBlank(axis)
	m.vet = func(row table.Row) error {
		if err := notBlank(row); err != nil {
			return err
		}
		if _, err := compiled(row); err != nil {
			return fault.Within(axis.Place, err)
		}
		return nil
	}
	return m, nil
}

func compile(pattern string, ignoreCase bool) (*regexp.Regexp, error) {
	if ignoreCase {
		pattern = "(?i)" + pattern
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fault.New("%v", err).
			Hint("patterns are RE2, which has no lookaround or backreferences; put the part you want in (a group)")
	}
	return re, nil
}

func numberCheck(_ loader, axis specs.Axis) (method, error) {
	test := comparing(axis, sameNumber)
	test.read = lastNumber
	test.last = true
	m := textMethod(axis, test)
	m.vet = func(row table.Row) error {
		want := test.expected(row)
		if lastNumber(want) == "" {
			return refuseCase(axis, row, want, "which holds no number").
				Hint("fill in the expected value, or check the text with equals")
		}
		if foreignNumber.MatchString(strings.TrimSpace(want)) {
			return refuseCase(axis, row, want, "which would be read as "+lastNumber(want)).
				Hint("write numbers as 1234.5 or 1,234.5")
		}
		return nil
	}
	return m, nil
}

func schemaCheck(_ loader, axis specs.Axis) (m method, err error) {
	source := axis.Value
	if axis.File.Path != "" {
		source, err = text.Read(axis.File.Path, limit.Text)
		if err != nil {
			return method{}, err
		}
	}
	schema, err := shape.Compile(source)
	if err != nil {
		return method{}, err
	}
	test := textTest{
		passes: func(got string, _ table.Row) bool { return schema.Fits(got) },
		alone:  true,
		sample: func(table.Row) string {
			data, _ := json.Marshal(instance(schema.Source)) // it is made from JSON
			return string(data)
		},
	}
	return method{
		definition:  seal.Canonical([]byte(source)),
		text:        &test,
		checkTraits: checkTraits{binary: true, instant: true},
	}, nil
}

// vetBlank refuses a case that leaves nothing to look for. A space that the axis itself spells out is meant.
func vetBlank(axis specs.Axis) func(table.Row) error {
	template := parseTemplate(axis.Value)
	return func(row table.Row) error {
		want := template.fill(row)
		if want == "" || len(template.columns) > 0 && strings.TrimSpace(want) == "" {
			return refuseCase(axis, row, want, "which every reply holds").
				Hint("fill in the expected value, or remove the case")
		}
		return nil
	}
}

func refuseCase(axis specs.Axis, row table.Row, want, why string) *fault.Error {
	return fault.At(row.Place, "the axis %s expects %s, %s", axis.Name, text.Excerpt(want), why)
}

// Explain says what a text check made of a reply and what it wanted.
// It is empty for any other axis.
func (s *Scene) Explain(axis string, play cell.Play) string {
	c := s.checks.find(axis)
	if c == nil || c.text == nil {
		return ""
	}
	wanted := "expected " + c.Check
	if c.text.expected != nil {
		wanted += " " + text.Excerpt(c.text.expected(s.Case(play.CaseID).Row))
	}
	got, found := c.extracted(play.Text)
	switch {
	case !found:
		return "extract matched nothing, " + wanted
	case c.text.read != nil:
		got = c.text.read(got)
		if got == "" {
			return "found no " + c.Check + ", " + wanted
		}
	case c.extract == nil:
		return wanted
	}
	return "extracted " + text.Excerpt(got) + ", " + wanted
}
