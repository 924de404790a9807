package specs

import (
	"slices"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
)

// The kinds of arm and the checks are read from the schema, so that a new one needs no line in this package.
var (
	armKinds = sync.OnceValue(func() choice { return readChoice("#Arm", "kind") })
	checks   = sync.OnceValue(func() choice { return readChoice("#Axis", "check") })
)

// A choice is those fields of a definition of which a spec gives exactly one.
type choice struct {
	names []string
	// takes has, for each name, the fields that go with it and not with every other.
	takes map[string][]string
	// dependent are all such fields, in the order of the schema.
	dependent []string
}

// readChoice gathers the fields that have an attribute. Its arguments are the fields that go with that one.
func readChoice(definition, attribute string) choice {
	c := choice{takes: map[string][]string{}}
	var all, taken []string
	fields, _ := schema(cuecontext.New(), definition).Fields(cue.Optional(true)) // A test compiles the schema.
	for fields.Next() {
		name := fields.Selector().Unquoted()
		all = append(all, name)
		attr := fields.Value().Attribute(attribute)
		if attr.Err() != nil {
			continue
		}
		c.names = append(c.names, name)
		for i := range attr.NumArgs() {
			field, _ := attr.Arg(i)
			c.takes[name] = append(c.takes[name], field)
		}
		taken = append(taken, c.takes[name]...)
	}
	c.dependent = slices.DeleteFunc(all, func(name string) bool { return !slices.Contains(taken, name) })
	return c
}

// madeIn reports whether a value has any of the fields.
func (c choice) madeIn(n node) bool {
	return slices.ContainsFunc(c.names, func(name string) bool { return n.get(name).exists() })
}

// allows reports whether a field goes with the one that was chosen.
func (c choice) allows(chosen, field string) bool { return slices.Contains(c.takes[chosen], field) }

// misfits are the fields that go only with others than the one that was chosen.
func (c choice) misfits(chosen string) []string {
	return slices.DeleteFunc(slices.Clone(c.dependent), func(field string) bool { return c.allows(chosen, field) })
}
