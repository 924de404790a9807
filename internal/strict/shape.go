package strict

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A shape gives the first thing that is wrong with a value, or nil.
type shape func(value any, at path) *flaw

type flawKind int

const (
	wrong flawKind = iota
	unknown
	missing
)

type flaw struct {
	kind  flawKind
	at    path
	value any
	want  string // in place of a wrong value
}

func satisfying(want string, ok func(any) bool) shape {
	return func(value any, at path) *flaw {
		if ok(value) {
			return nil
		}
		return &flaw{wrong, at, value, want}
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

var (
	aString  = satisfying("a string", is[string])
	aBoolean = satisfying("a boolean", is[bool])
	aNumber  = satisfying("a number", is[json.Number])
	anObject = satisfying("an object", is[object])
	// unread is for a field that the SDK has, and whose inside no test depends on.
	unread = satisfying("anything", func(any) bool { return true })

	anInteger = satisfying("an integer", func(value any) bool {
		_, ok := asInteger(value)
		return ok
	})
)

func asInteger(value any) (int64, bool) {
	number, _ := value.(json.Number)
	n, err := number.Int64()
	return n, err == nil
}

func atLeast(least int64) shape {
	return satisfying(fmt.Sprint("an integer of at least ", least), func(value any) bool {
		n, ok := asInteger(value)
		return ok && n >= least
	})
}

func oneOf(words ...string) shape {
	want := "'" + strings.Join(words, "' or '") + "'"
	return satisfying(want, func(value any) bool { return slices.Contains(words, asText(value)) })
}

func listOf(each shape) shape {
	return func(value any, at path) *flaw {
		items, ok := value.([]any)
		if !ok {
			return &flaw{wrong, at, value, "a list"}
		}
		for i, item := range items {
			if f := each(item, at.to(i)); f != nil {
				return f
			}
		}
		return nil
	}
}

func someOf(each shape) shape {
	return func(value any, at path) *flaw {
		if items, ok := value.([]any); ok && len(items) == 0 {
			return &flaw{wrong, at, value, "a list of at least 1 item"}
		}
		return listOf(each)(value, at)
	}
}

// stringOr checks a string by one shape, and all else by the other.
func stringOr(ifString, otherwise shape) shape {
	return func(value any, at path) *flaw {
		if is[string](value) {
			return ifString(value, at)
		}
		return otherwise(value, at)
	}
}

// fields are all that an object may have. A name that ends in ! is required, and one that ends in ? may be null.
type fields map[string]shape

func (f fields) with(more fields) fields {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func (f fields) only(value any, at path) *flaw {
	o, ok := value.(object)
	if !ok {
		return &flaw{wrong, at, value, "an object"}
	}
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if found := f.check(name, o[name], at.to(name)); found != nil {
			return found
		}
	}
	for _, marked := range slices.Sorted(maps.Keys(f)) {
		name, required := strings.CutSuffix(marked, "!")
		if _, given := o[name]; required && !given {
			return &flaw{kind: missing, at: at.to(name)}
		}
	}
	return nil
}

func (f fields) check(name string, value any, at path) *flaw {
	if value == nil && f[name+"?"] != nil {
		return nil
	}
	for _, mark := range []string{"", "!", "?"} {
		if check := f[name+mark]; check != nil {
			return check(value, at)
		}
	}
	return &flaw{kind: unknown, at: at, value: value}
}

// kinds are the forms that an object may take, by the value of one of its fields.
type kinds map[string]fields

func (k kinds) by(tag string) shape {
	return func(value any, at path) *flaw {
		o, ok := value.(object)
		if !ok {
			return &flaw{wrong, at, value, "an object"}
		}
		if o[tag] == nil {
			return &flaw{kind: missing, at: at.to(tag)}
		}
		form, ok := k[asText(o[tag])]
		if !ok {
			return oneOf(slices.Sorted(maps.Keys(k))...)(o[tag], at.to(tag))
		}
		return form.with(fields{tag: aString}).only(value, at)
	}
}
