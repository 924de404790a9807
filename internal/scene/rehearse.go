package scene

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// rehearse writes the simulated model's reply: one that wins the scene's text
// checks, or one that loses them. The checks still score it like any other.
// It cannot know what a jsonnet or command check wants.
func (list checkList) rehearse(of *Case, well bool) string {
	const shrug = "I cannot tell."
	var parts, last []string
	for _, c := range list {
		if c.text == nil {
			continue
		}
		passes := well == (c.Better == "higher")
		var part string
		switch {
		case passes != c.text.forbids:
			part = c.text.sample(of.Row)
		case well && c.extract != nil: // a reply in which extract finds nothing takes the worst score
			part = shrug
		default:
			continue
		}
		if c.extract != nil {
			part = example(c.Extract, &part)
		} else if c.text.alone {
			return part
		}
		if c.text.last {
			last = append(last, part)
		} else {
			parts = append(parts, part)
		}
	}
	parts = slices.Compact(append(parts, last...))
	if len(parts) > 0 {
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
