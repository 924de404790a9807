package scene

import (
	"encoding/json"
	"regexp/syntax"
	"slices"
	"strings"
)

// rehearse writes the simulated model's reply: one that wins the scene's text
// checks, or one that loses them. The checks still score it like any other.
// It cannot know what a jsonnet or command check wants.
func (s *Scene) rehearse(of *Case, well bool) string {
	const shrug = "I cannot tell."
	var parts, last []string
	for _, c := range s.checks {
		if c.test == nil {
			continue
		}
		want := c.expected.fill(of.Row)
		switch c.Check {
		case "matches":
			want = example(c.pattern(of.Row), nil)
		case "json_schema":
			data, _ := json.Marshal(instance(c.schema))
			want = string(data)
		}
		pass := well == (c.Better == "higher")
		if say := pass != (c.Check == "lacks"); !say {
			if c.extract == nil || !well {
				continue
			}
			want = shrug
		}
		if c.extract != nil {
			want = example(c.Extract, &want)
		} else if c.Check == "equals" || c.Check == "json_schema" {
			return want // nothing may stand beside it
		}
		if c.Check == "number" {
			last = append(last, want)
		} else {
			parts = append(parts, want)
		}
	}
	if parts = slices.Compact(append(parts, last...)); len(parts) > 0 {
		return strings.Join(parts, "\n")
	}
	if well {
		return "Done."
	}
	return shrug
}

// example makes a short text that matches a pattern. If group is given, it
// stands for group 1.
func example(pattern string, group *string) string {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	if group != nil && re.MaxCap() == 0 {
		return *group
	}
	return spell(re, group)
}

func spell(re *syntax.Regexp, group *string) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			if re.Rune[i+1] >= ' ' {
				return string(max(re.Rune[i], ' '))
			}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		if re.Cap == 1 && group != nil {
			return *group
		}
		return spell(re.Sub[0], group)
	case syntax.OpRepeat:
		return strings.Repeat(spell(re.Sub[0], group), re.Min)
	case syntax.OpConcat:
		var out strings.Builder
		for _, sub := range re.Sub {
			out.WriteString(spell(sub, group))
		}
		return out.String()
	default:
	}
	return ""
}

// instance makes a value that fits a plain JSON Schema.
func instance(schema any) any {
	s, _ := schema.(map[string]any)
	if choices, ok := s["enum"].([]any); ok && len(choices) > 0 {
		return choices[0]
	}
	for _, key := range []string{"const", "default", "minimum"} {
		if value, ok := s[key]; ok {
			return value
		}
	}
	switch s["type"] {
	case "string":
		return "text"
	case "number", "integer":
		return 0
	case "boolean":
		return true
	case "array":
		return []any{instance(s["items"])}
	}
	object := map[string]any{}
	properties, _ := s["properties"].(map[string]any)
	required, _ := s["required"].([]any)
	for _, name := range required {
		if name, ok := name.(string); ok {
			object[name] = instance(properties[name])
		}
	}
	return object
}
