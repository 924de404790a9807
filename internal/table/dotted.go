package table

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/answer"
	"github.com/masterwork/masterwork/internal/text"
)

// Lookup returns the value of a column, or of a dotted name such as meta.topic or options.0.
// A column or a key with that exact name wins. A text that holds a JSON object or list is looked into,
// since that is how CSV and xlsx files hold one.
func (r Row) Lookup(name string) (value any, found bool) { return descend(r.column, name) }

// descend tries the longest start of a dotted name first, because a key may itself hold a dot.
func descend(child func(key string) (any, bool), name string) (any, bool) {
	for end := len(name); end >= 0; end = strings.LastIndexByte(name[:end], '.') {
		value, found := child(name[:end])
		switch {
		case found && end == len(name):
			return value, true
		case found:
			return descend(childrenOf(opened(value)), name[end+1:])
		}
	}
	return nil, false
}

// With returns a row in which a column or a dotted name has another value. A name that the row lacks
// becomes a column. The row must not be packed, and is left as it is.
func (r Row) With(name string, value any) Row {
	if _, found := r.Lookup(name); found {
		r.Values, _ = replaced(r.Values, name, value).(map[string]any)
		return r
	}
	r.Values = maps.Clone(r.Values)
	r.Values[name] = value
	return r
}

// replaced copies an object or a list with one value changed. It follows a name as [descend] does.
func replaced(parent any, name string, value any) any {
	for end := len(name); end >= 0; end = strings.LastIndexByte(name[:end], '.') {
		key := name[:end]
		child, found := childrenOf(parent)(key)
		if !found {
			continue
		}
		if end < len(name) {
			value = replaced(opened(child), name[end+1:], value)
		}
		return withChild(parent, key, value)
	}
	return parent
}

// withChild takes a key that the object or list has.
func withChild(parent any, key string, child any) any {
	if list, isList := parent.([]any); isList {
		i, _ := strconv.Atoi(key)
		list = slices.Clone(list)
		list[i] = child
		return list
	}
	object, _ := parent.(map[string]any)
	object = maps.Clone(object)
	object[key] = child
	return object
}

func childrenOf(value any) func(key string) (any, bool) {
	return func(key string) (any, bool) {
		if list, isList := value.([]any); isList {
			i, err := strconv.ParseUint(key, 10, 31)
			if err != nil || int(i) >= len(list) {
				return nil, false
			}
			return list[i], true
		}
		object, _ := value.(map[string]any)
		child, found := object[key]
		return child, found
	}
}

// opened returns the object or list that a text holds as JSON, and any other value as it is.
func opened(value any) any {
	s, _ := value.(string)
	if inner := answer.JSON(s); inner != nil {
		return inner
	}
	return value
}

func bracketed(s string) bool { return strings.IndexAny(strings.TrimSpace(s), "{[") == 0 }

// Suggest words the way out for a name that the row does not have.
func (r Row) Suggest(name string) string {
	for end := strings.LastIndexByte(name, '.'); end >= 0; end = strings.LastIndexByte(name[:end], '.') {
		if value, found := r.Lookup(name[:end]); found {
			return suggestInside(name[:end], opened(value), name)
		}
	}
	first, _, _ := strings.Cut(name, ".")
	if text.Closest(name, r.Columns()) == "" {
		name = first
	}
	return text.Suggest(name, r.Columns())
}

// suggestInside says what the value of outer, which is as far as a name leads, does hold.
func suggestInside(outer string, value any, name string) string {
	switch v := value.(type) {
	case map[string]any:
		if len(v) == 0 {
			return outer + " is empty there; fill it in, or remove the row"
		}
		keys := slices.Sorted(maps.Keys(v))
		key, _, _ := strings.Cut(name[len(outer)+1:], ".")
		if near := text.Closest(key, keys); near != "" {
			return fmt.Sprintf("did you mean %q?", outer+"."+near)
		}
		return outer + " has " + text.List(keys, 30)
	case []any:
		return fmt.Sprintf("%s is a list of %s there, numbered from 0", outer, text.Count(len(v), "item"))
	case string:
		if bracketed(v) {
			return fmt.Sprintf("%s holds %s, which is not JSON; write it with double quotes, as json.dumps does",
				outer, text.Excerpt(v))
		}
	}
	return outer + " holds no object or list there; fill it in, or remove the row"
}
