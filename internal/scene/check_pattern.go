package scene

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/shape"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// These checks test the form of a reply: against a regular expression, or a JSON Schema.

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
			// The space around a reply must not keep ^ and $ from matching.
			return err == nil && (re.MatchString(got) || re.MatchString(strings.TrimSpace(got)))
		},
	})
	m.vet = func(row table.Row) error {
		if err := vetBlank(axis, want, row); err != nil {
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
		unread: func(got string, _ table.Row) string {
			if json.Valid([]byte(got)) {
				return ""
			}
			return "the reply is not JSON"
		},
		alone: true,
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
