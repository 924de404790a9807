// Package shape checks values against a user's JSON Schema.
package shape

import (
	"errors"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// A Schema is whole: it fetches nothing.
type Schema struct {
	Source   any // as JSON decodes it
	compiled *jsonschema.Schema
}

type noFetching struct{}

func (noFetching) Load(string) (any, error) {
	return nil, errors.New("a schema must be whole; copy what it refers to into its $defs")
}

// Compile reads a schema from JSON.
func Compile(source string) (s *Schema, err error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(noFetching{})
	s = &Schema{}
	s.Source, err = jsonschema.UnmarshalJSON(strings.NewReader(source))
	if err == nil {
		err = compiler.AddResource("mem:///schema", s.Source)
	}
	if err == nil {
		s.compiled, err = compiler.Compile("mem:///schema")
	}
	if err != nil {
		return nil, fault.New("not a usable JSON Schema: %s", text.Head(err.Error(), 400)).
			Hint("see json-schema.org; the default draft is 2020-12")
	}
	return s, nil
}

// Fits reports whether a text is JSON that fits.
func (s *Schema) Fits(data string) bool {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(data))
	return err == nil && s.compiled.Validate(value) == nil
}

// Misfit says how a decoded value fails the schema, or returns "". The same
// value always gets the same words, since a replay compares them.
func (s *Schema) Misfit(value any) string {
	wrong, ok := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(value))
	if !ok {
		return ""
	}
	found := slices.Compact(slices.Sorted(slices.Values(leaves(wrong))))
	return text.Head(strings.Join(found, "; "), 400)
}

func leaves(e *jsonschema.ValidationError) (found []string) {
	for _, cause := range e.Causes {
		found = append(found, leaves(cause)...)
	}
	if found != nil {
		return found
	}
	if extra, ok := e.ErrorKind.(*kind.AdditionalProperties); ok {
		slices.Sort(extra.Properties)
	}
	what := e.ErrorKind.LocalizedString(message.NewPrinter(language.English))
	return []string{strings.TrimPrefix(strings.Join(e.InstanceLocation, ".")+": "+what, ": ")}
}
