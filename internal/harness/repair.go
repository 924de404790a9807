package harness

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The repairs that are mechanical: they change how a call is spelt, and never guess at a value.

// decode gives nil for what is not JSON. Numbers keep their spelling.
func decode(s string) (value any) {
	dec := json.NewDecoder(strings.NewReader(s))
	dec.UseNumber()
	if !json.Valid([]byte(s)) || dec.Decode(&value) != nil {
		return nil
	}
	return value
}

var (
	fenced = regexp.MustCompile("(?s)^```[a-z]*(.*)```$")
	token  = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.+-]+|\S`)
	// The escaped forms come first, so that they are passed over.
	requoted = strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	python   = map[string]string{"True": "true", "False": "false", "None": "null"}
)

// loosened turns near-JSON into JSON: a code fence, single quotes, bare keys and
// line breaks, Python's constants, trailing commas and missing last brackets.
func loosened(s string) string {
	s = strings.TrimSpace(s)
	if json.Valid([]byte(s)) {
		return s
	}
	if m := fenced.FindStringSubmatch(s); m != nil {
		s = m[1]
	}
	var out, open []string
	tokens := token.FindAllString(s, -1)
	for i, t := range tokens {
		next := ""
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch {
		case len(t) > 1 && (t[0] == '"' || t[0] == '\''):
			t = `"` + requoted.Replace(t[1:len(t)-1]) + `"`
		case t == "{":
			open = append(open, "}")
		case t == "[":
			open = append(open, "]")
		case t == "}" || t == "]":
			open = open[:max(0, len(open)-1)]
		case t == "," && (next == "}" || next == "]"):
			continue
		case next == ":":
			t = `"` + t + `"`
		default:
			t = cmp.Or(python[t], t)
		}
		out = append(out, t)
	}
	slices.Reverse(open)
	return strings.Join(append(out, open...), " ")
}

var unspaced = strings.NewReplacer("_", "", "-", "", " ", "")

// meant returns the one name that differs from this only in case and separators, or "".
func meant(name string, names []string) string {
	same := slices.DeleteFunc(slices.Clone(names), func(other string) bool {
		return !strings.EqualFold(unspaced.Replace(name), unspaced.Replace(other))
	})
	if len(same) != 1 {
		return ""
	}
	return same[0]
}

// unwrapped takes the arguments out of a whole call that was written in their place.
func unwrapped(value any, tool string, schema any) any {
	object, _ := value.(map[string]any)
	s, _ := schema.(map[string]any)
	properties, _ := s["properties"].(map[string]any)
	for _, key := range []string{"arguments", "parameters"} {
		inner, holds := object[key].(map[string]any)
		if holds && properties[key] == nil && (len(object) == 1 || len(object) == 2 && object["name"] == tool) {
			return inner
		}
	}
	return value
}

func words(value any) (all []string) {
	items, _ := value.([]any)
	for _, item := range items {
		if word, ok := item.(string); ok {
			all = append(all, word)
		}
	}
	return all
}

func kinds(schema map[string]any) []string {
	if one, ok := schema["type"].(string); ok {
		return []string{one}
	}
	return words(schema["type"])
}

func kindOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case json.Number:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

func allows(schema map[string]any, kind string) bool {
	wanted := kinds(schema)
	return len(wanted) == 0 || slices.Contains(wanted, kind) || kind == "number" && slices.Contains(wanted, "integer")
}

// What stands for a list of one cannot also be read as several, or as none.
var (
	oneItem = regexp.MustCompile(`^[^\s,;|\[]+$`)
	noItem  = regexp.MustCompile(`(?i)^(none|null|nil|n/a|all|-)$`)
)

// keysIn counts a JSON text's keys. Decoding keeps only the last of two that are alike.
func keysIn(s string) (n int) {
	for _, t := range token.FindAllString(s, -1) {
		if t == ":" {
			n++
		}
	}
	return n
}

// fit respells a value as the type that its schema asks for.
func fit(value, schema any) any {
	s, _ := schema.(map[string]any)
	if kind := kindOf(value); !allows(s, kind) && value != nil {
		word, _ := value.(string)
		if read := decode(cmp.Or(python[word], word)); read != nil && allows(s, kindOf(read)) {
			value = read
		} else if number, ok := value.(json.Number); ok && allows(s, "string") {
			value = number.String()
		} else if allows(s, "array") && (kind != "string" || oneItem.MatchString(word) && !noItem.MatchString(word)) {
			value = []any{value}
		}
	}
	switch v := value.(type) {
	case string:
		// Only case: a dash may be a sign.
		differs := func(choice string) bool { return !strings.EqualFold(choice, strings.TrimSpace(v)) }
		choices := slices.DeleteFunc(words(s["enum"]), differs)
		if len(choices) == 1 {
			return choices[0]
		}
	case []any:
		for i := range v {
			v[i] = fit(v[i], s["items"])
		}
	case map[string]any:
		fitFields(v, s)
	}
	return value
}

func fitFields(object, schema map[string]any) {
	properties, _ := schema["properties"].(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if properties[key] == nil {
			right := meant(key, slices.Collect(maps.Keys(properties)))
			if _, taken := object[right]; right == "" || taken {
				continue
			}
			object[right] = object[key]
			delete(object, key)
			key = right
		}
		field, _ := properties[key].(map[string]any)
		object[key] = fit(object[key], field)
		wronglyNull := object[key] == nil && !allows(field, "null")
		if wronglyNull && !slices.Contains(words(schema["required"]), key) {
			delete(object, key)
		}
	}
}
